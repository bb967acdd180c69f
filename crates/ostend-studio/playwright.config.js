import { defineConfig } from "@playwright/test";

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
    launchOptions: { executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" },
  },
});
