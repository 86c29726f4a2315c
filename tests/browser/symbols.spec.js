import { marketFile, priceFile } from "../bench/prices.js";
import { corpus, expect, file, test } from "./app.js";

test("200 stocks under the paper's protocol give the reference hits, on the page and in the report", async ({
  app,
  page,
}) => {
  await app.visit("#train=0.96&folds=1&tab=study");
  await app.open(corpus("csi-200.zip"));
  const hits = {
    subsequence_pacc: 1897,
    subsequence_weighted: 1935,
    similarity_pacc: 1984,
    similarity_weighted: 1969,
    placement_weighted: 1940,
    majority: 2042,
  };
  const { study, symbols } = await app.report();
  expect(symbols).toHaveLength(200);
  for (const [id, count] of Object.entries(hits)) {
    const { name, ...pooled } = study.forecasters.find((forecaster) => forecaster.id === id);
    expect([pooled.hits, pooled.hits + pooled.misses + pooled.flat, pooled.flat]).toEqual([count, 3961, 124]);
    await expect(page.locator("#study tr", { has: page.getByText(name, { exact: true }) })).toContainText(
      count.toLocaleString("en"),
    );
  }
  await expect(page.locator("#study")).toContainText(
    /as the paper does, gives 5\d\.\d%. Two coins judged that way score 5\d\.\d%/,
  );
});

test("the scanner lists every symbol and the bad file, a click opens one, and all can be mined together", async ({
  app,
  page,
}) => {
  const { readFileSync } = await import("node:fs");
  const files = Array.from({ length: 20 }, (_, seed) =>
    file(`S${seed}.csv`, readFileSync(priceFile(900, { seed: seed + 1 }))),
  );
  await app.start("#tab=symbols", [...files, file("bad.csv", "%PDF")]);
  await expect(page.locator("#scanner .lead")).toContainText(
    /of 20 symbols show more than chance explains.*Stale data: 20 symbols/,
  );
  await expect(page.getByRole("tabpanel")).toContainText("bad.csv: this is a PDF");
  await expect.poll(() => page.workers().length).toBe(1);
  await page.getByLabel("Order", { exact: true }).selectOption("By name");
  await page.locator("#scanner").getByRole("button", { name: "Next" }).click();
  await expect(page.locator("#scanner td:first-child")).toHaveText([2, 3, 4, 5, 6, 7, 8, 9].map((seed) => `S${seed}`));
  const row = page.locator("#scanner tr.selectable").nth(5);
  await row.click();
  await expect(page.locator("#chart")).toHaveAttribute(
    "aria-label",
    new RegExp(`^Candles of ${await row.locator("td").first().textContent()} `),
  );
  await page.getByLabel("Mine all symbols together").check();
  await expect(page.locator(".together")).toContainText(/records\. All are cut at 2005-01-03/);
});

test("the scanner finds the one symbol whose moves can be foreseen", async ({ app, page }) => {
  await app.start("#tab=symbols", [priceFile(2000), priceFile(20_000, { shape: "long runs" })]);
  await expect(page.locator("#scanner .lead")).toContainText("1 of 2 symbols shows more than chance explains");
  await expect(page.locator("#scanner td").first()).toContainText("long runs");
});

test("a long list of symbols is drawn when the user turns to it, by key or by pointer", async ({ app, page }) => {
  const chooser = page.getByLabel("Symbol", { exact: true });
  await app.start("", marketFile(400, 30));
  await expect(chooser.locator("option")).toHaveText(["S0"]);
  await chooser.press("ArrowDown");
  await expect(page.locator("#chart")).toHaveAttribute("aria-label", /^Candles of S1 /);
  await app.stored();
  await app.reload();
  await expect(chooser.locator("option")).toHaveText(["S1"]);
  await chooser.dispatchEvent("pointerdown");
  await expect(chooser).toHaveValue("S1");
  await chooser.selectOption("S399");
  await expect(page.locator("#chart")).toHaveAttribute("aria-label", /^Candles of S399 /);
});
