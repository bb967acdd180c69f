// Who hears a key, and that one gesture is one action.

import { find } from "./dom.js";

/** @typedef {(key: string, event: KeyboardEvent) => unknown} Handler Gives something true if it took the key. */

/** The keys that may be held down. */
const MOVING = /^(Arrow|Page|Tab|Home|End)/;

/** @type {Map<Element, Handler>} */
const owners = new Map();

/**
 * Gives a view or a dialog the keys that are pressed while it is the one in front.
 * @param {Element} owner
 * @param {Handler} handler
 */
export const ownKeys = (owner, handler) => owners.set(owner, handler);

/**
 * In lower case, with `undo` and `redo` for their chords; nothing for another chord.
 * @param {KeyboardEvent} event
 */
function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const [name, isChord] = [key.toLowerCase(), ctrlKey || metaKey];
  if (altKey) return "";
  if (name === (isChord ? "z" : "u")) return shiftKey ? "redo" : "undo";
  return isChord ? (name === "y" ? "redo" : "") : name;
}

document.addEventListener("keydown", (event) => {
  const matches = (/** @type {string} */ selector) => event.target instanceof Element && event.target.matches(selector);
  const isTyping = matches("input:not([type=checkbox], [type=range]), select, textarea");
  const isText = isTyping && (event.key !== "Enter" || matches("textarea"));
  if (event.repeat && !isText && !MOVING.test(event.key)) return event.preventDefault();
  if (isTyping) return;
  const [key, dialog] = [nameOf(event), document.querySelector("dialog[open]")];
  if (key === "?" && !dialog) return void find("section", "keys").togglePopover();
  const owner =
    dialog ?? document.querySelector(".menu:popover-open") ?? document.querySelector("main > :not([hidden])");
  if (owner && owners.get(owner)?.(key, event)) event.preventDefault();
});

// The second click of a double one would land on whatever the first put there.
document.addEventListener(
  "click",
  (event) => {
    const control = event.target instanceof Element && event.target.closest("button:not([data-repeats]), a");
    if (event.detail < 2 || !control) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
