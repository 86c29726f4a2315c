// The search for look-alikes through the page, beside STUMPY.

import { execFileSync } from "node:child_process";
import { installPython } from "../../scripts/tools.js";
import { inTab, median, open, untilShown } from "./harness.js";
import { marketFile, priceFile } from "./prices.js";
import { header, longest, ms, row, versus } from "./table.js";

const MILLION = 1_000_000;

/** Selects some candles with the keyboard, so that the search for the latest ones is a new search. */
async function selectOthers(page, count) {
  await page.locator("#chart").focus();
  await page.keyboard.press("ArrowLeft");
  for (let step = 1; step < count; step++) await page.keyboard.press("Shift+ArrowLeft");
  await page.keyboard.press("Enter");
  await page.waitForSelector(`#panel [aria-busy=false] #look-alike-verdict:not(:has-text("the 20 bars"))`);
  await page.waitForTimeout(300);
}

function ours(path) {
  return inTab("ours", "", async (page) => {
    await open(page, path);
    const runs = [await untilShown(page, "#look-alike-verdict", (button) => button.click(), "#views :nth-child(3)")];
    for (let run = 0; run < 7; run++) {
      await selectOthers(page, 10 + run);
      runs.push(await untilShown(page, "#look-alike-verdict", (button) => button.click(), "#use-latest"));
    }
    const later = median(runs.slice(1).map((run) => run.time));
    return { first: runs[0].time, later, longest: Math.max(...runs.map((run) => run.longest)) };
  });
}

export async function lookAlikes() {
  const python = installPython("tests/bench/requirements.txt");
  const peer = Number(execFileSync(python, ["tests/bench/match.py", priceFile(MILLION)]));
  const results = [await ours(priceFile(5000)), await ours(priceFile(MILLION)), await ours(marketFile(400, 2500))];
  header("Look-alikes of 20 bars", "Wickwise", "STUMPY", "ratio", "goal");
  versus("In a million bars", results[1].later, peer, 2);

  header("Look-alikes", "5,000 bars", "1,000,000 bars", "400 symbols of 2,500");
  row("The first search", ...results.map((result) => ms(result.first)));
  row("A later one", ...results.map((result) => ms(result.later)));
  row("A task over 50 ms", ...results.map((result) => longest(result.longest)));
}
