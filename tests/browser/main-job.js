// The main job, for the browsers that Playwright cannot drive. Each gives a page with `goto`, `reload`, `evaluate`,
// `click`, `pressRight`, `choose`, `screenshot` and `errors`. Those that take a selector wait for its element.

import { existsSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { serve } from "../../scripts/server.js";
import { priceFile } from "../bench/prices.js";
import { expect, SAMPLE, test } from "./app.js";

/** For work that can be long on a busy machine. */
const PATIENTLY = { timeout: 90_000, intervals: [100] };

export const text = (page, selector) =>
  page.evaluate((selector) => document.querySelector(selector)?.textContent ?? "", selector);
export const says = (page, selector, words) => expect.poll(() => text(page, selector), PATIENTLY).toContain(words);

const onBody = (page, name) => expect.poll(() => page.evaluate((name) => document.body.dataset[name], name), PATIENTLY);
export const is = (page, state) => onBody(page, "state").toBe(state);
export const stored = (page, status = "saved") => onBody(page, "storage").toBe(status);

/** In the page. */
function countColours() {
  const canvas = document.querySelector("#chart canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size;
}

/** As the browser saves it. With one symbol, the file has that symbol's name. */
export async function report(page, downloads, name = "wickwise") {
  const path = join(downloads, `${name}-report.json`);
  rmSync(path, { force: true });
  await page.evaluate(() => document.querySelector("#export-json").click());
  await expect.poll(() => existsSync(path) && readFileSync(path, "utf8").endsWith("}\n"), PATIENTLY).toBe(true);
  return JSON.parse(readFileSync(path));
}

async function explore(page) {
  expect(await page.evaluate(countColours)).toBeGreaterThan(10);
  await page.pressRight("input[name=gap]");
  await is(page, "ready");
  await page.click("#records tr.selectable td");
  await says(page, "#chance", "shuffled 200 times");
  await page.screenshot(test.info().outputPath("patterns.png"));
  for (const [tab, selector, words, view] of [
    ["compare", "#example", "PACC gives a perfect score"],
    ["forecast", "#verdict", "No edge was found"],
    ["patterns", "#classic", "Engulfing", 2],
    ["symbols", "#study", "test dates", 2],
  ]) {
    await page.click(`#tab-${tab}`);
    // Until the tab is drawn, the buttons are those of the tab before.
    const views = `.tab-bar:has(#tab-${tab}[aria-selected=true]) #views`;
    if (view) await page.click(`${views} button:nth-child(${view})`);
    await says(page, selector, words);
  }
}

/** Works on two files, reloads, and comes back after the host has stopped. The report must be that of `chromium`. */
export async function doMainJob(page, downloads, chromium) {
  // The work is done four times over, once in Chromium.
  test.slow();
  const files = [resolve(SAMPLE), priceFile(2500)];
  await chromium.start("#gap=0.51", files);
  const expected = await chromium.report();

  const { url, server } = await serve("dist", { base: "/some/where/" });
  const stopHost = () => new Promise((done) => server.close(done).closeAllConnections());
  try {
    await page.goto(url);
    await page.choose("#open-files", files);
    await is(page, "ready");
    await explore(page);

    await stored(page);
    await page.reload();
    await is(page, "ready");
    expect(await report(page, downloads), "the report after a reload").toEqual(expected);
    await expect.poll(() => page.evaluate(() => Boolean(navigator.serviceWorker.controller))).toBe(true);
    await stored(page);
  } finally {
    await stopHost();
  }

  // A reload asks the host for the page, so the HTTP cache cannot stand in for the service worker.
  await page.reload();
  await is(page, "ready");
  expect(await report(page, downloads), "the report offline").toEqual(expected);
  expect(page.errors()).toEqual([]);
}
