// Giving labels and taking them back. A label shows at once, and is sent in its turn.

/** @import { Label } from "./types.js" */
import { call } from "./api.js";
import { button, complain, h } from "./dom.js";
import { announce, folder, positions, state } from "./store.js";

/** @typedef {{ id: string, from: Label, to: Label }} Step */

const MOST_STEPS = 1000;

/**
 * The labels that `state` may not show yet, with the revision from which it will.
 * @type {Map<number, { label: Label, revision: number }>}
 */
const early = new Map();
let queue = Promise.resolve();
let unsent = 0;

/** @param {string} letter */
export const fromLetter = (letter) => (letter === "-" ? null : letter === "y");

/** @param {Label} label */
export const word = (label) => (label ? "yes" : "no");

/**
 * @param {number} position
 * @returns {Label}
 */
export function labelAt(position) {
  const own = early.get(position);
  return own && own.revision > state.revision ? own.label : fromLetter(state.labels[position]);
}

/** @param {number} position */
export const predictionAt = (position) => fromLetter(state.rule?.predictions[position] ?? "-");

export const isSaving = () => unsent > 0;

/** Each tab has a history of its own, so that undoing never takes back another tab's label. */
const history = {
  /** @returns {Step[]} */
  read: () => JSON.parse(sessionStorage.getItem(folder.labels) ?? "[]"),
  /** @param {Step[]} steps */
  write: (steps) => sessionStorage.setItem(folder.labels, JSON.stringify(steps.slice(-MOST_STEPS))),
};

export const canUndo = () => isSaving() || history.read().length > 0;

/** @param {() => Promise<void>} send */
function enqueue(send) {
  unsent += 1;
  queue = queue
    .then(send)
    .catch(complain)
    .finally(() => {
      unsent -= 1;
      announce();
    });
  announce();
}

/**
 * @param {number} position
 * @param {Label} label
 */
export function setLabel(position, label) {
  if (label === labelAt(position) || (label !== null && state.status[position] === "b")) return;
  const [id, own] = [folder.ids[position], { label, revision: Infinity }];
  early.set(position, own);
  enqueue(async () => {
    try {
      /** @type {{ revision: number, previous: Label }} */
      const saved = await call("PUT", "label", { id, label });
      own.revision = saved.revision;
      history.write([...history.read(), { id, from: saved.previous, to: label }]);
    } catch (error) {
      own.revision = 0;
      throw error;
    }
  });
}

/** @param {(position: number) => void} then Told which image it was. */
export function undo(then) {
  enqueue(async () => {
    const steps = history.read();
    const last = steps.pop();
    if (!last) return;
    history.write(steps);
    await call("PUT", "label", { id: last.id, label: last.from, expected: last.to });
    then(positions.get(last.id) ?? 0);
  });
}

/**
 * The button that gives a label, or removes it if the image has it.
 * @param {number} position
 * @param {boolean} label
 * @param {string} key
 */
export function labelButton(position, label, key = word(label)) {
  return button(
    {
      class: `answer ${word(label)}`,
      "data-key": key,
      "aria-label": `${label ? "Yes" : "No"}: ${folder.ids[position]}`,
      "aria-pressed": String(labelAt(position) === label),
      click: () => setLabel(position, labelAt(position) === label ? null : label),
    },
    h("span", { class: "glyph", "aria-hidden": "true" }),
    label ? "Yes" : "No",
  );
}

/**
 * The label that a key stands for; `undefined` for any other key.
 * @param {string} key
 * @returns {Label | undefined}
 */
export const labelOfKey = (key) => ({ y: true, n: false, delete: null, backspace: null })[key];
