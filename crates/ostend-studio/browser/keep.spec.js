// Keeping the work, and taking it away.

import { expect, RED, SCENES, test } from "./fixtures.js";
import { serve } from "./server.js";

test("keep: a reload and a kill lose nothing, and the exports work on the command line", async ({ page, studio }) => {
  await studio.openScenes(12);
  await page.getByRole("button", { name: "Forbid shape" }).click();
  await studio.tile(12).getByRole("button", { name: "Yes:" }).click();
  await expect(page.locator("#record")).toHaveText("Fits 13 of 13 labels");
  await expect(page.locator("#saved")).toHaveText("Saved");
  await page.reload();
  await expect(page.getByRole("button", { name: "Undo" })).toBeEnabled();

  const reloaded = page.waitForEvent("load");
  await studio.server?.stop("SIGKILL");
  await expect(page.getByRole("alert")).toContainText("does not answer");
  studio.server = await serve(studio.folder, ["scenes.jsonl"], new URL(studio.url).port);
  await reloaded;
  studio.excuse(/net::ERR_/);
  await expect(page.locator("#record")).toHaveText("Fits 13 of 13 labels");
  await expect(page.getByRole("button", { name: "Forbid shape", pressed: true })).toBeVisible();

  await page.getByRole("button", { name: "Export" }).click();
  await studio.audit("export");
  await page.keyboard.press("Escape");
  for (const name of ["rule.json", "predictions.csv", "report.html"]) await studio.export(name);
  const { read } = studio;
  expect(studio.run("classify", "rule.json", "scenes.jsonl", "--json").match(/"label": ?true/g)).toHaveLength(
    SCENES / 2,
  );
  expect(read("predictions.csv").match(/,true,/g)).toHaveLength(SCENES / 2);
  expect(read("report.html")).toContain(RED);
  expect(studio.run("learn", "ostend-labels.csv", "--annotations", "scenes.jsonl", "--out", "again.json")).toContain(
    RED,
  );
});

test("keep: two tabs see each other's labels, and undo only their own", async ({ page, context, studio }) => {
  await studio.openScenes(0);
  const other = await context.newPage();
  await other.goto(studio.url);
  await studio.tile(0).getByRole("button", { name: "Yes:" }).click();
  await studio.tile(1, other).getByRole("button", { name: "No:" }).click();
  await expect(page.locator("#record")).toContainText("of 2 labels");
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(studio.tile(0, other).getByRole("button", { pressed: true })).toHaveCount(0);
  expect(studio.labels()).toEqual(["01.png,false"]);
});

test("keep: a label or an undo that cannot be saved waits for a retry", async ({ page, studio }) => {
  await studio.openScenes(2);
  studio.allowSaving(false);
  await studio.answer(2, "Yes").click();
  await expect(page.locator("#saved")).toHaveText("Not saved");
  await expect(page.locator("#unsaved")).toContainText("ostend-labels.csv");
  await page.reload();
  await expect(studio.tile(2)).toContainText("Not saved");
  await studio.audit("unsaved");
  studio.allowSaving(true);
  await page.getByRole("button", { name: "Try again" }).click();
  await studio.saved();
  await studio.answer(3, "No").click();
  await studio.saved();
  expect(studio.labels()).toHaveLength(4);

  studio.allowSaving(false);
  await page.keyboard.press("u");
  await expect(page.locator("#saved")).toHaveText("Not saved");
  studio.allowSaving(true);
  await page.keyboard.press("u");
  await studio.saved();
  expect(studio.labels()).toEqual(["00.png,true", "01.png,false", "02.png,true"]);
  studio.excuse(/status of 500/);
});
