// One image of the grid.

import { button, h, percent, refill } from "./dom.js";
import { inspect } from "./inspector.js";
import { labelAt, labelButton, predictionAt, word } from "./labels.js";
import { thumbnail } from "./scene.js";
import { folder, state } from "./store.js";

/**
 * What is amiss with an image, if anything.
 * @param {number} position
 */
export function concern(position) {
  const [label, prediction] = [labelAt(position), predictionAt(position)];
  if (state.status[position] === "b") return "Cannot be read";
  // The rule may not have heard of the newest label yet.
  if (label === null || prediction === null || !isHeard(position)) return "";
  const wrong = state.rule?.suspects[position];
  if (wrong !== undefined && label !== prediction) return `Wrong label? ${percent(wrong)}`;
  return label === prediction ? "" : `Rule says ${word(prediction)}`;
}

/** @param {number} position */
const isHeard = (position) => state.rule?.heard[position] === (labelAt(position) ? "y" : "n");

/** @param {number} position */
function forecast(position) {
  const prediction = predictionAt(position);
  if (state.status[position] === "w") return state.failure ? "" : "Waiting…";
  if (!state.rule || prediction === null || labelAt(position) !== null) return "";
  const sure = prediction ? state.rule.percents[position] : 100 - state.rule.percents[position];
  return state.rule.typed ? `Rule: ${word(prediction)}` : `Rule: ${word(prediction)} · ${sure > 99 ? ">99" : sure}%`;
}

export class Tile {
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
    if (!this.opener.hasChildNodes()) this.opener.append(thumbnail(this.position));
  }

  remove() {
    this.element.remove();
    // This gives up a picture that is still on its way.
    this.opener.querySelector("img")?.removeAttribute("src");
  }

  /** @param {boolean} isCurrent Whether it is the grid's one stop for the Tab key. */
  update(isCurrent) {
    const { position } = this;
    const name = folder.ids[position].split("/").at(-1) ?? "";
    const [label, warning, isBroken] = [labelAt(position), concern(position), state.status[position] === "b"];
    this.element.dataset.label = label === null ? "" : word(label);
    this.tag.textContent = warning || forecast(position) || (state.status[position] === "c" ? "Corrected" : name);
    this.tag.className = `tag ${warning ? "warning" : predictionAt(position) && label === null ? "yes" : ""}`;
    refill(this.answers, isBroken && label === null, () =>
      isBroken && label === null
        ? [h("span", { class: "name muted" }, folder.ids[position])]
        : [labelButton(position, true), labelButton(position, false)],
    );
    for (const answer of this.answers.querySelectorAll("button")) {
      answer.setAttribute("aria-pressed", String(label === answer.classList.contains("yes")));
    }
    for (const control of this.element.querySelectorAll("button")) control.tabIndex = isCurrent ? 0 : -1;
  }
}
