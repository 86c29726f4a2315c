// The daily visit: today's list, the likely range and look-alikes.

import { readFileSync } from "node:fs";
import { corpus, expect, file, SAMPLE, test } from "./app.js";

const rows = (page) => page.locator("#sightings tr.selectable");
const shownSymbol = (page) => page.getByLabel("Symbol", { exact: true }).locator(":checked");

test("Exxon's hammer is listed by name, and a click and the arrow keys flip through charts", async ({ app, page }) => {
  await app.start("#tab=symbols", corpus("experts/prices-all-2024-2026.csv"));
  await expect(page.locator("#today .lead")).toContainText(/^\d+ signals/);
  await page.getByLabel("Show", { exact: true }).selectOption("Classic patterns");
  await page.getByLabel("Filter by symbol or name").fill("xom");
  await rows(page).filter({ hasText: "Hammer" }).click();
  await expect(shownSymbol(page)).toHaveText("XOM");
  await expect(page.locator("#selection h2")).toContainText("Hammer");
  await expect(page.locator("#step")).toHaveText(/^(\d+) of \1\b/);

  await page.getByLabel("Filter by symbol or name").fill("");
  await page.getByLabel("Show", { exact: true }).selectOption("Mined patterns");
  await page.getByLabel("Order of the list").selectOption("By symbol");
  await rows(page).first().click();
  await page.keyboard.press("ArrowDown");
  const second = await rows(page).nth(1).locator(".name").first().textContent();
  await expect(shownSymbol(page)).toHaveText(second);
  await app.stored();
  await app.reload();
  await expect(page.locator("#sightings .selected .name").first()).toHaveText(second);

  const { today } = await app.report();
  const csv = (await app.download("#export-today")).toString();
  expect(csv.trim().split("\n")).toHaveLength(1 + today.flatMap((day) => day.list).length);
  expect((await app.download("#export-html")).toString()).toContain("Just formed");
});

test("newer bars bring new signals and a record of the saved setup", async ({ app, page }) => {
  const lines = readFileSync(SAMPLE, "utf8").trim().split("\n");
  const part = (from, to) => file("sp500.csv", [lines[0], ...lines.slice(from, to)].join("\n"));
  await app.start("#tab=setups&setup=close < close[1]&setup_name=Dip&hold=2&stop=1", part(1, -20));
  await app.button("Save").click();
  await app.show("Market", "Today");
  await expect(page.locator("#followed tbody td").nth(2)).toHaveText("0");

  await app.open(part(-40));
  await app.after(() => app.button(/^Extend/).click());
  await expect(page.locator("#today .lead")).toContainText("New since last time: up to 20 bars in 1 symbol");
  const closes = lines.slice(-21).map((line) => Number(line.split(",")[4]));
  const dips = closes.slice(1, -2).filter((close, bar) => close < closes[bar]).length;
  await expect(page.locator("#followed tbody td").nth(2)).toHaveText(String(dips));
});

test("every file gets a likely range, with how often it held", async ({ app, page }) => {
  await app.start("#tab=forecast&horizon=5");
  const { range } = (await app.report()).symbols[0];
  await expect(page.locator("#range")).toContainText(`they held ${Math.round(100 * range.coverage)}% of`);
  await expect(page.locator("#range")).toContainText("The close 5 bars later is likely to lie between");
  expect(Math.abs(range.coverage - 0.8)).toBeLessThan(0.04);
});

test("twenty selected candles give twenty look-alikes, each of which jumps to its place", async ({ app, page }) => {
  await app.start();
  await page.locator("#chart").focus();
  await page.keyboard.press("ArrowLeft");
  for (let step = 0; step < 19; step++) await page.keyboard.press("Shift+ArrowLeft");
  await page.keyboard.press("Enter");
  const verdict = page.locator("#look-alike-verdict");
  await expect(verdict).toContainText("20 look-alikes of the 20 bars");
  const [before, cards] = [await verdict.textContent(), page.locator("#look-alikes button")];
  await expect(cards).toHaveCount(21);

  const date = (await cards.nth(1).locator(".name").textContent()).slice(0, 10);
  const bar =
    readFileSync(SAMPLE, "utf8")
      .split("\n")
      .findIndex((line) => line.startsWith(date)) - 1;
  await cards.nth(1).click();
  const isInView = (chart, bar) => Number(chart.dataset.first) <= bar - 19 && bar < Number(chart.dataset.end);
  await expect.poll(() => page.locator("#chart").evaluate(isInView, bar)).toBe(true);
  await app.stored();
  await app.reload();
  await expect(verdict).toHaveText(before);
});
