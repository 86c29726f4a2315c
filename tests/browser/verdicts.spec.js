import { priceFile } from "../bench/prices.js";
import { expect, test } from "./app.js";

test("the synthetic sample has findings and an edge, and tuning is called a search", async ({ app, page }) => {
  await app.visit();
  await app.button(/Synthetic sample Made-up/).click();
  await page.locator(".chip", { hasText: "aea↑" }).first().click();
  await expect(page.locator("#selection")).toContainText(
    "That is a finding, more often than chance explains, but it cannot be traded",
  );
  await page.locator("input[name=tail]").fill("0.4");
  await page.getByRole("tab", { name: "Forecast" }).click();
  await app.is("ready");
  await expect(page.locator("#verdict")).toContainText(
    /“.+” beats the baseline, but it cannot be traded.+For the bar after 2022-04-13 07:00 it calls .+ After costs of 5 basis points/,
  );
  await expect(page.locator(".caution")).toHaveCount(0);
  const total = page.locator("#backtest td").nth(1);
  const costly = await total.textContent();
  await page.getByRole("spinbutton", { name: "Cost" }).fill("0");
  await page.keyboard.press("Enter");
  await expect(total).not.toHaveText(costly);
  await page.locator("input[name=window]").fill("4");
  await expect(page.locator(".caution")).toContainText(
    /You have made 1 more try since the test results were first shown, changing .*window/,
  );
});

test("noise has no edge, a call explains itself, and forecasts export", async ({ app, page }) => {
  await app.start("#tab=forecast", priceFile(2500));
  await expect(page.locator("#verdict")).toContainText(/No edge was found.*The price rose on \d\d\.\d%/);
  const box = await page.locator("#chart").boundingBox();
  await page.mouse.move(box.x + 300, box.y + 100);
  await expect(page.locator("#call")).toContainText(/It called .*: (right|wrong).* won with score/);
  const { hits } = (await app.report()).symbols[0].forecasters[0];
  const rows = (await app.download("#export-forecasts"))
    .toString()
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  expect([rows[0][2], rows.length, rows.filter((row) => row[1] === row[2]).length]).toEqual([
    "subsequence_pacc",
    501,
    hits,
  ]);
  expect((await app.download("#export-scores")).toString()).toContain(`\nsubsequence_pacc,${hits},`);
});

test("too little data gives counts and no figure that looks sound", async ({ app, page }) => {
  await app.start("#tab=forecast", priceFile(12));
  await expect(page.locator("#verdict")).toContainText(/Too few bars to tell.*about \d+ bars; there are 12/);
  await expect(page.locator("#leaderboard")).not.toContainText("%");
  await app.show("Patterns", "Classic");
  await expect(page.locator("#classic tr", { hasText: "Mat hold" })).toContainText("too few bars");
  await expect(page.locator("#classic tr", { hasText: "Hanging man" })).toContainText("none found");
});

test("the Classic tab filters by prior trend, while the report keeps TA-Lib's count", async ({ app, page }) => {
  await app.start("#tab=classic");
  const { classic } = (await app.report()).symbols[0];
  const { count, sides } = classic.find((pattern) => pattern.id === "CDLHAMMER");
  expect([classic.length, sides[0].count < count]).toEqual([61, true]);
  const hammer = page.locator("#classic tr", { has: page.getByText("Hammer", { exact: true }) });
  await expect(hammer.locator("td").nth(2)).toHaveText(
    `${sides[0].count}${new Date(sides[0].last_seen).toISOString().slice(0, 10)}`,
  );
  await page.getByLabel("Prior-trend filter").uncheck();
  await expect(hammer.locator("td").nth(2)).toHaveText(new RegExp(`^${count}\\d{4}-`));
  await hammer.click();
  await expect(page.locator("#step")).toContainText(String(count));
  await expect(page.locator("#selection")).toContainText("What followed");
});

test("typed letters are scored like a mined pattern", async ({ app, page }) => {
  await app.start();
  const { letters } = (await app.report()).symbols[0];
  await page.getByRole("searchbox").fill("AEAE");
  await page.keyboard.press("Enter");
  await expect(page.locator("#step")).toContainText(String(letters.match(/(?=aeae)/g).length));
  await expect(page.locator("#selection")).toContainText(/Live rate.*Scores.*What followed/);
});
