// The model's library: reading its entries, and revising them.

/** @import { Entry, Library, Revised } from "./types.js" */
import { call } from "./api.js";
import { button, counted, fill, find, h, messageOf } from "./dom.js";

const panel = find("div", "library");
const placeholder = find("div", "library-state");
const result = find("p", "library-result");
const search = find("input", "library-search");
const definition = find("input", "definition");
const undo = find("button", "library-undo");

/** @type {Library | null} */
let library = null;

export async function showLibrary() {
  try {
    /** @type {{ library: Library | null }} */
    const answer = await call("GET", "library");
    library = answer.library;
    draw();
  } catch (error) {
    [panel.hidden, placeholder.hidden] = [true, false];
    fill(placeholder, h("p", { class: "error", role: "alert" }, messageOf(error)));
  }
}

/**
 * Says whether it worked.
 * @param {unknown} revision
 * @param {string} done
 */
async function revise(revision, done) {
  if (panel.ariaBusy === "true") return false;
  panel.ariaBusy = "true";
  Object.assign(result, { className: "muted", textContent: "Revising the model…" });
  try {
    /** @type {Revised} */
    const { removed_entries: gone, unsolved_tasks: unsolved, ...rest } = await call("POST", "library", revision);
    library = rest.library;
    const losses = [
      gone.length > 1 && `These entries went: ${gone.join(", ")}.`,
      unsolved.length > 0 && `${counted(unsolved.length, "task")} lost a solution.`,
    ];
    result.textContent = [done, ...losses].filter(Boolean).join(" ");
    draw();
    return true;
  } catch (error) {
    Object.assign(result, { className: "error failure", textContent: messageOf(error) });
    return false;
  } finally {
    panel.ariaBusy = "false";
  }
}

/** @param {Entry} entry */
function entryItem({ name, english, definition, written, calls, tasks }) {
  const remove = async () => (await revise({ remove: name }, `Removed ${name}.`)) && undo.focus();
  const uses = `Used in ${counted(tasks.length, "task")}`;
  return h(
    "li",
    { class: "card" },
    h(
      "div",
      { class: "row" },
      h("h3", {}, name),
      h("span", { class: "badge plain" }, written ? "Written by hand" : "Learnt"),
      button({ class: "quiet end", "aria-label": `Remove ${name}`, click: remove }, "Remove"),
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

  const wanted = search.value.toLowerCase();
  const found = entries.filter((entry) => `${entry.definition} ${entry.english}`.toLowerCase().includes(wanted));
  const none = entries.length === 0 ? "The library has no entries yet." : "No entry matches.";
  fill(find("ul", "entries"), ...found.map(entryItem), found.length === 0 && h("li", { class: "empty" }, none));
}

search.addEventListener("input", draw);
undo.addEventListener("click", () => revise("undo", "Undone."));
find("form", "add-entry").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await revise({ add: definition.value }, "Added.")) definition.value = "";
});
