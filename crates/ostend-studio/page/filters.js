// Which images the grid shows: a filter, and a search.

import { call } from "./api.js";
import { button, complain, counted, find, h, refill } from "./dom.js";
import { showImages } from "./grid.js";
import { hasClasses, labelAt, nameOf, predictionAt, word } from "./labels.js";
import { folder, state } from "./store.js";
import { concern } from "./tile.js";

/** @typedef {{ name: string, none: string, passes: (position: number) => boolean }} Filter */

export const NEEDS_A_LOOK = "Needs a look";
const MOST_CLASSES = 12;
/** How often a search takes in the images that have been read since. */
const SEARCH_AGAIN_MS = 2000;

const bar = find("fieldset", "filters");
const box = find("input", "search");

/** The place of the filter in force. */
let chosen = 0;
/** @type {{ text: string, positions: number[], status: string, at: number } | null} */
let search = null;
let searches = 0;

/** @returns {Filter[]} */
function filters() {
  const isOpen = (/** @type {number} */ at) => labelAt(at) === null && state.status[at] !== "b";
  const [sought, aside] = [!state.inspect, new Set(state.rule?.unsure)];
  const empty = folder.takes_images ? "Drop images here, or add them with the buttons above." : "There are no images.";
  /** @type {(Filter | false)[]} */
  const all = [
    { name: "All", none: empty, passes: () => true },
    { name: "Unlabelled", none: "Every image has a label.", passes: isOpen },
    { name: NEEDS_A_LOOK, none: "No wrong labels, misses or broken images.", passes: (at) => concern(at) !== "" },
    ...state.choices.slice(0, MOST_CLASSES).map((choice) => ({
      name: nameOf(choice),
      none: `No image is labelled ${word(choice)}.`,
      passes: (/** @type {number} */ at) => labelAt(at) === choice,
    })),
    !hasClasses() && {
      name: `Rule says ${word(sought)}`,
      none: `The rule says ${word(sought)} of no unlabelled image.`,
      passes: (at) => isOpen(at) && predictionAt(at) === sought && !aside.has(at),
    },
    state.point.unsure !== null && {
      name: "Set aside",
      none: "No image is set aside.",
      passes: (at) => isOpen(at) && aside.has(at),
    },
  ];
  return all.filter((filter) => filter !== false);
}

/** @param {string} name */
export function chooseFilter(name) {
  chosen = filters().findIndex((filter) => filter.name === name);
  [search, box.value] = [null, ""];
  drawImages(true);
}

export function drawImages(isNewList = false) {
  const [all, order] = [filters(), search?.positions ?? [...folder.ids.keys()]];
  if (chosen >= all.length) chosen = 0;
  const control = (/** @type {Filter} */ { name }, /** @type {number} */ place) => {
    const choose = () => {
      chosen = place;
      drawImages(true);
    };
    return button({ "data-key": place, click: choose }, name, " ", h("span", { class: "count" }));
  };
  refill(
    bar,
    all.map(({ name }) => name),
    () => all.map(control),
  );
  const passing = all.map(({ passes }) => order.filter(passes));
  for (const [place, control] of [...bar.children].entries()) {
    control.children[0].textContent = passing[place].length.toLocaleString("en");
    control.setAttribute("aria-pressed", String(place === chosen));
  }
  const none = search && order.length === 0 ? `Nothing found for “${search.text}”.` : all[chosen].none;
  Object.assign(find("p", "no-tiles"), { hidden: showImages(passing[chosen], isNewList) > 0, textContent: none });
  const isStale = search && search.status !== state.status;
  if (search && isStale && (Date.now() - search.at > SEARCH_AGAIN_MS || !state.status.includes("w")))
    look(search.text, false);
}

/**
 * @param {string} text
 * @param {boolean} isNew
 */
async function look(text, isNew) {
  const [own, asked, note] = [++searches, { text, status: state.status, at: Date.now() }, find("span", "searched")];
  if (search) Object.assign(search, asked);
  if (isNew) note.textContent = text && "Searching…";
  try {
    /** @type {{ positions: number[], searched: number } | null} */
    const found = text ? await call("GET", `search?text=${encodeURIComponent(text)}`) : null;
    if (own !== searches || (!isNew && !search)) return;
    search = found && { ...asked, positions: found.positions.filter((at) => at < folder.ids.length) };
    note.textContent = found ? `Best matches first, among ${counted(found.searched, "image")} read.` : "";
    drawImages(isNew);
  } catch (error) {
    note.textContent = "";
    complain(error);
  }
}

find("form", "search-form").addEventListener("submit", (event) => {
  event.preventDefault();
  look(box.value.trim(), true);
});
box.addEventListener("input", () => box.value === "" && look("", true));
