// What every test gets: a scratch folder, servers that stop with it, and a failure for any error in the console.

/** @import { Locator, Page } from "@playwright/test" */
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { DOWNLOADS } from "../playwright.config.js";
import { OSTEND, serve, settled, within } from "./server.js";

export { expect };

/** The hash of a style that Playwright adds for a screenshot in Firefox, and that the page's policy rightly refuses. */
const DRIVERS_STYLE = "YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT+SmwNZWA=";

/** How many scenes `Studio.writeScenes` makes. */
export const SCENES = 36;
export const RED = "some x: color(x) = red";

/** @param {number} number */
export const nameOf = (number) => `${String(number).padStart(2, "0")}.png`;

/**
 * Three objects. In even scenes the first is red, and no other ever is.
 * @param {number} number
 */
export function sceneOf(number) {
  const objects = [0, 1, 2].map((place) => {
    const mixed = Math.floor(((number * 7 + place * 13) * (number + place + 3)) / 5);
    const [x, y] = [mixed % 80, Math.floor(mixed / 3) % 80];
    const color = place === 0 && number % 2 === 0 ? "red" : ["blue", "green", "gray"][mixed % 3];
    return { box: [x, y, x + 18, y + 18], attributes: { color, shape: ["cube", "ball"][y % 2] } };
  });
  return { id: nameOf(number), width: 100, height: 100, objects };
}

class Studio {
  /** @type {Awaited<ReturnType<typeof serve>> | undefined} */
  server;
  /** @type {string[]} */
  errors = [];
  url = "";

  /**
   * @param {Page} page
   * @param {string} folder
   */
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    page.on("dialog", (dialog) => dialog.accept());
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("request", (request) => {
      if (request.url().startsWith("http") && !request.url().includes(new URL(this.url).origin))
        this.errors.push(`fetched ${request.url()}`);
    });
  }

  /**
   * @param {string} name
   * @param {string | Buffer} text
   */
  write(name, text) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text);
  }

  /** @param {string} name */
  read = (name) => readFileSync(join(this.folder, name), "utf8");

  /** The rows of the label file. */
  labels = (name = "ostend-labels.csv") => this.read(name).trim().split("\n").slice(1);

  /** @param {boolean} isWritable */
  allowSaving = (isWritable) => chmodSync(join(this.folder, "ostend-labels.csv"), isWritable ? 0o644 : 0o444);

  saved = () => expect(this.page.locator("#saved")).toHaveText("Saved");

  /**
   * @param {number} position
   * @param {string} name
   */
  answer = (position, name) => this.tile(position).getByRole("button", { name: `${name}:` });

  /**
   * The second click lands on whatever the first has put there.
   * @param {Locator} target
   */
  async doubleClick(target) {
    if (test.info().project.name === "chromium") return target.dblclick();
    // Firefox counts each click that Playwright sends as a first one.
    await target.hover();
    const { x = 0, y = 0, width = 0, height = 0 } = (await target.boundingBox()) ?? {};
    await target.click();
    await this.page.evaluate(
      ([x, y]) =>
        document
          .elementFromPoint(x, y)
          ?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail: 2 })),
      [x + width / 2, y + height / 2],
    );
  }

  /**
   * Types over a number, key by key, which `fill` cannot do in Firefox.
   * @param {string} label
   * @param {number} number
   */
  async retype(label, number) {
    await this.page.getByLabel(label).press("Control+a");
    await this.page.keyboard.type(String(number));
  }

  /**
   * Exports a file into the scratch folder.
   * @param {string} name
   */
  async export(name) {
    await this.page.getByRole("button", { name: "Export" }).click();
    const [link, file] = [this.page.getByRole("link", { name }), join(DOWNLOADS, name)];
    if (test.info().project.name === "chromium") {
      const [download] = await Promise.all([this.page.waitForEvent("download"), link.click()]);
      return download.saveAs(join(this.folder, name));
    }
    // Playwright hears of no download of a blob in Firefox.
    await link.click();
    await expect.poll(() => statSync(file, { throwIfNoEntry: false })?.size).toBeGreaterThan(0);
    renameSync(file, join(this.folder, name));
  }

  /** @param {object[]} scenes */
  writeScenes(scenes = Array.from({ length: SCENES }, (_, number) => sceneOf(number)), name = "scenes.jsonl") {
    this.write(name, scenes.map((scene) => `${JSON.stringify(scene)}\n`).join(""));
  }

  /** @param {string[]} args */
  run = (...args) => execFileSync(OSTEND, args, { ...within(this.folder), encoding: "utf8", stdio: "pipe" });

  /** @param {string[]} args */
  async open(...args) {
    await this.page.goto("about:blank");
    await this.server?.stop();
    this.server = await serve(this.folder, args);
    this.url = this.server.url;
    await this.page.goto(this.url);
  }

  /**
   * Opens the scenes, with the first `count` labelled by whether they have a red object.
   * @param {number} count
   * @param {string[]} args
   */
  async openScenes(count, ...args) {
    this.writeScenes();
    const rows = Array.from({ length: count }, (_, number) => `${nameOf(number)},${number % 2 === 0}\n`);
    if (count > 0) this.write("ostend-labels.csv", `image,label\n${rows.join("")}`);
    await this.open("scenes.jsonl", "--budget", "3e6", ...args);
    await settled(this.url);
  }

  /** @param {number} position */
  tile = (position, page = this.page) => page.locator(`.tile[data-position="${position}"]`);

  get rule() {
    return this.page.locator("#rule-text pre");
  }

  /**
   * Checks what is on show for accessibility, light and dark, and keeps screenshots of it.
   * @param {string} name
   */
  async audit(name) {
    for (const colorScheme of ["dark", "light"]) {
      await this.page.evaluate(() => document.getElementById("theme")?.click());
      await expect(this.page.locator("html")).toHaveCSS("color-scheme", colorScheme);
      const { violations } = await new AxeBuilder({ page: this.page }).setLegacyMode().analyze();
      await this.page.screenshot({
        path: join(this.folder, "../../screenshots", `${name}-${colorScheme}-${test.info().project.name}.png`),
      });
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
    }
  }

  /**
   * Takes the errors that a test brought about on purpose off the record. Only Chromium logs a failed request.
   * @param {RegExp} pattern
   */
  excuse(pattern) {
    if (test.info().project.name === "chromium")
      expect(this.errors.filter((error) => pattern.test(error))).not.toEqual([]);
    this.errors = this.errors.filter((error) => !pattern.test(error));
  }
}

/** @type {import("@playwright/test").Fixtures<{ studio: Studio }, object, { page: Page }>} */
const fixtures = {
  studio: async ({ page }, use, info) => {
    const studio = new Studio(page, info.outputPath("work"));
    mkdirSync(studio.folder);
    await use(studio);
    const errors = studio.errors.filter((error) => !error.includes(DRIVERS_STYLE));
    await studio.server?.stop();
    expect(errors).toEqual([]);
  },
};

export const test = base.extend(fixtures);
