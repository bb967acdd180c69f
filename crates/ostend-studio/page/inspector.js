// One image, large: what the rule says of it and why, and the means to correct its objects.

/** @import { Box, Details, Heat, Reading, SceneObject } from "./types.js" */
import { call } from "./api.js";
import { button, complain, fill, find, h, refill } from "./dom.js";
import { ownKeys } from "./input.js";
import { labelAt, labelControls, labelOfKey, nameOf, predictionAt, setLabel, showLabel, word } from "./labels.js";
import { moved, ObjectFields, usualValues } from "./objects.js";
import { drawBoxes, thumbnail } from "./scene.js";
import { Stage } from "./stage.js";
import { canGo, failure, go, ownValue, take } from "./steps.js";
import { folder, pictureOf, state, subscribe } from "./store.js";
import { answerAt } from "./wording.js";

/** A detector's weak boxes may be hundreds, so only its first few are shown. */
const MOST_IGNORED = 12;
const MOST_BUTTONS = 8;
const WAYS = /** @type {const} */ (["undo", "redo"]);

const dialog = find("dialog", "inspector");
const [frame, verdict, answers, likeness] = ["stage", "verdict", "own-label", "likeness"].map((id) => find("div", id));
const [list, tools, showsHeat] = [find("ol", "objects"), find("div", "object-tools"), find("input", "shows-heat")];

/** What is known of the open image. Each opening has its own, so that a late answer lands nowhere. */
class Open {
  /** @type {Details | null} */
  details = null;
  /** @type {Heat | null} */
  heat = null;
  /** @type {Stage | null} */
  stage = null;
  /** @type {ObjectFields[]} */
  fields = [];
  /** What the stage, the fields, the details and the heat map were last made for. */
  made = { stage: "", fields: "", details: "", heat: "" };

  /**
   * @param {number} position
   * @param {number | undefined} selected
   */
  constructor(position, selected) {
    this.position = position;
    this.id = folder.ids[position];
    this.selected = selected;
  }

  /** The corrected objects, with any change that is on its way; `null` if they are as found. */
  get corrected() {
    const [scene, own] = [this.details?.scene, ownValue("objects", this.id, this.details?.revision ?? 0)];
    return own === undefined ? (scene?.corrected ? scene.objects : null) : own;
  }

  get objects() {
    return this.corrected ?? this.details?.scene?.found ?? [];
  }

  /** @param {SceneObject[] | null} objects */
  correct = (objects) => take("objects", this.id, this.corrected, objects);

  /** @param {number | undefined} index */
  select = (index) => {
    this.selected = index;
    draw();
    this.fields[index ?? -1]?.element.scrollIntoView({ block: "nearest" });
  };

  /** @type {(index: number, change: Partial<SceneObject>) => void} An object that a person has touched is certainly there. */
  change = (index, change) => this.correct(this.objects.with(index, { ...this.objects[index], ...change, score: 1 }));

  /** @type {(index: number, box: Box) => void} */
  move = (index, box) => {
    this.selected = index;
    this.change(index, moved(this.objects[index], box));
  };

  /** @param {number} index */
  remove = (index) => {
    this.selected = undefined;
    this.correct(this.objects.toSpliced(index, 1));
  };

  /** @param {Box} box */
  add = (box) => {
    const believed = this.objects.filter(({ score }) => score >= (this.details?.threshold ?? 0));
    this.correct([...this.objects, { box, attributes: usualValues(state.attributes, believed), score: 1 }]);
    this.select(this.objects.length - 1);
  };

  /**
   * Asks the server again if what its answer hangs on has changed.
   * @template {"details" | "heat"} K
   * @param {K} part
   * @param {string} route
   * @param {unknown[]} grounds
   */
  async load(part, route, grounds) {
    const key = JSON.stringify([
      ...grounds,
      state.status[this.position],
      pictureOf(this.position, "large"),
      state.rule?.rule,
    ]);
    if (this.made[part] === key) return;
    this.made[part] = key;
    /** @type {this[K]} */
    const answer = await call("GET", `images/${this.position}${route}`);
    if (this.made[part] !== key) return;
    this[part] = answer;
    draw();
  }

  refresh() {
    this.load("details", "", [state.revision, state.answered, state.searching, predictionAt(this.position)]).catch(
      complain,
    );
    if (state.names?.length === 0) this.load("heat", "/heat", [state.rule?.heard, state.searching]).catch(complain);
  }

  /** What each object has to do with the answer. Reasons for other objects than those shown would point at the wrong ones. */
  roles() {
    const { why, threshold = 0, scene } = this.details ?? {};
    const reasons = this.objects.length === scene?.objects.length ? why : null;
    const weak = this.objects.filter(({ score }) => score < threshold).sort((a, b) => b.score - a.score);
    return this.objects.map((object, index) => {
      if (reasons?.objects.includes(index)) return "deciding";
      if (reasons?.near_misses.includes(index)) return "near";
      return weak.includes(object) ? (weak.indexOf(object) < MOST_IGNORED ? "ignored" : "hidden") : "";
    });
  }
}

/** @type {Open | null} */
let open = null;

/** @param {string} name */
function start(name) {
  find("h2", "inspector-title").textContent = name;
  for (const part of [frame, verdict, answers, likeness, list]) {
    refill(part, null, () => []);
    fill(part);
  }
  for (const part of [tools, find("label", "heat-row"), find("div", "own-steps")]) part.hidden = true;
  if (!dialog.open) dialog.showModal();
}

/**
 * @param {number} position
 * @param {number} [selected] An object to start with.
 */
export function inspect(position, selected) {
  open = new Open(position, selected);
  start(open.id);
  open.refresh();
}

/**
 * Shows a scene that has no image here.
 * @param {NonNullable<Reading["separating"]>} separating
 * @param {string} rival
 */
export function inspectSketch({ id, scene, shown }, rival) {
  open = null;
  start(id ?? "A made-up scene");
  const objects = scene.objects.map(({ box }, index) => ({ box, name: String(index + 1) }));
  fill(frame, drawBoxes({ ...scene, objects }, { letters: 24 }));
  fill(
    verdict,
    h("p", { class: "english" }, `The rule says ${word(shown)}.`),
    h("p", {}, `This rival says ${word(!shown)}: ${rival}`),
  );
  fill(list, ...scene.objects.map(({ name }) => h("li", {}, name)));
}

/**
 * @param {Open} own
 * @param {Details} details
 */
function drawObjects(own, { scene, pictured, fault, why }) {
  const picture = pictured ? pictureOf(own.position, "large") : undefined;
  const [isEditable, roles] = [state.attributes.length > 0, own.roles()];
  const made = JSON.stringify([picture, scene?.width, scene?.height, isEditable]);
  if (own.made.stage !== made) {
    own.stage = scene && new Stage(scene, picture, isEditable ? own : null);
    fill(
      frame,
      own.stage?.element ??
        (picture && !fault ? h("img", { src: picture, alt: "" }) : h("p", { class: "empty" }, "No picture")),
    );
  }
  const outlined = own.objects.map(({ box }, index) => ({
    box: roles[index] === "hidden" ? undefined : box,
    class: roles[index],
    name: `${index + 1}${roles[index] === "deciding" ? " ★" : ""}`,
  }));
  own.stage?.show(
    [...outlined, ...(why?.places ?? []).map((box) => ({ box, name: "", class: "place" }))],
    own.selected,
  );
  own.stage?.showHeat(showsHeat.checked ? (own.heat?.map ?? null) : null);

  const forFields = made + JSON.stringify(state.attributes);
  for (const gone of own.fields.splice(own.made.fields === forFields ? own.objects.length : 0)) gone.element.remove();
  Object.assign(own.made, { stage: made, fields: forFields });
  for (const [index, object] of scene ? own.objects.entries() : []) {
    own.fields[index] ??= new ObjectFields(index, state.attributes, scene ?? { width: 0, height: 0 }, own);
    if (!own.fields[index].element.isConnected) list.append(own.fields[index].element);
    own.fields[index].show(object, roles[index], index === own.selected);
  }
  tools.hidden = !scene || !isEditable;
  find("button", "discard").hidden = own.corrected === null;
}

/** @param {Heat | null} heat */
function drawLikeness(heat) {
  find("label", "heat-row").hidden = !heat?.map;
  const meaning = heat?.map?.is_of_words
    ? "pink where the words fit best, blue where worst"
    : "pink speaks for the rule, blue against";
  find("span", "heat-meaning").textContent = `Heat map: ${meaning}`;
  const nearest = (heat?.nearest ?? []).map((position) => ({ position, label: labelAt(position) }));
  /** @param {(typeof nearest)[number]} example */
  const item = ({ position, label }) =>
    h(
      "li",
      {},
      button(
        { class: "picture", "aria-label": folder.ids[position], click: () => inspect(position) },
        thumbnail(position),
      ),
      label !== null && nameOf(label),
    );
  refill(likeness, nearest, () =>
    nearest.length > 0 ? [h("h3", {}, "Nearest examples"), h("ul", { class: "nearest" }, ...nearest.map(item))] : [],
  );
}

function draw() {
  if (!open?.details) return;
  const { position, details, id } = open;
  const [{ scene, why, fault }, prediction, answer] = [details, predictionAt(position), answerAt(position)?.text];
  if (open.selected !== undefined && open.selected >= open.objects.length) open.selected = undefined;
  drawObjects(open, details);
  drawLikeness(open.heat);
  refill(verdict, [why, fault, prediction, answer, !scene, failure], () => [
    (fault || failure) && h("p", { class: "error" }, fault ?? `Not saved yet. ${failure}`),
    !fault && !scene && h("p", { class: "muted" }, "It has not been read yet."),
    prediction !== null && h("p", { class: "english" }, `The rule says ${word(prediction)}.`),
    !state.rule?.typed && answer && h("p", { class: "muted" }, `With its rivals and doubts: ${answer}.`),
    why && h("p", { id: "why" }, why.text),
  ]);
  refill(answers, [fault, state.choices, state.inspect], () =>
    fault ? [] : [h("span", {}, "You say"), ...labelControls(position, MOST_BUTTONS)],
  );
  showLabel(answers, position);
  find("div", "own-steps").hidden = false;
  for (const way of WAYS) find("button", `own-${way}`).disabled = !canGo(way, (step) => step.id === id);
}

subscribe(() => {
  if (!dialog.open) return;
  open?.refresh();
  draw();
});

/** @param {"undo" | "redo"} way */
const step = (way) => go(way, ({ id }) => id === open?.id);

ownKeys(dialog, (key) => {
  const label = labelOfKey(key);
  if (!open?.details) return false;
  if (key === "undo" || key === "redo") step(key);
  else if (label === null && open.selected !== undefined) open.remove(open.selected);
  else if (label !== undefined) setLabel(open.position, label);
  else return false;
  return true;
});
for (const way of WAYS) find("button", `own-${way}`).addEventListener("click", () => step(way));
showsHeat.addEventListener("change", draw);
find("button", "close-inspector").addEventListener("click", () => dialog.close());
find("button", "discard").addEventListener("click", () => open?.correct(null));
find("button", "add-object").addEventListener("click", () => {
  const { width = 0, height = 0 } = open?.details?.scene ?? {};
  open?.add(/** @type {Box} */ ([0.4 * width, 0.4 * height, 0.6 * width, 0.6 * height].map(Math.round)));
});
