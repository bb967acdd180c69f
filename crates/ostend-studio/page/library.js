// The model's library: reading its entries, and revising them.

/** @import { Entry, Revised, Shelf } from "./types.js" */
import { call, Turns } from "./api.js";
import { button, counted, fill, find, h, messageOf, refill } from "./dom.js";
import { state, subscribe } from "./store.js";

const panel = find("div", "library");
const placeholder = find("div", "library-state");
const result = find("p", "library-result");
const search = find("input", "library-search");
const definition = find("input", "definition");
const [undo, redo] = [find("button", "library-undo"), find("button", "library-redo")];
const editor = {
  dialog: find("dialog", "entry"),
  text: find("textarea", "entry-definition"),
  weight: find("input", "entry-weight"),
};
const turns = new Turns();

/** @type {Shelf} What the page shows. */
let shelf = { library: null, stamp: null, redo: null };
/** @type {Entry | undefined} */
let edited;
/** @type {string | null | undefined} The stamp that the state last told of. */
let heard;

export const showLibrary = () =>
  turns.take(async () => {
    try {
      shelf = await call("GET", "library");
      draw();
    } catch (error) {
      [panel.hidden, placeholder.hidden] = [true, false];
      fill(placeholder, h("p", { class: "error", role: "alert" }, messageOf(error)));
    }
  });

/**
 * Makes a change in its turn, and gives why it failed, if it did.
 * @param {unknown} revision
 * @param {string} done
 */
const revise = (revision, done) =>
  turns.take(async () => {
    panel.ariaBusy = "true";
    Object.assign(result, { className: "muted", textContent: "Revising the model…" });
    try {
      // These mean “the last one”, so the library must still be the one that is shown.
      const guard = typeof revision === "string" ? `?stamp=${shelf.stamp}` : "";
      /** @type {Revised} */
      const {
        removed_entries: gone,
        unsolved_tasks: unsolved,
        ...rest
      } = await call("POST", `library${guard}`, revision);
      shelf = rest;
      const losses = [
        gone.length > 1 && `These entries went: ${gone.join(", ")}.`,
        unsolved.length > 0 && `${counted(unsolved.length, "task")} lost a solution.`,
      ];
      result.textContent = [done, ...losses].filter(Boolean).join(" ");
      draw();
      return "";
    } catch (error) {
      Object.assign(result, { className: "error failure", textContent: messageOf(error) });
      showLibrary();
      return messageOf(error);
    } finally {
      panel.ariaBusy = "false";
    }
  });

/** @param {Entry} entry */
function openEditor(entry) {
  edited = entry;
  find("h2", "entry-title").textContent = `Edit ${entry.name}`;
  [editor.text.value, editor.weight.value] = [entry.definition, entry.weight.toFixed(2)];
  find("p", "entry-error").hidden = true;
  editor.dialog.showModal();
}

/** @param {Entry} entry */
function entryItem(entry) {
  const { name, english, definition, written, calls, tasks, weight } = entry;
  const remove = async () => (await revise({ remove: name }, `Removed ${name}.`)) || undo.focus();
  const uses = `Used in ${counted(tasks.length, "task")}`;
  return h(
    "li",
    { class: "card" },
    h(
      "div",
      { class: "row" },
      h("h3", {}, name),
      h("span", { class: "badge plain" }, written ? "Written by hand" : "Learnt"),
      h("span", { class: "muted" }, `log weight ${weight.toFixed(2)}`),
      button(
        { class: "quiet end", "data-key": name, "aria-label": `Edit ${name}`, click: () => openEditor(entry) },
        "Edit",
      ),
      button({ class: "quiet", "aria-label": `Remove ${name}`, click: remove }, "Remove"),
    ),
    h("p", {}, english),
    h("pre", { class: "code" }, definition),
    calls.length > 0 && h("p", { class: "muted" }, `Calls ${calls.join(", ")}`),
    tasks.length > 0
      ? h("details", {}, h("summary", {}, uses), h("p", { class: "muted" }, tasks.join(", ")))
      : h("p", { class: "muted" }, uses),
  );
}

function draw() {
  const { library } = shelf;
  [panel.hidden, placeholder.hidden] = [!library, Boolean(library)];
  if (!library) {
    return fill(
      placeholder,
      h("h2", { class: "title" }, "No library is open"),
      h("p", {}, "A library holds the sub-concepts that Ostend learnt from many tasks. Train one, and open it:"),
      h("pre", { class: "code" }, "ostend train SUITE --out model\nostend serve FOLDER --model model"),
    );
  }
  const { entries, tasks, solved, removed, revisions } = library;
  const facts = [counted(entries.length, "entry", "entries"), `solves ${solved} of ${counted(tasks, "training task")}`];
  if (removed.length > 0) facts.push(`may not use ${removed.join(", ")}`);
  find("p", "library-facts").textContent = [...facts, "changes are saved to the model"].join(" · ");
  undo.disabled = revisions.length === 0;
  undo.textContent = undo.disabled ? "Nothing to undo" : `Undo: ${revisions.at(-1)}`;
  redo.disabled = shelf.redo === null;
  redo.textContent = redo.disabled ? "Nothing to redo" : `Redo: ${shelf.redo}`;

  const wanted = search.value.toLowerCase();
  const found = entries.filter((entry) => `${entry.definition} ${entry.english}`.toLowerCase().includes(wanted));
  const none = entries.length === 0 ? "The library has no entries yet." : "No entry matches.";
  refill(find("ul", "entries"), [found, none], () => [
    ...found.map(entryItem),
    found.length === 0 && h("li", { class: "empty" }, none),
  ]);
}

search.addEventListener("input", draw);
undo.addEventListener("click", () => revise("undo", "Undone."));
redo.addEventListener("click", () => revise("redo", "Redone."));
find("form", "add-entry").addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = definition.value;
  // Cleared at once, so that the next can be typed; and put back if it is refused.
  definition.value = "";
  if (await revise({ add: text }, "Added.")) definition.value ||= text;
});
find("button", "cancel-entry").addEventListener("click", () => editor.dialog.close());
find("form", "entry-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!edited) return;
  const [{ name }, text, weight] = [edited, editor.text.value, editor.weight.valueAsNumber];
  let fault = "";
  // The weight first, since the definition may rename it.
  if (weight !== Number(edited.weight.toFixed(2)))
    fault = await revise({ weight: { name, weight } }, `Weighted ${name}.`);
  if (!fault) edited = { ...edited, weight };
  if (!fault && text !== edited.definition)
    fault = await revise({ edit: { name, definition: text } }, `Edited ${name}.`);
  Object.assign(find("p", "entry-error"), { textContent: fault, hidden: !fault });
  if (!fault) editor.dialog.close();
});

subscribe(() => {
  if (state.library === heard || find("div", "library-view").hidden) return;
  heard = state.library;
  showLibrary();
});
