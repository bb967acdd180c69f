// The rule, the doubts about it, and its rivals.

/** @import { Concept, Reading, Rule } from "./types.js" */
import { bar, button, counted, find, h, percent, refill } from "./dom.js";
import { chooseFilter, NEEDS_A_LOOK } from "./filters.js";
import { inspect, inspectSketch } from "./inspector.js";
import { hasClasses, word } from "./labels.js";
import { drawBoxes, thumbnail } from "./scene.js";
import { folder, positions, state } from "./store.js";
import { concern } from "./tile.js";

/**
 * The server's wording of these doubts names commands and flags. Here the cure is on the page.
 * @type {Record<string, string>}
 */
const ADVICE = {
  untrusted: "Too early to trust: chance could fit these labels as well. Label more images.",
  open: "Other rules are still likely. Answer the questions to settle it.",
  shortcut: "A rival fits as well by way of other attributes. Label its image, or forbid the attribute.",
  weak_cues: "No short rule explains the labels, so this one adds up weak cues. More labels will sharpen it.",
  no_objects: "Most labelled images hold no object. Open one to see what was found.",
  unfinished: "The search stopped early, so this is only the best rule found so far.",
  unworded:
    "No words do as well, so it compares each photo with your examples. Open one to see where, or offer a word.",
  // The grid's own list tells of these.
  misses: "",
  wrong_labels: "",
};

/** @param {Rule} rule */
const conceptsOf = (rule) => [rule, ...rule.others];

/** @param {Rule} rule */
function record({ given, answers, concerns }) {
  const labelled = [...given.keys()].filter((position) => given[position] >= 0);
  const isRight = (/** @type {number} */ at) => given[at] === answers[at] && concerns[at]?.kind !== "missed";
  return `Fits ${labelled.filter(isRight).length} of ${counted(labelled.length, "label")}`;
}

/**
 * @param {Concept} concept
 * @returns {HTMLElement[]}
 */
function conceptText({ class: kind, english, rule, definitions, checks }) {
  const text = state.rule?.typed && state.typed ? state.typed : [rule, ...definitions].join("\n");
  if (!checks)
    return [
      h("p", { class: kind ? "english small" : "english" }, kind && `${kind}: `, english),
      h("pre", { class: "code" }, text),
    ];
  return [
    h("p", { class: "english" }, "A good one passes each check."),
    h("ol", { class: "checks" }, ...checks.map((check) => h("li", { title: check.rule }, check.english))),
  ];
}

function invitation() {
  if (hasClasses()) return ["Label an image of each class.", "The rule for each class appears here."];
  if (state.inspect) return ["Mark a few images as good.", "A checklist of what they all have appears here."];
  const start = state.labels.includes("y") ? "Reading your examples…" : "Say yes to an image to begin.";
  return [start, "Say yes to images that show your concept and no to some that do not. The rule appears here."];
}

function ruleText() {
  const { rule, error } = state;
  if (error) return [h("p", { class: "error" }, error)];
  if (!rule) return invitation().map((text, at) => h("p", { class: at === 0 ? "english" : "muted" }, text));
  const isWeighed =
    !rule.typed && !rule.checks && !hasClasses() && (rule.rivals.length > 0 || !rule.diagnosis?.held_out);
  const takesAll = rule.checks && !rule.typed && !rule.given.includes(0);
  return [
    ...conceptsOf(rule).flatMap(conceptText),
    h(
      "p",
      { class: "facts" },
      h("span", { id: "record" }, record(rule)),
      rule.typed && h("span", {}, "Typed by you"),
      isWeighed && h("span", {}, bar(rule.probability), `${percent(rule.probability)} likely to be the true rule`),
    ),
    takesAll &&
      h(
        "p",
        { class: "muted" },
        "It takes every image that is not marked bad as good. Mark some as good to use only those.",
      ),
  ];
}

/** @param {Concept} concept */
function doubtsOf({ doubts, diagnosis }) {
  /** @param {Concept["doubts"][number]} doubt */
  const advice = ({ kind, message }) => {
    if (kind === "unfinished" && state.searching) return "";
    // Of photos it says which shortcut, and a limit's last clause may be a flag.
    const isOwn = kind in ADVICE && !(kind === "shortcut" && diagnosis?.held_out);
    return isOwn ? ADVICE[kind] : message.replace(/(;|, and) [^.;]*--[^.]*\./g, ".");
  };
  return doubts.map(advice).filter(Boolean);
}

/** What “Needs a look” holds, so that the two always agree. */
function looks() {
  const listed = [...folder.ids.keys()].filter((position) => concern(position) !== "");
  const kindOf = (/** @type {number} */ at) => (state.status[at] === "b" ? "broken" : state.rule?.concerns[at].kind);
  /** @type {(kind: string, noun: string, one: string, many?: string) => string} */
  const tell = (kind, noun, one, many = one) => {
    const count = listed.filter((at) => kindOf(at) === kind).length;
    return count === 0 ? "" : `${counted(count, noun)} ${count === 1 ? one : many}.`;
  };
  const parts = [
    tell("wrong", "label", "is probably wrong", "are probably wrong"),
    tell("missed", "label", "goes against the rule", "go against the rule"),
    tell("doubtful", "label", "is worth checking", "are worth checking"),
    tell("broken", "image", "cannot be read"),
  ];
  return parts.filter(Boolean).join(" ");
}

/**
 * @param {Reading & { class: string | null }} rival
 * @param {number} place
 */
function rivalItem({ english, rule, probability, separating, shortcut, class: kind }, place) {
  const position = positions.get(separating?.id ?? "");
  const picture =
    separating &&
    button(
      {
        class: "picture",
        "data-key": `rival-${place}`,
        "aria-label": `See ${separating.id ?? "a made-up scene"}, which separates rival ${place + 1} from the rule`,
        click: () => (position === undefined ? inspectSketch(separating, english) : inspect(position)),
      },
      position === undefined
        ? drawBoxes({ ...separating.scene, objects: separating.scene.objects.map(({ box }) => ({ box, name: "" })) })
        : thumbnail(position),
    );
  const split = separating && `Here the rule says ${word(separating.shown)}, this says ${word(!separating.shown)}`;
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("p", { title: rule }, kind && `${kind}: `, english),
      h("p", { class: "facts" }, h("span", {}, bar(probability), `${percent(probability)} likely`)),
      shortcut.length > 0 && h("p", { class: "muted" }, `Shortcut by way of ${shortcut.join(", ")}`),
      split && h("p", { class: "muted" }, split),
    ),
    picture,
  );
}

export function drawRule() {
  const { rule, searching } = state;
  const concepts = rule ? conceptsOf(rule) : [];
  const isBusy = searching && (rule !== null || state.given.some((place) => place >= 0));
  find("small", "rule-state").textContent = isBusy ? "Searching…" : "";
  const shown = rule && [
    concepts.map((it) => [it.class, it.rule, it.english, it.probability]),
    rule.typed,
    record(rule),
    rule.given.includes(0),
  ];
  refill(find("div", "rule-text"), [shown, state.typed, state.error, invitation()], ruleText);

  const hint = !(rule && rule.probability > 0.5) && !state.typed && !hasClasses() && folder.hint;
  const [doubts, look] = [[...new Set(concepts.flatMap(doubtsOf))], looks()];
  const show = { class: "quiet", "data-key": "look", click: () => chooseFilter(NEEDS_A_LOOK) };
  refill(find("div", "doubts"), [doubts, look, hint], () => [
    hint && h("p", { class: "note hint" }, hint),
    look && h("p", { class: "note", id: "looks" }, look, button(show, "Show")),
    ...doubts.map((doubt) => h("p", { class: "note" }, doubt)),
  ]);

  const rivals = concepts.flatMap((it) =>
    it.rivals.slice(0, hasClasses() ? 1 : undefined).map((rival) => ({ ...rival, class: it.class })),
  );
  find("section", "rivals-section").hidden = rivals.length === 0;
  refill(find("ol", "rivals"), rivals, () => rivals.map(rivalItem));
}
