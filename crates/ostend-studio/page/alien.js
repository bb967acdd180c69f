// Alien figures: examples in; programs, answers and new figures out.

/** @import { Board, Figure } from "./types.js" */
/** @import { Child } from "./dom.js" */
import { call, Turns } from "./api.js";
import { built, clearBench, stockPalette } from "./builder.js";
import { bar, button, complain, confirmed, counted, fill, find, h, messageOf, percent } from "./dom.js";
import { drawFigure } from "./figure.js";

const results = find("div", "alien-results");
const catalogue = find("fieldset", "catalogue");

const turns = new Turns();

let stocked = "";
let figureCount = 0;

export async function showAlien() {
  try {
    draw(await call("GET", "alien"));
  } catch (error) {
    fill(results, h("p", { class: "error", role: "alert" }, messageOf(error)));
  }
}

/**
 * Says whether it worked.
 * @param {Record<string, unknown> | "restore"} what
 */
async function change(what) {
  results.ariaBusy = "true";
  try {
    draw(await turns.take(() => call("POST", "alien", what)));
    return true;
  } catch (error) {
    complain(error);
    return false;
  } finally {
    results.ariaBusy = String(turns.waiting > 0);
  }
}

/**
 * @param {Figure} figure
 * @param {[text: string, change: string]} [action]
 */
function figureItem({ token, parts, probability }, action) {
  return h(
    "li",
    { class: "figure" },
    drawFigure(parts),
    h("code", {}, token),
    probability !== null && h("span", { class: "chance" }, bar(probability), `${percent(probability)} yes`),
    action &&
      button(
        { class: "quiet", "aria-label": `${action[0]}: ${token}`, click: () => change({ [action[1]]: token }) },
        action[0],
      ),
  );
}

/**
 * @param {string} title
 * @param {string} gloss
 * @param {Child[]} content
 */
const section = (title, gloss, ...content) =>
  h("section", { "aria-label": title }, h("h2", {}, title, " ", h("small", {}, gloss)), ...content);

/** @param {HTMLElement[]} items */
const figures = (items) => h("ul", { class: "figures" }, ...items);

/** @param {Board["programs"][number]} program */
const programItem = ({ english, readable, probability, figures }) =>
  h(
    "li",
    {},
    h("span", { class: "chance" }, bar(probability), `${percent(probability)} likely`),
    h("div", {}, h("p", {}, english), h("code", { class: "muted" }, readable)),
    h("span", { class: "muted" }, counted(figures, "figure")),
  );

/** @param {Board} board */
function stock(board) {
  stocked = board.primitives.join();
  stockPalette(board);
  const choice = (/** @type {Board["catalogue"][number]} */ outline, /** @type {number} */ index) => {
    const box = { type: "checkbox", value: index, checked: board.primitives.includes(index) };
    const shape = drawFigure([{ placement: { primitive: -1 }, outline }], 3.4);
    return h("label", {}, h("input", { ...box, "aria-label": `Shape ${index}` }), shape);
  };
  fill(catalogue, ...board.catalogue.map(choice));
}

/** @param {Board} board */
function draw(board) {
  if (stocked !== board.primitives.join()) stock(board);
  const { examples, tests, offered, samples, programs, warnings, seed, earlier } = board;
  figureCount = examples.length + tests.length;
  const none = h(
    "p",
    { class: "empty" },
    "Build a figure and add it as an example. Ostend guesses which others belong.",
  );
  const answers = [
    ...tests.map((each) => figureItem(each, ["Remove", "remove_test"])),
    ...offered.map((each) => figureItem(each)),
  ];
  fill(
    results,
    earlier > 0 &&
      h(
        "p",
        {},
        button(
          { "data-key": "restore", click: () => change("restore") },
          `Undo: bring back the ${counted(earlier, "figure")} from before`,
        ),
      ),
    section(
      "Examples",
      "Figures of your concept",
      examples.length > 0 ? figures(examples.map((each) => figureItem(each, ["Remove", "remove_example"]))) : none,
    ),
    ...warnings.map((warning) => h("p", { class: "note" }, warning)),
    programs.length > 0 &&
      section("Programs", "The most probable first", h("ol", { class: "card programs" }, ...programs.map(programItem))),
    answers.length > 0 && section("Test figures", "The chance that a person would say they belong", figures(answers)),
    samples.length > 0 &&
      section(
        "New samples",
        "Drawn from the concept",
        figures(samples.map((each) => figureItem(each, ["Use as example", "add_example"]))),
        button({ "data-key": "resample", click: () => change({ seed: seed + 1 }) }, "Draw others"),
      ),
  );
}

for (const kind of ["example", "test"]) {
  find("button", `add-${kind}`).addEventListener("click", async () => {
    const token = built();
    // The figure stays on the bench until it is safe on the board.
    if (!(await change({ [`add_${kind}`]: token })) || built() !== token) return;
    await clearBench();
    find("div", "palette").querySelector("button")?.focus();
  });
}
find("button", "start-afresh").addEventListener("click", async () => {
  const primitives = [...catalogue.querySelectorAll("input")]
    .filter((box) => box.checked)
    .map((box) => Number(box.value));
  const question = `Starting afresh takes away your ${counted(figureCount, "figure")}. You can bring them back.`;
  if (figureCount === 0 || (await confirmed(question, "Start afresh"))) change({ primitives });
});
