import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { corpus, expect, file, HEADER, SAMPLE, test } from "./app.js";

const SMALL = `${HEADER}2024-05-13,10,12,9,11\n2024-05-14,11,13,10,10.5\n`;
const ambiguous = (name, open) => file(name, `${HEADER}01/02/2024,${open},9,1,5\n01/03/2024,5,9,1,6\n`);

test("every export has its outcome and figures", async ({ app }) => {
  await app.visit("#adjust=off");
  for (const expected of JSON.parse(readFileSync(corpus("exports/expected.json")))) {
    await app.open(
      corpus(`exports/${expected.file}`),
      { opens: "ready", asks: "question", refused: "error" }[expected.outcome],
    );
    if (expected.outcome === "refused") continue;
    if (expected.outcome === "asks") await app.button("Open it this way").click();
    const { symbols } = await app.report();
    expect(symbols).toHaveLength(Object.keys(expected.symbols ?? [0]).length);
    for (const symbol of symbols) {
      const figures = expected.symbols?.[symbol.symbol] ?? expected;
      const { bars, first, last, close_sum } = { ...figures, ...figures.without_filler };
      expect(symbol, expected.file).toMatchObject({ bars, first, last, close_sum: expect.closeTo(close_sum, 4) });
    }
  }
});

test("a bad file gets its line and cause, and what was open stays open", async ({ app, page }) => {
  await app.start();
  await app.open(file("<b>x</b>.csv", `${HEADER}2024-05-13,1,<img src=x>,1,1\n`), "error");
  await expect(page.getByRole("alert")).toContainText("<b>x</b>.csv, line 2: the high “<img src=x>” is not a number");
  expect((await app.report()).symbols[0].bars).toBe(5105);
  await app.button("Dismiss").click();
  await app.is("ready");
});

test("a drop, a paste and a folder open like a chosen file", async ({ app, page }, info) => {
  await app.visit();
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, SMALL);
  await expect(page.locator(".symbol")).toHaveText("dropped");
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text.replaceAll(",", "\t"));
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, SMALL);
  await expect(page.locator(".symbol")).toHaveText("Pasted text");

  const folder = info.outputPath("prices");
  mkdirSync(`${folder}/inner`, { recursive: true });
  for (const name of ["A.csv", "inner/B.csv", ".DS_Store"]) writeFileSync(`${folder}/${name}`, SMALL);
  const names = async () => (await app.report()).symbols.map((symbol) => symbol.symbol).sort();
  await app.after(() => page.setInputFiles("#open-folder", folder));
  expect(await names()).toEqual(["A", "B"]);
  await app.open(SAMPLE);
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  await app.after(async () => {
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  });
  expect(await names()).toEqual(["A", "B"]);
});

test("several files open together, more can be added, and a bad one stops nothing", async ({ app, page }) => {
  await app.start("", [file("A.csv", SMALL), file("empty.csv", ""), file("B.csv", SMALL)]);
  await app.menu("1 file not opened");
  await expect(page.locator(".notes")).toContainText("empty.csv: the file is empty");
  await app.add(file("A.csv", SMALL.replaceAll("2024", "2020")));
  expect((await app.report()).symbols.map((symbol) => symbol.symbol)).toEqual(["A", "B", "A (2)"]);
  await app.add(file("A.csv", SMALL));
  await expect(page.locator(".banners")).toContainText("A.csv is open already");
  expect(Object.keys(await app.symbols())).toHaveLength(3);
});

test("an answer holds for the drop and the same bytes, and is preselected for another file", async ({ app, page }) => {
  await app.visit();
  await app.open([ambiguous("a.csv", 4), ambiguous("b.csv", 3)], "question");
  await expect(page.locator(".choice").nth(1)).toContainText("2 bars, 1 Feb 2024 to 1 Mar 2024");
  await page.getByRole("radio", { name: "Day first" }).check();
  await app.button("Open it this way").click();
  const firstDays = async () => (await app.report()).symbols.map((symbol) => symbol.first.time.slice(0, 10));
  expect(await firstDays()).toEqual(["2024-02-01", "2024-02-01"]);
  await app.stored();
  await app.reload();
  await app.is("ready");
  await app.open(ambiguous("renamed.csv", 4));
  expect(await firstDays()).toEqual(["2024-02-01"]);
  await app.open(ambiguous("b.csv", 3));
  await app.open(ambiguous("c.csv", 2), "question");
  await expect(page.getByRole("radio", { name: "Day first" })).toBeChecked();
  await page.keyboard.press("Escape");
  await app.is("ready");
});

test("the panel corrects an import that raised no question", async ({ app, page }) => {
  await app.start("", file("two.csv", "Date,Open,High,Low,Close,Fix\n2024-05-13,10,12,9,11,9.5\n"));
  await app.menu("No notes");
  await app.button("Change how two.csv is read…").click();
  await app.is("question");
  await page.getByRole("dialog").getByLabel("Close", { exact: true }).selectOption("Fix");
  await expect(page.locator(".choice td").last()).toHaveText("9.5");
  await app.button("Open it this way").click();
  expect((await app.report()).symbols[0]).toMatchObject({ first: { close: 9.5 }, import: { is_answer: true } });
});

test("a jump at a split ratio is adjusted in one click", async ({ app }) => {
  await app.start("", file("split.csv", `${HEADER}2024-05-13,100,104,98,102\n2024-05-14,51,53,50,52\n`));
  await app.button("Adjust for 2:1 on 2024-05-14").click();
  expect((await app.download("#export-bars")).toString()).toContain("2024-05-13T00:00:00,50.0,52.0,49.0,51.0,,e");
});
