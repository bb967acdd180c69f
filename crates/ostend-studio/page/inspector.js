// One image, large: its objects, the ones that decide the rule, and the means to correct them.

/** @import { Attribute, Box, Details, Reading, Scene, SceneObject } from "./types.js" */
import { call } from "./api.js";
import { button, complain, fill, find, h, percent, refill, shortcut, svg } from "./dom.js";
import { labelAt, labelButton, labelOfKey, predictionAt, setLabel, word } from "./labels.js";
import { drawBoxes } from "./scene.js";
import { folder, pictureOf, state, subscribe } from "./store.js";

const EDGES = ["Left", "Top", "Right", "Bottom"];
/** A drag across less than this share of the image is a click. */
const LEAST_DRAG = 0.02;

const dialog = find("dialog", "inspector");
const [title, stage] = [h("h2", { id: "inspector-title", class: "title" }), h("div", { class: "stage" })];
const [verdict, objectList] = [h("div"), h("div", { class: "objects" })];
const close = button({ click: () => dialog.close() }, "Close");
dialog.append(
  h("div", { class: "heading" }, title, close),
  h("div", { class: "inspector-body" }, stage, h("div", { class: "findings" }, verdict, objectList)),
);

/** @type {number | null} */
let position = null;
/** @type {Details | null} */
let details = null;
let loads = 0;
let loadedFor = "";
let saves = Promise.resolve();

/** @param {string} name */
function open(name) {
  title.textContent = name;
  details = null;
  for (const part of [stage, verdict, objectList]) refill(part, null, () => []);
  if (!dialog.open) dialog.showModal();
}

/** @param {number} at */
export function inspect(at) {
  position = at;
  open(folder.ids[at]);
  load().catch(complain);
}

/**
 * Shows a scene that has no image here.
 * @param {NonNullable<Reading["separating"]>} separating
 * @param {string} rival
 */
export function inspectSketch({ id, scene, shown }, rival) {
  position = null;
  open(id ?? "A made-up scene");
  const objects = scene.objects.map(({ box }, index) => ({ box, name: String(index + 1) }));
  fill(stage, drawBoxes({ ...scene, objects }, { letters: 24 }));
  fill(
    verdict,
    h("p", { class: "english" }, `The rule says ${word(shown)}.`),
    h("p", {}, `This rival says ${word(!shown)}: ${rival}`),
  );
  fill(objectList, h("ol", {}, ...scene.objects.map(({ name }) => h("li", {}, name))));
}

/** What the details of the open image depend on. */
const freshness = () => JSON.stringify([state.answered, state.rule?.rule, state.status[position ?? 0]]);

async function load() {
  const own = ++loads;
  loadedFor = freshness();
  /** @type {Details} */
  const loaded = await call("GET", `images/${position}`);
  if (own !== loads) return;
  details = loaded;
  draw();
}

/**
 * Changes wait their turn, so that each starts from the one before.
 * @param {(objects: SceneObject[]) => SceneObject[] | null} change
 */
function correct(change) {
  const save = async () => {
    if (!details?.scene) return;
    await call("PUT", "objects", { id: details.id, objects: change(structuredClone(details.scene.objects)) });
    await load();
  };
  saves = saves.then(save).catch((error) => {
    complain(error);
    // The controls go back to what is saved.
    refill(objectList, null, () => []);
    draw();
  });
}

/**
 * An object that a person has touched is certainly there.
 * @param {number} index
 * @param {(object: SceneObject) => unknown} change
 */
function correctObject(index, change) {
  correct((objects) => {
    change(objects[index]);
    objects[index].score = 1;
    return objects;
  });
}

/** @param {Box} box */
const addObject = (box) => correct((objects) => [...objects, { box, attributes: {}, score: 1 }]);

/**
 * @param {SceneObject} object
 * @param {number} index
 * @param {Attribute} attribute
 */
function valueField(object, index, { name, kind, values = [] }) {
  const value = Object.hasOwn(object.attributes, name) ? object.attributes[name] : "";
  const common = { "data-key": `${index}-value-${name}`, "aria-label": `${name} of object ${index + 1}` };
  const options = ["", ...values].map((each) => h("option", { value: each, selected: each === value }, each || "–"));
  const field =
    kind === "numeric"
      ? h("input", { ...common, type: "number", step: "any", value })
      : h("select", common, ...options);
  field.addEventListener("change", () => {
    const entered = field.value === "" ? [] : [[name, kind === "numeric" ? Number(field.value) : field.value]];
    correctObject(index, (own) => {
      const others = Object.entries(own.attributes).filter(([other]) => other !== name);
      own.attributes = Object.fromEntries([...others, ...entered]);
    });
  });
  return h("label", {}, name, field);
}

/**
 * @param {SceneObject} object
 * @param {number} index
 */
function edgeFields({ box }, index) {
  if (!box) return [h("span", { class: "muted" }, "This object has no box.")];
  return EDGES.map((edge, side) => {
    const names = { "data-key": `${index}-${edge}`, "aria-label": `${edge} of object ${index + 1}` };
    const field = h("input", { ...names, type: "number", step: "any", value: Number(box[side].toFixed(1)) });
    field.addEventListener("change", () =>
      correctObject(index, (own) => own.box?.splice(side, 1, Number(field.value))),
    );
    return h("label", {}, edge, field);
  });
}

/**
 * @param {SceneObject} object
 * @param {number} index
 */
function role({ score }, index) {
  if (details?.why?.objects.includes(index)) return "deciding";
  return score < (details?.threshold ?? 0) ? "ignored" : "";
}

/**
 * @param {SceneObject} object
 * @param {number} index
 */
function objectItem(object, index) {
  const name = `object ${index + 1}`;
  const remove = () => correct((objects) => objects.toSpliced(index, 1));
  const isIgnored = role(object, index) === "ignored";
  const edges = objectList.querySelectorAll("details")[index];
  return h(
    "li",
    { class: role(object, index) },
    h(
      "div",
      { class: "row" },
      h("strong", {}, `Object ${index + 1}`),
      role(object, index) === "deciding" && h("span", { class: "badge" }, "★ Decides"),
      object.score < 0.995 &&
        h("span", { class: "muted" }, `${percent(object.score)} sure${isIgnored ? ", ignored" : ""}`),
      isIgnored &&
        button({ class: "quiet", "aria-label": `Keep ${name}`, click: () => correctObject(index, () => {}) }, "Keep"),
      button(
        { class: "quiet end", "data-key": `${index}-remove`, "aria-label": `Remove ${name}`, click: remove },
        "Remove",
      ),
    ),
    h("div", { class: "fields" }, ...state.attributes.map((attribute) => valueField(object, index, attribute))),
    h(
      "details",
      { open: edges?.open },
      h("summary", { "data-key": `${index}-box` }, "Box"),
      h("div", { class: "fields" }, ...edgeFields(object, index)),
    ),
  );
}

/** @param {Scene} scene */
function objectsOf({ width, height, objects, corrected }) {
  const add = () => addObject([0.4 * width, 0.4 * height, 0.6 * width, 0.6 * height]);
  return [
    objects.length > 0 ? h("ol", {}, ...objects.map(objectItem)) : h("p", { class: "empty" }, "No object was found."),
    h(
      "div",
      { class: "row" },
      button({ "data-key": "add", click: add }, "Add an object"),
      corrected && button({ "data-key": "reset", click: () => correct(() => null) }, "Discard corrections"),
      h("span", { class: "muted" }, "Drag on the image to box a missed object."),
    ),
  ];
}

/**
 * @param {SVGSVGElement} picture
 * @param {Scene} scene
 */
function addByDragging(picture, { width, height }) {
  /** @param {PointerEvent} event */
  const pointOf = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM()?.inverse());
    return [Math.max(0, Math.min(x, width)), Math.max(0, Math.min(y, height))].map(Math.round);
  };
  picture.addEventListener("pointerdown", (start) => {
    if (start.button !== 0) return;
    const [[x, y], band, drag] = [pointOf(start), svg("g", { class: "object deciding" }), new AbortController()];
    /** @type {Box} */
    let box = [x, y, x, y];
    /** @param {PointerEvent} event */
    const stretch = (event) => {
      const [toX, toY] = pointOf(event);
      box = [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)];
      fill(band, svg("rect", { x: box[0], y: box[1], width: box[2] - box[0], height: box[3] - box[1] }));
    };
    const finish = () => {
      drag.abort();
      band.remove();
      if (box[2] - box[0] > LEAST_DRAG * width && box[3] - box[1] > LEAST_DRAG * height) addObject(box);
    };
    start.preventDefault();
    picture.append(band);
    picture.setPointerCapture(start.pointerId);
    picture.addEventListener("pointermove", stretch, { signal: drag.signal });
    picture.addEventListener("lostpointercapture", finish, { signal: drag.signal });
  });
  return picture;
}

function draw() {
  if (position === null || details === null) return;
  const [at, { scene, why, fault, pictured }, prediction] = [position, details, predictionAt(position)];
  const roles = scene?.objects.map(role) ?? [];
  const picture = pictured ? pictureOf(at, "large") : undefined;
  refill(stage, [scene, roles], () => {
    if (!scene)
      return [picture && !fault ? h("img", { src: picture, alt: "" }) : h("p", { class: "empty" }, "No picture")];
    const objects = scene.objects.map(({ box }, index) => {
      return { box, class: roles[index], name: `${index + 1}${roles[index] === "deciding" ? " ★" : ""}` };
    });
    return [addByDragging(drawBoxes({ ...scene, objects }, { picture, letters: 28 }), scene)];
  });
  refill(verdict, [why, fault, prediction, labelAt(at), !scene], () => [
    fault && h("p", { class: "error" }, fault),
    !fault && !scene && h("p", { class: "muted" }, "Its objects have not been found yet."),
    prediction !== null && h("p", { class: "english" }, `The rule says ${word(prediction)}.`),
    why && h("p", { id: "why" }, why.text),
    !fault && h("div", { class: "row" }, h("span", {}, "You say"), labelButton(at, true), labelButton(at, false)),
  ]);
  refill(objectList, [scene, roles], () => (scene ? objectsOf(scene) : []));
}

subscribe(() => {
  if (!dialog.open || position === null) return;
  if (loadedFor === freshness()) draw();
  else load().catch(complain);
});

dialog.addEventListener("keydown", (event) => {
  const label = labelOfKey(shortcut(event));
  if (position !== null && label !== undefined) setLabel(position, label);
});
