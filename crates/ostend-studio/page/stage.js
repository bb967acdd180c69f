// The open image with its boxes, which the pointer selects, moves, resizes and adds to.

/** @import { Box, HeatMap, Point } from "./types.js" */
/** @import { Outlined } from "./scene.js" */
import { fill, refill, svg } from "./dom.js";
import { drawBoxes, frameOf, outlines } from "./scene.js";

/** A drag of fewer pixels of the screen than this is a click. */
const LEAST_DRAG = 4;
/** How many letters fit across the image. */
const LETTERS = 32;
/** Each handle, as the edges that it moves: one across and one down, where -1 is neither. */
const HANDLES = [
  [0, 1],
  [2, 1],
  [0, 3],
  [2, 3],
  [0, -1],
  [2, -1],
  [-1, 1],
  [-1, 3],
];

/** @typedef {{ select(index: number | undefined): void, move(index: number, box: Box): void, add(box: Box): void }} Edits */

/** @type {(box: Box) => Box} */
const upright = ([a, b, c, d]) => [Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d)];
const area = (/** @type {Box} */ box) => (box[2] - box[0]) * (box[3] - box[1]);
/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

export class Stage {
  #heat = svg("g", { class: "heat" });
  #boxes = svg("g");
  /** @type {Outlined[]} */
  #objects = [];
  /** @type {number | undefined} */
  #selected;
  /** @type {{ index: number | undefined, box: Box } | undefined} The box that is being dragged; a new one has no index. */
  #dragged;

  /**
   * @param {{ width: number, height: number }} size
   * @param {string | undefined} picture
   * @param {Edits | null} edits
   */
  constructor({ width, height }, picture, edits) {
    this.size = [width, height];
    this.element = drawBoxes({ width, height, objects: [] }, { picture });
    this.element.append(this.#heat, this.#boxes);
    this.element.classList.toggle("editable", edits !== null);
    if (edits) this.element.addEventListener("pointerdown", (event) => event.button === 0 && this.#drag(event, edits));
  }

  /** @param {HeatMap | null} map */
  showHeat(map) {
    // A likeness has a weight for every patch, and only the strongest say anything.
    const opacity = (/** @type {number} */ weight) =>
      map?.is_of_words ? 0.4 * Math.abs(weight) ** 1.5 : 0.6 * Math.abs(weight) ** 3;
    /** @param {[Box, number]} cell */
    const tint = ([box, weight]) =>
      svg("rect", { ...frameOf(box), class: weight < 0 && "against", opacity: opacity(weight).toFixed(2) });
    refill(this.#heat, map, () => (map?.cells ?? []).map(tint));
  }

  /**
   * @param {Outlined[]} objects
   * @param {number | undefined} selected
   */
  show(objects, selected) {
    [this.#objects, this.#selected] = [objects, selected];
    this.#draw();
  }

  #draw() {
    const [[width, height], objects, dragged] = [this.size, [...this.#objects], this.#dragged];
    const selected = dragged ? (dragged.index ?? objects.length) : (this.#selected ?? -1);
    const { name = "", box: own, class: kind = "" } = objects[selected] ?? {};
    const box = dragged?.box ?? own;
    if (box) objects[selected] = { name, box, class: `${kind} selected` };
    const r = Math.max(width, height) / 110;
    /** @type {(box: Box, edges: number[], at: number) => SVGElement} */
    const handle = (box, [across, down], at) =>
      svg("circle", {
        "data-handle": at,
        r,
        cx: box[across] ?? (box[0] + box[2]) / 2,
        cy: box[down] ?? (box[1] + box[3]) / 2,
      });
    fill(
      this.#boxes,
      ...outlines({ width, height, objects }, LETTERS),
      ...HANDLES.map((edges, at) => box && handle(box, edges, at)),
    );
  }

  /**
   * @param {PointerEvent} event
   * @returns {Point}
   */
  #pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM()?.inverse());
    return [Math.round(clamp(x, 0, this.size[0])), Math.round(clamp(y, 0, this.size[1]))];
  }

  /**
   * The smallest box that holds a point. A weak one counts only if it is selected.
   * @param {Point} point
   */
  #under([x, y]) {
    const holding = this.#objects.flatMap(({ box, class: kind }, index) => {
      const counts = index === this.#selected || !/ignored|place/.test(kind ?? "");
      return box && counts && box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3] ? [{ index, box }] : [];
    });
    return holding.sort((a, b) => area(a.box) - area(b.box))[0]?.index;
  }

  /**
   * @param {PointerEvent} start
   * @param {Edits} edits
   */
  #drag(start, edits) {
    const [from, listening] = [this.#pointOf(start), new AbortController()];
    const edges = HANDLES[Number((start.target instanceof SVGElement && start.target.dataset.handle) || -1)];
    const index = edges ? this.#selected : start.shiftKey ? undefined : this.#under(from);
    const old = this.#objects[index ?? -1]?.box;
    /** @type {(to: Point) => Box} */
    const boxAt = (to) => {
      if (!old) return upright([...from, ...to]);
      const shift = (/** @type {number} */ axis) =>
        clamp(to[axis] - from[axis], -old[axis], this.size[axis] - old[axis + 2]);
      const moved = old.map((edge, side) =>
        edges ? (edges.includes(side) ? to[side % 2] : edge) : edge + shift(side % 2),
      );
      return upright(/** @type {Box} */ (moved));
    };
    /** @param {PointerEvent} event */
    const follow = (event) => {
      if (!this.#dragged && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < LEAST_DRAG)
        return;
      this.#dragged = { index, box: boxAt(this.#pointOf(event)) };
      this.#draw();
    };
    /** @param {PointerEvent} event */
    const finish = (event) => {
      const box = event.type === "pointerup" ? this.#dragged?.box : undefined;
      listening.abort();
      this.#dragged = undefined;
      if (!box || (area(box) === 0 && (!old || area(old) > 0))) edits.select(index);
      else if (index === undefined) edits.add(box);
      else edits.move(index, box);
    };
    // A field that is being typed in hands over its number first.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    start.preventDefault();
    this.element.setPointerCapture(start.pointerId);
    this.element.addEventListener("pointermove", follow, { signal: listening.signal });
    for (const end of /** @type {const} */ (["pointerup", "pointercancel"]))
      this.element.addEventListener(end, finish, { signal: listening.signal });
  }
}
