// Made-up price files, for benchmarks and browser tests.

import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const DIALECTS = {
  plain: { separator: ",", price: (cents) => (cents / 100).toFixed(2) },
  "full precision": { separator: ",", price: (cents) => String(cents / 100.0137) },
  quoted: { separator: ",", price: (cents) => `"$${(cents / 100).toFixed(2)}"` },
  "decimal comma": { separator: ";", price: (cents) => (cents / 100).toFixed(2).replace(".", ",") },
};

/** Each gives the step of the close, in cents. */
export const SHAPES = {
  walk: (random) => Math.round((random() + random() + random() - 1.5) * 12),
  "endless rise": () => 1,
  flat: () => 0,
  "long runs": (random, bar) => (Math.floor(bar / 3001) % 2 ? -1 : 1) * (1 + Math.floor(random() * 3)),
};

export const timeOf = (bar) =>
  new Date(Date.UTC(2005, 0, 3) + bar * 60_000).toISOString().slice(0, 19).replace("T", " ");

function generator(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Writes a file to the temporary folder unless it is there, from the pieces that `make` yields. Returns its path. */
function written(name, make) {
  const folder = join(tmpdir(), "wickwise-prices");
  const [path, unfinished] = [join(folder, name), join(folder, `${name}.${process.pid}`)];
  if (existsSync(path)) return path;
  mkdirSync(folder, { recursive: true });
  const file = openSync(unfinished, "w");
  for (const piece of make()) writeSync(file, piece);
  closeSync(file);
  renameSync(unfinished, path);
  return path;
}

/** Daily random walks with a shared factor, in one file. */
export function marketFile(symbols, bars) {
  return written(`market-${symbols}-${bars}.csv`, function* () {
    const random = generator(3);
    const shock = () => random() + random() + random() - 1.5;
    const days = Array.from({ length: bars }, (_, bar) => ({
      date: new Date(Date.UTC(2010, 0, 4 + bar + 2 * Math.floor(bar / 5))).toISOString().slice(0, 10),
      shared: 0.015 * shock(),
    }));
    yield "Symbol,Date,Open,High,Low,Close,Volume\n";
    for (let symbol = 0; symbol < symbols; symbol++) {
      let close = 100 + 200 * random();
      const row = ({ date, shared }) => {
        const open = close * (1 + 0.005 * shock());
        close = open * (1 + shared + 0.025 * shock());
        const wick = () => 0.012 * close * random() * random();
        const prices = [open, Math.max(open, close) + wick(), Math.min(open, close) - wick(), close];
        return `S${symbol},${date},${prices.map((price) => price.toFixed(2))},${Math.round(1e5 + 1e6 * random())}\n`;
      };
      yield days.map(row).join("");
    }
  });
}

/** A one-minute series with prices in cents. */
export function priceFile(bars, { dialect = "plain", shape = "walk", seed = 1 } = {}) {
  return written(`${shape}-${dialect}-${bars}-${seed}.csv`, () =>
    minutes(bars, DIALECTS[dialect], shape, generator(seed)),
  );
}

function* minutes(bars, { separator, price }, shape, random) {
  const reach = (most) => (shape === "flat" ? 0 : Math.floor(random() * most));
  let text = `${["Date", "Open", "High", "Low", "Close", "Volume"].join(separator)}\n`;
  for (let bar = 0, close = 50_000; bar < bars; bar++) {
    const open = close + reach(3) - reach(3);
    close += close < 1000 ? 5 : SHAPES[shape](random, bar);
    const prices = [open, Math.max(open, close) + reach(5), Math.min(open, close) - reach(5), close].map(price);
    text += `${[timeOf(bar), ...prices, reach(900)].join(separator)}\n`;
    if (text.length > 1 << 20 || bar === bars - 1) {
      yield text;
      text = "";
    }
  }
}
