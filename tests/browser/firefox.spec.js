// Playwright cannot drive a stock Firefox, so Puppeteer does.

import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import puppeteer from "puppeteer-core";
import { findFirefox } from "../../scripts/browsers.js";
import { priceFile } from "../bench/prices.js";
import { expect, test } from "./app.js";
import { doMainJob, is, says, stored, text } from "./main-job.js";

/** Puppeteer's page, as `main-job.js` takes it. */
function forMainJob(page) {
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  return {
    goto: (url) => page.goto(url),
    reload: () => page.reload(),
    evaluate: (work, ...args) => page.evaluate(work, ...args),
    click: async (selector) => (await page.waitForSelector(selector)).click(),
    pressRight: async (selector) => (await page.waitForSelector(selector)).press("ArrowRight"),
    choose: async (selector, paths) => (await page.waitForSelector(selector)).uploadFile(...paths),
    screenshot: (path) => page.screenshot({ path }),
    errors: () => errors,
  };
}

test("in Firefox the main job gives Chromium's report, is restored, and works offline", async ({ app }, info) => {
  const [executablePath, downloads] = [findFirefox(), info.outputPath("downloads")];
  test.skip(!executablePath, "needs Firefox");
  mkdirSync(downloads, { recursive: true });
  const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": downloads };
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    extraPrefsFirefox,
    defaultViewport: { width: 1440, height: 900 },
  });
  try {
    const page = await browser.newPage();
    const firefox = forMainJob(page);
    await doMainJob(firefox, downloads, app);

    // A file that grows after it was chosen must not shift its rows into the next one.
    const paths = ["grown", "next"].map((name) => info.outputPath(`${name}.csv`));
    for (const path of paths) writeFileSync(path, readFileSync(priceFile(600)));
    await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", "<input id=held type=file multiple>"));
    await (await page.$("#held")).uploadFile(...paths);
    await page.evaluate(() => [...held.files].map((chosen) => chosen.size));
    appendFileSync(paths[0], readFileSync(priceFile(10)));
    await page.$eval("#open-files", (input) =>
      Object.assign(input, { files: held.files }).dispatchEvent(new Event("change", { bubbles: true })),
    );
    const expectBothWhole = async () => {
      await says(firefox, "#summary", "600 1-minute bars");
      await page.select("select[aria-label=Symbol]", "next");
      await page.waitForSelector("#chart[aria-label^='Candles of next']");
      expect([await text(firefox, "#summary"), await text(firefox, "#notes")].join()).toMatch(
        /^600 1-minute bars.*Every row became a bar/,
      );
    };
    await expectBothWhole();
    await stored(firefox);
    await page.reload();
    await is(firefox, "ready");
    await expectBothWhole();
    expect(firefox.errors()).toEqual([]);
  } finally {
    await browser.close();
  }
});
