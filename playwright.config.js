import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/browsers.js";

export default defineConfig({
  testDir: "tests/browser",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  workers: 2,
  // Two browsers share two cores with their workers. A test that needs its retry is reported as flaky.
  retries: 1,
  fullyParallel: true,
  forbidOnly: true,
  reporter: "list",
  use: { viewport: { width: 1440, height: 900 }, launchOptions: launchOptions(), actionTimeout: 30_000 },
});
