// What earlier releases stored, and what cannot be read, in the browser's real storage.

import { readFileSync } from "node:fs";
import { expect, SAMPLE, test } from "./app.js";
import { expectWork, history } from "./work.js";

const json = (name) => JSON.parse(readFileSync(`tests/fixtures/${name}.json`));

/** Fills the storage as the release of format 1 did. */
async function storeFormat1(app, dump) {
  await app.page.goto(`${app.url}icon.svg`);
  await app.page.evaluate(({ local, session = {}, records }) => {
    Object.assign(localStorage, local);
    Object.assign(sessionStorage, session);
    const bytes = (content) =>
      content.base64 ? Uint8Array.from(atob(content.base64), (byte) => byte.charCodeAt()) : content;
    const blob = (content) => (content === null ? null : new Blob([bytes(content)]));
    const request = indexedDB.open("wickwise", 1);
    request.onupgradeneeded = () => {
      const desks = request.result.createObjectStore("desks");
      for (const record of records) desks.put(record.with(3, record[3].map(blob)), record[0]);
    };
    return new Promise((done) => request.addEventListener("success", () => done(request.result.close())));
  }, dump);
}

/** Gives the keys in one store of the database, after deleting the first if asked to. */
function keysIn(page, name, deletesFirst = false) {
  return page.evaluate(
    async ([name, deletesFirst]) => {
      const result = (request) =>
        new Promise((done) => request.addEventListener("success", () => done(request.result)));
      const store = (await result(indexedDB.open("wickwise"))).transaction(name, "readwrite").objectStore(name);
      if (deletesFirst) store.delete((await result(store.getAllKeys()))[0]);
      return result(store.getAllKeys());
    },
    [name, deletesFirst],
  );
}

test("a workspace of format 1 opens", async ({ app }) => {
  await app.start("", "tests/fixtures/format-1.wickwise");
  await expectWork(app);
});

test("a database of format 1 opens", async ({ app }) => {
  await storeFormat1(app, json("format-1-database"));
  await app.visit();
  await expectWork(app);
});

for (const name of ["joined", "splits", "terms", "synthetic"]) {
  test(`“${name}” of format 1 opens whole, before and after its migration`, async ({ app, page, stranger }) => {
    const [dump, { symbols, settings }] = [json(`format-1/${name}`), json(`format-1/${name}.expected`)];
    await storeFormat1(app, dump);
    await app.visit();
    expect(await app.report()).toMatchObject({ symbols, settings });
    await app.stored();
    expect(await keysIn(page, "desks")).toHaveLength(dump.records.length - 1);
    await page.evaluate(() => sessionStorage.clear());
    await page.goto("about:blank");
    await app.visit();
    expect(await app.report()).toMatchObject({ symbols, settings });
    await stranger.start("", `tests/fixtures/format-1/${name}.wickwise`);
    expect(await stranger.report()).toMatchObject({ symbols, settings });
  });
}

test("what does not parse is kept, with a message", async ({ app, page }) => {
  const local = { "wickwise.1.preferences": '{"terms": 7' };
  await storeFormat1(app, { local, records: [["odd", 1, "{not a list", ["text"]]] });
  await app.visit("#tab=news");
  await expect(page.locator(".banners")).toContainText(
    "cannot be read: your term list, weights and setups and 1 workspace",
  );
  await app.open(SAMPLE);
  await app.button("Try made-up headlines").click();
  await page.getByLabel("Negative terms").fill("zebra");
  await app.stored();
  expect(await page.evaluate(() => Object.values(localStorage))).toContain(local["wickwise.1.preferences"]);
  expect(await keysIn(page, "desks")).toEqual(["odd"]);
});

test("a restore that partly fails says so, and changes nothing stored", async ({ app, page }) => {
  const files = [history("A.csv", 0, 100), history("B.csv", 0, 100, { seed: 1 })];
  await app.start("", files);
  await app.stored();
  const left = await keysIn(page, "files", true);
  const rows = await keysIn(page, "workspaces");
  await app.reload();
  await expect(page.locator("#damage")).toContainText(/could not be restored.*[AB].csv: it is not in this browser/);
  expect(Object.keys(await app.symbols())).toHaveLength(1);
  await app.stored();
  expect([await keysIn(page, "files"), await keysIn(page, "workspaces")]).toEqual([left, rows]);

  await app.add(files);
  await expect(page.locator("#damage")).toHaveCount(0);
  await app.stored();
  await app.reload();
  expect(await app.symbols()).toEqual({ A: 100, B: 100 });
});
