// Building and testing a setup, and the verdicts over a market.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { marketFile } from "../bench/prices.js";
import { expect, file, SAMPLE, test } from "./app.js";

const verdict = (page) => page.locator("#setup-verdict");

test("chips and text are two views of one setup, and an error points at its place", async ({ app, page }) => {
  await app.start("#tab=setups");
  const text = page.locator("#setup-text");
  await app.button("+ Pattern").click();
  await page.getByLabel("Classic pattern", { exact: true }).selectOption({ label: "Engulfing, bullish" });
  await app.button("+ RSI").click();
  await app.button("RSI of 14 bars under 30").click();
  await page.getByLabel(/^Number 2 of rsi/).fill("{40, 50}");
  await app.button("+ Pattern").click();
  for (const letter of "ae") await app.button(letter).click();
  await expect(text).toHaveValue('engulfing > 0 and rsi(close, 14) < {40, 50} and letters("ae")');
  await app.button("Remove engulfing > 0").click();
  await expect(page.locator("#conditions .count")).toHaveText([/^\d+$/, /^\d+$/]);

  await text.fill("hamer and close>sma(close,200)");
  await expect(page.locator("#setup-problem mark")).toHaveText("hamer");
  await expect(page.locator("#test-setup")).toBeDisabled();
  await app.button("Write hammer").click();
  await expect(page.locator("#conditions .wording")).toHaveText([/^Hammer$/, /^Close above its average/]);
  await page.getByLabel("Hold, bars").fill("251");
  await page.getByLabel("Name of the setup").fill("<b>Mine</b>");
  await expect(page.getByLabel("Hold, bars")).toHaveValue("5");
  await app.button("Save").last().click();
  await app.reload();
  await expect(text).toHaveValue("hammer and close>sma(close,200)");
  await expect(page.locator("#setup-lists strong").first()).toHaveText("<b>Mine</b>");
  await expect(verdict(page)).toHaveCount(0);
});

test("a market's edge is passed, confirmed on request, and followed to the chart", async ({ app, page }) => {
  test.slow();
  await app.visit("#file=market");
  await app.is("ready");
  await app.button("All 200").click();
  const best = page.locator("#pooled tbody tr").first();
  await expect(best).toContainText(/^aea.*(real|pays)/);
  await best.click();
  await app.button("Test this").click();
  await expect(verdict(page)).toContainText(/^Passed, not yet confirmed.*your first try.*is covered/);
  await expect(page.locator("#comparisons")).not.toContainText("Test,");
  await page.getByLabel("Stop, ATRs").fill("{1, 2}");
  await page.getByLabel("Hold, bars").fill("{1, 2, 3}");
  await page.keyboard.press("Tab");
  await app.button("Test 6 variants").click();
  await expect(page.locator("#heat-map td")).toHaveCount(6);
  await page.locator("#heat-map td button").last().click();
  await expect(verdict(page)).toContainText("hold 3, stop 2");
  await app.button("Uncover the test part").click();
  await expect(page.locator("#comparisons tbody tr")).toHaveCount(4);
  await app.stored();
  await app.reload();
  await app.settled();
  await expect(page.locator("#tries")).toContainText(/your 2 tries, with 7 variants.*is shown.*uncovered it once/);

  const trade = page.locator("#trades tbody tr").nth(2);
  await trade.click();
  await app.settled();
  await expect(page.getByLabel("Symbol", { exact: true })).toHaveValue(await trade.locator(".name").textContent());
  await app.menu("Save");
  const picture = String(await app.download(".toolbar button:has-text('SVG')"));
  for (const level of ["Entry", "Stop", "Exit"]) expect(picture).toContain(level);
});

test("the page, its exports and the command line agree, given the same tries", async ({ app, page }) => {
  const [market, setup] = [marketFile(12, 600), "setup=close%20%3C%20close%5B1%5D&hold=%7B1%2C3%7D&stop=1"];
  await app.start("#tab=setups&all_symbols=on&setup=doji", market);
  await app.after(() => app.visit(`#tab=setups&all_symbols=on&${setup}`));
  const report = await app.report();
  const command = ["run", "--quiet", "--locked", "--", "report", "--json", "--settings", setup];
  const run = (...options) => execFileSync("cargo", [...command, ...options, market], { maxBuffer: 1 << 28 });
  const printed = JSON.parse(run("--try", "setup=doji"));
  expect([report.setup, report.pooled]).toEqual([printed.setup, printed.pooled]);
  expect([report.setup.family, report.setup.variants.length]).toEqual([3, 2]);
  expect(await app.download("#export-trades")).toEqual(run("--try", "setup=doji", "--csv", "trades"));
  expect(String(await app.download("#export-html"))).toContain(await verdict(page).locator("h2").textContent());
});

test("a signal column is offered, and one that knows the future is called so", async ({ app, page }) => {
  const rows = readFileSync(SAMPLE, "utf8").trim().split("\n");
  const close = (row) => Number(rows[row]?.split(",")[4]);
  const lines = rows.map((row, place) => `${row},${place ? Number(close(place + 1) > close(place)) : "Buy signal"}`);
  await app.start("", file("mine.csv", lines.join("\n")));
  await page.locator("#column-offer").getByRole("button", { name: "Test it" }).click();
  await expect(verdict(page)).toContainText("may know the future");
});

test("a long test shows its progress, and can be stopped and taken up again", async ({ app, page }) => {
  await app.start("#tab=setups&all_symbols=on", marketFile(40, 2500));
  const twenty = `{${Array.from({ length: 20 }, (_, place) => 30 + place)}}`;
  await page.locator("#setup-text").fill("close > open");
  for (const label of ["Stop, ATRs", "Hold, bars"]) await page.getByLabel(label).fill(twenty);
  await page.keyboard.press("Tab");
  await app.button("Test 400 variants").click();
  await app.button("Stop the analysis").dispatchEvent("click");
  await app.is("error");
  await app.button("Try again").click();
  await expect(page.locator("#heat-map td")).toHaveCount(400, { timeout: 90_000 });
});

test("a link's setup says that it waits for prices, and a saved one can be renamed", async ({ app, page }) => {
  await app.visit("#setup=close > open&tab=setups");
  await expect(page.locator(".welcome")).toContainText("The link brings the setup “close > open”.");
  await app.open(SAMPLE);
  await expect(verdict(page)).toContainText("close > open");
  for (const [name, command] of [
    ["Rise", "Save"],
    ["Up day", "Rename"],
  ]) {
    await page.getByLabel("Name of the setup").fill(name);
    await page.locator("#builder").getByRole("button", { name: command, exact: true }).click();
    await expect(app.button("Saved")).toBeDisabled();
  }
  await page.getByText("Your setups, your tries and the examples").click();
  await expect(app.button(/^Forget (Rise|Up day)$/)).toHaveAccessibleName("Forget Up day");
});
