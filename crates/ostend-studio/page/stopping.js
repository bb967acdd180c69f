// When to stop, and where to draw the line: the accuracy to expect as labels come in, and the operating point.

/** @import { Forecast, Rule } from "./types.js" */
import { counted, find, percent, refill, svg } from "./dom.js";
import { hasClasses, word } from "./labels.js";
import { change, settings } from "./settings.js";
import { state } from "./store.js";

/** The chart's size, the room for its numbers, and its lowest accuracy. */
const [WIDTH, HEIGHT, MARGIN, FLOOR] = [340, 84, 26, 40];
/** Over how many labels a gain is judged, and the least that is one. */
const [LATELY, GAIN] = [10, 1.5];

const sliders = { threshold: find("input", "threshold"), unsure: find("input", "unsure") };
/** Whether a slider is being moved, and so is ahead of the server. */
let isMoving = false;

/** @param {Forecast[]} forecasts */
function chart(forecasts) {
  const [first, last] = [forecasts[0].labels, forecasts[forecasts.length - 1].labels];
  const x = (/** @type {number} */ labels) => MARGIN + ((WIDTH - MARGIN - 4) * (labels - first)) / (last - first);
  const y = (/** @type {number} */ accuracy) => 6 + ((HEIGHT - 22) * (100 - Math.max(FLOOR, accuracy))) / (100 - FLOOR);
  const line = (/** @type {keyof Forecast} */ key) => forecasts.map((each) => `${x(each.labels)},${y(each[key])}`);
  return svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "Expected accuracy and its interval, by the number of labels",
    },
    ...[50, 75, 100].flatMap((level) => [
      svg("line", { x1: MARGIN, x2: WIDTH, y1: y(level), y2: y(level) }),
      svg("text", { x: MARGIN - 4, y: y(level) + 3, "text-anchor": "end" }, String(level)),
    ]),
    svg("polygon", { points: [...line("expected_high"), ...line("expected_low").toReversed()].join(" ") }),
    svg("polyline", { points: line("expected_accuracy").join(" ") }),
    svg("text", { x: MARGIN, y: HEIGHT - 2 }, counted(first, "label")),
    svg("text", { x: WIDTH, y: HEIGHT - 2, "text-anchor": "end" }, counted(last, "label")),
  );
}

/** @param {Forecast[]} forecasts */
function trend(forecasts) {
  const now = forecasts.at(-1);
  const then = now && forecasts.findLast(({ labels }) => labels <= now.labels - LATELY);
  if (!now || !then) return "";
  const [gain, added] = [now.expected_accuracy - then.expected_accuracy, now.labels - then.labels];
  return gain < GAIN
    ? `The last ${added} labels did not raise it: more may not help.`
    : `The last ${added} labels raised it by ${Math.round(gain)} points.`;
}

/**
 * What the sliders, as they stand, would do to the unlabelled images, by the rule's own probabilities.
 * @param {Rule} rule
 */
function trade(rule) {
  const open = [...rule.answers.keys()].filter((at) => rule.answers[at] >= 0 && rule.given[at] < 0);
  const [threshold, least] = [sliders.threshold.valueAsNumber, sliders.unsure.valueAsNumber];
  const isOwn = !isMoving && state.point.threshold === null;
  const saysYes = (/** @type {number} */ at) => (isOwn ? rule.answers[at] === 0 : rule.percents[at] >= threshold);
  const sure = (/** @type {number} */ at) =>
    hasClasses() ? rule.sure[at] : saysYes(at) ? rule.percents[at] : 100 - rule.percents[at];
  const kept = open.filter((at) => least <= Number(sliders.unsure.min) || sure(at) >= least);
  const aside = `${open.length - kept.length} set aside`;
  if (hasClasses() || open.length === 0) return `Of ${counted(open.length, "unlabelled image")}: ${aside}.`;
  /** @type {(some: number[], isYes: boolean) => number} How many are likely to be yes, or no. */
  const mass = (some, isYes) =>
    some.reduce((sum, at) => sum + (isYes ? rule.percents[at] : 100 - rule.percents[at]), 0) || 1e-9;
  const [yes, no] = [kept.filter(saysYes), kept.filter((at) => !saysYes(at))];
  const errors = [mass(no, true) / mass(open, true), mass(yes, false) / mass(open, false)].map(percent);
  const [misses, alarms] = state.inspect ? errors.toReversed() : errors;
  return `Of ${counted(open.length, "unlabelled image")}: ${yes.length} ${word(true)}, ${no.length} ${word(false)}, ${aside}. Expect ${misses} misses and ${alarms} false alarms.`;
}

export function drawStopping() {
  const { rule, forecasts, point } = state;
  find("section", "stopping").hidden = rule?.expected_accuracy === undefined;
  if (rule?.expected_accuracy === undefined) return;
  const accuracy = Math.min(Math.round(rule.expected_accuracy), 99);
  find("p", "expected").textContent =
    `Expect about ${accuracy}% right on new images (${rule.expected_low} to ${rule.expected_high})`;
  refill(find("div", "forecasts"), forecasts, () => [forecasts.length > 1 && chart(forecasts)]);
  find("p", "trend").textContent = trend(forecasts);

  if (!isMoving && settings.waiting === 0) {
    for (const name of /** @type {const} */ (["threshold", "unsure"]))
      sliders[name].valueAsNumber = Math.round(100 * (point[name] ?? 0.5));
  }
  find("label", "threshold-row").hidden = hasClasses();
  find("span", "threshold-text").textContent = `Say ${word(true)} from ${sliders.threshold.value}% up`;
  const isOff = sliders.unsure.value === sliders.unsure.min;
  find("span", "unsure-text").textContent = isOff ? "Set none aside" : `Set aside under ${sliders.unsure.value}% sure`;
  find("button", "reset-point").disabled = point.threshold === null && point.unsure === null;
  find("p", "trade").textContent = trade(rule);
}

for (const [name, slider] of Object.entries(sliders)) {
  slider.addEventListener("input", () => {
    isMoving = true;
    drawStopping();
  });
  slider.addEventListener("change", async () => {
    const { threshold, unsure } = sliders;
    const isOwn = name === "unsure" && state.point.threshold === null && threshold.valueAsNumber === 50;
    await change("point", {
      threshold: isOwn || hasClasses() ? null : threshold.valueAsNumber / 100,
      unsure: unsure.value === unsure.min ? null : unsure.valueAsNumber / 100,
    });
    isMoving = false;
  });
}
find("button", "reset-point").addEventListener("click", () => change("point", {}));
