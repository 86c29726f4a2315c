// The page as the tests drive it. It is served from a sub-path, and any error in it fails the test.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { serve } from "../../scripts/server.js";

export { expect };
export const SAMPLE = "static/samples/sp500.csv";
export const HEADER = "Date,Open,High,Low,Close\n";

export function corpus(path) {
  test.skip(!process.env.WICKWISE_CORPUS, "needs WICKWISE_CORPUS");
  return join(process.env.WICKWISE_CORPUS, path);
}

export const file = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

export class App {
  constructor(page, url) {
    Object.assign(this, { page, url });
  }

  async visit(fragment = "") {
    await this.page.goto(this.url + fragment);
    await this.page.waitForSelector("#open-files", { state: "attached" });
  }

  is(state) {
    return expect(this.page.locator("body")).toHaveAttribute("data-state", state, { timeout: 90_000 });
  }

  async open(files, state = "ready") {
    await this.page.setInputFiles("#open-files", files);
    await this.is(state);
  }

  async start(fragment = "", files = SAMPLE) {
    await this.visit(fragment);
    await this.open(files);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  menu(name) {
    return this.page.locator("summary", { hasText: name }).first().click();
  }

  /** Storing happens after the first results, and nothing on the page waits for it. */
  stored() {
    return this.page
      .waitForFunction(
        () => sessionStorage.getItem("wickwise.1.open") && !document.querySelector("[data-state=working]"),
      )
      .then(() => this.page.waitForTimeout(400));
  }

  async download(selector) {
    // Chromium drops a page's eleventh download in one second.
    await this.page.waitForTimeout(120);
    const arrival = this.page.waitForEvent("download", { timeout: 90_000 });
    await this.page.locator(selector).dispatchEvent("click");
    return readFileSync(await (await arrival).path());
  }

  async report() {
    return JSON.parse(await this.download("#export-json"));
  }
}

export const test = base.extend({
  site: [
    async ({ playwright: _ }, use) => {
      const { url, server } = await serve("dist", { base: "/some/where/" });
      await use(url);
      server.close();
    },
    { scope: "worker" },
  ],
  app: async ({ page, site }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    const app = new App(page, site);
    await use(app);
    if (!app.expectsErrors) expect(errors).toEqual([]);
  },
});
