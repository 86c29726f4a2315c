// A fresh tab for each measurement, with probes that watch it from the outside.

import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { launchOptions } from "../../scripts/chromium.js";
import { serve } from "../../scripts/server.js";

const browser = await chromium.launch(launchOptions());
const hosts = { ours: await serve("dist"), peer: await serve("tests/bench") };
export const version = browser.version();

export async function finish() {
  await browser.close();
  for (const { server } of Object.values(hosts)) server.close();
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

function probes() {
  window.probe = { longest: 0 };
  addEventListener("change", () => Object.assign(probe, { chosen: performance.now(), settled: undefined }), true);
  new PerformanceObserver((tasks) => {
    for (const task of tasks.getEntries()) if (probe.chosen) probe.longest = Math.max(probe.longest, task.duration);
  }).observe({ type: "longtask" });
  new MutationObserver(() => {
    if (/ready|error/.test(document.body.dataset.state)) probe.settled = performance.now();
  }).observe(document, { subtree: true, attributeFilter: ["data-state"] });
  /** Resolves when the frame that is being made has been drawn. */
  window.frameEnd = () =>
    new Promise((done) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = done;
      port2.postMessage(0);
    });
}

/** Megabytes that each tab's process, workers included, holds now or has held at most. Linux only. */
async function memory(field) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const read = ({ id }) => {
    try {
      return [id, Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${id}/status`, "utf8"))[1]) / 1024];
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
  await page.goto(hosts[side].url + (side === "peer" ? "peer.html" : fragment));
  await page.waitForSelector("body[data-state=empty] #open-files", { state: "attached" });
  await page.waitForTimeout(700);
  const result = await work(page);
  await context.close();
  return result;
}

/** Milliseconds from choosing the files to each stage, the longest task on the page thread, and the growth of memory. */
export async function open(page, files, { until = "settled" } = {}) {
  const before = await memory("VmRSS");
  await page.setInputFiles("#open-files", files);
  const hasArrived = (until) => (until === "settled" ? probe.settled : performance.getEntriesByName(until).length);
  await page.waitForFunction(hasArrived, until, { polling: 250 });
  await page.waitForTimeout(100);
  const times = await page.evaluate(() => {
    const mark = (name) => performance.getEntriesByName(name)[0]?.startTime - probe.chosen;
    return {
      chart: mark("chart-drawn"),
      table: mark("patterns-ranked"),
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
    while (document.querySelector("[aria-busy=true], .banner.working, [data-state=working]"));
    await frameEnd();
    const time = performance.now() - start;
    await new Promise((done) => setTimeout(done, 100));
    return { time, longest: probe.longest };
  })()`);
}

/** The page thread's milliseconds for each of 120 frames of panning and zooming, and the frames a second. */
export function frames(page) {
  return page.evaluate(async () => {
    const target = document.querySelectorAll("#chart canvas")[1];
    const { left, top } = target.getBoundingClientRect();
    const [times, began] = [[], performance.now()];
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
    return { times, rate: 120_000 / (performance.now() - began) };
  });
}
