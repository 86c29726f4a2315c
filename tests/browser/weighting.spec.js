import { priceFile } from "../bench/prices.js";
import { corpus, expect, SAMPLE, test } from "./app.js";

const percent = ({ hits, misses }) => `${((100 * hits) / (hits + misses)).toFixed(1)}%`;
const tinted = async (app) => (await app.download("#export-svg")).toString().match(/opacity="0.26"/g)?.length ?? 0;

test("a drop outlines the best record, over ribbons that follow the sliders and explain themselves", async ({
  app,
  page,
}) => {
  await app.start();
  await app.settled();
  const [best] = (await app.report()).symbols[0].patterns;
  await expect(page.locator("#selection h2 code")).toHaveText(best.pattern);
  await expect(page.locator("#records .selected")).toContainText(/(tied )?\d+(st|nd|rd|th) → 1st/);
  expect((await app.download("#export-svg")).toString()).toContain(
    `${best.pattern} → ${best.trend > 0 ? "up" : "down"}`,
  );
  expect(await tinted(app)).toBeGreaterThan(0);

  const { x, y, height } = await page.locator("#chart").boundingBox();
  await page.mouse.move(x + 400, y + (height - 40) * 0.9 - 15);
  await expect(page.locator("#ribbon-tip")).toContainText(
    /PACC called.*(right|wrong).*won with the highest score.*Weighted called.*won with score \d\.\d\d × weight/,
  );
  await expect(page.locator("#ribbon-tip")).not.toContainText("Hindsight");
  await page.locator("#chart").press("Home");
  await page.keyboard.press("w");
  await expect(page.locator("#ribbon-tip")).toContainText("Hindsight");
  expect((await app.download("#export-svg")).toString()).toContain("Training part: hindsight");

  for (const [name, value] of Object.entries({ gap: "1", tail: "1", prior: "0" })) {
    await page.locator(`input[name=${name}]`).fill(value);
  }
  await app.settled();
  expect(await tinted(app)).toBe(0);
});

test("Compare opens with both answers, for this symbol and for all", async ({ app, page }) => {
  await app.start("#tab=compare", [SAMPLE, priceFile(2500)]);
  const { symbols, study } = await app.report();
  const shown = await page.getByLabel("Symbol", { exact: true }).inputValue();
  const { comparison, forecasters } = symbols.find(({ symbol }) => symbol === shown);
  const figures = (list) =>
    ["placement_weighted", "subsequence_pacc", "majority"]
      .map((id) => percent(list.find((own) => own.id === id)))
      .join(".*");
  const kept = ({ survivors }) => [survivors[3], survivors[0]];
  await expect(page.locator("#steadier")).toContainText(new RegExp(kept(comparison).join(" stay .* against ")));
  await expect(page.locator("#more-accurate")).toContainText(new RegExp(figures(forecasters)));
  await expect(page.locator("#duels")).toContainText("Right when they differed");

  await app.button("All 2").click();
  await app.stored();
  await app.reload();
  const [first, second] = symbols.map(({ comparison }) => kept(comparison));
  await expect(page.locator("#steadier")).toContainText(
    new RegExp(`20 best.* ${first[0] + second[0]} stay .* against ${first[1] + second[1]} `),
  );
  await expect(page.locator("#more-accurate")).toContainText(new RegExp(figures(study.forecasters)));
});

test("the tolerance is offered where letters say little, and can be taken back", async ({ app, page }) => {
  await app.visit("#file=random-walk");
  await app.is("ready");
  const letters = async () => (await app.report()).symbols[0].letters;
  const plain = await letters();
  await app.after(() => app.button("Ignore tiny wicks and bodies").click());
  await expect(page.locator("#tolerance-offer")).toHaveCount(0);
  expect((await letters()).match(/[ae]/g).length).toBeLessThan(plain.match(/[ae]/g).length);
  await app.after(() => app.button("Tolerance 0.1").click());
  expect(await letters()).toBe(plain);
});

test("a record lists the segments that it is scored on, and each leads to the chart", async ({ app, page }) => {
  await app.start("#train=0.96&select=ee.down", corpus("amzn/yahoo-download-6dp.csv"));
  await expect(page.locator("#selection")).toContainText(/60 in the training part.*60 contain it/);
  const row = page.locator("#matches tbody tr").nth(2);
  const [when, , gaps, tail, weight] = await row.locator("td").allTextContents();
  expect(Number(weight)).toBe(0.5 ** (Number(gaps) + Number(tail)));
  await row.click();
  await expect(page.locator("#step")).toHaveText(/^3 of/);
  await expect(page.locator("#chart")).toHaveAttribute("aria-label", new RegExp(`from ${when.slice(0, 4)}`));
});

test("the working shows each step, and the sandbox weighs any letters and keeps them", async ({ app, page }) => {
  await app.start("#tab=working");
  const exported = (await app.download("#export-working")).toString().split("\n").slice(1, 21);
  const cells = (column) => page.getByRole("group", { name: "Bars" }).locator(`td:nth-child(${column})`);
  await expect(cells(5)).toHaveText(exported.map((line) => line.split(",")[4]));
  await expect(cells(7)).toHaveText(exported.map((line) => line.split(",")[6]));
  await cells(1).nth(4).click();
  await expect(page.locator("#chart")).toHaveAttribute("aria-label", /from 2000-01-03/);

  const weights = page.locator("#sandbox strong");
  await expect(weights).toHaveText(["1", "0.01562"]);
  await page.getByLabel("First letters").fill("ABFFAFB");
  await page.getByLabel("Second letters").fill("ba");
  await app.stored();
  await app.reload();
  await expect(page.locator("#sandbox output")).toHaveText([/1 stray candle, 0 after.*= 0.5$/, /no match/]);
});

test("the lesson opens from the first screen on a sample, and hides the future", async ({ app, page }) => {
  await app.visit();
  await expect(page.locator("#example-result")).toContainText(/has PACC.*is a finding/);
  await app.button("Take the short lesson").click();
  const [text, letters] = [page.locator("#lesson-text"), page.locator("dialog text.letter")];
  await expect(text).toContainText("20 candles of S&P 500");
  expect((await app.report()).symbols[0].letters).toContain((await letters.allTextContents()).join(""));
  for (const words of [/change point/, /segment/, /is in \d segments/, /\d ÷ \d = /, /hindsight.*live rate/]) {
    await page.getByRole("dialog").getByRole("button", { name: "Next", exact: true }).click();
    await expect(text).toContainText(words);
  }
  const known = await letters.count();
  expect(known).toBeLessThan(20);
  await app.button("Show the next candle").click();
  await expect(letters).toHaveCount(known + 1);
  await expect(text).toContainText(/So far a trader was right [01] of 1/);

  await app.after(() => app.button("Open the random walk").click());
  await app.button("Close").click();
  await expect(page.locator("#findings")).toContainText("No findings");
  await app.button(/A short lesson/).click();
  await expect(text).toContainText("20 candles of Random walk");
});
