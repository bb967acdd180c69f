// Alien figures.

import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./fixtures.js";

test("alien figures: parts snap into examples, which give programs, answers and samples", async ({ page, studio }) => {
  await studio.openScenes(0);
  await page.getByRole("link", { name: "Alien figures" }).click();
  const [bench, examples] = [page.locator("#bench"), page.getByRole("region", { name: "Examples" })];
  /** @param {string} letter */
  const pick = async (letter) => {
    await page.getByRole("button", { name: `Part ${letter}` }).click();
    await expect(bench).toBeFocused();
    await expect(bench.locator(".ghost")).toBeVisible();
  };
  for (const turns of [0, 1]) {
    await pick("A");
    await page.keyboard.press("Enter");
    await pick("B");
    if (turns > 0) await page.keyboard.press("r");
    await bench.click({ position: { x: 300, y: 160 } });
    await page.getByRole("button", { name: "Add as example" }).click();
    await expect(examples.getByRole("listitem")).toHaveCount(turns + 1);
  }
  await expect(examples.locator("code")).toHaveText([/^(AB|BA)\d/, /^(AB|BA)\d/]);
  await pick("C");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Add as test" }).click();
  const tests = page.getByRole("region", { name: "Test figures" });
  await expect(tests.getByRole("listitem").first()).toContainText(/C\+0.*% yes/);
  await expect(page.getByRole("region", { name: "Programs" }).getByRole("listitem")).toHaveCount(5);
  await pick("A");
  await page.keyboard.press("Enter");
  await pick("D");
  await studio.audit("alien");

  const samples = page.getByRole("region", { name: "New samples" }).locator("code");
  const before = await samples.allTextContents();
  await page.getByRole("button", { name: "Draw others" }).click();
  await expect(samples).not.toHaveText(before);
  await page.reload();
  await expect(examples.getByRole("listitem")).toHaveCount(2);

  // The figure that was being built is still there, as it is after an add that fails.
  await expect(bench.locator(".part")).toHaveCount(2);
  await bench.press("Enter");
  const notes = join(studio.folder, ".ostend-labels.csv.studio");
  chmodSync(notes, 0o444);
  await page.getByRole("button", { name: "Add as example" }).click();
  await expect(page.locator("#toast")).toContainText(".studio");
  studio.excuse(/status of 500/);
  chmodSync(notes, 0o644);
  await expect(bench.locator(".part")).toHaveCount(2);

  await page.getByText("Other parts").click();
  await page.getByLabel("Shape 1").check();
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Start afresh" }).click();
  await expect(page.getByRole("dialog")).toContainText("takes away your 3 figures");
  await studio.audit("confirm");
  await page.keyboard.press("Enter");
  await expect(examples.getByRole("listitem")).toHaveCount(2);
  await page.getByRole("button", { name: "Start afresh" }).press("Enter");
  await page.getByRole("dialog").getByRole("button", { name: "Start afresh" }).click();
  await expect(examples.getByRole("listitem")).toHaveCount(0);
  await page.getByRole("button", { name: "Undo: bring back the 3 figures" }).click();
  await expect(examples.getByRole("listitem")).toHaveCount(2);
});
