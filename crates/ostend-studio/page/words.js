// What the rule may use: words to forbid, and for photos, words and objects to offer.

import { button, find, h, refill } from "./dom.js";
import { change } from "./settings.js";
import { state } from "./store.js";

/** One word for all that say where an object lies. */
const POSITION = "position";
/** What rules about whole photos are made of, and what each means. */
const KINDS = new Map([
  ["shows", "words"],
  ["likeness", "likeness"],
  ["odd", "odd spots"],
]);

const [form, box] = [find("form", "offer"), find("input", "offered")];

/** @param {string} name */
function chip(name) {
  const isFixed = state.always_forbidden.includes(name);
  const forbidden = isFixed || state.forbidden.includes(name);
  const isAttribute = state.attributes.some((attribute) => attribute.name === name);
  const text = isAttribute ? name : name === POSITION ? "position: row and column" : (KINDS.get(name) ?? name);
  return button(
    {
      class: "chip",
      "data-key": name,
      "aria-label": `Forbid ${text}`,
      "aria-pressed": String(forbidden),
      disabled: isFixed,
      title: isFixed && "Forbidden on the command line",
      click: () => change("forbid", { name, forbidden: !forbidden }),
    },
    text,
  );
}

/**
 * @param {"word" | "name"} route
 * @param {string} text
 */
const offeredChip = (route, text) =>
  button(
    {
      class: "chip",
      "data-key": `${route} ${text}`,
      "aria-label": `Withdraw ${text}`,
      click: () => change(route, { text, offered: false }),
    },
    route === "name" ? `find: ${text}` : text,
    h("span", { "aria-hidden": "true" }, " ×"),
  );

export function drawWords() {
  const { attributes, forbidden, always_forbidden: fixed, words, always_words: given, names, rule, inspect } = state;
  const kinds = names?.length === 0 ? [...KINDS.keys()].filter((kind) => !inspect || kind === "odd") : [];
  const lasting = [
    ...attributes.map(({ name }) => name),
    ...(attributes.length > 0 && !inspect ? [POSITION] : []),
    ...kinds,
  ];
  // Those that are always there come first, so that they keep their places.
  const all = [...new Set([...lasting, ...fixed, ...forbidden, ...(rule?.words ?? [])])];
  find("section", "attributes-section").hidden = all.length === 0;
  refill(find("div", "attributes"), [all, forbidden], () => all.map(chip));

  find("section", "offer-section").hidden = !state.pictured || (inspect && names === null);
  find("button", "offer-word").hidden = inspect;
  find("button", "offer-name").hidden = names === null;
  refill(find("div", "offers"), [words, names], () => [
    ...given.map((text) => h("span", { class: "badge plain" }, text)),
    ...words.map((text) => offeredChip("word", text)),
    ...(names ?? []).map((text) => offeredChip("name", text)),
  ]);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [text, route] = [box.value, event.submitter?.id === "offer-name" || state.inspect ? "name" : "word"];
  if ((await change(route, { text, offered: true })) && box.value === text) box.value = "";
});
