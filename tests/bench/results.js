// Prints the tables of docs/results.md, from the corpus that WICKWISE_CORPUS names.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

function report(settings, paths, ...options) {
  const files = paths.map((path) => join(process.env.WICKWISE_CORPUS, path));
  const command = [
    "run",
    "--quiet",
    "--release",
    "--",
    "report",
    "--json",
    "--settings",
    settings,
    ...options,
    ...files,
  ];
  return JSON.parse(execFileSync("cargo", command, { maxBuffer: 1 << 30 }));
}

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const sum = (values) => values.reduce((a, b) => a + b, 0);
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const standings = ({ symbols }, id) =>
  symbols.flatMap((symbol) => symbol.forecasters.filter((standing) => standing.id === id));
const moves = (standing) => standing.hits + standing.misses;

function accuracy(result, id) {
  const all = standings(result, id);
  if (!all.length) return "";
  const [seen, beating] = [sum(all.map(moves)), all.filter((standing) => standing.beats_baseline).length];
  const brier =
    all[0].brier === null
      ? ""
      : `, ${(sum(all.map((standing) => standing.brier * moves(standing))) / seen).toFixed(4)}`;
  const verdict = beating === 0 ? "" : all.length === 1 ? " **beats**" : ` (beats on ${beating})`;
  return `${percent(sum(all.map((standing) => standing.hits)) / seen)}${brier}${verdict}`;
}

function table(results) {
  console.log();
  row("forecaster", ...Object.keys(results));
  row("---", ...Object.keys(results).map(() => "---"));
  const all = Object.values(results);
  for (const id of new Set(all.flatMap((result) => result.symbols[0].forecasters.map((standing) => standing.id)))) {
    row(`\`${id}\``, ...all.map((result) => accuracy(result, id)));
  }
  row("test moves", ...all.map((result) => sum(standings(result, "majority").map(moves)).toLocaleString("en")));
  row(
    "series with a finding",
    ...all.map(({ symbols }) => `${symbols.filter((symbol) => symbol.findings.length).length} of ${symbols.length}`),
  );
}

const csi = report("train=0.96&folds=1", ["csi-200.zip"]);
const hourly = report("", ["intraday/BTCUSDT-1h.csv"], "--svm");
table({
  "44 daily series": report("", ["daily"]),
  "BTC hourly": hourly,
  "SPY hourly": report("", ["intraday/SPY-1h.csv"], "--svm"),
  "200 CSI stocks": csi,
});
const { total_return, break_even_cost } = standings(hourly, "live")[0].backtest;
console.log(
  `\n\`live\` on BTC after costs: ${percent(total_return)}; breaks even at ${break_even_cost.toFixed(1)} basis points`,
);
console.log(
  `Better of two rules: ${percent(csi.study.better_of_two.rules)}; two coins: ${percent(csi.study.better_of_two.coins)}`,
);

const said = {
  "S&P 500 headlines": report("", ["news"]),
  "AAPL ratings": report("", ["experts/AAPL-prices.csv", "experts/AAPL-ratings.csv"]),
  "TSLA ratings": report("", ["experts/TSLA-prices.csv", "experts/TSLA-ratings.csv"]),
};
for (const { symbols } of Object.values(said))
  symbols[0].forecasters = symbols[0].forecasters.filter(({ id }) => /^(majority|news|experts|hybrid)/.test(id));
table(said);

const SETUPS = [
  "setup=rsi(close, 14) < 30",
  "setup=hammer and low <= lowest(low, 20) and rsi(close, 14) < 30",
  "setup=close > sma(close, 200) and rsi(close, 2) < 10",
  "setup=close >= highest(close, 55) and volume > 1.5 * sma(volume, 20)&hold=20&stop=2",
  "setup=crosses_above(sma(close, 50), sma(close, 200))&hold=20",
];
const MARKETS = { "44 daily series": "daily", "200 CSI stocks": "csi-200.zip" };

function judged(name, { verdict, comparison, train, test }) {
  const lead = (part) =>
    part[comparison] ? `${(100 * (part[comparison].own - part[comparison].base)).toFixed(2)}%` : "";
  row(name, train.trades.toLocaleString("en"), `\`${comparison}\``, lead(train), lead(test), `\`${verdict}\``);
}

for (const [market, path] of Object.entries(MARKETS)) {
  console.log();
  row(market, "trades", "against", "lead in training", "in the test", "verdict");
  row(...Array(6).fill("---"));
  const reports = SETUPS.map((setup) => report(setup, [path]));
  for (const [place, { setup }] of reports.entries()) judged(`\`${SETUPS[place].slice(6)}\``, setup.variants[0]);
  const tested = reports[0].pooled.filter(({ verdict }) => verdict !== "too_few");
  const passed = tested.filter(({ verdict }) => verdict !== "chance");
  for (const pattern of passed.slice(0, 5))
    judged(`\`${pattern.pattern}\` ${pattern.signal ?? ""}, ${pattern.side}`, pattern);
  const count = (test) => passed.filter(test).length;
  const kept = count(({ test, comparison }) => test[comparison]?.own > test[comparison]?.base);
  console.log(
    `\nOf ${tested.length} patterns, ${passed.length} pass, ${kept} of them keep their sign in the test part, ` +
      `${count(({ verdict }) => verdict !== "unconfirmed")} are confirmed and ${count(({ verdict }) => verdict === "pays")} pay.`,
  );
}
