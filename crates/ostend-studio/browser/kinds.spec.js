// Several classes, a checklist, and the audit.

import { expect, SCENES, sceneOf, test } from "./fixtures.js";

test("classes: yes and no are renamed, a third is taught, and each gets a rule", async ({ page, studio }) => {
  const colors = ["red", "blue", "green"];
  const scenes = Array.from({ length: SCENES }, (_, at) => {
    const [{ box, attributes }] = sceneOf(at).objects;
    return { ...sceneOf(at), objects: [{ box, attributes: { ...attributes, color: colors[at % 3] } }] };
  });
  studio.writeScenes(scenes);
  studio.write("ostend-labels.csv", "image,label\n00.png,true\n01.png,false\n");
  await studio.open("scenes.jsonl", "--budget", "3e6");
  await page.getByRole("button", { name: "Classes" }).click();
  await page.getByLabel("Name for yes").fill("fire");
  await page.getByLabel("Name for no").fill("sea");
  await page.getByLabel("New class").fill("Fire");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert").filter({ hasText: "is taken" })).toBeVisible();
  studio.excuse(/status of 422/);
  await studio.audit("class-names");
  await page.getByLabel("New class").fill("grass");
  await page.keyboard.press("Enter");
  await studio.answer(2, "grass").click();
  await page.keyboard.press("ArrowRight");
  for (let position = 3; position < 15; position++) await page.keyboard.press(String(1 + (position % 3)));
  await expect(page.locator("#record")).toHaveText("Fits 15 of 15 labels");
  await expect(page.locator("#rule-text .english")).toHaveText([/^fire: /, /^grass: /, /^sea: /]);
  await expect(studio.tile(16)).toContainText(/sea, \d+% sure/);
  await studio.audit("classes");
  expect(studio.labels().slice(0, 3)).toEqual(["00.png,fire", "01.png,sea", "02.png,grass"]);
});

test("inspection: good images give a checklist that fails the others", async ({ page, studio }) => {
  const part = (/** @type {number} */ x) => ({ box: [x, 40, x + 10, 50], attributes: { class: "screw" } });
  const board = (/** @type {number} */ at) => ({
    ...sceneOf(at),
    objects: (at === 9 ? [10, 40] : [10, 40, 70]).map(part),
  });
  studio.writeScenes(Array.from({ length: 12 }, (_, at) => board(at)));
  await studio.open("scenes.jsonl");
  await page.getByRole("button", { name: "Inspection" }).click();
  for (let position = 0; position < 6; position++) await studio.answer(position, "Good").click();
  await expect(page.locator(".checks")).toContainText(/three screws/);
  await page.getByRole("button", { name: "Rule says bad 1" }).click();
  await studio.audit("inspection");
  await studio.tile(9).locator(".picture").click();
  await expect(page.locator("#why")).toContainText("expected 3");
});

test("audit: a box that is drawn twice is listed until it is removed", async ({ page, studio }) => {
  const scenes = Array.from({ length: SCENES }, (_, at) => sceneOf(at));
  scenes[5].objects.push(scenes[5].objects[0]);
  studio.writeScenes(scenes);
  await studio.open("scenes.jsonl");
  await page.getByRole("link", { name: "Audit" }).click();
  const doubled = page.locator(".finding").filter({ hasText: "05.png" }).filter({ hasText: "nearly the box" });
  await expect(doubled).toHaveCount(1);
  await studio.audit("audit");
  await doubled.getByRole("button").click();
  await expect(page.getByRole("dialog").locator("li.selected")).toBeVisible();
  await page.keyboard.press("Delete");
  await page.keyboard.press("Escape");
  await expect(doubled).toHaveCount(0);
});
