// The grid of images. Only the rows in view exist, so its size does not matter.

import { find, isInView } from "./dom.js";
import { labelOfKey, setLabel } from "./labels.js";
import { Tile } from "./tile.js";

const LEAST_WIDTH = 132;
const GAP = 12;
/** The height of a tile's caption and buttons. */
const FOOT = 50;
/** Pictures load once scrolling has paused for this long. */
const PAUSE_MS = 100;

const scroller = find("div", "scroller");
const list = find("ul", "tiles");

/** @type {Map<number, Tile>} The tiles that exist, by position. */
const tiles = new Map();
/** @type {number[]} The positions that pass the filter. */
let shown = [];
/** The place in `shown` that the keys act on. */
let current = 0;
let isScrolling = false;
let pause = 0;

function measure() {
  const columns = Math.max(1, Math.floor((list.clientWidth + GAP) / (LEAST_WIDTH + GAP)));
  const width = Math.floor((list.clientWidth + GAP) / columns) - GAP;
  return { columns, width, pitch: width + FOOT + GAP };
}

function draw() {
  if (list.clientWidth === 0) return;
  const { columns, width, pitch } = measure();
  list.style.height = `${Math.ceil(shown.length / columns) * pitch}px`;
  const top = scroller.scrollTop - list.offsetTop;
  const first = Math.max(0, Math.floor((top + GAP) / pitch)) * columns;
  const end = Math.min(shown.length, Math.ceil((top + scroller.clientHeight) / pitch) * columns);
  const inView = Array.from({ length: Math.max(0, end - first) }, (_, offset) => first + offset);
  // The current tile stays when it is out of view, or the focus would be lost.
  const places = [...new Set([...inView, current])].filter((at) => at < shown.length).sort((a, b) => a - b);

  const wanted = new Set(places.map((place) => shown[place]));
  const hadFocus = list.contains(document.activeElement);
  for (const [position, tile] of tiles) {
    if (!wanted.has(position) && tiles.delete(position)) tile.remove();
  }
  /** @type {Element | undefined} */
  let previous;
  for (const place of places) {
    const tile = tiles.get(shown[place]) ?? new Tile(shown[place]);
    tiles.set(tile.position, tile);
    tile.update(place === current);
    const [left, down] = [(place % columns) * (width + GAP), Math.floor(place / columns) * pitch];
    const box = { left: `${left}px`, top: `${down}px`, width: `${width}px`, height: `${width + FOOT}px` };
    Object.assign(tile.element.style, box);
    Object.assign(tile.element, { ariaPosInSet: place + 1, ariaSetSize: shown.length });
    /** @type {Node | null} */
    const next = previous ? previous.nextSibling : list.firstChild;
    if (next !== tile.element) list.insertBefore(tile.element, next);
    previous = tile.element;
  }
  if (hadFocus && !list.contains(document.activeElement))
    tiles.get(shown[current])?.opener.focus({ preventScroll: true });

  if (isScrolling) return;
  for (const place of inView) tiles.get(shown[place])?.load();
}

function scrolled() {
  isScrolling = true;
  draw();
  window.clearTimeout(pause);
  pause = window.setTimeout(() => {
    isScrolling = false;
    draw();
  }, PAUSE_MS);
}

/**
 * Says how many it shows. While the pointer or the focus is among them, none moves or leaves: new ones only join at the end.
 * @param {number[]} wanted
 * @param {boolean} isNewList Whether to go back to the start.
 */
export function showImages(wanted, isNewList) {
  const isHeld = !isNewList && scroller.matches(":hover, :focus-within");
  const positions = isHeld ? [...new Set([...shown, ...wanted])] : wanted;
  const same = positions.indexOf(shown[current]);
  current = isNewList ? 0 : Math.max(0, same >= 0 ? same : Math.min(current, positions.length - 1));
  shown = positions;
  if (isNewList) scroller.scrollTop = 0;
  draw();
  return shown.length;
}

/** @param {number} place */
function moveTo(place) {
  current = Math.max(0, Math.min(place, shown.length - 1));
  scrolled();
  const tile = tiles.get(shown[current]);
  tile?.element.scrollIntoView({ block: "nearest" });
  tile?.opener.focus({ preventScroll: true });
}

/** Puts the focus on an image if the grid shows it, else on the current one. */
export function focusGrid(position = -1) {
  moveTo(shown.includes(position) ? shown.indexOf(position) : current);
}

/**
 * Acts on a key, and says whether it was one of the grid's.
 * @param {string} key
 */
export function gridKey(key) {
  const { columns, pitch } = measure();
  const page = columns * Math.max(1, Math.floor(scroller.clientHeight / pitch));
  const [all, tile] = [shown.length, tiles.get(shown[current])];
  const steps = { arrowleft: -1, arrowright: 1, arrowup: -columns, arrowdown: columns };
  const step = { ...steps, pageup: -page, pagedown: page, home: -all, end: all }[key];
  const label = labelOfKey(key);
  if (step !== undefined) {
    moveTo(current + step);
  } else if (label !== undefined && tile && isInView(tile.element, scroller)) {
    moveTo(current);
    setLabel(tile.position, label);
    if (label !== null) moveTo(current + 1);
  }
  return step !== undefined || label !== undefined;
}

list.addEventListener("focusin", (event) => {
  const tile = event.target instanceof Element && event.target.closest("li");
  const place = tile ? shown.indexOf(Number(tile.dataset.position)) : current;
  if (place === current) return;
  current = place;
  draw();
});
scroller.addEventListener("scroll", scrolled, { passive: true });
new ResizeObserver(() => requestAnimationFrame(() => draw())).observe(scroller);
