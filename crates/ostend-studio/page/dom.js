// Making elements. Strings always become text, so no name or value can become markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */

const TOAST_MS = 8000;

/**
 * A function listens to the event of its name; `false` and `null` leave an attribute out.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {E}
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name, /** @type {EventListener} */ (value));
    } else if (value !== false && value != null) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) => dress(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const button = (attributes, ...children) => h("button", { type: "button", ...attributes }, ...children);

/**
 * An element of index.html.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string} id
 */
export const find = (tag, id) => /** @type {HTMLElementTagNameMap[T]} */ (document.querySelector(`${tag}#${id}`));

/**
 * Replaces what an element holds. The focus stays with the control that has the same `data-key`.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  parent.replaceChildren(...present(children));
  const heir = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Fills an element only if `data` has changed, so that a click is not lost to a needless redraw.
 * @param {Element} parent
 * @param {unknown} data
 * @param {() => Child[]} children
 */
export function refill(parent, data, children) {
  const text = JSON.stringify(data);
  if (drawn.get(parent) === text) return;
  drawn.set(parent, text);
  fill(parent, ...children());
}

/** @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(100 * share)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

/**
 * A bar that repeats a figure given in text beside it.
 * @param {number} share
 */
export function bar(share) {
  const filled = h("span");
  filled.style.width = `${100 * share}%`;
  return h("span", { class: "bar", "aria-hidden": "true" }, filled);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

let toastTimer = 0;

/**
 * Tells of a failure.
 * @param {unknown} error
 */
export function complain(error) {
  const toast = find("div", "toast");
  toast.textContent = messageOf(error);
  // Shown anew, so that it lies over any dialog.
  toast.togglePopover(false);
  toast.showPopover();
  window.clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => toast.hidePopover(), TOAST_MS);
}

/**
 * Asks before something that loses work, and says whether to go on.
 * @param {string} question
 * @param {string} action
 * @returns {Promise<boolean>}
 */
export function confirmed(question, action) {
  const dialog = find("dialog", "confirm");
  find("p", "confirm-question").textContent = question;
  find("button", "confirm-action").textContent = action;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "go"), { once: true }),
  );
}

/**
 * Whether at least half of an element's height is on screen.
 * @param {Element} element
 * @param {Element} frame What it scrolls in.
 */
export function isInView(element, frame) {
  const [own, around] = [element.getBoundingClientRect(), frame.getBoundingClientRect()];
  const middle = (own.top + own.bottom) / 2;
  return own.height > 0 && middle > Math.max(0, around.top) && middle < Math.min(innerHeight, around.bottom);
}
