import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { priceFile } from "../bench/prices.js";
import { corpus, expect, SAMPLE, test } from "./app.js";

const rows = (page) => page.locator("#records tr.selectable");

for (const name of ["yahoo-download-6dp.csv", "yfinance-full-precision.csv"]) {
  test(`${name} gives every letter and record of the reference`, async ({ app }) => {
    const expected = JSON.parse(readFileSync(corpus("amzn/expected.json")));
    await app.start("#train=0.96", corpus(`amzn/${name}`));
    const [symbol] = (await app.report()).symbols;
    expect(symbol).toMatchObject({ bars: 524, train_bars: 503, segments: 246, letters: expected.letters });
    expect(symbol.patterns).toHaveLength(58);
    for (const { pattern, ...figures } of expected.patterns) {
      const ours = symbol.patterns.find((row) => row.pattern === pattern && row.trend === figures.trend);
      for (const [field, value] of Object.entries(figures)) expect(ours[field]).toBeCloseTo(value, 9);
    }
  });
}

test("a sample opens in one click, and leaves both marks", async ({ app, page }) => {
  await app.visit();
  await app.is("empty");
  await app.button(/S&P 500 Real/).click();
  await app.is("ready");
  await expect(page.locator("#summary")).toHaveText("5,105 daily bars, 2000-01-03 to 2020-04-17");
  const marks = () => page.evaluate(() => performance.getEntriesByType("mark").map((mark) => mark.name));
  await expect.poll(async () => (await marks()).sort()).toEqual(["chart-drawn", "patterns-ranked"]);
});

test("the page and the command line give the same report", async ({ app }) => {
  await app.start("#gap=0.7&horizon=3");
  const command = ["run", "--quiet", "--", "report", "--json", "--settings", "gap=0.7&horizon=3", SAMPLE];
  const rounded = (_, value) => (typeof value === "number" ? Number(value.toPrecision(9)) : value);
  expect(JSON.parse(await app.download("#export-json"), rounded)).toEqual(
    JSON.parse(execFileSync("cargo", command), rounded),
  );
});

test("the table sorts, filters, and exports as CSV", async ({ app, page }) => {
  await app.start();
  const { patterns } = (await app.report()).symbols[0];
  await expect(rows(page).first().locator("code")).toHaveText(patterns[0].pattern);
  await app.button("Matches").click();
  await expect(rows(page).first().locator("td").nth(3)).toHaveText(
    Math.max(...patterns.map((row) => row.onum)).toLocaleString("en"),
  );
  await page.getByRole("searchbox").fill("hhh");
  await page.getByLabel("Show", { exact: true }).selectOption("Down");
  await expect(rows(page)).toHaveCount(patterns.filter((row) => row.pattern.includes("hhh") && row.trend < 0).length);
  const [header, first, ...others] = (await app.download("#export-patterns")).toString().trim().split("\n");
  expect([header.split(","), others.length + 1]).toEqual([Object.keys(patterns[0]), patterns.length]);
  expect(first).toContain(`${patterns[0].pattern},${patterns[0].trend},${patterns[0].count},`);
});

test("a selected pattern shows its arithmetic and chance level, and steps through its matches", async ({
  app,
  page,
}) => {
  await app.start();
  const record = (await app.report()).symbols[0].patterns[3];
  await rows(page).nth(3).click();
  await expect(page.locator("#selection")).toContainText(
    `${record.same_trend_num} ÷ ${record.onum} = ${record.pacc.toFixed(3)}`,
  );
  await expect(page.locator(".formula")).toContainText(`= ${record.weighted_pacc.toFixed(3)}`);
  await expect(page.locator("#chance")).toContainText("shuffled 200 times, and 200 of those");
  await app.button("Next match").click();
  await app.button("Next match").click();
  await expect(page.locator("#step")).toHaveText(/^2 of \d+$/);
  await expect(page.locator("#chart")).toHaveAttribute("aria-label", /from 2000-/);
});

test("a slider rescores as it moves, and an export clicked meanwhile waits", async ({ app, page }) => {
  await app.start("#tail=1&prior=0");
  const arrival = page.waitForEvent("download");
  const state = await page.evaluate(() => {
    const slider = document.querySelector("input[name=gap]");
    slider.value = "1";
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    document.querySelector("#export-json").click();
    return document.body.dataset.state;
  });
  expect(state).toBe("working");
  const { patterns } = JSON.parse(readFileSync(await (await arrival).path())).symbols[0];
  expect(patterns.filter((row) => row.pacc !== row.weighted_pacc)).toEqual([]);
  await expect(page).toHaveURL(/#gap=1&tail=1&prior=0$/);
  await page.getByRole("tab", { name: "Compare" }).click();
  await expect(page.locator("#example")).toContainText("Weighting replaces 0 of PACC's top 10");
});

test("the Compare tab shows the report's comparison, and its rows select", async ({ app, page }) => {
  await app.start("#tab=compare");
  const { survivors, top_by_weighted } = (await app.report()).symbols[0].comparison;
  await expect(page.locator("#survival dd")).toHaveText(survivors.map((count) => `${count} of 10`));
  await page.getByRole("group", { name: "Top ten by weighted PACC" }).getByRole("button").nth(1).click();
  await expect(page.locator("#selection h2 code")).toHaveText(top_by_weighted[1].pattern);
});

test("settings come from the link, else from the last visit; a bad value is named", async ({ app, page }) => {
  await app.start();
  await app.menu("More settings");
  await app.button(/Use the paper's 96%/).click();
  await expect(page.locator("#mined")).toContainText("first 4,900 of 5,105 bars");
  await expect(page).toHaveURL(/#train=0.96&folds=1$/);
  await page.goto("about:blank");
  await app.start();
  expect((await app.report()).settings).toMatchObject({ train: 0.96, folds: 1 });
  await app.visit("#prior=9&gap=7");
  await expect(page.getByRole("status").first()).toContainText("gap must be a number from 0 to 1, not “7”");
  expect((await app.report()).settings).toMatchObject({ train: 0.8, folds: 5, prior: 9, gap: 0.5 });
});

test("a million bars open, and the table keeps only the rows in view", async ({ app, page }) => {
  await app.start("", priceFile(1_000_000));
  await expect(page.locator("#mined")).toContainText(/\d\d,\d\d\d records from the first 800,000 of 1,000,000 bars/);
  await page.locator("#records").evaluate((box) => box.scrollTo(0, box.scrollHeight));
  await expect(rows(page).last()).toBeInViewport();
  expect(await rows(page).count()).toBeLessThan(40);
  await rows(page).last().click();
  await expect(page.locator(".formula")).toBeVisible();
});

test("when mining refuses, the chart stays and a longer timeframe works", async ({ app, page }) => {
  const lines = ["time,open,high,low,close"];
  for (let run = 1, close = 1e6; run <= 40; run++) {
    for (let bar = 0; bar < run * 600; bar++) {
      close += run % 2 ? 1 : -1;
      lines.push(`${1e9 + lines.length * 60},${close},${close},${close},${close}`);
    }
  }
  await app.visit();
  await app.open({ name: "runs.csv", mimeType: "text/csv", buffer: Buffer.from(lines.join("\n")) }, "error");
  await expect(page.getByRole("alert")).toContainText("cannot be mined");
  await expect(page.locator("#chart")).toBeVisible();
  await page.getByLabel("Timeframe").selectOption("1 day");
  await app.is("ready");
});
