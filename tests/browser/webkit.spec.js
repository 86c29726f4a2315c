// Safari's engine, as WebKitGTK.

import { resolve } from "node:path";
import { findWebKit } from "../../scripts/browsers.js";
import { test as base, expect, SAMPLE } from "./app.js";
import { doMainJob, is, report, says, stored } from "./main-job.js";
import { openWebKit } from "./webkit.js";

const test = base.extend({
  /** Opens a window. As a fixture, it ends its programs even if the test runs out of time. */
  open: async ({ playwright: _ }, use, info) => {
    const [programs, folder] = [findWebKit(), info.outputPath("webkit")];
    test.skip(!programs, "needs WebKitWebDriver, GJS and Xvfb");
    using started = new DisposableStack();
    await use(async (options) => [await openWebKit(programs, folder, started, options), folder]);
  },
});

test("in WebKit the main job gives Chromium's report, is restored, and works offline", async ({ app, open }) => {
  const [page, downloads] = await open();
  await doMainJob(page, downloads, app);
});

test("a private WebKit window, which stores no files, says so and works on", async ({ site, open }) => {
  const [page, downloads] = await open({ isPrivate: true });
  await page.goto(site);
  await page.choose("#open-files", [resolve(SAMPLE)]);
  await is(page, "ready");
  expect((await report(page, downloads, "sp500")).symbols[0].bars).toBe(5105);
  await stored(page, "failed");
  await says(page, ".banners", "could not keep these files");
  expect(page.errors()).toEqual([]);
});
