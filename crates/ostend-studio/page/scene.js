// Drawing a scene's objects as boxes.

/** @import { Box, Details, Scene, Sketch } from "./types.js" */
import { call } from "./api.js";
import { h, svg } from "./dom.js";
import { pictureOf } from "./store.js";

/** @typedef {{ box?: Box | undefined, name: string, class?: string }} Outlined */

/**
 * @param {{ width: number, height: number, objects: Outlined[] }} scene
 * @param {{ picture?: string, letters?: number }} options `letters` is how many fit across.
 */
export function drawBoxes({ width, height, objects }, { picture, letters = 13 } = {}) {
  const size = Math.max(width, height) / letters;
  /** @param {Outlined} object */
  const outlined = ({ box, name, class: kind = "" }) => {
    if (!box) return undefined;
    const [x, y, right, bottom] = box;
    const frame = { x, y, width: right - x, height: bottom - y };
    const left = Math.max(0, Math.min(x, width - 0.55 * size * name.length));
    const caption = { x: left, y: y > 1.2 * size ? y - 0.3 * size : y + size, "font-size": size };
    const halo = svg("rect", { class: "halo", ...frame });
    return svg("g", { class: `object ${kind}` }, halo, svg("rect", frame), svg("text", caption, name));
  };
  return svg(
    "svg",
    { class: picture ? "boxes" : "boxes bare", viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    svg("rect", { class: "ground", width, height }),
    picture && svg("image", { href: picture, width, height, preserveAspectRatio: "none" }),
    ...objects.map(outlined),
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
