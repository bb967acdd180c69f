// Takes the README's screenshot, part of the way through the demo: node browser/screenshot.js

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import config from "../playwright.config.js";
import { demoTruth, serve, settled } from "./server.js";

const FIRST_LABELS = 16;
const QUESTIONS = 10;

const scratch = mkdtempSync(join(tmpdir(), "ostend-studio-"));
const { url, stop } = await serve(scratch);
const browser = await chromium.launch(config.projects?.[0].use?.launchOptions);
try {
  const page = await browser.newPage({ viewport: config.use?.viewport });
  const { ids } = await (await page.request.get(`${url}api/images`)).json();
  for (let step = 0; step < FIRST_LABELS + QUESTIONS; step++) {
    const asked = (await settled(url)).rule?.questions[0]?.position;
    const position = step < FIRST_LABELS ? step : (asked ?? step);
    await page.request.put(`${url}api/label`, { data: { id: ids[position], label: await demoTruth(url, position) } });
  }
  await settled(url);
  await page.goto(url);
  await page.waitForFunction(() => document.images.length > 9 && [...document.images].every((image) => image.complete));
  await page.screenshot({ path: join(import.meta.dirname, "../../../docs/images/studio.png") });
} finally {
  await Promise.all([browser.close(), stop()]);
  rmSync(scratch, { recursive: true });
}
