// Links, workspace files and the HTML report.

import { readFileSync, writeFileSync } from "node:fs";
import { expect, file, HEADER, SAMPLE, test } from "./app.js";
import { expectWork, HEADLINES, work } from "./work.js";

test("a link restores a sample, the settings, the tab, the match and the range in a new profile", async ({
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
  for (const part of [".formula", "#step", "[aria-selected=true]", ".symbol"])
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

test("the HTML report is one file with SVG charts, the verdict and the settings, and names stay text", async ({
  app,
  page,
}, info) => {
  await app.start("#prior=7", file("<script>alert(1)<.csv", readFileSync(SAMPLE)));
  writeFileSync(info.outputPath("report.html"), await app.download("#export-html"));
  await page.goto(`file://${info.outputPath("report.html")}`);
  await expect(page.locator("h1")).toHaveText("<script>alert(1)<");
  await expect(page.locator("body")).toContainText(
    /No edge was found.*Leaderboard.*records from.*Hammer.*steadier.*best records by each.*\(prior\) prior7/s,
  );
  expect([
    await page.locator(".drawing > svg").count(),
    await page.locator("canvas, script, link, img").count(),
  ]).toEqual([7, 0]);
});
