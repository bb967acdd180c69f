// The bench on which parts snap together. The server says where a part can go; the pointer or the keys pick one place.

/** @import { Board, Part } from "./types.js" */
import { call } from "./api.js";
import { button, complain, fill, find } from "./dom.js";
import { centroid, drawFigure, drawPart, frame, letter } from "./figure.js";
import { ownKeys } from "./input.js";

const MOST_PARTS = 3;
/** The side of the bench, in cells. */
const SIDE = 11;

const bench = find("button", "bench");
const palette = find("div", "palette");
const [turn, takeBack] = [find("button", "turn"), find("button", "take-back")];

/** @type {Part[]} */
let parts = [];
/** @type {Part[]} Everywhere that the part in hand can go. */
let places = [];
/** @type {Part | undefined} */
let ghost;
/** @type {string | null} */
let token = null;
let builds = 0;
/** Where the figure is kept across a reload. Its parts mean something only with these primitives. */
let shelf = "";

/** The token of the figure on the bench. */
export const built = () => token;

/** @param {Board} board */
export function stockPalette({ primitives, catalogue }) {
  const offer = (/** @type {number} */ index, /** @type {number} */ primitive) =>
    button(
      { "aria-label": `Part ${letter(primitive)}`, click: () => build(parts, primitive).then(() => bench.focus()) },
      drawFigure([{ placement: { primitive }, outline: catalogue[index] }], 3.4),
    );
  fill(palette, ...primitives.map(offer));
  shelf = `bench ${primitives}`;
  const { placed = [], next } = JSON.parse(sessionStorage.getItem(shelf) ?? "{}");
  return build(placed, next);
}

export const clearBench = () => build([]);

/**
 * @param {Part[]} placed
 * @param {number} [next]
 */
async function build(placed, next) {
  const own = ++builds;
  sessionStorage.setItem(shelf, JSON.stringify({ placed, next }));
  [parts, places, ghost, token] = [placed, [], undefined, null];
  draw();
  try {
    /** @type {{ token: string | null, places: Part[] }} */
    const answer = await call("POST", "alien/build", { parts: placed.map((part) => part.placement), next });
    if (own !== builds) return;
    [token, places, ghost] = [answer.token, answer.places, answer.places[0]];
    draw();
  } catch (error) {
    complain(error);
  }
}

function help() {
  if (!ghost && parts.length === 0) return "Pick a part to start.";
  if (!ghost)
    return `This is ${token ?? "…"}. ${parts.length < MOST_PARTS ? "Add it, or pick another part." : "It is full."}`;
  const where = parts.length > 0 ? "Point, or use the arrow keys, to choose where it snaps. " : "";
  return `${where}R turns it; click or press Enter to place it.`;
}

function draw() {
  const picture = frame(parts, SIDE);
  picture.append(...parts.map((part) => drawPart(part)), ...(ghost ? [drawPart(ghost, "ghost")] : []));
  fill(bench, picture);
  const text = find("p", "bench-help");
  if (text.textContent !== help()) text.textContent = help();
  bench.ariaLabel = ghost ? `Place the part: position ${places.indexOf(ghost) + 1} of ${places.length}` : "Bench";
  for (const control of palette.querySelectorAll("button")) control.disabled = parts.length >= MOST_PARTS;
  turn.disabled = !ghost;
  takeBack.disabled = !ghost && parts.length === 0;
  for (const id of ["add-example", "add-test"]) find("button", id).disabled = token === null;
}

/**
 * Moves the part in hand to the nearest of some places, if there are any.
 * @param {Part[]} candidates
 * @param {number[]} point
 */
function snap(candidates, [x, y]) {
  /** @param {Part} part */
  const distance = (part) => Math.hypot(centroid(part.outline)[0] - x, centroid(part.outline)[1] - y);
  const nearest = candidates.toSorted((a, b) => distance(a) - distance(b))[0];
  if (!nearest || nearest === ghost) return;
  ghost = nearest;
  draw();
}

function turnGhost() {
  if (!ghost) return;
  const from = ghost.placement.turns;
  const turned = [1, 2, 3].map((step) => places.filter((place) => place.placement.turns === (from + step) % 4));
  snap(turned.find((some) => some.length > 0) ?? [], centroid(ghost.outline));
}

bench.addEventListener("pointermove", (event) => {
  const toCells = bench.querySelector("svg")?.getScreenCTM()?.inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toCells);
  snap(
    places.filter((place) => place.placement.turns === ghost?.placement.turns),
    [x, y],
  );
});
bench.addEventListener("click", () => ghost && build([...parts, ghost]));
ownKeys(find("div", "alien-view"), (key, event) => {
  if (key === "r") turnGhost();
  const step = { arrowleft: -1, arrowup: -1, arrowright: 1, arrowdown: 1 }[key];
  if (!step || !ghost || event.target !== bench) return false;
  ghost = places.at((places.indexOf(ghost) + step) % places.length);
  draw();
  return true;
});
turn.addEventListener("click", turnGhost);
takeBack.addEventListener("click", () => build(ghost ? parts : parts.slice(0, -1)));
