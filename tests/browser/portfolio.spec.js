// From the scheduled workflow's steps to today's list on a hosted copy.

import { execFile, execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { serve } from "../../scripts/server.js";
import { App, expect, SAMPLE, test } from "./app.js";

test("a portfolio is collected into its branch, published, and offered on the first screen", async ({ page }, info) => {
  test.skip(process.platform === "win32", "the workflow's script needs Bash");
  execFileSync("cargo", ["build", "--quiet", "--locked"]);
  const [sources, origin, site] = ["sources", "origin.git", "site"].map((name) => info.outputPath(name));
  const git = (folder, ...words) => execFileSync("git", ["-C", folder, ...words], { stdio: "pipe" });
  for (const folder of [sources, origin]) mkdirSync(folder, { recursive: true });
  const host = await serve(sources);
  git(origin, "init", "--bare");

  const [header, ...bars] = readFileSync(SAMPLE, "utf8").trim().split("\n");
  let checkout;
  for (const [round, end] of [-3, undefined].entries()) {
    const item = `<title>Acme surges again, part ${round}</title><link>/${round}</link><description>Not ours</description>`;
    writeFileSync(join(sources, "feed.xml"), `<rss><channel><item>${item}</item></channel></rss>`);
    writeFileSync(join(sources, "ACME.csv"), [header, ...bars.slice(-300, end)].join("\n"));
    checkout = info.outputPath(`checkout-${round}`);
    git(sources, "clone", origin, checkout);
    const portfolio = `symbols = ["ACME"]\nfeeds = ["${host.url}feed.xml"]\nprices = "${host.url}{symbol}.csv"\npause = 0.01`;
    writeFileSync(join(checkout, "portfolio.toml"), `${portfolio}\n[names]\nACME = "Acme"`);
    git(
      checkout,
      "-c",
      "user.name=test",
      "-c",
      "user.email=test@localhost",
      "commit",
      "--allow-empty",
      "--message",
      "Start",
    );
    await promisify(execFile)(resolve("scripts/collect-to-branch.sh"), [resolve("target/debug/wickwise")], {
      cwd: checkout,
    });
  }
  host.server.close();
  expect(git(origin, "show", "collected:news-0001.csv").toString()).not.toContain("Not ours");

  cpSync("dist", site, { recursive: true });
  execFileSync("node", ["scripts/offer-portfolio.js", join(checkout, "collected"), site]);
  const { url, server } = await serve(site, { base: "/copy/" });
  const app = new App(page, url);
  await app.visit();
  await app.after(() => app.button("Open today's portfolio").click());
  await expect(page.locator("#sightings tr.selectable").first()).toContainText("ACME");
  expect((await app.report()).symbols).toMatchObject([{ symbol: "ACME", bars: 300, news: { waiting: 2 } }]);
  server.close();
});

test("a copy with no portfolio offers none", async ({ app }) => {
  await app.visit();
  await expect(app.button("Choose files")).toBeVisible();
  await expect(app.button(/portfolio/)).toHaveCount(0);
});
