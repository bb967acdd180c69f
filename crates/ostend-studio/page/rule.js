// The rule, the doubts about it, its rivals, and the attributes that it may use.

/** @import { Attribute, Reading, Rule } from "./types.js" */
import { call } from "./api.js";
import { bar, button, complain, counted, find, h, percent, refill } from "./dom.js";
import { inspect, inspectSketch } from "./inspector.js";
import { fromLetter, word } from "./labels.js";
import { drawBoxes, thumbnail } from "./scene.js";
import { folder, positions, state } from "./store.js";

/**
 * The server's wording of these doubts names commands and flags. Here the cure is on the page.
 * @type {Record<string, string>}
 */
const ADVICE = {
  untrusted: "Too early to trust: chance could fit these labels as well. Label more images.",
  open: "Other rules are still likely. Answer the questions to settle it.",
  misses: "No rule fits every label. “Needs a look” shows the misses.",
  shortcut: "A rival fits as well by way of other attributes. Label its image, or forbid the attribute.",
  weak_cues: "No short rule explains the labels, so this one adds up weak cues. More labels will sharpen it.",
  no_objects: "Most labelled images hold no object. Open one to see what was found.",
  unfinished: "The search stopped early, so this is only the best rule found so far.",
};

/** @param {Rule} rule */
function record(rule) {
  const labelled = [...rule.heard].flatMap((letter, position) => (fromLetter(letter) === null ? [] : [position]));
  const right = labelled.filter((position) => rule.heard[position] === rule.predictions[position]).length;
  return `Fits ${right} of ${counted(labelled.length, "label")}`;
}

function ruleText() {
  const { rule, error } = state;
  if (error) return [h("p", { class: "error" }, error)];
  if (!rule) {
    const start = state.labels.includes("y") ? "Reading your examples…" : "Say yes to an image to begin.";
    const how = "Say yes to images that show your concept and no to some that do not. The rule appears here.";
    return [h("p", { class: "english" }, start), h("p", { class: "muted" }, how)];
  }
  return [
    h("p", { class: "english" }, rule.english),
    h("pre", { class: "code" }, [rule.rule, ...rule.definitions].join("\n")),
    h(
      "p",
      { class: "facts" },
      h("span", { id: "record" }, record(rule)),
      rule.typed
        ? h("span", {}, "Typed by you")
        : h("span", {}, bar(rule.probability), `${percent(rule.probability)} likely`),
    ),
    ...expected(rule).map((text) => h("p", { class: "facts", id: "expected" }, text)),
  ];
}

/** @param {Rule} rule */
function expected({ expected_accuracy: accuracy, expected_low: low, expected_high: high }) {
  if (accuracy === undefined) return [];
  return [`Expect about ${Math.min(Math.round(accuracy), 99)}% right on new images (${low} to ${high})`];
}

function doubts() {
  const all = (state.rule?.doubts ?? []).filter(({ kind }) => !(kind === "unfinished" && state.searching));
  return all.map(({ kind, message }) => ADVICE[kind] ?? message);
}

/**
 * @param {Reading} rival
 * @param {number} place
 */
function rivalItem({ english, rule, probability, separating, shortcut }, place) {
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
      h("p", { title: rule }, english),
      h("p", { class: "facts" }, h("span", {}, bar(probability), percent(probability))),
      shortcut.length > 0 && h("p", { class: "muted" }, `Shortcut by way of ${shortcut.join(", ")}`),
      split && h("p", { class: "muted" }, split),
    ),
    picture,
  );
}

/** @param {Attribute} attribute */
function chip({ name }) {
  const isFixed = state.always_forbidden.includes(name);
  const forbidden = isFixed || state.forbidden.includes(name);
  return button(
    {
      class: "chip",
      "data-key": name,
      "aria-label": `Forbid ${name}`,
      "aria-pressed": String(forbidden),
      disabled: isFixed,
      title: isFixed && "Forbidden on the command line",
      click: () => call("PUT", "forbid", { name, forbidden: !forbidden }).catch(complain),
    },
    name,
  );
}

export function drawRule() {
  const { rule, attributes, forbidden } = state;
  const rivals = rule?.rivals ?? [];
  find("small", "rule-state").textContent = state.searching && (rule || state.labels.includes("y")) ? "Searching…" : "";
  const shown = rule && [rule.rule, rule.english, rule.probability, rule.typed, record(rule), expected(rule)];
  refill(find("div", "rule-text"), [shown, state.error, state.labels.includes("y")], ruleText);
  const hint = !(rule && rule.probability > 0.5) && !state.typed && folder.hint;
  refill(find("div", "doubts"), [doubts(), hint], () => [
    hint && h("p", { class: "note hint" }, hint),
    ...doubts().map((doubt) => h("p", { class: "note" }, doubt)),
  ]);
  find("section", "rivals-section").hidden = rivals.length === 0;
  refill(find("ol", "rivals"), rivals, () => rivals.map(rivalItem));
  find("section", "attributes-section").hidden = attributes.length === 0;
  refill(find("div", "attributes"), [attributes, forbidden], () => attributes.map(chip));
}
