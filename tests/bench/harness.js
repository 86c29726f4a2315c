// A fresh tab for each measurement, with probes that watch it from the outside.

import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { launchOptions } from "../../scripts/browsers.js";
import { serve } from "../../scripts/server.js";

const browser = await chromium.launch(launchOptions());
const hosts = { ours: await serve("dist"), peers: await serve("tests/bench") };
export const version = browser.version();

export async function finish() {
  await browser.close();
  for (const { server } of Object.values(hosts)) server.close();
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** The median of each figure over several runs. */
export async function medians(runs, measure) {
  const results = [];
  for (let run = 0; run < runs; run++) results.push(await measure());
  return Object.fromEntries(Object.keys(results[0]).map((key) => [key, median(results.map((result) => result[key]))]));
}

function probes() {
  window.probe = { longest: 0 };
  addEventListener("change", () => Object.assign(probe, { chosen: performance.now(), settled: undefined }), true);
  new PerformanceObserver((tasks) => {
    for (const { startTime, duration } of tasks.getEntries()) {
      // Before the change event, the browser is making the list of files.
      const own = Math.min(duration, startTime + duration - (probe.chosen ?? 0));
      if (own > 50) probe.longest = Math.max(probe.longest, own);
    }
  }).observe({ type: "longtask" });
  new MutationObserver(() => {
    if (/ready|error/.test(document.body.dataset.state)) probe.settled = performance.now();
  }).observe(document, { subtree: true, attributeFilter: ["data-state"] });
  const listing = new MutationObserver(() => {
    if (!document.getElementById("sightings")) return;
    probe.listed = performance.now();
    listing.disconnect();
  });
  if (location.hash.includes("tab=symbols")) listing.observe(document, { subtree: true, childList: true });
  /** Resolves when the frame that is being made has been drawn. */
  window.frameEnd = () =>
    new Promise((done) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = done;
      port2.postMessage(0);
    });
}

/** In megabytes. */
const KIB = 1024 / 1e6;

/** Megabytes that each tab's process, workers included, holds now or has held at most. Linux only. */
async function memory(field) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const read = ({ id }) => {
    try {
      return [id, Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${id}/status`, "utf8"))[1]) * KIB];
    } catch {
      return [id, Number.NaN];
    }
  };
  return new Map(processInfo.filter(({ type }) => type === "renderer").map(read));
}

/** Runs `work` in a new tab of our page or the peer's, once that is idle. */
export async function inTab(side, fragment, work) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  const page = await context.newPage();
  page.setDefaultTimeout(300_000);
  await page.addInitScript(probes);
  await page.goto(side === "ours" ? hosts.ours.url + fragment : `${hosts.peers.url}${side}.html`);
  await page.waitForSelector("body[data-state=empty]", { state: "attached" });
  await page.waitForTimeout(700);
  const result = await work(page);
  await context.close();
  return result;
}

/** Milliseconds from choosing the files to each stage, the longest task on the page thread, and the growth of memory. */
export async function open(page, files, { until = "settled" } = {}) {
  const before = await memory("VmRSS");
  await page.evaluate(() => Object.assign(probe, { longest: 0, settled: undefined }));
  await page.setInputFiles("#open-files", files);
  const hasArrived = (until) => (until === "settled" ? probe.settled : performance.getEntriesByName(until).length);
  await page.waitForFunction(hasArrived, until, { polling: 250 });
  await page.waitForTimeout(100);
  const times = await page.evaluate(() => {
    const mark = (name) =>
      performance.getEntriesByName(name).find((mark) => mark.startTime > probe.chosen)?.startTime - probe.chosen;
    return {
      chart: mark("chart-drawn"),
      table: mark("patterns-ranked"),
      list: probe.listed - probe.chosen,
      ready: probe.settled - probe.chosen,
      longest: probe.longest,
    };
  });
  const growths = [...(await memory("VmHWM"))]
    .filter(([id]) => before.has(id))
    .map(([id, peak]) => peak - before.get(id));
  return { ...times, memory: Math.max(...growths), state: await page.locator("body").getAttribute("data-state") };
}

/** Milliseconds from an action in the page until nothing in it is busy, and the longest task meanwhile. */
export function act(page, action, argument) {
  return page.evaluate(`(async () => {
    probe.longest = 0;
    const start = performance.now();
    await (${action})(${JSON.stringify(argument)});
    do await new Promise(requestAnimationFrame);
    while (document.querySelector("[aria-busy=true], .banner.working, .pending, #printed, #models progress, [data-state=working]"));
    await frameEnd();
    const time = performance.now() - start;
    await new Promise((done) => setTimeout(done, 100));
    return { time, longest: probe.longest };
  })()`);
}

/**
 * Milliseconds from an action on an element until another element's new text has been drawn. Unlike `act`, it leaves
 * out the wait for the next frame, which would be most of a short time.
 */
export function untilShown(page, shown, action, element, argument) {
  return page.evaluate(`(async () => {
    const text = () => document.querySelector(${JSON.stringify(`#panel [aria-busy=false] ${shown}`)})?.textContent;
    const before = text();
    probe.longest = 0;
    const start = performance.now();
    (${action})(document.querySelector(${JSON.stringify(element)}), ${JSON.stringify(argument)});
    await new Promise((done, fail) => {
      new MutationObserver(() => text() && text() !== before && done())
        .observe(document.body, { subtree: true, attributes: true, childList: true });
      setTimeout(() => fail(new Error(panel.innerText)), 60_000);
    });
    const updated = performance.now() - start;
    await new Promise(requestAnimationFrame);
    const painting = performance.now();
    await frameEnd();
    const time = updated + performance.now() - painting;
    await new Promise((done) => setTimeout(done, 300));
    return { time, longest: probe.longest };
  })()`);
}

/** The page thread's milliseconds for each of 120 frames of panning and zooming. */
export function frames(page) {
  return page.evaluate(async () => {
    const target = document.querySelectorAll("#chart canvas")[1];
    const { left, top } = target.getBoundingClientRect();
    const times = [];
    for (let frame = 0; frame < 120; frame++) {
      const way = frame % 20 < 10 ? -1 : 1;
      const delta = frame < 60 ? { deltaX: 8 * way } : { deltaY: 12 * way };
      const started = new Promise((done) => requestAnimationFrame(() => done(performance.now())));
      const before = performance.now();
      target.dispatchEvent(
        new WheelEvent("wheel", { ...delta, clientX: left + 500, clientY: top + 150, bubbles: true, cancelable: true }),
      );
      const handling = performance.now() - before;
      const start = await started;
      await frameEnd();
      times.push(handling + performance.now() - start);
    }
    return times;
  });
}

/** From a slider's move until the table has the new scores, plus the frame that paints them, less the wait for it. */
export function slide(page) {
  return page.evaluate(async () => {
    await new Promise((done) => setTimeout(done, 200));
    const [slider, panel] = [document.querySelector("input[name=gap]"), document.querySelector("#panel > .outcome")];
    const rescored = new Promise((done) =>
      new MutationObserver(() => panel.ariaBusy === "false" && done()).observe(panel, { attributes: true }),
    );
    await new Promise(requestAnimationFrame);
    await frameEnd();
    const start = performance.now();
    slider.stepUp();
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await rescored;
    const updated = performance.now() - start;
    await new Promise(requestAnimationFrame);
    const painting = performance.now();
    await frameEnd();
    return { time: updated + performance.now() - painting };
  });
}

/** Milliseconds from a reload to the chart, and to today's list if that is open. */
export async function reload(page) {
  await page.waitForSelector("body[data-storage=saved]");
  await page.reload();
  await page.waitForFunction(() => probe.settled, null, { polling: 250 });
  return page.evaluate(() => ({
    time: performance.getEntriesByName("chart-drawn")[0].startTime,
    list: probe.listed,
    longest: probe.longest,
  }));
}
