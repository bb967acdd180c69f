// The rule's answer for an image, in a few words.

import { nameOf, predictionAt, word } from "./labels.js";
import { state } from "./store.js";

/** An answer that is less likely than this to be right, in hundredths, is none. */
const LEANING = 55;

/**
 * One answer and how sure it is; `null` if there is none yet. `choice` is `null` if it is too unsure to give.
 * @param {number} position
 */
export function answerAt(position) {
  const [{ rule, choices, point }, choice] = [state, predictionAt(position)];
  if (!rule || choice === null) return null;
  if (rule.typed && !rule.checks) return { choice, text: `Rule says ${word(choice)}` };
  const sure = rule.sure[position];
  // A threshold gives its answer however the odds stand.
  const isTornBetweenTwo = choices.length === 2 && sure < LEANING;
  if (rule.unsure.includes(position) || (isTornBetweenTwo && point.threshold === null))
    return { choice: null, text: "Unsure" };
  if (isTornBetweenTwo) return { choice, text: `${nameOf(choice)}, to be safe` };
  return { choice, text: `${nameOf(choice)}, ${Math.min(sure, 99)}% sure` };
}
