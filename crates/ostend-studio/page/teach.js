// The main view: questions and images on one side, the rule on the other.

import { drawQuestions, focusQuestions, questionKey } from "./ask.js";
import { counted, find, h, refill } from "./dom.js";
import { drawEditor, openEditor } from "./editor.js";
import { drawImages } from "./filters.js";
import { focusGrid, gridKey } from "./grid.js";
import { ownKeys } from "./input.js";
import { drawKinds } from "./kinds.js";
import { drawRule } from "./rule.js";
import { canGo, go } from "./steps.js";
import { drawStopping } from "./stopping.js";
import { positions, state, subscribe } from "./store.js";
import { drawWords } from "./words.js";

const WAYS = /** @type {const} */ (["undo", "redo"]);

const view = find("div", "teach-view");

function progress() {
  const [total, done] = [state.status.length, state.status.replaceAll("w", "").length];
  if (state.failure || done === total) return null;
  if (state.download) return { text: "Downloading a model", ...state.download };
  return { text: `Reading images: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}`, done, total };
}

/** It lies under the grid, so that no image moves when it changes. */
function drawReading() {
  const [going, { failure, notices, extractor, status }] = [progress(), state];
  const over = `${counted(status.length, "image")}${extractor ? `, read with the ${extractor} extractor` : ""}.`;
  refill(find("div", "reading"), [going, failure, over], () => [
    going &&
      h(
        "label",
        { class: "progress" },
        going.text,
        h("progress", { value: going.total && going.done, max: going.total }),
      ),
    !going && !failure && h("p", { class: "progress" }, over),
    failure && h("p", { class: "error failure", role: "alert" }, failure),
  ]);
  find("details", "notices").hidden = notices.length === 0;
  find("summary", "notice-count").textContent = counted(notices.length, "notice");
  refill(find("ul", "notice-list"), notices, () =>
    notices.toReversed().map((notice) => h("li", { class: "note" }, notice)),
  );
}

/** @param {"undo" | "redo"} way */
function step(way) {
  const position = positions.get(go(way)?.id ?? "");
  if (position !== undefined) focusGrid(position);
}

ownKeys(view, (key, event) => {
  if (!state) return false;
  /** @type {Record<string, () => void>} */
  const actions = {
    undo: () => step("undo"),
    redo: () => step("redo"),
    a: focusQuestions,
    g: focusGrid,
    e: openEditor,
  };
  actions["/"] = () => find("input", "search").focus();
  actions[key]?.();
  const isAtGrid =
    event.target === document.body || (event.target instanceof Element && event.target.closest(".images"));
  return key in actions || questionKey(key, event) || (isAtGrid && gridKey(key));
});
for (const way of WAYS) find("button", way).addEventListener("click", () => step(way));
subscribe(() => {
  if (view.hidden) return;
  for (const draw of [drawReading, drawKinds, drawRule, drawEditor, drawStopping, drawWords, drawQuestions, drawImages])
    draw();
  for (const way of WAYS) find("button", way).disabled = !canGo(way);
});
