// Playwright cannot drive a stock Firefox, so Puppeteer does.

import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import puppeteer from "puppeteer-core";
import { findFirefox } from "../../scripts/browsers.js";
import { priceFile } from "../bench/prices.js";
import { expect, SAMPLE, test } from "./app.js";

test("the main job works in Firefox, and gives the same report as in Chromium", async ({ app, site }, info) => {
  const [executablePath, downloads] = [findFirefox(), info.outputPath("downloads")];
  test.skip(!executablePath, "needs Firefox");
  const files = [resolve(SAMPLE), priceFile(2500)];
  await app.start("#gap=0.51", files);
  const expected = await app.report();

  mkdirSync(downloads, { recursive: true });
  const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": downloads };
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    extraPrefsFirefox,
    defaultViewport: { width: 1440, height: 900 },
  });
  try {
    const [page, errors] = [await browser.newPage(), []];
    page.on("pageerror", (error) => errors.push(error.message));
    const ready = () => page.waitForSelector("body[data-state=ready]", { timeout: 90_000 });
    const stored = () => page.waitForSelector("body[data-storage=saved]", { timeout: 90_000 });
    const text = async (selector) => (await page.waitForSelector(selector)).evaluate((element) => element.textContent);
    await page.goto(site);
    await (await page.waitForSelector("#open-files")).uploadFile(...files);
    await ready();
    const colours = await page.$eval(
      "#chart canvas",
      (canvas) =>
        new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer))
          .size,
    );
    expect(colours).toBeGreaterThan(10);

    await page.focus("input[name=gap]");
    await page.keyboard.press("ArrowRight");
    await ready();
    await page.click("#records tr.selectable");
    await expect.poll(() => text("#chance")).toContain("shuffled 200 times");
    await page.screenshot({ path: info.outputPath("firefox.png") });
    for (const [tab, selector, words, view] of [
      ["compare", "#example", "PACC gives a perfect score"],
      ["forecast", "#verdict", "No edge was found"],
      ["patterns", "#classic", "Engulfing", 2],
      ["symbols", "#study", "test dates", 2],
    ]) {
      await page.click(`#tab-${tab}`);
      if (view) await page.click(`#views button:nth-child(${view})`);
      await expect.poll(() => text(selector)).toContain(words);
    }

    await stored();
    await page.reload();
    await ready();
    await page.$eval("#export-json", (button) => button.click());
    const path = `${downloads}/wickwise-report.json`;
    await expect.poll(() => existsSync(path) && readFileSync(path, "utf8").endsWith("}\n")).toBe(true);
    expect(JSON.parse(readFileSync(path))).toEqual(expected);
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
      await expect.poll(() => text("#summary")).toContain("600 1-minute bars");
      await page.select("select[aria-label=Symbol]", "next");
      await page.waitForSelector("#chart[aria-label^='Candles of next']");
      expect([await text("#summary"), await text("#notes")].join()).toMatch(
        /^600 1-minute bars.*Every row became a bar/,
      );
    };
    await expectBothWhole();
    await stored();
    await page.reload();
    await ready();
    await expectBothWhole();
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
