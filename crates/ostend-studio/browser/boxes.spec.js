// Correcting boxes with the pointer and the keys.

import { expect, test } from "./fixtures.js";

test("boxes are selected, moved, resized, drawn and typed, and each step is undone and redone", async ({
  page,
  studio,
}) => {
  const object = { box: [20, 20, 60, 60], attributes: { color: "red", weight: 3 }, points: { nose: [30, 30] } };
  studio.writeScenes([{ id: "a", version: 2, width: 400, height: 400, objects: [object] }]);
  await studio.open("scenes.jsonl");
  await studio.tile(0).locator(".picture").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("listitem")).toHaveCount(1);
  const { x = 0, y = 0, width = 0 } = (await dialog.locator(".ground").boundingBox()) ?? {};
  /** @param {number[]} path From and to, in the image's pixels. */
  const drag = async (...path) => {
    const [a, b, c, d] = path.map((place, at) => Math.round([x, y][at % 2] + (place * width) / 400));
    await page.mouse.move(a, b);
    await page.mouse.down();
    await page.mouse.move(c, d, { steps: 3 });
    await page.mouse.up();
  };
  const stored = async () => {
    await studio.saved();
    return JSON.parse(studio.read(".ostend-labels.csv.studio")).corrections.a;
  };
  const boxes = async () => (await stored())?.map((/** @type {{ box: number[] }} */ it) => it.box);

  await drag(40, 40, 140, 90);
  expect(await stored()).toMatchObject([{ box: [120, 70, 160, 110], points: { nose: [130, 80] } }]);
  await drag(160, 110, 200, 150);
  await drag(250, 250, 300, 350);
  expect((await stored())[1]).toMatchObject({ box: [250, 250, 300, 350], attributes: object.attributes });

  await dialog.getByRole("listitem").last().getByText("Box").click();
  await studio.retype("Left of object 2", 240);
  for (const typed of ["245", "336"]) {
    await page.keyboard.press("Tab");
    // The answer to the last change comes while this field has the focus.
    await studio.saved();
    await page.keyboard.type(typed);
  }
  await page.keyboard.press("Tab");
  expect(await boxes()).toEqual([
    [120, 70, 200, 150],
    [240, 245, 336, 350],
  ]);
  await page.keyboard.type("9000");
  await page.keyboard.press("Tab");
  await expect(page.locator("#toast")).toContainText("from 0 to 400");
  await expect(studio.tile(0).locator(".object")).toHaveCount(2);
  await studio.audit("boxes");

  await studio.doubleClick(dialog.getByRole("button", { name: "Remove object 1" }));
  expect(await boxes()).toEqual([[240, 245, 336, 350]]);
  for (let step = 0; step < 7; step++) await page.keyboard.press("Control+z");
  expect(await boxes()).toBeUndefined();
  await dialog.getByRole("button", { name: "Redo" }).click();
  expect(await boxes()).toEqual([[120, 70, 160, 110]]);
  await drag(140, 90, 140, 90);
  await page.keyboard.press("Delete");
  expect(await boxes()).toEqual([]);
});
