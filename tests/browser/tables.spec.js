import { readFileSync } from "node:fs";
import { priceFile } from "../bench/prices.js";
import { CLASSIC_SIGNALS, expect, file, HEADER, test } from "./app.js";

test("a finding against a record's trend is marked so", async ({ app, page }) => {
  await app.visit("#file=synthetic");
  await app.is("ready");
  const { patterns, findings } = (await app.report()).symbols[0];
  for (const [sign, words] of [
    [1, "finding"],
    [-1, "opposite finding"],
  ]) {
    const { pattern, trend } = patterns.find((row) =>
      findings.some((found) => found.pattern === row.pattern && found.direction === sign * row.trend),
    );
    await app.visit(`#select=${pattern}.${trend > 0 ? "up" : "down"}`);
    await expect(page.locator("#records .selected .badge")).toHaveText(words);
  }
});

test("sightings that a long horizon leaves out are accounted for", async ({ app, page }) => {
  await app.start("#horizon=20&select=e.up.unbroken");
  const { letters, train_bars } = (await app.report()).symbols[0];
  const formed = letters.slice(0, train_bars).match(/e/g).length.toLocaleString("en");
  await expect(page.locator("#selection")).toContainText(
    new RegExp(`${formed} in the training part.*formed unbroken ${formed} times.*of which \\d+ count: the other`),
  );
});

test("where there is nothing to show, a sentence says so", async ({ app, page }) => {
  await app.start("#select=lll.up", priceFile(300));
  await expect(page.locator("#selection")).toContainText("It occurs nowhere in these bars");
  await expect(page.locator("#selection")).not.toContainText("÷");
  await app.visit("#min=90&tab=compare");
  await expect(page.locator("#steadier")).toContainText("Nothing to compare");
  await app.show("Patterns", "Classic");
  await page.getByRole("searchbox").fill("zebra");
  await expect(page.getByRole("tabpanel")).toContainText("No classic pattern has “zebra” in its name");
});

test("classic patterns sort by name", async ({ app, page }) => {
  await app.start("#tab=classic");
  await page.getByLabel("Order", { exact: true }).selectOption("By name");
  await expect(page.locator("#classic strong")).toHaveCount(CLASSIC_SIGNALS);
  const names = await page.locator("#classic strong").allTextContents();
  expect(names).toEqual(names.toSorted());
});

test("a forecaster has its details on too few bars for a verdict", async ({ app, page }) => {
  await app.start("#tab=forecast", priceFile(250));
  await expect(page.locator("#verdict")).toContainText("Too few bars");
  await page.locator("#leaderboard tbody tr").nth(2).click();
  await expect(page.locator("#forecaster")).toContainText(/Price rose.*Total return/);
});

test("a double click runs the SVMs, and where they cannot run the page says only that", async ({ app, page }) => {
  const closes = Array.from({ length: 300 }, (_, day) => [day, Math.round(20 * Math.sin(day * day))]);
  const row = ([day, close]) => `${new Date(day * 864e5).toISOString().slice(0, 10)},0,25,-25,${close}\n`;
  await app.start("#tab=forecast", file("spread.csv", HEADER + closes.map(row).join("")));
  await expect(page.locator("#models")).toContainText(/60\.2%.*64\.3%.*no baseline/);
  await app.button("Run the SVMs").dblclick();
  await expect(page.locator("#models")).toContainText("The SVMs cannot be run on these bars");
  await expect(page.getByRole("tabpanel")).toContainText("SVM was not run. It needs positive prices.");
});

test("the HTML report has each table in the screen's order from its first row, and the experts", async ({
  app,
  page,
}) => {
  const prices = (_, seed) => file(`S${10 + seed}.csv`, readFileSync(priceFile(300, { seed: seed + 1 })));
  await app.start("#tab=symbols", Array.from({ length: 15 }, prices));
  await page.getByLabel("Order", { exact: true }).selectOption("By name");
  await page.locator("#scanner").getByRole("button", { name: "Next" }).click();
  const report = (await app.download("#export-html")).toString();
  expect(report.split("Each symbol on its own")[1].match(/(?<=class="name"[^>]*>)S\d+/g)).toEqual(
    Array.from({ length: 12 }, (_, n) => `S${10 + n}`),
  );
  expect(report).toMatch(/Forecast: Experts.*Confusion matrix/s);
  await expect(page.locator("#scanner td").first()).toHaveText("S22");
});
