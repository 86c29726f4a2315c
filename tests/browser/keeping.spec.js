import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { App, expect, file, HEADER, SAMPLE, test } from "./app.js";

const AMBIGUOUS = file(
  "Own.csv",
  `${HEADER}01/02/2024,100,104,98,102\n01/03/2024,51,53,50,52\n01/04/2024,52,54,51,53\n`,
);
const HEADLINES = file("news.csv", "Date,Headline\n2024-02-15,A zebra gains\n");
const days = (name, ...numbers) =>
  file(name, HEADER + numbers.map((day) => `2024-05-${day},${day},30,9,${day}\n`).join(""));

/** Uses everything that is kept: an answer, a split, headlines, a term list and a setting. */
async function work(app) {
  await app.visit("#gap=0.3");
  await app.open(AMBIGUOUS, "question");
  await app.page.getByRole("radio", { name: "Day first" }).check();
  await app.button("Open it this way").click();
  await app.button(/Adjust for 2:1/).click();
  await app.open([HEADLINES, file("terms.csv", "term,sign\nzebra,negative\n")]);
  await expectWork(app);
}

async function expectWork(app) {
  await expect(app.page.locator(".articles li")).toContainText("Vote −2");
  const { settings, symbols } = await app.report();
  expect([settings.gap, symbols.length]).toEqual([0.3, 1]);
  expect(symbols[0]).toMatchObject({ symbol: "Own", bars: 3, first: { time: "2024-02-01T00:00:00", close: 51 } });
}

test("work comes back after a reload, is listed, and can be forgotten", async ({ app, page }) => {
  await work(app);
  await app.stored();
  await page.goto("about:blank");
  await app.visit();
  await expectWork(app);
  await app.open(SAMPLE);
  await app.stored();
  await app.menu("Open");
  await app.button("Stored on this device…").click();
  await expect(page.locator("#stored tbody tr")).toHaveText([/^sp500.csv/, /^Own.csv and news.csv/]);
  await app.button("Remove sp500.csv").click();
  await expect(page.locator("#stored tbody tr")).toHaveCount(1);
  await app.button("Forget everything").click();
  await expect(page.getByRole("dialog")).toContainText("No files are stored");
  await app.reload();
  await app.is("empty");
  expect(await page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
});

test("a stored file outlives the one on disk", async ({ app, page }, info) => {
  cpSync(SAMPLE, info.outputPath("gone.csv"));
  await app.start("", info.outputPath("gone.csv"));
  await app.stored();
  rmSync(info.outputPath("gone.csv"));
  await app.reload();
  await expect(page.locator("#summary")).toContainText("5,105 daily bars");
});

test("a newer file offers to extend or replace the stored symbol", async ({ app }) => {
  const bars = async () => (await app.report()).symbols.map((symbol) => symbol.bars);
  await app.start("", days("A.csv", 13, 14, 15));
  await app.stored();
  await app.open(days("A (1).csv", 15, 16));
  await app.after(() => app.button("Extend it").click());
  expect(await bars()).toEqual([4]);
  await app.stored();
  await app.reload();
  await app.is("ready");
  expect(await bars()).toEqual([4]);
  await app.stored();
  await app.open(days("A.csv", 20));
  await app.after(() => app.button("Replace it").click());
  expect(await bars()).toEqual([1]);
});

test("denied or full storage says so and loses nothing", async ({ app, page, context }) => {
  await app.visit();
  const session = await context.newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(app.url).origin, quotaSize: 1000 });
  await app.open(SAMPLE);
  await expect(page.locator(".banners")).toContainText(/could not keep these files.*full/);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(app.url).origin });
  await page.addInitScript(() => {
    const deny = () => {
      throw new DOMException("denied", "SecurityError");
    };
    IDBFactory.prototype.open = deny;
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get: deny });
  });
  await app.reload();
  await app.open(SAMPLE);
  await expect(page.locator(".banners")).toContainText("switched off for this site");
  expect((await app.report()).symbols[0].bars).toBe(5105);
});

test("two tabs keep their own files, and hear of each other's changes", async ({ app, page, context }) => {
  await app.start("", days("First.csv", 13, 14));
  await app.stored();
  const second = new App(await context.newPage(), app.url);
  await second.start("", [days("Second.csv", 13), file("terms.csv", "term,sign\nzebra,1\n")]);
  await second.stored();
  await expect(page.locator(".banners")).toContainText("Another tab changed the term list");
  for (const [tab, name] of [
    [page, "First"],
    [second.page, "Second"],
  ]) {
    await tab.reload();
    await expect(tab.locator(".symbol")).toHaveText(name);
  }
});

test("a link restores a sample, the settings, the tab, the selection and the range in a new profile", async ({
  app,
  page,
  stranger,
}) => {
  await app.visit("#prior=9");
  await app.button(/S&P 500 Real/).click();
  await page.locator("#records tr.selectable").nth(4).click();
  await app.button("Next match").click();
  await page.getByRole("tab", { name: "Compare" }).click();
  await expect(page.locator("#chart")).toHaveAttribute("aria-label", /from 2000-/);
  await app.button("Share").click();
  await stranger.page.goto(await page.locator("#link").inputValue());
  await stranger.is("ready");
  await expect(stranger.page.locator("#chart")).toHaveAttribute(
    "aria-label",
    await page.locator("#chart").getAttribute("aria-label"),
  );
  for (const part of [".formula", "[aria-selected=true]", ".symbol"])
    await expect(stranger.page.locator(part)).toHaveText(await page.locator(part).textContent());
});

test("a damaged link gets a message, and never fetches from outside the app's folder", async ({ app, page }) => {
  await app.visit("#file=../secret.csv&file=//example.org/x.csv&select=xyz.up&bars=9-1");
  await expect(page.locator(".banners")).toContainText(
    /“..\/secret.csv” is not a valid file.*“\/\/example.org.*select.*bars/,
  );
  await app.visit("#file=samples/missing.csv");
  await expect(page.getByRole("alert")).toContainText("“samples/missing.csv” could not be downloaded");
});

test("a workspace carries data and settings to a new profile, and damage is noticed", async ({ app, stranger }) => {
  await work(app);
  await app.button("Share").click();
  const saved = await app.save("#export-workspace");
  await stranger.start("", file("work.wickwise", saved));
  await expectWork(stranger);
  for (const damaged of [saved.subarray(0, -3), saved.toString().replace("104", "105"), "nonsense"]) {
    await stranger.open(file("bad.wickwise", damaged), "error");
    await expect(stranger.page.getByRole("alert")).toContainText("damaged or cut short");
  }
  await expectWork(stranger);
});

test("a workspace's term list stays with its files, and the reader's own with the others", async ({ app, page }) => {
  const vote = page.locator(".articles li");
  const own = [file("Mine.csv", `${HEADER}2024-02-14,1,2,1,2\n2024-02-16,2,3,2,3\n`), HEADLINES];
  await app.start("#tab=news", [...own, file("terms.csv", "term,sign\nzebra,positive\n")]);
  await expect(vote).toContainText("Vote +2");
  await app.stored();
  await app.open("tests/fixtures/format-1.wickwise");
  await expectWork(app);
  await app.stored();
  await app.reload();
  await expectWork(app);
  await app.open(own);
  await expect(vote).toContainText("Vote +2");
});

test("a workspace of format 1 opens", async ({ app }) => {
  await app.start("", "tests/fixtures/format-1.wickwise");
  await expectWork(app);
});

test("a database of format 1 opens", async ({ app, page }) => {
  await page.goto(`${app.url}icon.svg`);
  await page.evaluate(
    ({ local, records }) => {
      Object.assign(localStorage, local);
      const request = indexedDB.open("wickwise", 1);
      request.onupgradeneeded = () => {
        const desks = request.result.createObjectStore("desks");
        for (const record of records)
          desks.put(
            record.with(
              3,
              record[3].map((text) => new Blob([text])),
            ),
            record[0],
          );
      };
      return new Promise((done) => request.addEventListener("success", () => done(request.result.close())));
    },
    JSON.parse(readFileSync("tests/fixtures/format-1-database.json")),
  );
  await app.visit();
  await expectWork(app);
});

test("the HTML report is one file with SVG charts, the verdict and the settings, and names stay text", async ({
  app,
  page,
}, info) => {
  await app.start("#prior=7", file("<script>alert(1)<.csv", readFileSync(SAMPLE)));
  writeFileSync(info.outputPath("report.html"), await app.download("#export-html"));
  await page.goto(`file://${info.outputPath("report.html")}`);
  await expect(page.locator("h1")).toHaveText("<script>alert(1)<");
  await expect(page.locator("body")).toContainText(
    /No edge was found.*Leaderboard.*records mined.*two top tens.*Hammer.*Prior \(prior\)7/s,
  );
  expect([
    await page.locator(".drawing > svg").count(),
    await page.locator("canvas, script, link, img").count(),
  ]).toEqual([5, 0]);
});
