import { join } from "node:path";
import { defineConfig } from "@playwright/test";

export const DOWNLOADS = join(import.meta.dirname, "../../target/browser/downloads");

export default defineConfig({
  testDir: "browser",
  outputDir: "../../target/browser",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 180_000,
  // A browser on a busy machine can miss a wait; a test that needed its retry is still reported as flaky.
  retries: 1,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    viewport: { width: 1440, height: 900 },
  },
  projects: [
    {
      name: "chromium",
      use: {
        browserName: "chromium",
        launchOptions: {
          executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
          args: ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"],
        },
      },
    },
    {
      // This channel drives a Firefox as it is shipped. From 1.66 on, Playwright asks it for a command that it lacks.
      name: "firefox",
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: {
          executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
          downloadsPath: DOWNLOADS,
          firefoxUserPrefs: { "media.navigator.streams.fake": true, "media.navigator.permission.disabled": true },
        },
      },
    },
  ],
});
