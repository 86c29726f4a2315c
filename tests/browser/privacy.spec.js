import { readdirSync } from "node:fs";
import { serve } from "../../scripts/server.js";
import { App, expect, test } from "./app.js";

async function recordingHost() {
  const { url, server } = await serve("dist");
  const requests = [];
  server.prependListener("request", (request) => requests.push(`${request.method} ${request.url}`));
  return { url, server, requests };
}

test("opening, analysing and exporting a file asks the host for nothing but the app's own files", async ({
  page,
  context,
}) => {
  const { url, server, requests } = await recordingHost();
  const addresses = [];
  context.on("request", (request) => addresses.push(request.url()));
  const app = new App(page, url);
  await app.start();
  for (const tab of await page.getByRole("tab").all()) await tab.click();
  await app.report();
  server.close();
  const own = ["", ...readdirSync("dist", { recursive: true })].map((name) => `GET /${name}`);
  expect(requests.length).toBeGreaterThan(3);
  expect(requests.filter((request) => !own.includes(request))).toEqual([]);
  expect(addresses.filter((address) => !address.replace("blob:", "").startsWith(url))).toEqual([]);
});

test("the policy keeps the page and its worker from reaching another origin", async ({ app, page, context }) => {
  const { url, server, requests } = await recordingHost();
  const reach = (address) =>
    fetch(address, { mode: "no-cors" }).then(
      () => "reached",
      () => "blocked",
    );
  await app.start();
  expect(await page.evaluate(reach, url)).toBe("blocked");
  expect(await page.workers()[0].evaluate(reach, url)).toBe("blocked");
  expect(requests).toEqual([]);
  // The same request from a page with no policy arrives, so it is the policy that blocks it.
  const plain = await context.newPage();
  await plain.goto(`${app.url}icon.svg`);
  expect(await plain.evaluate(reach, url)).toBe("reached");
  server.close();
});
