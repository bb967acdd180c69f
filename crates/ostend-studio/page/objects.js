// The fields of the open image's objects. They are made once and then kept current, so typing in one is never disturbed.

/** @import { Attribute, Box, SceneObject } from "./types.js" */
import { button, complain, h, percent } from "./dom.js";

const EDGES = ["Left", "Top", "Right", "Bottom"];

/**
 * @typedef {object} Edits
 * @property {(index: number | undefined) => void} select
 * @property {(index: number, box: Box) => void} move
 * @property {(index: number, change: Partial<SceneObject>) => void} change
 * @property {(index: number) => void} remove
 */

/**
 * Leaves a field alone unless the value that it stands for has changed: setting it drops what is typed or selected there.
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @param {string} value
 */
function put(field, value) {
  if (field.dataset.shown !== value && field.value !== value) field.value = value;
  field.dataset.shown = value;
}

export class ObjectFields {
  /** @type {SceneObject} */
  #object = { attributes: {}, score: 1 };

  /**
   * @param {number} index
   * @param {Attribute[]} attributes
   * @param {{ width: number, height: number }} size
   * @param {Edits} edits
   */
  constructor(index, attributes, { width, height }, edits) {
    const name = `object ${index + 1}`;
    this.values = attributes.map(({ name: attribute, kind, values = [] }) => {
      const named = { "aria-label": `${attribute} of ${name}` };
      const options = ["", ...values].map((value) => h("option", { value }, value || "–"));
      const field =
        kind === "numeric" ? h("input", { ...named, type: "number", step: "any" }) : h("select", named, ...options);
      field.addEventListener("change", () => {
        const entered = field.value === "" ? [] : [[attribute, kind === "numeric" ? Number(field.value) : field.value]];
        const others = Object.entries(this.#object.attributes).filter(([other]) => other !== attribute);
        edits.change(index, { attributes: Object.fromEntries([...others, ...entered]) });
      });
      return { attribute, field };
    });
    this.edges = EDGES.map((edge, side) => {
      const field = h("input", { "aria-label": `${edge} of ${name}`, type: "number", step: "any" });
      field.addEventListener("change", () => {
        const [box, most] = [
          /** @type {Box} */ (this.#object.box?.with(side, field.valueAsNumber)),
          side % 2 ? height : width,
        ];
        if (box[side] >= 0 && box[side] <= most && box[side % 2] < box[(side % 2) + 2]) return edits.move(index, box);
        complain(
          `${edge} must lie from 0 to ${most}, and ${side < 2 ? "before" : "after"} ${EDGES[(side + 2) % 4].toLowerCase()}.`,
        );
        field.value = field.dataset.shown ?? "";
      });
      return field;
    });
    this.badge = h("span", { class: "badge" });
    this.sure = h("span", { class: "muted" });
    this.keep = button({ class: "quiet", "aria-label": `Keep ${name}`, click: () => edits.change(index, {}) }, "Keep");
    const remove = button(
      { class: "quiet end", "aria-label": `Remove ${name}`, click: () => edits.remove(index) },
      "Remove",
    );
    const edges = this.edges.map((field, side) => h("label", {}, EDGES[side], field));
    this.box = h("details", {}, h("summary", {}, "Box"), h("div", { class: "fields" }, ...edges));
    this.element = h(
      "li",
      { focusin: () => edits.select(index) },
      h("div", { class: "row" }, h("strong", {}, `Object ${index + 1}`), this.badge, this.sure, this.keep, remove),
      h("div", { class: "fields" }, ...this.values.map(({ attribute, field }) => h("label", {}, attribute, field))),
      this.box,
    );
  }

  /**
   * @param {SceneObject} object
   * @param {string} role
   * @param {boolean} isSelected
   */
  show(object, role, isSelected) {
    this.#object = object;
    this.element.className = `${role} ${isSelected ? "selected" : ""}`;
    this.element.hidden = role === "hidden";
    this.badge.textContent = { deciding: "★ Decides", near: "Comes nearest" }[role] ?? "";
    this.badge.hidden = !this.badge.textContent;
    this.sure.textContent =
      object.score < 0.995 ? `${percent(object.score)} sure${role === "ignored" ? ", ignored" : ""}` : "";
    this.keep.hidden = role !== "ignored";
    this.box.hidden = !object.box;
    for (const { attribute, field } of this.values)
      put(field, Object.hasOwn(object.attributes, attribute) ? String(object.attributes[attribute]) : "");
    for (const [side, field] of this.edges.entries()) put(field, String(Number(object.box?.[side].toFixed(1) ?? 0)));
  }
}

/**
 * An object in another box, with its polygon and key points taken along.
 * @param {SceneObject} object
 * @param {Box} box
 * @returns {Partial<SceneObject>}
 */
export function moved({ box: old = [0, 0, 1, 1], polygon = [], points = {} }, box) {
  /** @type {(value: number, axis: number) => number} */
  const along = (value, axis) =>
    box[axis] + ((value - old[axis]) * (box[axis + 2] - box[axis])) / (old[axis + 2] - old[axis] || 1);
  /** @type {(point: number[]) => [number, number]} */
  const carried = ([x, y]) => [along(x, 0), along(y, 1)];
  return {
    box,
    polygon: polygon.map(carried),
    points: Object.fromEntries(Object.entries(points).map(([name, point]) => [name, carried(point)])),
  };
}

/**
 * A value of every attribute for a new object: the commonest among the others, or else the first there is.
 * @param {Attribute[]} attributes
 * @param {SceneObject[]} others
 */
export function usualValues(attributes, others) {
  /** @param {Attribute} attribute */
  const usual = ({ name, kind, values = [] }) => {
    const seen = others.flatMap((object) => (Object.hasOwn(object.attributes, name) ? [object.attributes[name]] : []));
    const count = (/** @type {unknown} */ value) => seen.filter((other) => other === value).length;
    const value = seen.toSorted((a, b) => count(b) - count(a))[0] ?? (kind === "numeric" ? 0 : values[0]);
    return value === undefined ? [] : [[name, value]];
  };
  return Object.fromEntries(attributes.flatMap(usual));
}
