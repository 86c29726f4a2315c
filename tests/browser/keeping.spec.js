// What a returning user finds: after a reload, in a second tab, and when storage fails.

import { cpSync, rmSync } from "node:fs";
import { marketFile, priceFile } from "../bench/prices.js";
import { App, expect, file, HEADER, SAMPLE, test } from "./app.js";
import { expectWork, HEADLINES, history, work } from "./work.js";

test("work comes back after a reload, is listed, and can be forgotten", async ({ app, page }) => {
  await work(app);
  await app.stored();
  await page.goto("about:blank");
  await app.visit();
  await expectWork(app);
  await app.open(SAMPLE);
  await app.stored();
  const rows = await app.library();
  await expect(rows).toHaveText([/^sp500.csv/, /^Own.csv and news.csv/]);
  await app.button("Forget everything").click();
  await page.keyboard.press("Escape");
  await expect(rows).toHaveCount(2);
  await app.button("Forget everything").click();
  await app.button("Yes, forget everything").click();
  await expect(page.getByRole("dialog")).toContainText("No files are stored");
  await app.stored();
  await app.reload();
  await app.is("empty");
  expect(await page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
  await expect(await app.library()).toHaveCount(0);
});

test("a reload that begins just before the address is rewritten keeps the last change", async ({ app, page }) => {
  await app.start();
  await app.menu("Indicators");
  await app.button("Add RSI").click();
  await expect(page).toHaveURL(/rsi/);
  const before = page.url();
  await app.button("Remove rsi(close, 14)").click();
  await expect(page).not.toHaveURL(/rsi/);
  await page.evaluate((address) => window.history.replaceState(null, "", address), before);
  await app.reload();
  await expect(page.locator("#readout")).not.toContainText("RSI");
  await expect(page).not.toHaveURL(/rsi/);
});

test("a stored file outlives the one on disk", async ({ app, page }, info) => {
  cpSync(SAMPLE, info.outputPath("gone.csv"));
  await app.start("", info.outputPath("gone.csv"));
  await app.stored();
  rmSync(info.outputPath("gone.csv"));
  await app.reload();
  await expect(page.locator("#summary")).toContainText("5,105 daily bars");
});

test("denied or full storage says so and loses nothing", async ({ app, page, context }) => {
  await app.visit();
  const session = await context.newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(app.url).origin, quotaSize: 1000 });
  await app.open(SAMPLE);
  await expect(page.locator(".banners")).toContainText(/could not keep these files.*full/);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(app.url).origin });
  await page.addInitScript(() => {
    const deny = () => {
      throw new DOMException("denied", "SecurityError");
    };
    IDBFactory.prototype.open = deny;
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get: deny });
  });
  await app.reload();
  await expect(page.locator(".welcome")).toContainText("storage cannot be read");
  await app.open(SAMPLE);
  await expect(page.locator(".banners")).toContainText("switched off for this site");
  expect((await app.report()).symbols[0].bars).toBe(5105);
});

for (const [fit, room, isKept] of [
  ["whole", 1_000_000, true],
  ["only in part", 80_000, false],
]) {
  test(`a large workspace that fits ${fit} in the tab's storage comes back after a reload`, async ({ app, page }) => {
    await app.visit("#gap=0.3");
    // Chromium gives a tab five times 2 ** 20 characters.
    await page.evaluate((room) => sessionStorage.setItem("filler", "x".repeat(5 * 2 ** 20 - room)), room);
    await app.open(marketFile(200, 40));
    await app.stored();
    const pieces = await page.evaluate(() => Object.keys(sessionStorage).filter((key) => key.includes("contents")));
    if (isKept) expect(pieces.length).toBeGreaterThan(2);
    else expect(pieces).toEqual([]);
    const before = await app.report();
    await app.reload();
    await app.is("ready");
    expect([before.symbols.length, before.settings.gap]).toEqual([200, 0.3]);
    expect(await app.report()).toEqual(before);
  });
}

test("files are stored from the moment they are chosen", async ({ app, page }) => {
  await app.start();
  await app.open(file("Asks.csv", `${HEADER}01/02/2024,1,2,1,2\n01/03/2024,2,3,2,3\n`), "question");
  await app.stored();
  await app.reload();
  await app.after(() => app.button("Open it this way").click());
  expect(await app.symbols()).toEqual({ Asks: 2 });

  await app.open(
    Array.from({ length: 60 }, (_, seed) => priceFile(5000, { seed: seed + 1 })),
    "working",
  );
  await page.getByLabel("Symbol", { exact: true }).waitFor();
  await app.reload();
  await app.is("ready");
  await expect(app.button("All 60")).toBeVisible();
});

test("a reload brings back the symbol, selection, match, range, forecaster and sort order", async ({ app, page }) => {
  await app.start("", [history("A.csv", 0, 900), history("B.csv", 0, 900, { seed: 1 })]);
  await page.getByLabel("Symbol", { exact: true }).selectOption("B");
  await page.getByRole("tab", { name: "Forecast" }).click();
  await page
    .locator("#panel")
    .getByText(/^All \d+$/)
    .click();
  await app.button(/^Linear regression/).click();
  await page.getByRole("tab", { name: "Patterns" }).click();
  await app.button("Matches").click();
  await page.locator("#records tr.selectable").nth(2).click();
  await app.button("Next match").click();
  await expect(page.locator("#step")).toContainText("1 of");
  await expect(page.locator("#chart")).toHaveAttribute("data-first", "0");
  await app.button("All").click();
  await expect(page.locator("#chart")).toHaveAttribute("data-end", "900");
  const texts = () => page.locator("#step, .formula, th[aria-sort], #records .selected").allTextContents();
  const before = [await page.locator("#chart").getAttribute("aria-label"), await texts()];

  await app.reload();
  await expect(page.locator("#chart")).toHaveAttribute("aria-label", before[0]);
  await expect.poll(texts).toEqual(before[1]);
  await page.getByRole("tab", { name: "Forecast" }).click();
  await expect(page.locator("#forecaster h2")).toHaveText("Linear regression");
});

test("what a second tab does to the same workspace leaves the first as it was", async ({ app, page, context }) => {
  await app.start("", history("A.csv", 0, 500));
  await app.stored();
  const before = await app.report();
  const second = new App(await context.newPage(), app.url);
  await second.visit();
  await second.is("ready");
  await second.open([HEADLINES, file("terms.csv", "term,sign\nzebra,1\n")]);
  await second.after(() => second.page.getByLabel("Timeframe").selectOption("1 week"));
  await second.stored();
  const changed = await second.report();
  expect(changed.symbols[0].bars).toBe(73);

  await page.bringToFront();
  await expect(await app.library()).toHaveCount(2);
  await app.reload();
  expect(await app.report()).toEqual(before);
  await second.reload();
  expect(await second.report()).toEqual(changed);
});

test("a link's settings do not become the reader's, and a timeframe stays with its files", async ({ app, page }) => {
  await app.start("", history("Mine.csv", 0, 300));
  await app.after(() => page.locator("input[name=prior]").fill("12"));
  await app.after(() => app.visit("#file=samples/sp500.csv&from=2001-01-01&to=2001-12-31&prior=2"));
  await expect(app.button(/Limited to some dates/)).toBeVisible();
  await app.visit();
  await app.is("ready");
  await app.after(() => page.getByLabel("Timeframe").selectOption("1 week"));
  await expect(app.button(/Resampled to 1 week/)).toBeVisible();
  await app.open(history("Other.csv", 0, 200, { seed: 1 }));
  const { settings, symbols } = await app.report();
  expect([settings.prior, settings.from, symbols[0].bars]).toEqual([12, null, 200]);
});

test("a double click removes one stored workspace, and that can be undone", async ({ app, page }) => {
  await app.visit();
  // The same name, with other bytes.
  for (const seed of [1, 2, 3]) await app.open(history("data.csv", 0, 100 * seed, { seed }));
  const rows = await app.library();
  await expect(rows).toHaveCount(3);
  await rows.nth(1).getByRole("button", { name: "Remove" }).dblclick();
  await app.stored();
  await expect(rows).toHaveCount(2);
  await app.button("Undo").click();
  await app.stored();
  await app.reload();
  await (await app.library()).first().getByRole("button").first().click();
  await expect(page.locator("#summary")).toContainText("200 daily bars");
});

test("resetting the settings and the term list can be undone, and a term is kept as it is typed", async ({
  app,
  page,
}) => {
  await app.start("#tab=news&gap=0.2", [history("A.csv", 400, 420), HEADLINES]);
  await app.button("Reset all settings").click();
  await app.button("Undo").click();
  await expect(page).toHaveURL(/gap=0.2/);
  await page.getByLabel("Negative terms").fill("zebr");
  await page.keyboard.type("a");
  await app.reload();
  await expect(page.getByLabel("Negative terms")).toHaveValue("zebra");
  await app.button("Back to the built-in list").click();
  await expect(page.getByLabel("Negative terms")).not.toHaveValue("zebra");
  await app.button("Undo").click();
  await expect(page.getByLabel("Negative terms")).toHaveValue("zebra");
});

test("pasted text that is refused is still there", async ({ app, page }) => {
  await app.visit();
  await app.menu("Open");
  await app.button("Pasted text…").click();
  await page.locator("#pasted").fill("Date,Close\n2024-01-02,5\n");
  await app.after(() => page.getByRole("dialog").getByRole("button", { name: "Open" }).click(), "error");
  await app.button("Edit the text").click();
  await expect(page.locator("#pasted")).toHaveValue("Date,Close\n2024-01-02,5\n");
});

test("lines that are pasted into a box are not opened as a file", async ({ app, page }) => {
  await app.start("#tab=setups", history("A.csv", 0, 50));
  await page.getByLabel("Name of the setup").evaluate((box) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "Date,Open,High,Low,Close\n2024-01-02,2,3,1,2\n2024-01-03,2,4,1,3\n");
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  expect((await app.report()).symbols.map(({ symbol }) => symbol)).toEqual(["A"]);
});

test("the page says whether the browser will keep its storage, and saves all of it as one file", async ({
  app,
  page,
  stranger,
}) => {
  await page.addInitScript(() => {
    StorageManager.prototype.persist = async () => Boolean(localStorage.getItem("granted"));
  });
  await work(app);
  await app.open(history("B.csv", 0, 50));
  await app.button("Storage may be cleared").click();
  await expect(page.getByRole("dialog")).toContainText("Safari does after a week");
  const everything = await app.download("dialog #export-everything");
  await stranger.start("#gap=0.3&tab=news", file("all.wickwise", everything));
  expect(await stranger.symbols()).toEqual({ B: 50 });
  await stranger.library();
  await stranger.button("Own.csv and news.csv").click();
  await stranger.visit("#gap=0.3&tab=news");
  await expectWork(stranger);

  await page.evaluate(() => localStorage.setItem("granted", "yes"));
  await app.reload();
  await app.library();
  await expect(page.getByRole("dialog")).toContainText("has promised to keep");
  await expect(page.locator("#storage-risk")).toHaveCount(0);
});
