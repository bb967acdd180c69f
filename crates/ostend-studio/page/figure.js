// Drawing alien figures. Each part carries its letter, so its colour is only an aid.

/** @import { Point } from "./types.js" */
import { svg } from "./dom.js";

/** @typedef {{ placement: { primitive: number }, outline: Point[] }} Shape */

/** @param {number} primitive */
export const letter = (primitive) => String.fromCharCode(65 + primitive);

/**
 * The centre of a polygon's area.
 * @param {Point[]} outline
 * @returns {Point}
 */
export function centroid(outline) {
  let [area, sumX, sumY] = [0, 0, 0];
  for (const [corner, [x, y]] of outline.entries()) {
    const [nextX, nextY] = outline[(corner + 1) % outline.length];
    const cross = x * nextY - nextX * y;
    [area, sumX, sumY] = [area + cross, sumX + (x + nextX) * cross, sumY + (y + nextY) * cross];
  }
  return [sumX / (3 * area), sumY / (3 * area)];
}

/** @param {Shape} part */
export function drawPart({ placement: { primitive }, outline }, kind = "") {
  const [x, y] = centroid(outline);
  return svg(
    "g",
    { class: `part part-${primitive} ${kind}` },
    svg("polygon", { points: outline.join(" ") }),
    primitive >= 0 && svg("text", { transform: `translate(${x} ${y}) scale(0.05)` }, letter(primitive)),
  );
}

/**
 * A square around the parts, of at least `least` cells a side.
 * @param {Shape[]} parts
 * @param {number} least
 */
export function frame(parts, least) {
  const corners = parts.length > 0 ? parts.flatMap((part) => part.outline) : [[1, 1]];
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const side = Math.max(least, right - left + 0.6, bottom - top + 0.6);
  const viewBox = `${(left + right - side) / 2} ${(top + bottom - side) / 2} ${side} ${side}`;
  return svg("svg", { viewBox, "aria-hidden": "true" });
}

/** @param {Shape[]} parts */
export function drawFigure(parts, least = 5) {
  const picture = frame(parts, least);
  picture.append(...parts.map((part) => drawPart(part)));
  return picture;
}
