// Every other input and feature, once each.

import { join } from "node:path";
import { act, inTab, open, reload } from "./harness.js";
import { headlines, json, openDocument, packed, ratings, sideBySide, trades, workbook } from "./other-files.js";
import { DIALECTS, priceFile, SHAPES } from "./prices.js";
import { count, header, longest, megabytes, ms, row } from "./table.js";

const MILLION = 1_000_000;

export async function inputs() {
  header("Other inputs", "chart", "scores", "`ready`", "memory", "task over 50 ms");
  const others = (kinds, key) =>
    Object.keys(kinds)
      .slice(1)
      .map((name) => [`1,000,000 bars, ${name}`, priceFile(MILLION, { [key]: name, seed: 2 })]);
  const sizes = (name, large, make) =>
    [5000, large].map((rows) => [`${count(rows)} ${name}`, make(priceFile(rows, { seed: 2 }))]);
  const real = {
    "Real: hourly BTC": ["intraday/BTCUSDT-1h.csv"],
    "Real: a zip of 200 stocks": ["csi-200.zip"],
    "Real: AAPL with its ratings": ["experts/AAPL-prices.csv", "experts/AAPL-ratings.csv"],
  };
  const corpus = process.env.WICKWISE_CORPUS;
  for (const [name, files] of [
    ...others(DIALECTS, "dialect"),
    ...others(SHAPES, "shape"),
    ["1,000,000 bars, zip", packed(priceFile(MILLION, { seed: 2 }))],
    ...sizes("bars, xlsx", 200_000, workbook),
    ...sizes("bars, ods", 200_000, openDocument),
    ...sizes("bars, JSON arrays", MILLION, (path) => json(path, "arrays")),
    ...sizes("bars, JSON objects", MILLION, (path) => json(path, "objects")),
    ...sizes("trades", 3 * MILLION, trades),
    ...[400, 4000].map((symbols) => [`${count(symbols)} symbols side by side`, sideBySide(symbols)]),
    ...Object.entries(corpus ? real : {}).map(([name, paths]) => [name, paths.map((path) => join(corpus, path))]),
  ]) {
    const result = await inTab("ours", "", (page) => open(page, files));
    const ready = result.state === "ready" ? ms(result.ready) : `refused in ${ms(result.ready)}`;
    row(name, ms(result.chart), ms(result.table), ready, megabytes(result.memory), longest(result.longest));
  }
}

const click = (selector) => (page) => act(page, (selector) => document.querySelector(selector).click(), selector);
const follow = (fragment) =>
  new Promise((done) => {
    addEventListener("hashchange", done, { once: true });
    location.hash = fragment;
  });
const link = (fragment) => (page) => act(page, follow, fragment);
const add = (make) => async (page, bars) => {
  const { ready, longest } = await open(page, make(bars));
  return { time: ready, longest };
};

const ACTIONS = {
  "Select a record, with its chance level": click("#records tr.selectable:not(.selected)"),
  "Clear the selection": click("#selection .quiet"),
  "Sort the table": click("#records th button"),
  "Compare tab": click("#tab-compare"),
  "Forecast tab": click("#tab-forecast"),
  "Classic view": link("tab=classic"),
  "Working view": link("tab=working"),
  "Look-alikes view": link("tab=lookalikes"),
  "Today's list": link("tab=symbols"),
  "Experts view": link("tab=experts"),
  "Test a setup": link("tab=setups&setup=rsi(close,14)<30&stop=1&target=2"),
  "Uncover its test part": click("#uncover"),
  "Its trades as CSV": click("#export-trades"),
  "Open the lesson": click(".top [title='A short lesson']"),
  "Close it": click("dialog footer button"),
  "Change the tolerance": link("tolerance=0.1"),
  "Change the horizon": link("horizon=5"),
  "Four indicators": link("horizon=5&ema=on&sma=on&bollinger=on&oscillator=macd"),
  "Four more, in panes": link("horizon=5&plots=atr(14);adx(14);stoch(14,3,3);obv"),
  "JSON report": click("#export-json"),
  "HTML report": click("#export-html"),
  "Bars as CSV": click("#export-bars"),
  "Working as CSV": click("#export-working"),
  "Add a headline for every 10 bars": add(headlines),
  "Add a rating for every 50 bars": add(ratings),
  "Resample to hours": link("timeframe=1h"),
  "Reload, to the chart": reload,
};

export async function features() {
  const results = [];
  for (const bars of [5000, MILLION]) {
    await inTab("ours", "", async (page) => {
      await open(page, priceFile(bars, { seed: 2 }));
      const timings = [];
      for (const action of Object.values(ACTIONS)) timings.push(await action(page, bars));
      results.push(timings);
    });
  }
  header("Until all is up to date", "5,000 bars", "1,000,000 bars", "task over 50 ms");
  Object.keys(ACTIONS).forEach((name, index) => {
    const [small, large] = results.map((timings) => timings[index]);
    row(name, ms(small.time), ms(large.time), longest(Math.max(small.longest, large.longest)));
  });
  const svms = await inTab("ours", "#tab=forecast", async (page) => {
    await open(page, priceFile(5000));
    return click("#models button")(page);
  });
  row("Both SVMs, five folds and the final fit", ms(svms.time), "", longest(svms.longest));
}
