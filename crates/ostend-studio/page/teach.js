// The main view: questions and images on one side, the rule on the other.

import { drawQuestions, focusQuestions, questionKey } from "./ask.js";
import { button, find, h, refill, shortcut } from "./dom.js";
import { drawEditor, openEditor } from "./editor.js";
import { focusGrid, gridKey, showImages } from "./grid.js";
import { canUndo, labelAt, predictionAt, undo } from "./labels.js";
import { drawRule } from "./rule.js";
import { folder, state, subscribe } from "./store.js";
import { concern } from "./tile.js";

/** @type {{ name: string, none: string, passes: (position: number) => boolean }[]} */
const FILTERS = [
  { name: "All", none: "There are no images.", passes: () => true },
  { name: "Unlabelled", none: "Every image has a label.", passes: (at) => labelAt(at) === null },
  { name: "Yes", none: "You have not said yes to any image.", passes: (at) => labelAt(at) === true },
  { name: "No", none: "You have not said no to any image.", passes: (at) => labelAt(at) === false },
  {
    name: "Rule says yes",
    none: "The rule holds on no unlabelled image.",
    passes: (at) => labelAt(at) === null && predictionAt(at) === true,
  },
  { name: "Needs a look", none: "No wrong labels, misses or broken images.", passes: (at) => concern(at) !== "" },
];

const view = find("div", "teach-view");
const undoButton = find("button", "undo");
const filters = FILTERS.map(({ name }, place) => {
  const count = h("span", { class: "count" });
  return { count, control: button({ click: () => drawImages(place) }, name, " ", count) };
});
let chosen = 0;

function drawImages(filter = chosen) {
  if (!state) return;
  const all = [...folder.ids.keys()];
  const passing = FILTERS.map(({ passes }) => all.filter(passes));
  for (const [place, { count, control }] of filters.entries()) {
    count.textContent = passing[place].length.toLocaleString("en");
    control.setAttribute("aria-pressed", String(place === filter));
  }
  Object.assign(find("p", "no-tiles"), { hidden: passing[filter].length > 0, textContent: FILTERS[filter].none });
  const isNewList = filter !== chosen;
  chosen = filter;
  showImages(passing[filter], isNewList);
}

function progress() {
  const [total, done] = [state.status.length, state.status.replaceAll("w", "").length];
  if (state.failure || done === total) return null;
  if (state.download) return { text: "Downloading the extractor", ...state.download };
  return { text: `Finding objects: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}`, done, total };
}

function drawReading() {
  const [box, going, { failure, notices }] = [find("div", "reading"), progress(), state];
  // It stays once shown, so that the images do not jump under the pointer when reading ends.
  box.hidden &&= !going && !failure && notices.length === 0;
  const over = `Found the objects${state.extractor ? ` with the ${state.extractor} extractor` : ""}.`;
  refill(box, [going, failure, notices], () => [
    going &&
      h(
        "label",
        { class: "progress" },
        going.text,
        h("progress", { value: going.total && going.done, max: going.total }),
      ),
    !going && !failure && h("p", { class: "progress" }, over),
    failure && h("p", { class: "error failure", role: "alert" }, failure),
    ...notices.map((notice) => h("p", { class: "note" }, notice)),
  ]);
}

/** @param {KeyboardEvent} event */
function act(event) {
  const key = shortcut(event);
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z" && !(event.target instanceof HTMLInputElement);
  const action = { u: () => undo(focusGrid), a: focusQuestions, g: focusGrid, e: openEditor }[isUndo ? "u" : key];
  action?.();
  const isAtGrid =
    event.target === document.body || (event.target instanceof Element && event.target.closest(".images"));
  return action !== undefined || questionKey(event) || (isAtGrid && gridKey(event));
}

export function startTeaching() {
  find("fieldset", "filters").append(...filters.map(({ control }) => control));
  undoButton.addEventListener("click", () => undo(focusGrid));
  document.addEventListener("keydown", (event) => {
    if (state && !view.hidden && !find("dialog", "inspector").open && act(event)) event.preventDefault();
  });
  subscribe(() => {
    drawReading();
    drawRule();
    drawEditor();
    drawQuestions();
    drawImages();
    undoButton.disabled = !canUndo();
  });
}
