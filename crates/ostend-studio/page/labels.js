// The label of each image, the rule's answer for it, and the controls that give one.

/** @import { Choice, Label } from "./types.js" */
import { button, h } from "./dom.js";
import { isStuck, ownValue, send, take } from "./steps.js";
import { folder, state } from "./store.js";

/** @param {Choice} choice */
export function nameOf(choice) {
  if (typeof choice === "string") return choice;
  return state.inspect ? (choice ? "Good" : "Bad") : choice ? "Yes" : "No";
}

/** Its name within a sentence. */
export const word = (/** @type {Choice} */ choice) =>
  typeof choice === "string" ? choice : nameOf(choice).toLowerCase();

export const hasClasses = () => typeof state.choices[0] === "string";

/**
 * @param {number} position
 * @returns {Label}
 */
export function labelAt(position) {
  const own = ownValue("label", folder.ids[position], state.revision);
  return own === undefined ? (state.choices[state.given[position]] ?? null) : own;
}

/**
 * @param {number} position
 * @returns {Label}
 */
export const predictionAt = (position) => state.choices[state.rule?.answers[position] ?? -1] ?? null;

/** Whether the rule was made with the label that the image has now. */
export const isHeard = (/** @type {number} */ position) =>
  (state.choices[state.rule?.given[position] ?? -1] ?? null) === labelAt(position);

/**
 * @param {number} position
 * @param {Label} label
 */
export function setLabel(position, label) {
  if (label === labelAt(position)) send();
  else if (label === null || state.status[position] !== "b")
    take("label", folder.ids[position], labelAt(position), label);
}

/**
 * The button that gives a label, or removes it if the image has it. If that label is not saved, it tries again.
 * @param {number} position
 * @param {Choice} choice
 */
export function labelButton(position, choice) {
  const id = folder.ids[position];
  return button(
    {
      class: `answer ${typeof choice === "string" ? "class" : choice ? "yes" : "no"}`,
      "data-choice": state.choices.indexOf(choice),
      "aria-label": `${nameOf(choice)}: ${id}`,
      title: typeof choice === "string" && choice,
      click: () => setLabel(position, labelAt(position) === choice && !isStuck(id) ? null : choice),
    },
    h("span", { class: "glyph", "aria-hidden": "true" }),
    nameOf(choice),
  );
}

/**
 * A button for each label; or a list, if there are more than `most`. `showLabel` keeps them current.
 * @param {number} position
 * @param {number} most
 */
export function labelControls(position, most) {
  if (state.choices.length <= most) return state.choices.map((choice) => labelButton(position, choice));
  const options = state.choices.map((choice, at) => h("option", { value: at }, nameOf(choice)));
  const list = h(
    "select",
    { "aria-label": `Class: ${folder.ids[position]}` },
    h("option", { value: -1 }, "No label"),
    ...options,
  );
  list.addEventListener("change", () => setLabel(position, state.choices[Number(list.value)] ?? null));
  return [list];
}

/**
 * @param {Element} parent
 * @param {number} position
 */
export function showLabel(parent, position) {
  const label = labelAt(position);
  const place = String(label === null ? -1 : state.choices.indexOf(label));
  for (const control of parent.querySelectorAll(".answer")) {
    control.setAttribute("aria-pressed", String(control.getAttribute("data-choice") === place));
  }
  for (const list of parent.querySelectorAll("select")) if (list.value !== place) list.value = place;
}

/**
 * The label that a key stands for; `undefined` for any other key.
 * @param {string} key
 * @returns {Label | undefined}
 */
export function labelOfKey(key) {
  if (key === "delete" || key === "backspace") return null;
  return state.choices[hasClasses() ? Number(key) - 1 : ["y", "n"].indexOf(key)];
}
