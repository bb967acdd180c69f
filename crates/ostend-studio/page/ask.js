// The images whose labels would tell most, each with what either answer would decide.

/** @import { Question } from "./types.js" */
import { button, find, h, refill, shortcut } from "./dom.js";
import { inspect } from "./inspector.js";
import { labelAt, labelButton, labelOfKey, setLabel } from "./labels.js";
import { thumbnail } from "./scene.js";
import { folder, state } from "./store.js";

const SHOWN = 3;

const strip = find("div", "questions");

function whyNone() {
  if (state.rule?.typed) return "A rule that you typed has no rivals to ask about.";
  if (state.rule) return "No questions: the likely rules agree on every unlabelled image.";
  return "Once you say yes to an image, the ones worth labelling next appear here.";
}

/**
 * @param {Question} question
 * @param {number} place
 */
function card({ position, if_true, if_false }, place) {
  const name = folder.ids[position];
  /** @type {(label: boolean, rule: string) => HTMLElement} */
  const outcome = (label, rule) =>
    h("div", { class: "outcome" }, labelButton(position, label, `${label}-${place}`), h("p", { title: rule }, rule));
  const opener = { class: "picture", "data-key": `open-${place}`, title: name, "aria-label": name };
  return h(
    "article",
    { class: "question", "data-position": position, "aria-label": `Question ${place + 1}` },
    button({ ...opener, click: () => inspect(position) }, thumbnail(position)),
    outcome(true, if_true),
    outcome(false, if_false),
  );
}

export function drawQuestions() {
  const questions = (state.rule?.questions ?? []).filter(({ position }) => labelAt(position) === null).slice(0, SHOWN);
  const data = questions.map(({ position, if_true, if_false }) => [position, if_true, if_false]);
  refill(strip, [data, whyNone()], () =>
    questions.length > 0 ? questions.map(card) : [h("p", { class: "empty" }, whyNone())],
  );
}

export const focusQuestions = () => strip.querySelector("button")?.focus();

/**
 * Answers the question that has the focus, and says whether there was one to answer.
 * @param {KeyboardEvent} event
 */
export function questionKey(event) {
  const question = event.target instanceof Element && event.target.closest("article.question");
  const label = labelOfKey(shortcut(event));
  if (!(question instanceof HTMLElement) || label === undefined) return false;
  setLabel(Number(question.dataset.position), label);
  return true;
}
