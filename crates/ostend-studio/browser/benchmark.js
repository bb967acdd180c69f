// Measures the studio in Chromium: node browser/benchmark.js [YES OTHERS...]
// It uses copies of the demo's drawings, or with arguments, 1,000 photos from those folders. Those in YES are positive.

/** @import { Page } from "@playwright/test" */
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { chromium } from "@playwright/test";
import config from "../playwright.config.js";
import { demoTruth, serve, settled } from "./server.js";

const CLICKS = 40;
const LOADS = 5;
const PHOTOS = 1000;

const scratch = mkdtempSync(join(tmpdir(), "ostend-studio-"));
const browser = await chromium.launch(config.projects?.[0].use?.launchOptions);

/** @param {number[]} times */
function spread(times) {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  return `median ${sorted[sorted.length >> 1]} ms, from ${sorted[0]} to ${sorted.at(-1)}`;
}

/** @param {number} count */
function copyDrawings(count) {
  const [demo, folder] = [join(scratch, "ostend-demo/unlabelled"), join(scratch, String(count))];
  const drawings = readdirSync(demo).filter((name) => name.endsWith(".png"));
  mkdirSync(folder);
  for (let number = 0; number < count; number++) {
    copyFileSync(resolve(demo, drawings[number % drawings.length]), join(folder, `${1e5 + number}.png`));
  }
  return folder;
}

/** @typedef {(page: Page, url: string, started: number) => Promise<void>} Measure */

/**
 * @param {string[]} args
 * @param {Measure} measure
 */
async function serving(args, measure) {
  const page = await browser.newPage({ viewport: config.use?.viewport });
  const started = performance.now();
  const server = await serve(scratch, args);
  await measure(page, server.url, started).finally(server.stop);
  await page.close();
}

/**
 * In the page: the time from a click until a frame shows the rule for that many labels, and so its answers; and until
 * one shows that rule as final.
 * @param {[position: number, label: boolean]} click
 * @returns {Promise<number[]>}
 */
const timeClick = ([position, label]) =>
  new Promise((done) => {
    const answer = document.querySelector(`.tile[data-position="${position}"] .answer.${label ? "yes" : "no"}`);
    const start = performance.now();
    /** @type {HTMLElement} */ (answer).click();
    let first = 0;
    const watch = new MutationObserver(() => {
      if (!document.querySelector("#record")?.textContent?.includes(`of ${position + 1} label`)) return;
      const isFinal = !document.querySelector("#rule-state")?.textContent;
      if (isFinal) watch.disconnect();
      requestAnimationFrame(() => {
        first ||= performance.now() - start;
        if (isFinal) done([first, performance.now() - start]);
      });
    });
    watch.observe(document.body, { subtree: true, childList: true });
  });

/** @param {Page} page */
const painted = (page) =>
  page.waitForFunction(() => {
    const images = [...document.querySelectorAll("img")].filter((image) => image.closest(".tile"));
    return images.length > 0 && images.every((image) => image.naturalWidth > 0) && performance.now();
  });

/**
 * Labels the first images, each once the rule for those before is final.
 * @param {Page} page
 * @param {string} url
 * @param {(position: number) => boolean | Promise<boolean>} truth
 */
async function clicks(page, url, truth) {
  await settled(url);
  await page.goto(url);
  const times = [];
  for (let position = 0, hasYes = false; position < CLICKS; position++) {
    const [label, tile] = [await truth(position), page.locator(`.tile[data-position="${position}"]`)];
    hasYes ||= label;
    await tile.locator(".picture").focus();
    await painted(page);
    if (hasYes) times.push(await page.evaluate(timeClick, /** @type {[number, boolean]} */ ([position, label])));
    else await tile.locator(".answer.no").click();
    await page.keyboard.press("ArrowRight");
  }
  console.log(`click to rule and answers, 1,000 images, ${times.length} clicks: ${spread(times.map((it) => it[0]))}`);
  console.log(`until the rule is final: ${spread(times.map((it) => it[1]))}`);
}

/** @type {Measure} */
async function firstPaint(page, url, started) {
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
}

/**
 * A folder of photos, of which the first are positive and negative in turn.
 * @param {string[]} folders
 */
function copyPhotos([yes, ...others]) {
  const inside = (/** @type {string} */ folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => /\.(jpe?g|png)$/i.test(name))
      .map((name) => resolve(folder, name));
  const [positives, folder] = [inside(yes), join(scratch, "photos")];
  const files = [...new Set(others.flatMap(inside))].filter((file) => !positives.includes(file));
  for (const [at, file] of positives.slice(0, CLICKS / 2).entries()) files.splice(2 * at, 0, file);
  if (positives.length < CLICKS / 2 || files.length < PHOTOS) throw new Error("there are too few photos");
  mkdirSync(folder);
  for (const [at, file] of files.slice(0, PHOTOS).entries()) copyFileSync(file, join(folder, 1e5 + at + extname(file)));
  return folder;
}

/** @type {Measure} */
async function firstRule(page, url, started) {
  await page.goto(url);
  await page.locator('.tile[data-position="0"] .answer.yes').click();
  await page.locator('.tile[data-position="1"] .answer.no').click();
  await page.locator("#record", { hasText: "of 2 labels" }).waitFor({ timeout: 0 });
  console.log(`start to the first rule, after two clicks: ${Math.round(performance.now() - started)} ms`);
  await settled(url);
  console.log(`until all are read and answered: ${Math.round((performance.now() - started) / 1000)} s`);
  for (const position of [1, 0]) await page.locator(`.tile[data-position="${position}"] [aria-pressed=true]`).click();
  await page.locator("#record").waitFor({ state: "detached" });
}

if (process.argv.length > 2) {
  const folder = copyPhotos(process.argv.slice(2));
  await serving([folder], firstRule);
  await serving([folder], (page, url) => clicks(page, url, (position) => position % 2 === 0));
} else {
  await (await serve(scratch)).stop();
  await serving([copyDrawings(1000)], (page, url) => clicks(page, url, (position) => demoTruth(url, position)));
  await serving([copyDrawings(10_000), "--no-cache"], firstPaint);
}

console.log(`load average: ${loadavg()[0].toFixed(1)}`);
await browser.close();
rmSync(scratch, { recursive: true });
