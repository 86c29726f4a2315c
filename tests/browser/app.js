// The page as the tests drive it. It is served from a sub-path, and any error in it fails the test.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { serve } from "../../scripts/server.js";

export { expect };
export const SAMPLE = "static/samples/sp500.csv";
/** The rows of the table of classic patterns. */
export const CLASSIC_SIGNALS = 89;
export const HEADER = "Date,Open,High,Low,Close\n";

/** Each view, as `show` takes it. */
export const VIEWS = [
  ["Patterns", "Mined"],
  ["Patterns", "Classic"],
  ["Patterns", "Look-alikes"],
  ["Patterns", "Working"],
  ["Compare"],
  ["Setups"],
  ["Forecast", "All forecasters"],
  ["Forecast", "News"],
  ["Forecast", "Experts"],
  ["Market", "Today"],
  ["Market", "Study"],
];

export function corpus(path) {
  test.skip(!process.env.WICKWISE_CORPUS, "needs WICKWISE_CORPUS");
  return join(process.env.WICKWISE_CORPUS, path);
}

export const file = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

/** For work that can be long on a busy machine. */
const PATIENCE = 90_000;

/** In the page. The app's listener was added first, so it has run by the time that this one does. */
function follow(fragment) {
  return new Promise((done) => {
    const before = location.href;
    addEventListener("hashchange", () => done(), { once: true });
    location.assign(fragment);
    if (location.href === before) done();
  });
}

/** In the page. Takes the next download in the browser's place, and gives an object that gets it as `dataUrl`. */
function catchDownload() {
  const [offer, blobs, { createObjectURL }] = [{}, new Map(), URL];
  URL.createObjectURL = (blob) => {
    const address = createObjectURL(blob);
    blobs.set(address, blob);
    return address;
  };
  HTMLAnchorElement.prototype.click = function () {
    URL.createObjectURL = createObjectURL;
    delete HTMLAnchorElement.prototype.click;
    const reader = new FileReader();
    reader.onload = () => Object.assign(offer, { dataUrl: reader.result });
    reader.readAsDataURL(blobs.get(this.href));
  };
  return offer;
}

export class App {
  constructor(page, url) {
    Object.assign(this, { page, url });
  }

  /** Loads the page or, if it is loaded and there is a fragment, follows that as a link. */
  async visit(fragment = "") {
    if (fragment && this.page.url().split("#")[0] === this.url) await this.page.evaluate(follow, fragment);
    else await this.page.goto(this.url + fragment);
    await this.started();
  }

  async reload() {
    await this.page.reload();
    await this.started();
  }

  /** Until then the page says `empty`, whatever it is about to restore. */
  started() {
    return this.page.waitForSelector("#open-files", { state: "attached" });
  }

  is(state) {
    return expect(this.page.locator("body")).toHaveAttribute("data-state", state, { timeout: PATIENCE });
  }

  /** Waits for the state that an action leads to. If the page is in that state already, it has to leave it first. */
  async after(action, state = "ready") {
    const watch = await this.page.evaluateHandle((state) => {
      const watch = { isStale: state !== "working" && document.body.dataset.state === state };
      new MutationObserver((_, observer) => {
        watch.isStale = false;
        observer.disconnect();
      }).observe(document.body, { attributeFilter: ["data-state"] });
      return watch;
    }, state);
    await action();
    await this.page.waitForFunction((watch) => !watch.isStale, watch);
    await watch.dispose();
    await this.is(state);
  }

  open(files, state = "ready") {
    return this.after(() => this.page.setInputFiles("#open-files", files), state);
  }

  add(files, state = "ready") {
    return this.after(() => this.page.setInputFiles("#add-files", files), state);
  }

  /** The name and number of bars of each open symbol. */
  async symbols() {
    return Object.fromEntries((await this.report()).symbols.map(({ symbol, bars }) => [symbol, bars]));
  }

  /** Opens the list of what is stored, and gives its rows. */
  async library() {
    await this.menu("Open");
    await this.button("Stored on this device…").click();
    return this.page.getByRole("dialog").locator("#stored tbody tr");
  }

  async start(fragment = "", files = SAMPLE) {
    await this.visit(fragment);
    await this.open(files);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  /** Opens a tab, and one of its views. */
  async show(tab, view) {
    await this.page.getByRole("tab", { name: tab }).click();
    if (view) await this.page.locator("#views").getByRole("button", { name: view }).click();
  }

  /** Until nothing on the page is being worked out. */
  async settled() {
    await this.is("ready");
    await expect(this.page.locator("[aria-busy=true], .pending")).toHaveCount(0, { timeout: PATIENCE });
  }

  menu(name) {
    return this.page.locator("summary", { hasText: name }).first().click();
  }

  stored() {
    return expect(this.page.locator("body")).toHaveAttribute("data-storage", "saved", { timeout: PATIENCE });
  }

  /** The file that a button offers. The browser does not get it, since Chromium drops the eleventh in one second. */
  async download(selector) {
    const offer = await this.page.evaluateHandle(catchDownload);
    await this.page.locator(selector).dispatchEvent("click");
    const address = await this.page.waitForFunction((offer) => offer.dataUrl, offer, { timeout: PATIENCE });
    const text = await address.jsonValue();
    await offer.dispose();
    return Buffer.from(text.slice(text.lastIndexOf(",") + 1), "base64");
  }

  /** The same, as the browser saves it. Not for use in quick succession. */
  async save(selector) {
    const arrival = this.page.waitForEvent("download", { timeout: PATIENCE });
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
  /** The app in another profile. */
  stranger: async ({ browser, viewport, site }, use) => {
    const context = await browser.newContext({ viewport });
    await use(new App(await context.newPage(), site));
    await context.close();
  },
});
