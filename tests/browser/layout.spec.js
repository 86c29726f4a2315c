import { readFileSync } from "node:fs";
import { priceFile } from "../bench/prices.js";
import { CLASSIC_SIGNALS, corpus, expect, file, SAMPLE, test, VIEWS } from "./app.js";
import { textFaults } from "./text-faults.js";

const LONG = "International_Consolidated_Airlines_Group_SA_ordinary_shares_daily_history";

/** Two symbols, headlines and ratings, all with long names. The first symbol has findings and long patterns. */
function filesWithLongNames() {
  let [close, seed] = [65_000, 1];
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const [bars, headlines, ratings] = [
    ["Time,Open,High,Low,Close,Volume"],
    ["Time,Source,Headline"],
    ["Time,Firm,Grade"],
  ];
  for (let bar = 0, step = 1; bar < 12_000; bar++) {
    const [time, open] = [new Date(1.6e12 + bar * 3.6e6).toISOString().slice(0, 16), close];
    if (random() < 0.3) step = -step;
    close += step * (1 + random() * 90);
    const prices = [open, Math.max(open, close) + random() * 40, Math.min(open, close) - random() * 40, close];
    bars.push(`${time},${prices.map((price) => price.toFixed(2))},${1e6 + bar}`);
    if (bar % 10) continue;
    headlines.push(`${time},${LONG}_wire_${bar % 3},Story ${bar}: ${LONG} ${random() < 0.5 ? "surges" : "plunges"}`);
    ratings.push(`${time},${LONG}_and_partners_${bar % 7},${random() < 0.5 ? "Buy" : "Sell"}`);
  }
  return [
    file(`${LONG}.csv`, bars.join("\n")),
    file(`Other_${LONG}.csv`, readFileSync(priceFile(2500))),
    file(`${LONG}_headlines.csv`, headlines.join("\n")),
    file(`${LONG}_ratings.csv`, ratings.join("\n")),
  ];
}

for (const width of [390, 1024, 1280]) {
  test(`at ${width} px no text is cut or overprinted in any view`, async ({ app, page }) => {
    test.slow();
    const faults = [];
    const look = async (where) => {
      await expect(page.locator("[aria-busy=true], .pending")).toHaveCount(0, { timeout: 60_000 });
      faults.push(...(await page.evaluate(textFaults)).slice(0, 5).map((fault) => `${where}: ${fault}`));
    };
    await page.setViewportSize({ width, height: 800 });
    await app.visit();
    await page.locator("#example-result .facts").waitFor();
    await look("first screen");
    await app.start("#together=on&ema=on&bollinger=on", filesWithLongNames());
    for (const view of VIEWS) {
      await app.show(...view);
      if (view[1] === "Classic") await expect(page.locator("#classic tbody tr")).toHaveCount(CLASSIC_SIGNALS);
      if (view[0] === "Setups") {
        await page
          .locator("#setup-text")
          .fill('letters("eeee") and rsi(close, 14) > {50, 60} and close[1] > lowest(low, 200) / 2');
        await page.getByLabel("Stop, ATRs").fill("{1, 2, 3}");
        await page.getByLabel("Name of the setup").fill(LONG.slice(0, 60));
        await app.button("Save").last().click();
        await app.button("Test 6 variants").click();
        await app.button("Uncover the test part").click();
        await app.button("+ Pattern").click();
      }
      await app.settled();
      await page.evaluate(() => {
        for (const summary of document.querySelectorAll(":is(#panel, .side) details:not([open]) > summary"))
          summary.click();
      });
      await look(view.join(" "));
    }
    await app.show("Forecast");
    await page
      .locator("#panel")
      .getByText(/^All \d+$/)
      .click();
    await look("whole leaderboard");
    await app.show("Compare");
    await app.button("All 2").click();
    await look("Compare over all");
    for (const view of [["Setups"], ["Patterns", "Classic"], ["Patterns", "Mined"]]) {
      await app.show(...view);
      await look(`${view} over all`);
    }
    await app.button("This symbol").click();
    await app.show("Patterns");
    await app.button("Matches").click();
    await app.button("Matches").click();
    await page.locator("#records tr.selectable").first().click();
    await look("longest patterns");
    await page.locator("#chart").press("w");
    await expect(page.locator("#ribbon-tip")).toContainText("won with");
    await look("ribbons");
    await app.button(/A short lesson/).click();
    for (const step of await page.locator("dialog .chips button").all()) {
      await step.click();
      await look(`lesson ${await step.textContent()}`);
    }
    expect(faults).toEqual([]);
  });
}

test("the search for cut and overprinted text finds both", async ({ app, page }) => {
  await app.start();
  await app.settled();
  await page.addStyleTag({ content: "#records th:last-child { width: 20px } #summary { margin-left: -70px }" });
  expect((await page.evaluate(textFaults)).join("\n")).toMatch(/runs out of its.*prints over/s);
});

test("on a small laptop the chart and the answer are in view, and the split can be dragged", async ({ app, page }) => {
  await page.setViewportSize({ width: 1366, height: 680 });
  await app.start("", SAMPLE);
  await expect(page.getByRole("tab")).toHaveText(["Patterns", "Compare", "Setups", "Forecast", "Market"]);
  const height = async () => (await page.locator("#chart").boundingBox()).height;
  await expect(page.locator("#records tr.selectable").nth(3)).toBeInViewport({ ratio: 1 });
  for (const [tab, answer] of [
    ["Compare", "#more-accurate"],
    ["Forecast", "#verdict"],
  ]) {
    await app.show(tab);
    await expect(page.locator(answer)).toBeInViewport({ ratio: 1 });
  }
  const before = await height();
  expect(before).toBeGreaterThan(280);

  const { x, y } = await page.getByRole("separator").boundingBox();
  await page.mouse.move(x + 300, y);
  await page.mouse.down();
  await page.mouse.move(x + 300, y + 120, { steps: 4 });
  await page.mouse.up();
  await expect.poll(height).toBeCloseTo(before + 120, -1);
  await app.stored();
  await app.reload();
  await expect.poll(height).toBeCloseTo(before + 120, -1);
  await page.getByRole("separator").press("ArrowUp");
  await expect.poll(height).toBeLessThan(before + 100);
});

test("on a phone a refusal and an undo are in view, however far the page has been scrolled", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 700 });
  await app.start("#tab=experts&prior=9");
  const scrollDown = async () => {
    await app.button("Try made-up ratings").evaluate((button) => button.scrollIntoView());
    await expect(page.locator("header.top")).not.toBeInViewport();
  };
  await scrollDown();
  await app.open(file("essay.csv", "%PDF"), "error");
  await expect(page.getByRole("alert")).toBeInViewport({ ratio: 1 });
  await app.button("Dismiss").click();
  await app.button(/^Reset/).click();
  await scrollDown();
  await expect(app.button("Undo")).toBeInViewport({ ratio: 1 });
});

test("the side panel shows what was just selected, and no row moves under the pointer", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await app.start("#tab=forecast");
  const rows = page.locator("#leaderboard tbody tr");
  await expect(rows).toHaveCount(6);
  await rows.nth(2).scrollIntoViewIfNeeded();
  const [names, place] = [await rows.locator("td:first-child").allTextContents(), await rows.nth(2).boundingBox()];
  await page.locator("#details").evaluate((details) => details.scrollTo(0, 500));
  await rows.nth(2).click();
  await expect(page.locator("#forecaster h2")).toHaveText(names[2].replace(" simple rule", ""));
  await expect(page.getByRole("group", { name: "Confusion matrix" })).toBeInViewport({ ratio: 1 });
  expect([await rows.locator("td:first-child").allTextContents(), await rows.nth(2).boundingBox()]).toEqual([
    names,
    place,
  ]);

  await page.locator("#chart").click({ position: { x: 300, y: 100 } });
  await expect(page.locator("#step")).toBeInViewport();
  await app.button("Clear the selection").click();
  await expect(page.locator("#forecaster h2")).toBeInViewport();
  await expect(page.locator("#side")).toBeFocused();
});

test("the focus follows the arrow keys through the table, and Tab enters it at a row in view", async ({
  app,
  page,
}) => {
  await app.start();
  const selected = page.locator("#records .selected button");
  await page.locator("#records tr.selectable").nth(1).click();
  for (let step = 0; step < 25; step++) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(selected.locator("code")).toHaveText((await app.report()).symbols[0].patterns[26].pattern);
  await expect(selected).toBeFocused();
  await page.locator("#records th button").last().focus();
  await page.keyboard.press("Tab");
  await expect(selected).toBeFocused();
  await expect(selected).toBeInViewport({ ratio: 1 });
});

test("the date of a matching segment stays on one line beside a long run", async ({ app, page }) => {
  await app.start("", corpus("daily/AAPL.csv"));
  const date = page.locator("#matches td > .plain").first();
  await expect(date).toHaveText("2000-01-19");
  const lines = await date.evaluate((button) => {
    const range = new Range();
    range.selectNodeContents(button);
    return range.getClientRects().length;
  });
  expect(lines).toBe(1);
});
