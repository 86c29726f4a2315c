import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/browsers.js";

export default defineConfig({
  testDir: "tests/browser",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  workers: 2,
  retries: 0,
  fullyParallel: true,
  forbidOnly: true,
  reporter: "list",
  use: { viewport: { width: 1440, height: 900 }, launchOptions: launchOptions(), actionTimeout: 30_000 },
});
