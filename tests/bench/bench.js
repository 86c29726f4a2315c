// Times the built page beside its peers, in one Chromium, and prints tables in Markdown.

import { cpus } from "node:os";
import { act, finish, frames, inTab, median, open, version } from "./harness.js";
import { DIALECTS, priceFile, SHAPES } from "./prices.js";

const MILLION = 1_000_000;
const count = (value) => Math.round(value).toLocaleString("en");
const ms = (value) => (Number.isNaN(value) ? "–" : `${value < 20 ? value.toFixed(1) : count(value)} ms`);
const longest = (value) => (value ? ms(value) : "under 50 ms");
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const versus = (work, ours, peer, unit = ms) => row(work, unit(ours), unit(peer), `${(peer / ours).toFixed(1)}×`);

function header(...cells) {
  console.log();
  row(...cells);
  row(...cells.map(() => "---"));
}

/** The median of each figure over several runs. */
async function medians(runs, measure) {
  const results = [];
  for (let run = 0; run < runs; run++) results.push(await measure());
  return Object.fromEntries(Object.keys(results[0]).map((key) => [key, median(results.map((result) => result[key]))]));
}

const click = (selector) => document.querySelector(selector).click();
const link = (fragment) =>
  new Promise((done) => {
    addEventListener("hashchange", done, { once: true });
    location.hash = fragment;
  });

const parts = {
  async open() {
    header("From choosing the file", "Wickwise", "uDSV + lightweight-charts", "ratio");
    for (const bars of [2500, 100_000, MILLION]) {
      const ours = await medians(5, () => inTab("ours", "", (page) => open(page, priceFile(bars))));
      const peer = await medians(5, () =>
        inTab("peer", "", (page) => open(page, priceFile(bars), { until: "chart-drawn" })),
      );
      versus(`Chart drawn, ${count(bars)} bars`, ours.chart, peer.chart);
      if (bars < MILLION) continue;
      versus("Both scores ranked, 1,000,000 bars", ours.table, peer.chart);
      versus("`ready`, 1,000,000 bars", ours.ready, peer.chart);
      versus("Peak memory growth, 1,000,000 bars", ours.memory, peer.memory, (size) => `${count(size)} MB`);
    }
  },

  async frames() {
    header("Pan and zoom, 1,000,000 bars", "median frame", "slowest frame", "frames a second");
    const report = (name, { times, rate }) => row(name, ms(median(times)), ms(Math.max(...times)), count(rate));
    await inTab("ours", "#segments=on&change_points=on&calls=on&ema=on", async (page) => {
      await open(page, priceFile(MILLION));
      await page.getByRole("searchbox").fill("ee");
      await page.keyboard.press("Enter");
      await page.waitForSelector("#chance");
      const marks = (await page.locator("#step").textContent()).match(/[\d,]+/g).at(-1);
      for (const range of ["latest", "1D", "All"]) {
        if (range !== "latest") await page.getByRole("button", { name: range, exact: true }).click();
        report(`Wickwise, every overlay and ${marks} marks: ${range}`, await frames(page));
      }
    });
    await inTab("peer", "", async (page) => {
      await open(page, priceFile(MILLION), { until: "chart-drawn" });
      await page.evaluate(() => addMarkers(10_000));
      for (const [range, bars] of [
        ["latest", 123],
        ["1D", 1440],
      ]) {
        await page.evaluate((bars) => showLast(bars), bars);
        report(`lightweight-charts, 10,000 markers: ${range}`, await frames(page));
      }
    });
  },

  async inputs() {
    header("Other inputs", "chart", "table", "`ready`", "longest task", "memory");
    const others = (kinds, key) =>
      Object.keys(kinds)
        .slice(1)
        .map((name) => [`1,000,000 bars, ${name}`, MILLION, { [key]: name }]);
    for (const [name, bars, kind] of [
      ...others(DIALECTS, "dialect"),
      ...others(SHAPES, "shape"),
      ["10,000,000 bars", 10 * MILLION],
    ]) {
      const result = await inTab("ours", "", (page) => open(page, priceFile(bars, kind)));
      const ready = result.state === "ready" ? ms(result.ready) : `refused in ${ms(result.ready)}`;
      row(name, ms(result.chart), ms(result.table), ready, longest(result.longest), `${count(result.memory)} MB`);
    }
  },

  async many() {
    const files = Array.from({ length: 800 }, (_, seed) => priceFile(500, { seed: seed + 1 }));
    const result = await inTab("ours", "#tab=symbols", (page) => open(page, files));
    const svms = await inTab("ours", "#tab=forecast", async (page) => {
      await open(page, priceFile(5000));
      const start = performance.now();
      await page.getByRole("button", { name: "Run the SVMs" }).click();
      await page.getByRole("button", { name: "Boosted SVM" }).waitFor();
      await page.getByRole("button", { name: "SVM", exact: true }).waitFor();
      return performance.now() - start;
    });
    header("On the worker pool", "time");
    row("800 files of 500 bars, to a finished study", ms(result.ready));
    row("Both SVMs on 5,000 bars, five folds and the final fit", ms(svms));
  },

  async features() {
    const actions = {
      "Select a record, with its chance level": [click, "#records tr.selectable"],
      "Clear the selection": [click, "#selection .quiet"],
      "Sort the table": [click, "#records th button"],
      "Compare tab": [click, "#tab-compare"],
      "Forecast tab": [click, "#tab-forecast"],
      "Classic tab": [click, "#tab-classic"],
      "Change the horizon": [link, "horizon=5"],
      "Four indicators": [link, "horizon=5&ema=on&sma=on&bollinger=on&oscillator=macd"],
      "JSON report": [click, "#export-json"],
      "Bars as CSV": [click, "#export-bars"],
      "Resample to hours": [link, "timeframe=1h"],
    };
    const results = [];
    for (const bars of [5000, MILLION]) {
      await inTab("ours", "", async (page) => {
        await open(page, priceFile(bars, { seed: 2 }));
        const timings = [await medians(9, () => slide(page))];
        await page.waitForSelector("body[data-state=ready]");
        for (const [action, argument] of Object.values(actions)) timings.push(await act(page, action, argument));
        results.push(timings);
      });
    }
    header("Until all is up to date", "5,000 bars", "1,000,000 bars", "longest task");
    ["Slider to table", ...Object.keys(actions)].forEach((name, index) => {
      const [small, large] = results.map((timings) => timings[index]);
      row(name, ms(small.time), ms(large.time), longest(Math.max(small.longest, large.longest)));
    });
  },
};

/** From a slider's move until the table holds the new scores. */
function slide(page) {
  return page.evaluate(async () => {
    await new Promise((done) => setTimeout(done, 200));
    const [slider, panel] = [document.querySelector("input[name=gap]"), document.querySelector("#panel > .outcome")];
    const rescored = new Promise((done) =>
      new MutationObserver(() => panel.ariaBusy === "false" && done()).observe(panel, { attributes: true }),
    );
    probe.longest = 0;
    const start = performance.now();
    slider.stepUp();
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await rescored;
    return { time: performance.now() - start, longest: probe.longest };
  });
}

console.log(`Chromium ${version}, ${cpus().length} cores of ${cpus()[0].model}`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[name]();
await finish();
