// Small files, and a piece of work that uses everything that is kept.

import { expect, file, HEADER } from "./app.js";

const AMBIGUOUS = file(
  "Own.csv",
  `${HEADER}01/02/2024,100,104,98,102\n01/03/2024,51,53,50,52\n01/04/2024,52,54,51,53\n`,
);
export const HEADLINES = file("news.csv", "Date,Headline\n2024-02-15,A zebra gains\n");

/** Uses everything that is kept: an answer, a split, headlines, a term list and a setting. */
export async function work(app) {
  await app.visit("#gap=0.3");
  await app.open(AMBIGUOUS, "question");
  await app.page.getByRole("radio", { name: "Day first" }).check();
  await app.button("Open it this way").click();
  await app.button(/Adjust for 2:1/).click();
  await app.open([HEADLINES, file("terms.csv", "term,sign\nzebra,negative\n")]);
  await expectWork(app);
}

export async function expectWork(app) {
  await expect(app.page.locator(".articles li")).toContainText("Vote −2");
  const { settings, symbols } = await app.report();
  expect([settings.gap, symbols.length]).toEqual([0.3, 1]);
  expect(symbols[0]).toMatchObject({ symbol: "Own", bars: 3, first: { time: "2024-02-01T00:00:00", close: 51 } });
}

/** The days from `first` up to `end` of one made-up history, which `seed` tells from others. */
export function history(name, first, end, { seed = 0, scale = 1 } = {}) {
  const close = (day) => (100 + 40 * seed + 9 * Math.sin(day / (7 + seed)) + 2 * Math.sin(day * day + seed)) * scale;
  const row = (day) => {
    const [open, last] = [close(day - 1), close(day)];
    const prices = [open, Math.max(open, last) + scale, Math.min(open, last) - scale, last];
    const date = new Date(Date.UTC(2023, 0, 1 + day)).toISOString().slice(0, 10);
    return `${date},${prices.map((price) => price.toFixed(4))}\n`;
  };
  return file(name, HEADER + Array.from({ length: end - first }, (_, day) => row(first + day)).join(""));
}
