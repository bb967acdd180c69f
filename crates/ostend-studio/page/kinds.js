// What is being taught: yes or no, several classes, or a checklist.

/** @import { Choice } from "./types.js" */
import { button, counted, fill, find, h, messageOf } from "./dom.js";
import { hasClasses, labelAt, word } from "./labels.js";
import { change, set } from "./settings.js";
import { forgetLabels } from "./steps.js";
import { folder, state } from "./store.js";

const dialog = find("dialog", "classes");
const rows = find("ul", "class-rows");
const error = find("p", "classes-error");
const controls = {
  truth: find("button", "kind-truth"),
  classes: find("button", "kind-classes"),
  inspect: find("button", "kind-inspect"),
};

export function drawKinds() {
  const kind = hasClasses() ? "classes" : state.inspect ? "inspect" : "truth";
  for (const [name, control] of Object.entries(controls)) control.setAttribute("aria-pressed", String(name === kind));
}

const countOf = (/** @type {Choice} */ choice) =>
  folder.ids.filter((_, position) => labelAt(position) === choice).length;

/** @param {Choice} [choice] What the class is called now, if it is no new one. */
function row(choice) {
  const count = choice === undefined ? 0 : countOf(choice);
  const name = choice === undefined ? "New class" : `Name for ${word(choice)}`;
  const value = typeof choice === "string" && choice;
  const field = h("input", {
    "aria-label": name,
    placeholder: name,
    value,
    required: count > 0,
    "data-was": choice === undefined ? null : String(choice),
  });
  const item = h("li", { class: "row" }, field, h("span", { class: "muted" }, counted(count, "image")));
  const remove = () => {
    item.remove();
    find("button", "add-class").focus();
  };
  if (count === 0) item.append(button({ class: "quiet end", click: remove }, "Remove"));
  return item;
}

function openClasses(fault = "") {
  fill(rows, ...state.choices.map(row), !hasClasses() && row());
  Object.assign(error, { textContent: fault, hidden: !fault });
  dialog.showModal();
}

/** @param {boolean} inspect */
async function toTruths(inspect) {
  if (hasClasses()) {
    if (state.given.some((place) => place >= 0))
      return openClasses("To keep the labels, leave two classes, and name them yes and no.");
    if (!(await change("classes", { classes: [] }))) return;
    forgetLabels();
  }
  await change("inspect", { inspect });
}

controls.truth.addEventListener("click", () => toTruths(false));
controls.inspect.addEventListener("click", () => toTruths(true));
controls.classes.addEventListener("click", () => openClasses());
find("button", "add-class").addEventListener("click", () => rows.appendChild(row()).querySelector("input")?.focus());
find("button", "cancel-classes").addEventListener("click", () => dialog.close());
find("form", "classes-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const fields = [...rows.querySelectorAll("input")].filter((field) => field.value.trim());
  // Two of one name become one.
  const names = [...new Set(fields.map((field) => field.value.trim()))];
  const areTruths =
    names
      .map((name) => name.toLowerCase())
      .sort()
      .join() === "no,yes";
  const label = (/** @type {string} */ name) => (areTruths ? name.toLowerCase() === "yes" : name);
  const renamed = fields.flatMap(({ dataset, value }) => (dataset.was ? [[dataset.was, label(value.trim())]] : []));
  try {
    await set("classes", { classes: areTruths ? [] : names, renamed: Object.fromEntries(renamed) });
    if (renamed.some(([was, now]) => was !== now)) forgetLabels();
    dialog.close();
  } catch (fault) {
    Object.assign(error, { textContent: messageOf(fault), hidden: false });
  }
});
