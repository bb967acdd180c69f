// Measures the studio in Chromium, on the demo's drawings and copies of them: node browser/benchmark.js

/** @import { Page } from "@playwright/test" */
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium } from "@playwright/test";
import config from "../playwright.config.js";
import { demoTruth, serve, settled } from "./server.js";

const CLICKS = 40;
const LOADS = 5;

const scratch = mkdtempSync(join(tmpdir(), "ostend-studio-"));
const browser = await chromium.launch(config.projects?.[0].use?.launchOptions);

/** @param {number[]} times */
function spread(times) {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  return `median ${sorted[sorted.length >> 1]} ms, from ${sorted[0]} to ${sorted.at(-1)}`;
}

/**
 * Serves a folder of `count` drawings while `measure` runs.
 * @param {number} count
 * @param {(page: Page, url: string, started: number) => Promise<void>} measure
 */
async function withImages(count, measure) {
  const [demo, folder] = [join(scratch, "ostend-demo/unlabelled"), join(scratch, String(count))];
  const drawings = readdirSync(demo).filter((name) => name.endsWith(".png"));
  mkdirSync(folder);
  for (let number = 0; number < count; number++) {
    copyFileSync(resolve(demo, drawings[number % drawings.length]), join(folder, `${1e5 + number}.png`));
  }
  const page = await browser.newPage({ viewport: config.use?.viewport });
  const started = performance.now();
  const server = await serve(scratch, [folder, ...(count > 1000 ? ["--no-cache"] : [])]);
  await measure(page, server.url, started).finally(server.stop);
  await page.close();
}

/**
 * In the page: the time from a click until a frame shows the rule for that many labels, and so its predictions.
 * @param {[position: number, label: boolean]} click
 * @returns {Promise<number>}
 */
const timeClick = ([position, label]) =>
  new Promise((done) => {
    const answer = document.querySelector(`.tile[data-position="${position}"] .answer.${label ? "yes" : "no"}`);
    const start = performance.now();
    /** @type {HTMLElement} */ (answer).click();
    const watch = new MutationObserver(() => {
      if (!document.querySelector("#record")?.textContent?.includes(`of ${position + 1} label`)) return;
      watch.disconnect();
      requestAnimationFrame(() => done(performance.now() - start));
    });
    watch.observe(document.body, { subtree: true, childList: true });
  });

/** @param {Page} page */
const painted = (page) =>
  page.waitForFunction(() => {
    const images = [...document.querySelectorAll("img")].filter((image) => image.closest(".tile"));
    return images.length > 0 && images.every((image) => image.naturalWidth > 0) && performance.now();
  });

await (await serve(scratch)).stop();

await withImages(1000, async (page, url) => {
  await settled(url);
  await page.goto(url);
  const times = [];
  for (let position = 0, hasYes = false; position < CLICKS; position++) {
    const [label, tile] = [await demoTruth(url, position), page.locator(`.tile[data-position="${position}"]`)];
    hasYes ||= label;
    await tile.locator(".picture").focus();
    await painted(page);
    if (hasYes) times.push(await page.evaluate(timeClick, /** @type {[number, boolean]} */ ([position, label])));
    else await tile.locator(".answer.no").click();
    await page.keyboard.press("ArrowRight");
  }
  console.log(`click to rule and predictions, 1,000 images, ${times.length} clicks: ${spread(times)}`);
});

await withImages(10_000, async (page, url, started) => {
  console.log(`start to listening, 10,000 images: ${Math.round(performance.now() - started)} ms`);
  let requests = 0;
  page.on("request", (request) => request.url().includes("/thumbnail") && requests++);
  await page.addInitScript(() => {
    const look = () => (document.querySelector(".tile") ? performance.mark("grid") : requestAnimationFrame(look));
    look();
  });
  const [grids, pictures] = /** @type {number[][]} */ ([[], []]);
  // Any route turns the browser's cache off, so each load fetches every picture again.
  await page.route("**/never", () => {});
  for (let load = 0; load < LOADS; load++) {
    await page.goto(url);
    pictures.push(Number(await (await painted(page)).jsonValue()));
    grids.push(await page.evaluate(() => performance.getEntriesByName("grid")[0].startTime));
  }
  console.log(`first paint while extracting: grid ${spread(grids)}; with all its pictures ${spread(pictures)}`);
  console.log(`pictures fetched: ${requests / LOADS}, for ${await page.locator(".tile").count()} tiles in view`);

  requests = 0;
  await page.locator("#scroller").evaluate(async (scroller) => {
    for (let step = 1; step <= 100; step++) {
      scroller.scrollTop = (step / 100) * scroller.scrollHeight;
      await new Promise(requestAnimationFrame);
    }
  });
  await page.locator('.tile[data-position="9999"] img').waitFor();
  console.log(`pictures fetched by a scroll to the end in 100 frames: ${requests}`);
});

console.log(`load average: ${loadavg()[0].toFixed(1)}`);
await browser.close();
rmSync(scratch, { recursive: true });
