// No click or key is lost, doubled, or given to another image than the one in view.

import { expect, nameOf, SCENES, sceneOf, test } from "./fixtures.js";
import { settled } from "./server.js";

const STEPS = Number(process.env.STEPS ?? 1000);
/** The images that the random run labels. All are in view, and a label on the last keeps the file on disk. */
const USED = 10;

test("a question stays until it is answered", async ({ page, studio }) => {
  await studio.openScenes(2);
  const question = page.getByRole("article", { name: "Question 1" });
  const asked = Number(await question.getAttribute("data-position"));
  const others = [2, 3, 4, 5, 6, 7, 8].filter((position) => position !== asked);
  for (const position of others) await studio.answer(position, position % 2 ? "No" : "Yes").click();
  await expect(page.locator("#record")).toContainText(`of ${others.length + 2} labels`);
  expect((await settled(studio.url)).rule?.questions[0]?.position).not.toBe(asked);
  await studio.doubleClick(question.getByRole("button", { name: "No:" }));
  await studio.saved();
  expect(studio.labels()).toContain(`${nameOf(asked)},false`);
  expect(studio.labels()).toHaveLength(others.length + 3);
});

test("a key labels nothing that is out of sight", async ({ page, studio }) => {
  studio.writeScenes(Array.from({ length: 300 }, (_, number) => sceneOf(number)));
  studio.write("ostend-labels.csv", "image,label\n00.png,true\n01.png,false\n");
  await studio.open("scenes.jsonl", "--budget", "3e6");
  await studio.tile(2).locator(".picture").focus();
  await page.keyboard.press("?");
  await page.keyboard.press("y");
  await page.keyboard.press("Escape");
  await page.locator("#scroller").evaluate((scroller) => scroller.scrollTo(0, 3000));
  await page.keyboard.press("y");
  await page.getByRole("button", { name: "Classes" }).click();
  await page.getByRole("button", { name: "Add a class" }).focus();
  await page.keyboard.press("n");
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Library" }).click();
  await page.keyboard.press("n");
  await studio.saved();
  expect(studio.labels()).toHaveLength(2);
});

/** What the labels should be: those shown, those on disk, and the history between. */
class Model {
  /** @type {(boolean | null)[]} */
  shown = Array(USED).fill(null);
  saved = [...this.shown];
  /** @type {Record<string, { at: number, from: boolean | null, to: boolean | null }[]>} */
  history = { undo: [], redo: [] };
  /** @type {{ at: number, way: string }[]} */
  unsent = [];
  isWritable = true;

  send() {
    if (this.isWritable) [this.saved, this.unsent] = [[...this.shown], []];
  }

  /** @type {(at: number, to: boolean | null) => void} */
  set = (at, to) => {
    if (to !== this.shown[at]) {
      this.history = { undo: [...this.history.undo, { at, from: this.shown[at], to }], redo: [] };
      this.shown[at] = to;
      this.unsent.push({ at, way: "do" });
    }
    this.send();
  };

  /** @type {(at: number, label: boolean) => void} */
  click = (at, label) =>
    this.set(at, this.shown[at] === label && !this.unsent.some((it) => it.at === at) ? null : label);

  /** @param {"undo" | "redo"} way */
  go(way) {
    const isRetry = this.unsent.at(-1)?.way === way;
    const step = isRetry ? undefined : this.history[way].pop();
    if (step) {
      this.history[way === "undo" ? "redo" : "undo"].push(step);
      this.shown[step.at] = way === "undo" ? step.from : step.to;
      this.unsent.push({ at: step.at, way });
    }
    if (step || isRetry) this.send();
  }
}

test("a seeded run of clicks, keys, reloads and failed saves leaves the labels of a plain model", async ({
  page,
  studio,
}) => {
  test.setTimeout(900_000);
  let seed = Number(process.env.SEED ?? 1);
  const pick = (/** @type {number} */ count) => {
    seed = (seed * 48271) % 2147483647;
    return seed % count;
  };
  studio.writeScenes();
  studio.write("ostend-labels.csv", `image,label\n${nameOf(SCENES - 1)},false\n`);
  await studio.open("scenes.jsonl", "--budget", "1e4");
  await page.setViewportSize({ width: 1440, height: 1000 });
  const model = new Model();
  const rested = () => expect(page.locator("#saved")).toHaveText(model.unsent.length > 0 ? "Not saved" : "Saved");
  const keyOf = (/** @type {boolean | null} */ label) => (label === null ? "Delete" : label ? "y" : "n");

  /** @type {(at: number, label: boolean, isDouble: boolean) => Promise<void>} */
  const click = async (at, label, isDouble) => {
    const answer = studio.answer(at, label ? "Yes" : "No");
    await (isDouble ? studio.doubleClick(answer) : answer.click());
    model.click(at, label);
  };
  /** @type {[weight: number, act: (at: number, label: boolean) => Promise<unknown>][]} */
  const actions = [
    [26, (at, label) => click(at, label, false)],
    [8, (at, label) => click(at, label, true)],
    [
      24,
      async (at) => {
        const label = [true, false, null][pick(3)];
        await studio.tile(at).locator(".picture").focus();
        // Held down, as often as not.
        for (let repeats = pick(2) * 3; repeats >= 0; repeats--) await page.keyboard.down(keyOf(label));
        await page.keyboard.up(keyOf(label));
        model.set(at, label);
      },
    ],
    [16, () => page.keyboard.press(pick(2) ? "u" : "Control+z").then(() => model.go("undo"))],
    [8, () => page.keyboard.press("Shift+U").then(() => model.go("redo"))],
    [
      3,
      async (at, label) => {
        await studio.tile(at).locator(".picture").focus();
        await page.keyboard.press("Enter");
        await expect(page.locator("#own-label .answer")).toHaveCount(2);
        await page.keyboard.press(keyOf(label));
        await page.keyboard.press("Escape");
        model.set(at, label);
      },
    ],
    [
      4,
      async () => {
        await page.reload();
        model.send();
        await rested();
      },
    ],
    [
      11,
      async () => {
        await rested();
        model.isWritable = pick(3) > 0;
        studio.allowSaving(model.isWritable);
      },
    ],
  ];
  const weighted = actions.flatMap(([weight, act]) => Array(weight).fill(act));

  for (let step = 1; step <= STEPS; step++) {
    const wasStuck = model.unsent.length > 0;
    await weighted[pick(weighted.length)](pick(USED), pick(2) === 0);
    // Only what follows a failure depends on when that is known.
    if (wasStuck || !model.isWritable) await rested();
    if (step % 20 > 0) continue;
    await rested();
    const rows = model.saved.flatMap((label, at) => (label === null ? [] : [`${nameOf(at)},${label}`]));
    expect(studio.labels().slice(0, -1), `on disk after step ${step}`).toEqual(rows);
    const shown = await page.locator(".tile").evaluateAll((tiles) => tiles.map((tile) => tile.dataset.label));
    expect(shown.slice(0, USED), `shown after step ${step}`).toEqual(
      model.shown.map((it) => (it === null ? "" : it ? "yes" : "no")),
    );
  }
  studio.excuse(/status of 500/);
});
