// Clocks, repairs, jumps and the other kinds of file, as the page shows them.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, file, HEADER, test } from "./app.js";

const day = (bar) => new Date(Date.UTC(2020, 0, 6 + Math.floor(bar / 5) * 7 + (bar % 5))).toISOString().slice(0, 10);
const rises = (bar) => createHash("sha256").update(String(bar)).digest()[0] % 2 === 0;

/** Weekday bars as date, open, high, low and close. */
function bars(count) {
  let close = 500;
  return Array.from({ length: count }, (_, bar) => {
    const open = close;
    close += rises(bar) ? 1 : -1;
    return [day(bar), open, Math.max(open, close) + 1, Math.min(open, close) - 1, close];
  });
}

const csv = (name, rows, header = HEADER) => file(name, header + rows.map((row) => `${row.join(",")}\n`).join(""));

test("headlines are delayed until the market is given, which makes them exact and is kept", async ({ app, page }) => {
  const tip = (_, bar) => [`${day(bar)} 11:00`, `Story ${bar}: shares ${rises(bar + 1) ? "surge" : "plunge"}`];
  await app.start("#tab=news", [csv("S.csv", bars(1500)), csv("news.csv", bars(1501).map(tip), "Date,Headline\n")]);
  await expect(page.locator("#timing")).toContainText(/delayed by 26 hours.*not tested/);
  await expect(page.getByRole("tabpanel")).toContainText("The news shows no edge");
  await app.button("Set the market and clock").click();
  await page.getByLabel("Market", { exact: true }).selectOption("New York or Toronto");
  await app.button("Done").click();
  await expect(page.getByRole("tabpanel")).toContainText("The news beats the baseline");
  await app.reload();
  await expect(page.getByRole("tabpanel")).toContainText("The news beats the baseline");
  await expect(page.locator("#timing")).toHaveCount(0);
  await expect(page.locator(".articles li").first()).toContainText(/Story 1500.*Vote .2Waiting for the next close/);
});

test("a repair is a note and a mark, and can be undone and made again", async ({ app, page }) => {
  const rows = bars(60);
  rows[59] = rows[59].map((cell, column) => (column ? cell * 100 : cell));
  await app.start("", csv("S.csv", rows));
  await page.locator("#chart").press("ArrowRight");
  await expect(page.locator("#noted")).toContainText(/another unit.*line 61/);
  const lastClose = async () => (await app.report()).symbols[0].last.close;
  for (const [button, close] of [
    ["Undo", rows[59][4]],
    ["Repair again", rows[59][4] / 100],
  ]) {
    await page.locator("#notes details").evaluate((menu) => menu.setAttribute("open", ""));
    await app.after(() => page.locator("#notes").getByRole("button", { name: button, exact: true }).click());
    expect(await lastClose()).toBe(close);
  }
});

test("the verdict says that it leaves a jump out, and a split can be entered by hand", async ({ app, page }) => {
  const rows = bars(600).map((row, bar) => row.map((cell, column) => (column && bar < 550 ? cell * 4 : cell)));
  await app.start("#tab=forecast", csv("S.csv", rows));
  await expect(page.locator("#verdict")).toContainText("No trade or return here spans it");
  await app.button("It was a real move").click();
  await expect(page.locator("#verdict")).not.toContainText("spans it");
  await app.button("Edit, join or remove").click();
  await page.getByLabel("A split on").fill(day(10));
  await page.getByLabel("of new to old shares").fill("5:4");
  await app.after(() => app.button("Enter the split").click());
  expect((await app.report()).symbols[0].first.open).toBe(rows[0][1] / 1.25);
});

test("trades, JSON and each kind of workbook open", async ({ app, page }) => {
  const trades = Array.from({ length: 3600 }, (_, second) => [1_700_000_040 + second, 100 + (second % 7), 0.5]);
  await app.start("", csv("trades.csv", trades, ""));
  await expect(page.locator("#summary")).toContainText("60 1-minute bars");
  await app.open([
    file("rows.json", JSON.stringify({ result: bars(30) })),
    ...["xls", "ods"].map((kind) => file(`${kind}.${kind}`, readFileSync(`tests/fixtures/workbooks/prices.${kind}`))),
  ]);
  expect(await app.symbols()).toEqual({ rows: 30, xls: 40, ods: 40 });
});

test("a file of signals is plotted beside the open prices, also after a reload", async ({ app, page }) => {
  await app.start("", csv("S.csv", bars(30)));
  await page.setInputFiles("#open-files", csv("signals.csv", [[day(29), 42]], "Date,signal\n"));
  await expect(page.locator("#readout")).toContainText("signal 42");
  await app.stored();
  await app.reload();
  await expect(page.locator("#readout")).toContainText("signal 42");
});

test("the import panel corrects the columns of headlines and of symbols side by side", async ({ app, page }) => {
  const wide = bars(30).map((row) => [...row, ...row.slice(1).map((price) => price * 2)]);
  await app.start("", csv("two.csv", wide, "Date,Open,High,Low,Close,Open,High,Low,Close\n"));
  await app.menu("1 note");
  await app.button("Change how two.csv is read…").click();
  await app.button("Add a symbol beside it").click();
  await expect(page.locator(".choice")).toContainText("2 symbols");
  await app.after(() => app.button("Open it this way").click());
  expect((await app.report()).symbols.map((symbol) => symbol.first.open)).toEqual([500, 1000]);

  await app.open(csv("news.csv", [[day(3), "Item 1", "Profit beats"]], "Date,Title,Other\n"));
  await app.button("Change how news.csv is read…").click();
  await page.getByLabel("Headline", { exact: true }).selectOption("Other");
  await expect(page.locator(".choice")).toContainText("Profit beats");
  await app.button("Open it this way").click();
  await expect(page.locator(".articles li")).toContainText(/Profit beats.*Vote \+2/);
});
