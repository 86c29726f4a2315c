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

/** A one-minute series with prices in cents, written once to the temporary folder. Returns its path. */
export function priceFile(bars, { dialect = "plain", shape = "walk", seed = 1 } = {}) {
  const folder = join(tmpdir(), "wickwise-prices");
  const path = join(folder, `${shape}-${dialect}-${bars}-${seed}.csv`);
  if (existsSync(path)) return path;
  mkdirSync(folder, { recursive: true });
  const { separator, price } = DIALECTS[dialect];
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const random = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const reach = (most) => (shape === "flat" ? 0 : Math.floor(random() * most));
  const unfinished = `${path}.${process.pid}`;
  const file = openSync(unfinished, "w");
  let text = `${["Date", "Open", "High", "Low", "Close", "Volume"].join(separator)}\n`;
  for (let bar = 0, close = 50_000; bar < bars; bar++) {
    const open = close + reach(3) - reach(3);
    close += close < 1000 ? 5 : SHAPES[shape](random, bar);
    const prices = [open, Math.max(open, close) + reach(5), Math.min(open, close) - reach(5), close].map(price);
    text += `${[timeOf(bar), ...prices, reach(900)].join(separator)}\n`;
    if (text.length > 1 << 20 || bar === bars - 1) {
      writeSync(file, text);
      text = "";
    }
  }
  closeSync(file);
  renameSync(unfinished, path);
  return path;
}
