// Each of these must end in a right result or a clear message, with the data still there and no reload.

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { priceFile } from "../bench/prices.js";
import { expect, file, SAMPLE, test, VIEWS } from "./app.js";

const barCounts = async (app) => (await app.report()).symbols.map((symbol) => symbol.bars);
const slider = (page) => page.locator("input[name=gap]");
const stocks = (count) => Array.from({ length: count }, (_, seed) => priceFile(5000, { seed: seed + 1 }));
const scores = ({ symbols }) => symbols.map(({ patterns, forecasters }) => [patterns, forecasters]);

test("reading shows progress, and can be cancelled or overtaken by another file", async ({ app, page }) => {
  await app.start();
  const many = Array(14).fill(priceFile(1_000_000));
  await app.open(many, "working");
  await expect.poll(() => page.getByLabel("Progress").evaluate((bar) => bar.value)).toBeGreaterThan(0);
  await app.button("Cancel").click();
  await app.is("ready");
  expect(await barCounts(app)).toEqual([5105]);
  await app.open(many, "working");
  await app.open(priceFile(10));
  expect(await barCounts(app)).toEqual([10]);
});

test("a second file takes over at any moment of the first one's opening", async ({ app, page }) => {
  await app.visit();
  const marked = (name) => page.waitForFunction((name) => performance.getEntriesByName(name).length, name);
  const moments = [
    () => {},
    () => page.evaluate(() => new Promise(requestAnimationFrame)),
    () => marked("chart-drawn"),
    () => marked("patterns-ranked"),
    () => expect(page.locator("#mined")).toContainText("of 300,000 bars"),
    () => app.is("ready"),
  ];
  for (const [round, moment] of moments.entries()) {
    await page.evaluate(() => performance.clearMarks());
    await page.setInputFiles("#open-files", priceFile(300_000));
    await moment();
    await app.open(priceFile(600 + round));
    await expect(page.locator("#mined")).toContainText(`of ${600 + round} bars`);
    expect(await barCounts(app)).toEqual([600 + round]);
  }
});

test("sliders dragged during a long job end in the result for where they stop", async ({ app, page }) => {
  await app.start("#gap=0.9&prior=10", priceFile(300_000));
  const expected = await app.report();
  await app.visit("#gap=0.5");
  await app.open(priceFile(300_000), "working");
  await page.locator("#records").waitFor();
  for (let step = 1; step <= 20; step++) {
    await slider(page).fill(String((50 + 2 * step) / 100));
    await page.locator("input[name=prior]").fill(String(step / 2));
  }
  await app.is("ready");
  expect(scores(await app.report())).toEqual(scores(expected));
  await expect(page.locator("#records tr.selectable").first()).toContainText(
    expected.symbols[0].patterns[0].weighted_pacc.toFixed(2),
  );
});

for (const [what, files, counts] of [
  ["The analysis of a long series", () => priceFile(1_000_000), [1_000_000]],
  ["A scan of many symbols", () => stocks(120), Array(120).fill(5000)],
]) {
  test(`${what} can be stopped, and taken up again`, async ({ app, page }) => {
    await app.visit("#tab=symbols");
    await app.open(files(), "working");
    await page.waitForFunction(() => performance.getEntriesByName("patterns-ranked").length);
    await app.button("Stop the analysis").click();
    await app.is("error");
    await expect(page.getByRole("alert")).toContainText("You stopped the analysis");
    await expect.poll(() => page.workers().length).toBe(1);
    await expect(page.locator("#readout")).toContainText(/C [\d,.]+/);
    await app.button("Try again").click();
    await app.is("ready");
    expect(await barCounts(app)).toEqual(counts);
  });
}

test("a question, an export and a chance level can each be cancelled", async ({ app, page }) => {
  await app.start("", priceFile(1_000_000));
  await app.open(file("ambiguous.csv", "01/02/2024,1,2,1,2\n01/03/2024,2,3,2,3\n"), "question");
  await page.getByRole("dialog").waitFor();
  await page.keyboard.press("Escape");
  await app.is("ready");

  const downloads = [];
  page.on("download", (download) => downloads.push(download.suggestedFilename()));
  await page.locator("#export-features").dispatchEvent("click");
  await app.button("Cancel").click();
  await page.locator("#records tr.selectable").first().click();
  await page.getByLabel("Shuffling…").waitFor({ state: "attached" });
  await app.button("Clear the selection").click();
  expect(JSON.parse(await app.save("#export-json")).symbols).toMatchObject([{ bars: 1_000_000 }]);
  expect(downloads).toEqual([expect.stringMatching(/report\.json$/)]);
});

const FAULTS = {
  panics: () => {
    // No message starts with these bytes.
    self.onmessage({ data: [new Uint8Array([99])] });
  },
  "runs out of memory": () => {
    const { memory } = wasm_bindgen.initSync();
    memory.grow(65_536 - memory.buffer.byteLength / 65_536);
  },
};

for (const [name, fault] of Object.entries(FAULTS)) {
  test(`a worker that ${name} loses nothing`, async ({ app, page }) => {
    app.expectsErrors = true;
    await app.start();
    const before = await app.report();
    await app.open(Array(14).fill(priceFile(1_000_000)), "working");
    await page
      .workers()[0]
      .evaluate(fault)
      .catch(() => {});
    await expect(page.getByRole("alert")).toContainText(name === "panics" ? "a fault in Wickwise" : "lack of memory");
    await app.button("Dismiss").click();
    await app.is("ready");
    expect(await app.report()).toEqual(before);
  });
}

function withOneOddHigh() {
  const rows = readFileSync(priceFile(40_000), "utf8").split("\n");
  const cells = rows[30_002].split(",");
  return file("odd.csv", rows.with(30_002, cells.with(2, `${cells[2]}0123`).join(",")).join("\n"));
}

for (const [kind, prices] of [
  ["long symbol", () => priceFile(600_000)],
  ["short symbol", () => priceFile(2500)],
  ["symbol in cents but for one price", withOneOddHigh],
]) {
  test(`a ${kind} reaches a new worker whole`, async ({ app, page }) => {
    await app.start("", prices());
    const before = await app.save("#export-bars");
    app.expectsErrors = true;
    const [old] = page.workers();
    await Promise.all([old.waitForEvent("close"), old.evaluate(FAULTS.panics).catch(() => {})]);
    expect((await app.save("#export-bars")).equals(before)).toBe(true);
  });
}

test("whichever job a worker dies in, the page says so and can try again", async ({ app, page }) => {
  app.expectsErrors = true;
  await app.start();
  for (const [ask, result, text] of [
    [() => slider(page).fill("0.9"), "#mined", "records"],
    [() => page.evaluate(() => location.assign("#gap=0.9&sma=on")), "#readout", "SMA 50"],
    [() => page.locator("#records tr.selectable").nth(1).click(), "#chance", "shuffled"],
  ]) {
    await page.workers()[0].evaluate(() => {
      self.onmessage = () => {
        throw new Error("broken");
      };
    });
    await ask();
    await expect(page.getByRole("alert")).toContainText("The worker stopped");
    await app.button("Try again").click();
    await expect(page.locator(result)).toContainText(text);
    await app.is("ready");
    await expect.poll(() => page.workers().length).toBe(1);
  }
});

test("a scanner that dies is started again", async ({ app, page }) => {
  app.expectsErrors = true;
  await app.visit("#tab=symbols");
  await app.open(stocks(120), "working");
  await expect(page.locator("#scanner tr.selectable").first()).toBeVisible();
  await page
    .workers()[1]
    .evaluate(FAULTS.panics)
    .catch(() => {});
  await expect(page.locator("#scanner .lead")).toContainText(/The analysis stopped at [1-9]\d* of 120 symbols/);
  await app.button("Try again").click();
  await app.is("ready");
  await expect(page.locator("#scanner .lead")).toContainText("of 120 symbols show");
});

test("a file that has gone from the disk fails alone", async ({ app, page }, info) => {
  const paths = ["first", "gone", "last"].map((name) => info.outputPath(`${name}.csv`));
  for (const path of paths) writeFileSync(path, readFileSync(SAMPLE));
  await app.visit();
  await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", "<input id=held type=file multiple>"));
  await page.setInputFiles("#held", paths);
  await page.evaluate(() => [...held.files].map((chosen) => chosen.size));
  rmSync(paths[1]);
  await page.evaluate(() => {
    const input = Object.assign(document.querySelector("#open-files"), { files: held.files });
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
  await app.is("ready");
  const { symbols, failures } = await app.report();
  expect(symbols.map((symbol) => symbol.symbol)).toEqual(["first", "last"]);
  expect(failures[0].message).toMatch(/^gone.csv: it could not be read/);
});

/** Goes through every tab and export, and checks that none shows a value that is no figure. */
async function tour(app, page) {
  const check = async () => {
    await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
    expect(await page.locator("body").innerText()).not.toMatch(/NaN|\binf\b|undefined|hit a fault|worker stopped/);
  };
  for (const view of VIEWS) await app.show(...view).then(check);
  await app.button(/A short lesson/).click();
  await page.getByRole("dialog").waitFor();
  for (const step of await page.locator("dialog .chips button").all()) await step.click().then(check);
  await page.keyboard.press("Escape");
  for (const name of [
    "html",
    "patterns",
    "bars",
    "working",
    "segments",
    "scores",
    "forecasts",
    "classic",
    "features",
    "experts",
  ]) {
    expect((await app.download(`#export-${name}`)).toString(), name).not.toMatch(/NaN/);
  }
}

const EXTREMES = [
  "train=0.1&gap=0&tail=0&prior=0&min=4294967295&window=20&folds=50&horizon=60&cost=500&ema_period=200&model_rows=100&select=aaaaaaaaaaaaaaaaaaaaaaaa.up",
  "train=1&gap=1&tail=1&prior=100&window=1&folds=1&ema_period=2&timeframe=3mo&log=on&select=60.neutral.confirmed",
  "ema=on&ema_bars=1000&bollinger=on&bollinger_bars=2&oscillator=macd&macd_fast=1000&macd_slow=2&macd_signal=1&calls=on&segments=on&change_points=on&bars=4294967294-4294967295",
];

for (const bars of [1, 2, 10]) {
  test(`a file of ${bars} opens under usual and extreme settings`, async ({ app, page }) => {
    await app.start("", priceFile(bars));
    await expect(page.locator("#findings")).toContainText("Too few bars to tell");
    await page.locator("#chart").click();
    await tour(app, page);
    for (const [tab, kind] of [
      ["News", "headlines"],
      ["Experts", "ratings"],
    ]) {
      await app.show("Forecast", tab);
      await app.button(`Try made-up ${kind}`).click();
      await page.locator("#files").waitFor();
    }
    await page.getByRole("tab", { name: "Forecast" }).click();
    await app.button("Run the SVMs").click();
    await expect(page.locator("#models")).toContainText("The SVMs are on the leaderboard");
    expect(await barCounts(app)).toEqual([bars]);
    for (const fragment of EXTREMES) {
      await app.visit(`#${fragment}`);
      await app.is("ready");
      await tour(app, page);
    }
  });
}

test("extreme values in a link give results, and absurd ones a message", async ({ app, page }) => {
  await app.start();
  const before = await app.report();
  for (const fragment of EXTREMES) {
    await app.visit(`#${fragment}`);
    await app.is("ready");
    await tour(app, page);
  }
  for (const [fragment, message] of [
    ["train=1e308", "train must be a number from 0.1 to 1"],
    ["gap=NaN&tail=-Infinity", "tail must be a number from 0 to 1"],
    ["folds=99999999999999999999", "folds must be a whole number from 1 to 50"],
    ["window=%E0%A4%A", "window must be a whole number"],
    [`tab=${"x".repeat(100_000)}`, "tab must be one of"],
    ["gap=0.5&bars=9-1", "not a valid bars"],
    ["gap=0.5&select=999.up", "not a valid select"],
    ["gap=0.5&select=<b>.up", "“<b>.up” is not a valid select"],
    ["gap=0.5&symbol=NOPE", "“NOPE”, which is not open"],
    ["from=2030-01-01&to=0000-01-01", "no bars in the chosen date range"],
  ]) {
    await app.visit(`#${fragment}`);
    await expect(page.locator(".banners")).toContainText(message);
  }
  await app.button("Use all dates").click();
  await app.is("ready");
  expect(await app.report()).toEqual(before);
});

test("opening and closing a large file twenty times leaks nothing", async ({ app, page, context }) => {
  test.slow();
  const session = await context.newCDPSession(page);
  const usage = async () => {
    // The first screen's example comes from the new worker, and its nodes must be in both counts.
    await expect(page.locator("#example-result")).toContainText("is a finding");
    expect(page.workers()).toHaveLength(1);
    for (let round = 0; round < 3; round++) await session.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
    const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
    const inWorker = await page.workers()[0].evaluate(() => wasm_bindgen.initSync().memory.buffer.byteLength);
    // The page's exports have been given short names.
    const inPage = await page.evaluate(
      () => Object.values(wasmBindings.initSync()).find((part) => part instanceof WebAssembly.Memory).buffer.byteLength,
    );
    const megabytes = (usedSize + backingStorageSize + inPage) / 1e6;
    // The bars alone are 48 MB, and the table 3 MB.
    expect(megabytes + inWorker / 1e6).toBeLessThan(48);
    return { megabytes, nodes, listeners: jsEventListeners };
  };
  await app.visit();
  let early;
  for (let round = 1; round <= 20; round++) {
    await page.setInputFiles("#open-files", priceFile(1_000_000));
    await expect(page.locator("#mined")).toContainText("of 1,000,000 bars");
    await app.menu("Open");
    await app.button("Close all").click();
    await app.is("empty");
    // The worker is replaced after closing, and the files' memory is given back some time after that.
    if (round === 5)
      await expect(async () => {
        early = await usage();
      }).toPass({ timeout: 30_000 });
  }
  await expect(async () => {
    const late = await usage();
    expect(late.megabytes).toBeLessThan(early.megabytes + 5);
    expect(late.nodes).toBeLessThan(early.nodes + 50);
    expect(late.listeners).toBeLessThan(early.listeners + 10);
  }).toPass({ timeout: 30_000 });
});

for (const [lack, remove] of Object.entries({
  wasm: () => delete window.WebAssembly,
  SIMD: () => Object.assign(WebAssembly, { validate: () => false }),
})) {
  test(`a browser with no ${lack} is told which ones work`, async ({ app, page }) => {
    await page.addInitScript(remove);
    await page.goto(app.url);
    await expect(page.getByRole("alert")).toContainText("Use a current Chrome, Edge, Firefox or Safari");
  });
}
