// One image of the grid.

import { button, fill, h, percent, refill } from "./dom.js";
import { inspect } from "./inspector.js";
import { isHeard, labelAt, labelControls, nameOf, predictionAt, showLabel, word } from "./labels.js";
import { thumbnail } from "./scene.js";
import { isStuck } from "./steps.js";
import { folder, pictureOf, state } from "./store.js";
import { answerAt } from "./wording.js";

/** With more classes than this, a tile has a list of them. */
const MOST_BUTTONS = 3;

/**
 * What is amiss with an image, if anything.
 * @param {number} position
 */
export function concern(position) {
  if (state.status[position] === "b") return "Cannot be read";
  const found = state.rule?.concerns[position];
  // The rule may not have heard of the newest label yet.
  if (!found || !isHeard(position)) return "";
  if (found.kind === "wrong") return `Wrong label? ${percent(found.probability)}`;
  if (found.kind === "doubtful") return "Check this label";
  const said = predictionAt(position);
  return said === null || said === labelAt(position) ? "Unlike its kind" : `Rule says ${word(said)}`;
}

/**
 * Its text, and the class of that.
 * @param {number} position
 * @returns {[string, string]}
 */
function caption(position) {
  const [id, status, label] = [folder.ids[position], state.status[position], labelAt(position)];
  const warning = isStuck(id) ? "Not saved" : concern(position);
  if (warning) return [warning, "warning"];
  if (status === "w" && !state.failure) return ["Waiting…", ""];
  const answer = label === null && answerAt(position);
  if (answer) return [answer.text, answer.choice === !state.inspect ? (state.inspect ? "no" : "yes") : ""];
  return [status === "c" ? "Corrected" : typeof label === "string" ? nameOf(label) : (id.split("/").at(-1) ?? ""), ""];
}

export class Tile {
  /** The address of the picture that it has asked for. */
  #picture = "";

  /** @param {number} position */
  constructor(position) {
    this.position = position;
    const name = folder.ids[position];
    this.opener = button({ class: "picture", title: name, "aria-label": name, click: () => inspect(position) });
    this.tag = h("span", { id: `tag-${position}` });
    this.opener.setAttribute("aria-describedby", this.tag.id);
    this.answers = h("div", { class: "answers" });
    this.element = h("li", { class: "tile", "data-position": position }, this.opener, this.tag, this.answers);
  }

  load() {
    if (this.#picture === pictureOf(this.position, "thumbnail")) return;
    this.#picture = pictureOf(this.position, "thumbnail");
    fill(this.opener, thumbnail(this.position));
  }

  remove() {
    this.element.remove();
    // This gives up a picture that is still on its way.
    this.opener.querySelector("img")?.removeAttribute("src");
  }

  /** @param {boolean} isCurrent Whether it is the grid's one stop for the Tab key, and the one that keys label. */
  update(isCurrent) {
    const { position } = this;
    const [label, [text, kind]] = [labelAt(position), caption(position)];
    const isClosed = state.status[position] === "b" && label === null;
    this.element.dataset.label = label === null ? "" : typeof label === "string" ? "class" : label ? "yes" : "no";
    this.element.classList.toggle("current", isCurrent);
    if (this.tag.textContent !== text) Object.assign(this.tag, { textContent: text, title: text });
    this.tag.className = `tag ${kind}`;
    refill(this.answers, [isClosed, state.choices, state.inspect], () =>
      isClosed ? [h("span", { class: "name muted" }, folder.ids[position])] : labelControls(position, MOST_BUTTONS),
    );
    showLabel(this.answers, position);
    for (const control of this.element.querySelectorAll("button, select"))
      control.setAttribute("tabindex", isCurrent ? "0" : "-1");
  }
}
