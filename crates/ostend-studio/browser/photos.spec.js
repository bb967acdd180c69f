// Photos: adding them, words, heat maps, and files that change. These use the models of the `photos` extractor.

/** @import { Page } from "@playwright/test" */
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./fixtures.js";
import { settled } from "./server.js";

/**
 * A JPEG of a disc or a square on speckled ground, in Base64.
 * @param {Page} page
 * @param {number} number Even ones are discs.
 */
const photo = (page, number, size = [240, 180]) =>
  page.evaluate(
    ([number, width, height]) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      for (let at = 0; at < width * height; at++) {
        pen.fillStyle = `hsl(${(at * 7919 * (number + 3)) % 61} 20% ${50 + ((at * at + number) % 37)}%)`;
        pen.fillRect(at % width, Math.floor(at / width), 1, 1);
      }
      pen.fillStyle = number % 2 ? "#24c" : "#d22";
      pen.roundRect(20 + 15 * number, 30 + 5 * number, 80, 80, number % 2 ? 0 : 40);
      pen.fill();
      return canvas.toDataURL("image/jpeg").split(",")[1];
    },
    [number, ...size],
  );

test("an empty folder takes dropped photos and the camera's, and words and heat maps work on them", async ({
  page,
  studio,
}) => {
  test.setTimeout(900_000);
  mkdirSync(join(studio.folder, "photos"));
  await studio.open("photos");
  await expect(page.getByText("Drop images here")).toBeVisible();
  await studio.audit("empty");
  const files = [["notes.txt", "AAAA"]];
  for (let number = 0; number < 8; number++) files.push([`${number}.jpg`, await photo(page, number)]);
  await page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, data] of files)
      dataTransfer.items.add(new File([Uint8Array.from(atob(data), (it) => it.charCodeAt(0))], name));
    document.body.dispatchEvent(
      Object.defineProperty(new Event("drop", { bubbles: true }), "dataTransfer", { value: dataTransfer }),
    );
  }, files);
  await expect(page.locator("#added")).toHaveText("Added 8 images to the folder.");
  await expect(page.locator("#toast")).toContainText("notes.txt");
  studio.excuse(/status of 422/);
  await settled(studio.url);

  await page.getByRole("searchbox").fill("a blue square");
  await page.keyboard.press("Enter");
  await expect(page.locator("#searched")).toContainText("among 8 images", { timeout: 120_000 });
  const order = await page
    .locator(".tile")
    .evaluateAll((tiles) => tiles.map((tile) => Number(tile.dataset.position) % 2));
  expect(order).toEqual([1, 1, 1, 1, 0, 0, 0, 0]);
  await page.getByRole("searchbox").fill("");

  for (let position = 0; position < 6; position++) await studio.answer(position, position % 2 ? "No" : "Yes").click();
  await expect(page.locator("#record")).toHaveText("Fits 6 of 6 labels");
  for (const name of ["words", "odd"]) await page.getByRole("button", { name: `Forbid ${name}` }).click();
  await expect(studio.rule).toContainText("likeness");
  await settled(studio.url);
  await expect(studio.tile(6)).toContainText("Yes, ");
  await studio.audit("photos");
  await studio.tile(6).locator(".picture").click();
  await expect(page.locator(".heat rect")).toHaveCount(588);
  await expect(page.locator(".nearest li").first()).toHaveText("Yes");
  await studio.audit("heat");
  await page.keyboard.press("Escape");
  await studio.export("examples.jsonl");
  expect(studio.run("learn", "examples.jsonl", "--out", "again.json")).toContain(await studio.rule.textContent());

  for (const name of ["words", "likeness"]) await page.getByRole("button", { name: `Forbid ${name}` }).click();
  await page.getByLabel("A word or an object's name").fill("a red disc");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Withdraw a red disc" })).toBeVisible();
  await expect(studio.rule).toContainText("a red disc");
  await page.getByRole("button", { name: "Forbid a red disc" }).click();
  await expect(studio.rule).not.toContainText("a red disc");

  await page.getByRole("button", { name: "Camera" }).click();
  await page.getByRole("button", { name: "Take as No" }).click();
  await expect(page.locator("#camera-note")).toContainText("as no");
  await studio.audit("camera");
  await page.keyboard.press("Escape");
  await studio.saved();
  expect(studio.labels("photos/ostend-labels.csv").at(-1)).toMatch(/^camera-\d+\.jpg,false$/);
  expect(readdirSync(join(studio.folder, "photos")).filter((name) => name.endsWith(".jpg"))).toHaveLength(9);

  await page.getByLabel("A word or an object's name").fill("circle");
  await page.getByRole("button", { name: "As an object" }).click();
  await expect(page.getByRole("button", { name: "Withdraw circle" })).toBeVisible();
  expect((await settled(studio.url)).attributes).toMatchObject([{ name: "class", values: ["circle"] }]);
});

test("with annotations, turned, broken, skipped and replaced photos each show as they are", async ({
  page,
  studio,
}) => {
  const jpeg = Buffer.from(await photo(page, 0), "base64");
  // EXIF's orientation 6: a quarter turn to the right.
  const exif = Buffer.from("ffe100224578696600004d4d002a00000008000101120003000000010006000000000000", "hex");
  studio.write("photos/a.jpg", Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]));
  studio.write("photos/b.jpg", jpeg.subarray(0, 900));
  studio.write("photos/c.jpg", jpeg);
  studio.write(
    "boxes.csv",
    "image,width,height,class,x0,y0,x1,y1\na.jpg,240,180,disc,20,30,100,110\nb.jpg,240,180,disc,1,1,9,9",
  );
  await studio.open("photos", "--annotations", "boxes.csv");
  await studio.answer(0, "Yes").click();
  await studio.saved();
  await studio.open("photos", "--annotations", "boxes.csv");
  await expect(page.locator("#looks")).toContainText("2 images cannot be read");
  await expect(page.locator("#notice-list")).toContainText("c.jpg");
  await expect(page.locator("#notice-list")).not.toContainText("ostend-labels");
  await studio.audit("notices");
  await studio.export("predictions.csv");
  expect(studio.read("predictions.csv")).toMatch(/a\.jpg,true.*\nb\.jpg,,.*\nc\.jpg,,/);
  await studio.export("report.html");
  expect(studio.read("report.html")).toContain("the annotations do not mention it");

  await studio.tile(0).locator(".picture").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.locator("svg")).toHaveAttribute("viewBox", "0 0 180 240");
  await expect(dialog.getByLabel("Left of object 1")).toHaveValue("70");
  await dialog.getByRole("button", { name: "Remove object 1" }).click();
  await studio.saved();
  await expect(dialog.getByRole("listitem")).toHaveCount(0);
  studio.write("photos/a.jpg", Buffer.from(await photo(page, 1, [180, 240]), "base64"));
  await expect(dialog.getByRole("listitem")).toHaveCount(1);
  await expect(page.locator("#notice-list")).toContainText("a.jpg was replaced");
});
