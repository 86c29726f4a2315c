// Joining, renaming and parting symbols, and the splits that go with them.

import { expect, file, HEADER, test } from "./app.js";
import { history } from "./work.js";

const click = (app, name) => app.after(() => app.button(name).click());

test("a newer file extends or replaces the stored symbol, whatever it is called", async ({ app, page }) => {
  await app.start("", history("Export_1.csv", 0, 100));
  await app.open(history("Export_2.csv", 80, 150));
  await expect(page.locator("#offer")).toContainText("carries on your stored workspace of Export_1.csv");
  await click(app, "Extend it");
  expect(await app.symbols()).toEqual({ Export: 150 });
  await app.stored();
  await app.reload();
  expect(await app.symbols()).toEqual({ Export: 150 });
  await app.open(history("Export.csv", 140, 170));
  await click(app, "Replace it");
  expect(await app.symbols()).toEqual({ Export: 30 });
  await click(app, "Undo");
  await click(app, "Extend it");
  expect(await app.symbols()).toEqual({ Export: 170 });
  await expect(await app.library()).toHaveCount(1);
  await expect(page.locator("#offer")).toHaveCount(0);
});

for (const delay of [10, 30, 100]) {
  test(`the page gets ready when its drawing lags ${delay} ms behind the workers' replies`, async ({ app, page }) => {
    await page.addInitScript((delay) => {
      const { postMessage } = MessagePort.prototype;
      MessagePort.prototype.postMessage = function (message) {
        setTimeout(() => postMessage.call(this, message), delay);
      };
    }, delay);
    await app.start("", history("Export_1.csv", 0, 100));
    await app.open(history("Export_2.csv", 80, 150));
    await click(app, "Extend it");
    await app.open(history("Export.csv", 140, 170));
    for (let round = 0; round < 4; round++) {
      await click(app, "Replace it");
      await expect(page.locator("#summary")).toContainText("30 daily bars");
      await click(app, "Undo");
    }
    await expect(page.locator("#offer")).toBeVisible();
  });
}

test("prices that a dividend has moved are joined only by scaling, with the reason on screen", async ({
  app,
  page,
}) => {
  await app.start("", history("A.csv", 0, 100));
  const { first } = (await app.report()).symbols[0];
  await app.open(history("A.csv", 80, 150, { scale: 0.99 }));
  await expect(page.locator("#offer")).toContainText("the newer prices are 1.0% lower");
  await click(app, "Scale the older bars and extend it");
  expect((await app.report()).symbols).toMatchObject([
    { bars: 150, first: { close: expect.closeTo(first.close * 0.99, 3) } },
  ]);
});

test("twelve monthly files in one drop are offered as one symbol", async ({ app, page }) => {
  const month = (number) =>
    history(`COIN-1d-2023-${String(number + 1).padStart(2, "0")}.csv`, 30 * number, 30 * number + 30);
  await app.start(
    "",
    Array.from({ length: 12 }, (_, number) => month(number)),
  );
  await expect(page.locator("#offer")).toContainText("and 11 more files seem to be one symbol");
  await click(app, "Join them");
  expect(await app.symbols()).toEqual({ "COIN-1d": 360 });
});

test("replacing names every symbol that it replaces", async ({ app, page }) => {
  await app.start("", [history("A.csv", 0, 100), history("B.csv", 0, 100, { seed: 1 })]);
  await app.open([history("A.csv", 90, 120), history("B.csv", 90, 140, { seed: 2 })]);
  await expect(page.locator("#offer")).toContainText(/B is stored already.*cannot be joined.*earlier bars of B and A/);
  await click(app, "Replace them");
  expect(await app.symbols()).toEqual({ A: 30, B: 50 });
});

test("any symbol can be renamed, joined, parted and removed", async ({ app, page }) => {
  await app.start("", [history("A.csv", 0, 100), history("B.csv", 200, 260), history("C.csv", 0, 100, { seed: 1 })]);
  await app.button("Edit, join or remove").click();
  await page.getByLabel("Name", { exact: true }).fill("<b>Mine</b>");
  await app.after(() => page.keyboard.press("Enter"));
  await page.getByLabel("Symbol to join it to").selectOption("C");
  await app.button("Join it to").click();
  await expect(page.getByRole("dialog")).toContainText("<b>Mine</b> has not been joined to C. They cannot be joined");
  await app.button("Keep them apart").click();
  await page.getByLabel("Symbol to join it to").selectOption("B");
  await click(app, "Join it to");
  await app.reload();
  expect(await app.symbols()).toEqual({ "<b>Mine</b>": 160, C: 100 });
  await app.button("Edit, join or remove").click();
  await click(app, "Part it into its files");
  expect(Object.values(await app.symbols()).toSorted()).toEqual([100, 100, 60]);
  await click(app, "Remove this symbol");
  expect(Object.keys(await app.symbols())).toHaveLength(2);
  await click(app, "Undo");
  expect(Object.keys(await app.symbols())).toHaveLength(3);
});

test("an accepted split stays when its file is dropped again, and can be undone from the notes", async ({
  app,
  page,
}) => {
  const split = file("split.csv", `${HEADER}2024-05-13,100,104,98,102\n2024-05-14,51,53,50,52\n`);
  const firstClose = async () => (await app.report()).symbols[0].first.close;
  await app.start("", split);
  await click(app, /Adjust for 2:1/);
  await app.button("Dismiss").click();
  await app.open(history("Other.csv", 0, 30));
  await app.open(split);
  expect(await firstClose()).toBe(51);
  await expect(page.locator("#splits")).toHaveCount(0);
  await app.menu("1 note");
  await click(app, "Undo: 2:1 on 2024-05-14");
  expect(await firstClose()).toBe(102);
});
