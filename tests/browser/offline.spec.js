import { appendFileSync, cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { makeRelease } from "../../scripts/release.js";
import { serve } from "../../scripts/server.js";
import { App, test as base, expect } from "./app.js";

const isControlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

const test = base.extend({
  /** A copy of the app on a host that the page has visited once. While `fault` is set, it answers every request. */
  host: async ({ page }, use, info) => {
    const folder = info.outputPath("site");
    cpSync("dist", folder, { recursive: true });
    const { url, server } = await serve(folder, { base: "/deep/path/" });
    const host = { app: new App(page, url), folder, fault: undefined, failed: [] };
    const [answer] = server.listeners("request");
    server.removeAllListeners("request").on("request", (request, response) => {
      if (!host.fault) return answer(request, response);
      host.failed.push(request.url.replace("/deep/path", ""));
      host.fault(response);
    });
    await host.app.visit();
    await isControlled(page);
    await use(host);
    server.close().closeAllConnections();
  },
});

const status = (code) => (response) => response.writeHead(code, { "content-type": "text/html" }).end("Sorry");
const begin = (response, then) =>
  response.writeHead(200, { "content-type": "text/html", "content-length": 5000 }).write("<!doctype html>", then);

const FAILURES = {
  "answers 404": status(404),
  "answers 500": status(500),
  "answers 503": status(503),
  "breaks off after its headers": (response) => begin(response, () => response.destroy()),
};
const HANGS = {
  "never answers": () => {},
  "stalls after its headers": (response) => begin(response),
};

/** Loads the page anew, with a link to the sample. */
async function openSample(app) {
  await app.page.goto("about:blank");
  await app.page.goto(`${app.url}#file=samples/sp500.csv`, { waitUntil: "commit", timeout: 10_000 });
  await app.is("ready");
}

const fetched = (page, address) =>
  page.evaluate((address) => fetch(address).then(async (answer) => [answer.status, await answer.text()]), address);

for (const [what, fault] of Object.entries({ ...FAILURES, ...HANGS })) {
  test(`a host that ${what} gives the stored app, and a new release once it is well`, async ({ host, page }) => {
    // The first visit may still ask for its icon, which is no part of this load.
    await page.goto("about:blank");
    host.fault = fault;
    await openSample(host.app);
    await expect(page.locator("#summary")).toContainText("5,105 daily bars");
    // Only the page waited. The browser looks for a new service worker by itself, and nothing waits for that.
    if (what in HANGS) expect(host.failed.filter((path) => path !== "/service-worker.js")).toEqual(["/"]);

    host.fault = undefined;
    appendFileSync(`${host.folder}/index.html`, "<p id=release>new</p>");
    appendFileSync(`${host.folder}/samples/sp500.csv`, "2020-04-20,2845,2868,2820,2823,5220160000\n");
    await openSample(host.app);
    await expect(page.locator("#release")).toHaveText("new");
    await expect(page.locator("#summary")).toContainText("5,106 daily bars");
  });
}

test("a host that hangs after the page has loaded is waited for once", async ({ host, page }) => {
  host.fault = HANGS["stalls after its headers"];
  for (const name of ["samples/sp500.csv", "samples/sp500.csv", "./"]) {
    const text = readFileSync(`${host.folder}/${name.replace("./", "index.html")}`, "utf8");
    expect(await fetched(page, name)).toEqual([200, text]);
  }
  expect(host.failed.filter((path) => path.startsWith("/samples") || path === "/")).toEqual(["/samples/sp500.csv"]);
});

test("a file that is not stored gets the host's own answer, even after the host has hung", async ({ host, page }) => {
  host.fault = HANGS["never answers"];
  await openSample(host.app);
  host.fault = status(503);
  expect(await fetched(page, "extra.csv")).toEqual([503, "Sorry"]);
  host.fault = undefined;
  expect((await fetched(page, "extra.csv"))[0]).toBe(404);
  writeFileSync(`${host.folder}/extra.csv`, "Date,Close");
  expect(await fetched(page, "extra.csv")).toEqual([200, "Date,Close"]);
});

test("a host that has moved the app is followed", async ({ host, page, site }) => {
  host.fault = (response) => response.writeHead(302, { location: site }).end();
  await page.goto(host.app.url);
  await expect(page).toHaveURL(site);
});

test("after one visit it is installable and works offline; a new release never meets the old worker", async ({
  page,
  context,
}, info) => {
  const folder = info.outputPath("site");
  cpSync("dist", folder, { recursive: true });
  const start = (port) => serve(folder, { base: "/deep/path/", port });
  let { url, server } = await start(0);
  const stop = () => new Promise((done) => server.close(done).closeAllConnections());
  const app = new App(page, url);
  const useSample = async () => {
    await page.goto("about:blank");
    await app.visit("#file=samples/sp500.csv");
    await app.is("ready");
    return page.workers()[0].evaluate(() => self.release ?? "old");
  };
  await app.visit();
  await isControlled(page);
  const { installabilityErrors } = await (await context.newCDPSession(page)).send("Page.getInstallabilityErrors");
  expect(installabilityErrors.map((error) => error.errorId).filter((id) => id !== "in-incognito")).toEqual([]);
  await stop();
  expect(await useSample()).toBe("old");

  // The next release: made as in a build, on a changed worker.
  for (const name of readdirSync(folder).filter((name) => name.startsWith("worker-")))
    renameSync(`${folder}/${name}`, `${folder}/${name.replace(/-[0-9a-f]+/, "")}`);
  appendFileSync(`${folder}/worker.js`, ';self.release = "new";');
  const loader = readdirSync(folder).find((name) => name.startsWith("loader-"));
  const inline = `<script type="module">${readFileSync(`${folder}/${loader}`)}</script>`;
  writeFileSync(
    `${folder}/index.html`,
    readFileSync(`${folder}/index.html`, "utf8").replace(/<script type="module".*?<\/script>/, inline),
  );
  rmSync(`${folder}/${loader}`);
  cpSync("static/service-worker.js", `${folder}/service-worker.js`);
  makeRelease(folder);
  ({ server } = await start(Number(new URL(url).port)));
  expect(await useSample()).toBe("new");
  await expect
    .poll(() => page.evaluate(async () => Boolean((await navigator.serviceWorker.getRegistration()).waiting)))
    .toBe(true);
  await stop();
  await expect.poll(useSample).toBe("new");
  expect(await page.evaluate(() => caches.keys())).toHaveLength(1);
});
