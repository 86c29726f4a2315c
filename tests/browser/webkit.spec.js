// Safari's engine, as WebKitGTK.

import { findWebKit } from "../../scripts/browsers.js";
import { test as base } from "./app.js";
import { doMainJob } from "./main-job.js";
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
