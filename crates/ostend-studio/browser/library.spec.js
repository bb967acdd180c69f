// The library.

import { expect, SCENES, sceneOf, test } from "./fixtures.js";

test("library: entries are browsed, added, removed and brought back", async ({ page, studio }) => {
  await studio.openScenes(0);
  await page.getByRole("link", { name: "Library" }).click();
  await expect(page.getByRole("heading", { name: "No library is open" })).toBeVisible();
  await studio.audit("no-library");

  const examples = Array.from({ length: SCENES }, (_, number) => ({ ...sceneOf(number), label: number % 2 === 0 }));
  examples[1].objects[0].attributes.color = "mauve";
  studio.writeScenes(examples, "suite/support/reds.jsonl");
  studio.run("train", "suite", "--out", "model", "--rounds", "1", "--budget", "1e6", "--no-network");
  studio.run("library", "add", "model", "warm(x) = color(x) = red");
  await studio.openScenes(0, "--model", "model");
  await page.getByRole("link", { name: "Library" }).click();
  const entry = (/** @type {string} */ name) =>
    page.getByRole("listitem").filter({ has: page.getByRole("heading", { name }) });
  await expect(entry("warm")).toContainText(/red.*Used in \d+ task/);

  await page.getByLabel("Add an entry").fill("twins(x, y) = colour(x) = colour(y)");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("status")).toContainText("colour");
  studio.excuse(/status of 422/);
  await page.getByLabel("Add an entry").fill("twins(x, y) = color(x) = color(y) and shape(x) = shape(y)");
  await page.keyboard.press("Enter");
  await expect(entry("twins")).toContainText("Written by hand");
  await studio.audit("library");

  await page.getByRole("button", { name: "Remove warm" }).click();
  await expect(entry("warm")).toHaveCount(0);
  expect(studio.run("library", "show", "model", "--json")).not.toContain('"name":"warm"');
  await page.getByRole("button", { name: "Undo: remove warm" }).click();
  await expect(entry("warm")).toBeVisible();
  await page.getByRole("button", { name: "Redo: remove warm" }).click();
  await expect(entry("warm")).toHaveCount(0);

  await page.getByRole("button", { name: "Edit twins" }).click();
  await page.getByLabel("Definition").fill("alike(x, y) = color(x) = color(y)");
  await studio.retype("Log weight", -1.5);
  await studio.audit("entry");
  await page.keyboard.press("Enter");
  await expect(entry("alike")).toContainText("log weight -1.50");

  // The page follows the command line, and two quick actions both happen.
  studio.run("library", "add", "model", "rare(x) = color(x) = mauve");
  await expect(page.getByRole("button", { name: "Undo: add rare" })).toBeVisible();
  await page.locator("#add-entry").evaluate((form) => {
    for (const value of ["cool(x) = color(x) = blue", "dull(x) = color(x) = gray"]) {
      Object.assign(form.querySelector("input") ?? {}, { value });
      form.querySelector("button")?.click();
    }
  });
  await expect(entry("dull")).toBeVisible();
  await studio.doubleClick(page.getByRole("button", { name: "Undo: add dull" }));
  await expect(page.getByRole("button", { name: "Undo: add cool" })).toBeVisible();
  await page.getByRole("searchbox").fill("blue");
  await expect(page.locator("#entries h3")).toHaveText(["cool"]);

  // One entry names a value that only the model knows.
  await page.getByRole("link", { name: "Teach" }).click();
  await page.getByRole("button", { name: "Edit as text" }).click();
  await page.getByLabel("Your rule").fill("some x: cool(x)");
  await page.getByRole("button", { name: "Use this rule" }).click();
  await expect(page.locator("#rule-text .english")).toContainText("blue");
});
