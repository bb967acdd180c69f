// Drawing a scene's objects as boxes.

/** @import { Box, Details, Scene, Sketch } from "./types.js" */
import { call } from "./api.js";
import { h, svg } from "./dom.js";
import { pictureOf } from "./store.js";

/** @typedef {{ box?: Box | undefined, name: string, class?: string }} Outlined */

/** About how wide a letter is, as a share of its height. */
const LETTER = 0.62;

/** @param {Box} box */
export const frameOf = ([x, y, right, bottom]) => ({ x, y, width: right - x, height: bottom - y });

/**
 * Each object's box, with its name wherever that covers no other name. Those that matter choose first.
 * @param {{ width: number, height: number, objects: Outlined[] }} scene
 * @param {number} letters How many fit across.
 */
export function outlines({ width, height, objects }, letters) {
  const size = Math.max(width, height) / letters;
  /** @type {Map<Outlined, Box>} */
  const places = new Map();
  const matters = (/** @type {Outlined} */ object) => Number(/deciding|selected/.test(object.class ?? ""));
  for (const object of objects.toSorted((a, b) => matters(b) - matters(a))) {
    if (!object.box || !object.name) continue;
    const [[x, y, , bottom], length] = [object.box, LETTER * size * object.name.length];
    const left = Math.max(0, Math.min(x, width - length));
    const isClear = (/** @type {number} */ top) =>
      [...places.values()].every(
        (it) => it[2] <= left || it[0] >= left + length || it[3] <= top || it[1] >= top + size,
      );
    const top = [y - size, y, bottom - size, bottom].find((top) => top >= 0 && top + size <= height && isClear(top));
    if (top !== undefined) places.set(object, [left, top, left + length, top + size]);
  }
  return objects.map((object) => {
    const [{ box, name, class: kind = "" }, place] = [object, places.get(object)];
    const caption = place && svg("text", { x: place[0], y: place[3] - 0.2 * size, "font-size": size }, name);
    return (
      box &&
      svg(
        "g",
        { class: `object ${kind}` },
        svg("rect", { class: "halo", ...frameOf(box) }),
        svg("rect", frameOf(box)),
        caption,
      )
    );
  });
}

/**
 * @param {{ width: number, height: number, objects: Outlined[] }} scene
 * @param {{ picture?: string, letters?: number }} options
 */
export function drawBoxes(scene, { picture, letters = 13 } = {}) {
  const { width, height } = scene;
  return svg(
    "svg",
    { class: picture ? "boxes" : "boxes bare", viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    svg("rect", { class: "ground", width, height }),
    picture && svg("image", { href: picture, width, height, preserveAspectRatio: "none" }),
    ...outlines(scene, letters),
  );
}

/**
 * @param {Scene} scene
 * @returns {{ width: number, height: number, objects: Outlined[] }}
 */
const sketchOf = (scene) => ({
  ...scene,
  objects: scene.objects.map(({ box, attributes }) => ({ box, name: Object.values(attributes).join(" ") })),
});

/**
 * An image's thumbnail; its boxes if it has no picture.
 * @param {number} position
 */
export function thumbnail(position) {
  const image = h("img", { alt: "", src: pictureOf(position, "thumbnail"), draggable: "false" });
  image.addEventListener("error", async () => {
    if (!image.isConnected) return;
    /** @type {Details | null} */
    const details = await call("GET", `images/${position}`).catch(() => null);
    image.replaceWith(
      details?.scene ? drawBoxes(sketchOf(details.scene)) : h("span", { class: "muted" }, "No picture"),
    );
  });
  return image;
}
