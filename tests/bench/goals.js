// The speed goals, each beside its peer.

import { readFileSync } from "node:fs";
import { frames, inTab, median, medians, open, reload, slide } from "./harness.js";
import { marketFile, priceFile } from "./prices.js";
import { count, header, longest, megabytes, ms, row, versus, within } from "./table.js";

const MILLION = 1_000_000;
const MARKERS = 10_000;
const SAMPLE = "static/samples/sp500.csv";
const heading = (title) => header(title, "Wickwise", "peer", "ratio", "goal");
const peerChart = (bars) =>
  medians(5, () => inTab("peer", "", (page) => open(page, priceFile(bars), { until: "chart-drawn" })));

export async function opening() {
  heading("From choosing the file");
  for (const [bars, goal] of [
    [2500, 1],
    [100_000, 3],
    [MILLION, 7.2],
  ]) {
    const ours = await medians(5, () => inTab("ours", "", (page) => open(page, priceFile(bars))));
    const peer = await peerChart(bars);
    versus(`Chart drawn, ${count(bars)} bars`, ours.chart, peer.chart, goal);
    if (bars < MILLION) continue;
    versus("Both scores ranked, 1,000,000 bars", ours.table, peer.chart, 4.3);
    versus("`ready`, 1,000,000 bars", ours.ready, peer.chart, 1);
    versus("Peak memory growth, 1,000,000 bars", ours.memory, peer.memory, 4.9, megabytes);
  }
}

export async function panning() {
  heading("A frame of pan or zoom, 1,000,000 bars");
  const ours = await inTab("ours", "", async (page) => {
    await open(page, priceFile(MILLION));
    await page.getByRole("searchbox").fill("aee");
    await page.keyboard.press("Enter");
    await page.waitForSelector("#chance");
    const marks = (await page.locator("#step").textContent()).match(/[\d,]+/g).at(-1);
    const times = {};
    for (const range of ["latest", "1D", "All"]) {
      if (range !== "latest") await page.getByRole("button", { name: range, exact: true }).click();
      times[range] = await frames(page);
    }
    await page.evaluate(() => location.assign("#segments=on&change_points=on&calls=on&ema=on"));
    await page.getByRole("button", { name: "1D", exact: true }).click();
    await page.waitForTimeout(1000);
    return { marks, ...times, overlaid: await frames(page) };
  });
  await inTab("peer", "", async (page) => {
    await open(page, priceFile(MILLION), { until: "chart-drawn" });
    await page.evaluate((markers) => addMarkers(markers), MARKERS);
    for (const [range, bars] of [
      ["latest", 123],
      ["1D", 1440],
    ]) {
      await page.evaluate((bars) => showLast(bars), bars);
      versus(
        `Median with ${count(bars)} bars in view; ${ours.marks} marks against ${count(MARKERS)}`,
        median(ours[range]),
        median(await frames(page)),
        2,
      );
    }
  });
  within("Slowest of those, and with all bars in view", Math.max(...ours.latest, ...ours["1D"], ...ours.All), 16);
  within("Slowest with every overlay too", Math.max(...ours.overlaid), 16);
}

export async function sliding() {
  heading("Slider moved to table repainted");
  for (const [name, file, goal] of [
    ["The S&P 500 sample, 5,105 days", SAMPLE, 16.7],
    ["1,000,000 bars", priceFile(MILLION), 100],
  ]) {
    const { time } = await inTab("ours", "", async (page) => {
      await open(page, file);
      return medians(15, () => slide(page));
    });
    within(name, time, goal);
  }
}

export async function scale() {
  heading("Much data");
  const files = Array.from({ length: 800 }, (_, seed) => priceFile(500, { seed: seed + 1 }));
  const study = await medians(3, () => inTab("ours", "#tab=symbols", (page) => open(page, files)));
  versus("800 files of 500 bars to `ready`; the peer has a million", study.ready, (await peerChart(MILLION)).chart, 1);

  const visit = await medians(3, () =>
    inTab("ours", "#tab=symbols", async (page) => {
      const { list } = await open(page, marketFile(200, 2500));
      return { first: list, again: (await reload(page)).list };
    }),
  );
  within(`A reload of 200 symbols to today's list, which first took ${ms(visit.first)}`, visit.again, visit.first / 3);

  const long = await inTab("ours", "", (page) => open(page, priceFile(10 * MILLION)));
  within("Peak memory growth, 10,000,000 bars", long.memory, 1500, megabytes);
  row("Its chart, scores and `ready`", [long.chart, long.table, long.ready].map(ms).join(", "), "", "", "");
  row("A task over 50 ms in either", longest(Math.max(study.longest, long.longest)), "", "", "none");
}

export async function svm() {
  heading("RBF SVM fit, 5,000 × 10");
  const table = await inTab("ours", "", async (page) => {
    await open(page, priceFile(7500, { seed: 3 }));
    const arrival = page.waitForEvent("download");
    await page.locator("#export-features").dispatchEvent("click");
    return readFileSync(await (await arrival).path(), "utf8");
  });
  for (const limit of [1, 512]) {
    const fit = (solver) =>
      medians(3, () => inTab("svm", "", (page) => page.evaluate((given) => fit(...given), [solver, table, limit])));
    const [ours, peer] = [await fit("ours"), await fit("peer")];
    const same = [...ours.calls].filter((call, index) => call === peer.calls[index]).length;
    versus(
      `C = ${limit}; ${count(same)} of ${count(ours.calls.length)} unseen calls the same`,
      ours.time,
      peer.time,
      2,
    );
  }
}
