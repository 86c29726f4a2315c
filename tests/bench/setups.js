// Testing setups through the page, beside vectorbt.

import { execFileSync } from "node:child_process";
import { installPython } from "../../scripts/tools.js";
import { inTab, median, open, untilShown } from "./harness.js";
import { marketFile } from "./prices.js";
import { count, header, longest, megabytes, ms, row, versus } from "./table.js";

const BARS = 2500;
const EXITS = "{0.5, 1, 2, 3, 4}";

/** From pressing Test until the verdict and its figures have been drawn. The text is typed in the same task. */
async function test(page, text, [stop, target]) {
  for (const [box, level] of Object.entries({ "[aria-label^=Stop][size]": stop, "[aria-label^=Target]": target })) {
    await page.fill(box, level);
    await page.dispatchEvent(box, "change");
  }
  await page.waitForTimeout(300);
  const submit = (box, text) => {
    box.value = text;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    box.form.requestSubmit();
  };
  return untilShown(page, "#tries", submit, "#setup-text", text);
}

function ours(symbols) {
  return inTab("ours", "#tab=setups&all_symbols=on", async (page) => {
    const opened = await open(page, marketFile(symbols, BARS));
    const runs = [];
    for (let threshold = 30; threshold < 38; threshold++)
      runs.push(await test(page, `rsi(close, 14) < ${threshold}`, ["1", "2"]));
    const hundred = await test(page, "rsi(close, 14) < {25, 30, 35, 40}", [EXITS, EXITS]);
    return {
      opened,
      first: runs[0].time,
      one: median(runs.slice(1).map((run) => run.time)),
      hundred: hundred.time,
      longest: Math.max(...[...runs, hundred].map((run) => run.longest)),
    };
  });
}

export async function setups() {
  const python = installPython("tests/bench/requirements.txt");
  const peer = JSON.parse(execFileSync(python, ["tests/bench/sweep.py", marketFile(200, BARS)]));
  const results = [await ours(20), await ours(200), await ours(2000)];
  header("Setups on 200 symbols of 2,500 bars", "Wickwise", "vectorbt", "ratio", "goal");
  versus("A changed condition, with a stop and a target", results[1].one, peer.one, 2);
  versus("4 thresholds × 25 exits", results[1].hundred, peer.hundred, 10);

  header("Symbols of 2,500 bars", ...[20, 200, 2000].map(count));
  for (const [name, figure] of Object.entries({
    "From the file to `ready`": ({ opened }) => ms(opened.ready),
    "Its peak memory growth": ({ opened }) => megabytes(opened.memory),
    "The first test": ({ first }) => ms(first),
    "A changed condition": ({ one }) => ms(one),
    "A hundred variants": ({ hundred }) => ms(hundred),
    "A task over 50 ms in those tests": (result) => longest(result.longest),
  }))
    row(name, ...results.map(figure));
}
