// The images whose labels would tell most. A card keeps its image until that is labelled or skipped.

/** @import { Question } from "./types.js" */
import { button, fill, find, h, isInView, refill } from "./dom.js";
import { inspect } from "./inspector.js";
import { hasClasses, isHeard, labelAt, labelControls, labelOfKey, setLabel, showLabel, word } from "./labels.js";
import { thumbnail } from "./scene.js";
import { folder, pictureOf, state } from "./store.js";

const SHOWN = 3;
const MOST_BUTTONS = 4;

const strip = find("div", "questions");
const none = find("p", "no-questions");
/** @type {Set<number>} */
const skipped = new Set();

class Card {
  /** @type {number | null} */
  position = null;
  /** @type {number | null} The image that it asked about last, whose label the next question must allow for. */
  answered = null;
  effect = h("div", { class: "effect" });

  /** @param {number} place */
  constructor(place) {
    this.element = h("article", {
      class: "question",
      tabindex: -1,
      "aria-label": `Question ${place + 1}`,
      hidden: true,
    });
  }

  release() {
    if (this.position !== null && (labelAt(this.position) !== null || !isOpen(this.position))) {
      [this.answered, this.position] = [this.position, null];
    }
    if (this.answered !== null && (isHeard(this.answered) || !state.rule)) this.answered = null;
  }

  draw() {
    const { position, element } = this;
    const hadFocus = element.contains(document.activeElement);
    const drawn = [position !== null && pictureOf(position, "thumbnail"), this.answered, state.choices, state.inspect];
    refill(element, drawn, () =>
      position === null ? [h("p", { class: "empty" }, this.#waiting())] : this.#parts(position),
    );
    if (position === null) element.removeAttribute("data-position");
    else element.dataset.position = String(position);
    if (hadFocus && (document.activeElement === element || !element.contains(document.activeElement))) {
      (element.querySelector("button") ?? element).focus({ preventScroll: true });
    }
    if (position === null) return;
    showLabel(element, position);
    const lines = effects(state.rule?.questions.find((question) => question.position === position));
    refill(this.effect, lines, () => lines.map((line) => h("p", { title: line }, line)));
  }

  #waiting = () => (this.answered === null ? "No further question for now." : "Choosing the next…");

  /** @param {number} position */
  #parts(position) {
    const name = folder.ids[position];
    const skip = () => {
      skipped.add(position);
      drawQuestions();
    };
    return [
      button(
        { class: "picture", title: name, "aria-label": name, click: () => inspect(position) },
        thumbnail(position),
      ),
      h(
        "div",
        { class: "answers" },
        ...labelControls(position, MOST_BUTTONS),
        button({ class: "quiet", "aria-label": `Skip ${name}`, click: skip }, "Skip"),
      ),
      this.effect,
    ];
  }
}

const cards = Array.from({ length: SHOWN }, (_, place) => new Card(place));
fill(strip, none, ...cards.map((card) => card.element));

const isOpen = (/** @type {number} */ position) => !skipped.has(position) && state.status[position] !== "b";

/** @param {Question} [question] */
function effects(question) {
  if (!question) return ["An earlier rule was unsure of this one."];
  const { if_true, if_false, class: kind } = question;
  if (if_true === if_false) return ["The rule is unsure of images like this."];
  const [yes, no] = kind === null ? [word(true), word(false)] : [kind, "not"];
  return [`If ${yes}, the rule may be: ${if_true}`, `If ${no}: ${if_false}`];
}

function whyNone() {
  if (state.rule?.typed) return "A rule that you typed has no rivals to ask about.";
  if (state.rule) return "No questions: the likely rules agree on every unlabelled image.";
  return `Once you ${hasClasses() ? "label two classes" : `say ${word(true)} to an image`}, the ones worth labelling next appear here.`;
}

export function drawQuestions() {
  for (const card of cards) card.release();
  const isFree = (/** @type {Question} */ { position }) =>
    labelAt(position) === null && isOpen(position) && cards.every((card) => card.position !== position);
  for (const card of cards) {
    if (card.position === null && card.answered === null)
      card.position = state.rule?.questions.find(isFree)?.position ?? null;
  }
  none.hidden = cards.some((card) => (card.position ?? card.answered) !== null);
  none.textContent = whyNone();
  for (const card of cards) {
    card.element.hidden = !none.hidden;
    card.draw();
  }
}

export const focusQuestions = () => strip.querySelector("button")?.focus();

/**
 * Answers the question that has the focus, and says whether the key was for one.
 * @param {string} key
 * @param {KeyboardEvent} event
 */
export function questionKey(key, event) {
  const card = cards.find(({ element }) => event.target instanceof Node && element.contains(event.target));
  const label = labelOfKey(key);
  if (!card || label === undefined) return false;
  if (card.position !== null && isInView(card.element, strip)) setLabel(card.position, label);
  return true;
}
