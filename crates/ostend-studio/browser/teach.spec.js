// Labelling, being asked, seeing why, and correcting.

import { expect, nameOf, RED, SCENES, sceneOf, test } from "./fixtures.js";
import { demoTruth, settled } from "./server.js";

test("label: the demo is taught by click and key, and a label is undone", async ({ page, studio }) => {
  await studio.open();
  await expect(page.getByText("Say yes to an image to begin.")).toBeVisible();
  await settled(studio.url);
  await studio.audit("start");

  const first = await demoTruth(studio.url, 0);
  await studio
    .tile(0)
    .getByRole("button", { name: first ? "Yes:" : "No:" })
    .click();
  await page.keyboard.press("ArrowRight");
  for (let position = 1; position < 30; position++) {
    await page.keyboard.press((await demoTruth(studio.url, position)) ? "y" : "n");
  }
  await expect(page.locator("#record")).toHaveText("Fits 30 of 30 labels");
  await expect(page.locator("#rule-text .english")).toHaveText(
    /^There is a (triangle|circle) that has the same color as a (circle|triangle)\.$/,
  );
  await expect(studio.tile(30)).toContainText((await demoTruth(studio.url, 30)) ? /Yes, \d+% sure/ : /No, \d+% sure/);
  await studio.audit("teach");

  await page.keyboard.press("u");
  await expect(page.locator("#record")).toHaveText("Fits 29 of 29 labels");
  await expect(studio.tile(29).getByRole("button", { pressed: true })).toHaveCount(0);
  expect(await studio.server?.stop("SIGINT")).toBe(0);
  await expect(page.getByRole("alert")).toContainText("does not answer");
  studio.excuse(/net::ERR_/);
});

test("label: only the rows in view exist, and only their pictures load", async ({ page, studio }) => {
  studio.writeScenes(Array.from({ length: 3000 }, (_, number) => sceneOf(number)));
  /** @type {number[]} */
  const loaded = [];
  page.on(
    "request",
    (request) => request.url().includes("/thumbnail") && loaded.push(Number(request.url().split("/").at(-2))),
  );
  await studio.open("scenes.jsonl");
  await expect(studio.tile(0).locator("svg")).toBeVisible();
  await page.keyboard.press("End");
  await expect(studio.tile(2999).locator("svg")).toBeInViewport();
  expect(await page.locator(".tile").count()).toBeLessThan(40);
  expect(loaded.filter((position) => position >= 35 && position < 2965)).toEqual([]);
});

test("ask me: a question says what it would decide, and the next takes its place", async ({ page, studio }) => {
  await studio.openScenes(2);
  const question = page.getByRole("article", { name: "Question 1" });
  const [expected] = (await settled(studio.url)).rule?.questions ?? [];
  await expect(question.locator("p")).toHaveText([
    `If yes, the rule may be: ${expected.if_true}`,
    `If no: ${expected.if_false}`,
  ]);

  await page.keyboard.press("a");
  await page.keyboard.press(expected.position % 2 === 0 ? "y" : "n");
  await expect(page.locator("#record")).toContainText("of 3 labels");
  await expect(question).not.toHaveAttribute("data-position", String(expected.position));
  await expect(question.getByRole("button").first()).toBeFocused();
});

test("see why: deciding objects, rivals with their images, and a wrong label", async ({ page, studio }) => {
  await studio.openScenes(4);
  await expect(page.locator("#rivals li").first()).toContainText("%");
  await page.getByRole("button", { name: "separates rival 1" }).click();
  await expect(page.getByRole("dialog")).toContainText("The rule says");

  // Three equal scenes, so that no rule can explain away a wrong label on one of them.
  const scenes = Array.from({ length: SCENES }, (_, at) => ({
    ...sceneOf([9, 11].includes(at) ? 7 : at),
    id: nameOf(at),
  }));
  await studio.openScenes(SCENES);
  studio.writeScenes(scenes);
  await studio.open("scenes.jsonl", "--budget", "3e6");
  await studio.tile(7).getByRole("button", { name: "Yes:" }).click();
  await expect(studio.tile(7)).toContainText("Wrong label?");
  await studio.tile(2).locator(".picture").click();
  const deciding = page.getByRole("dialog").getByRole("listitem").filter({ hasText: "Decides" });
  await expect(deciding.getByLabel("color of")).toHaveValue("red");
  await expect(page.locator("#why")).toContainText("red");
  await studio.audit("inspector");
  await page.keyboard.press("Escape");
  await expect(page.locator("#looks")).toContainText("1 label is probably wrong.");
  await page.locator("#looks").getByRole("button", { name: "Show" }).click();
  await expect(page.getByRole("button", { name: "Needs a look 1", pressed: true })).toBeVisible();
  await expect(page.locator(".tile")).toHaveCount(1);
});

test("correct: the rule as text, a forbidden attribute, and a detection", async ({ page, studio }) => {
  await studio.openScenes(20);
  await expect(studio.rule).toHaveText(RED);
  await page.keyboard.press("e");
  await page.getByLabel("Your rule").fill("no x: color(x) = re");
  await expect(page.locator("#draft-verdict mark")).toHaveText("re");
  await expect(page.getByRole("listbox").getByRole("option")).toHaveText(["red"]);
  await page.keyboard.press("ArrowDown");
  await studio.audit("editor");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Control+Enter");
  await expect(page.locator("#record")).toHaveText("Fits 0 of 20 labels");
  await page.getByRole("button", { name: "Back to learning" }).click();
  await expect(studio.rule).toHaveText(RED);

  await page.getByRole("button", { name: "Forbid color" }).click();
  await expect(studio.rule).not.toContainText("color");
  await page.getByRole("button", { name: "Forbid color", pressed: true }).click();
  await expect(studio.rule).toHaveText(RED);

  const dialog = page.getByRole("dialog");
  await page.keyboard.press("g");
  await page.keyboard.press("End");
  await studio.tile(35).locator(".picture").click();
  await expect(dialog).toContainText("The rule says no");
  await dialog.getByLabel("color of object 2").selectOption("red");
  await expect(dialog).toContainText("The rule says yes");
  await dialog.getByRole("button", { name: "Add an object" }).click();
  await expect(dialog.getByRole("listitem")).toHaveCount(4);
  await dialog.getByRole("button", { name: "Remove object 2" }).click();
  await expect(dialog).toContainText("The rule says no");
  await dialog.getByRole("button", { name: "Discard corrections" }).click();
  await expect(dialog.getByLabel("color of object 2")).toHaveValue(sceneOf(35).objects[1].attributes.color);
});

test("correct: a rule of several lines is kept whole, and position can be forbidden", async ({ page, studio }) => {
  await studio.openScenes(20);
  await page.getByRole("button", { name: "Edit as text" }).click();
  await page.getByLabel("Your rule").fill("");
  const text = "warm(x) = color(x) = red # not orange\nround(x) = shape(x) = ball\nsome x: warm(x) and round(x)";
  await page.keyboard.type(text);
  await page.getByRole("button", { name: "Use this rule" }).click();
  await expect(page.locator("#rule-text .english")).toContainText("ball");
  await page.reload();
  await page.getByRole("button", { name: "Edit as text" }).click();
  await expect(page.getByLabel("Your rule")).toHaveValue(text);

  const scenes = Array.from({ length: SCENES }, (_, at) => {
    const top = 70 * (at % 2) + (at % 7);
    return { ...sceneOf(at), objects: [{ box: [at, top, at + 18, top + 18], attributes: { color: "red" } }] };
  });
  studio.writeScenes(scenes, "other/scenes.jsonl");
  studio.write("other/ostend-labels.csv", studio.read("ostend-labels.csv"));
  await studio.open("other/scenes.jsonl", "--budget", "3e6");
  await expect(studio.rule).toContainText(/row|center_y|_edge/);
  await page.getByRole("button", { name: "Forbid position: row and column" }).click();
  await expect(studio.rule).not.toContainText(/row|column|center_|_edge/);
});

test("search, the forecast and the operating point", async ({ page, studio }) => {
  await studio.openScenes(3);
  await page.getByRole("searchbox").fill("red");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: `All ${SCENES / 2}` })).toBeVisible();
  await page.getByRole("searchbox").fill("");
  await studio.answer(3, "No").click();
  await expect(page.locator("#expected")).toHaveText(/Expect about \d+% right on new images \(\d+ to \d+\)/);
  await expect(page.getByRole("img", { name: "Expected accuracy" })).toContainText("4 labels");

  await page.getByText("Misses against false alarms").click();
  await page.getByRole("slider", { name: "Say yes from" }).fill("1");
  await expect(page.getByRole("button", { name: `Rule says yes ${SCENES - 4}` })).toBeVisible();
  await expect(page.locator("#trade")).toContainText(`${SCENES - 4} yes, 0 no`);
  await studio.audit("point");
  await studio.export("rule.json");
  expect(studio.run("classify", "rule.json", "scenes.jsonl")).not.toContain("false");
});

test("in a narrow window, the rule and the images are both in view", async ({ page, studio }) => {
  await page.setViewportSize({ width: 500, height: 800 });
  await studio.openScenes(20);
  for (const part of [page.locator("#rule-text .english"), studio.tile(0)])
    await expect(part).toBeInViewport({ ratio: 0.9 });
  await page.locator("#scroller").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await studio.answer(35, "Yes").click();
  await expect(page.locator("#rule-text .english")).toBeInViewport({ ratio: 0.9 });
  await studio.audit("narrow");
});

test("names and values stay text", async ({ page, studio }) => {
  const markup = "<b id=made>x</b>";
  const object = { box: [1, 1, 50, 50], attributes: { [markup]: markup } };
  studio.writeScenes([
    { ...sceneOf(0), id: markup, objects: [object] },
    { ...sceneOf(1), objects: [] },
  ]);
  await studio.open("scenes.jsonl");
  await studio.tile(0).getByRole("button", { name: "Yes:" }).click();
  await studio.tile(0).locator(".picture").click();
  await expect(page.getByRole("dialog").getByRole("heading")).toHaveText(markup);
  await expect(page.getByRole("dialog").getByRole("combobox")).toHaveValue(markup);
  await expect(page.locator("#made")).toHaveCount(0);
});

test("a broken image is one marked tile", async ({ page, studio }) => {
  studio.run("demo", "task");
  studio.write(`task/query/true/${nameOf(0)}`, "not an image");
  await studio.open("task/query/true", "--token", "open-sesame");
  await expect(studio.tile(0)).toContainText("Cannot be read");
  await expect(page.getByRole("button", { name: "Needs a look 1" })).toBeVisible();
  expect(page.url()).not.toContain("token");
  await page.reload();
  await studio.tile(0).locator(".picture").click();
  await expect(page.getByRole("dialog").locator(".error")).toContainText(nameOf(0));
});
