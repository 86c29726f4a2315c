import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempDisposableSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { installPrebuilt } from "./prebuilt.js";

/** @typedef {(response: import("node:http").ServerResponse) => unknown} Answer */

const RELEASE = { archive: "maker/tool.tar.gz", checksumEnding: ".sha256", depth: 1, into: "bin" };
// The host is the test's own, whatever proxy the user has.
process.env.no_proxy = process.env.NO_PROXY = "127.0.0.1";

/** @returns {Buffer} */
function makeArchive() {
  using folder = mkdtempDisposableSync(join(tmpdir(), "wickwise-"));
  mkdirSync(join(folder.path, "tool-1"));
  writeFileSync(join(folder.path, "tool-1", "tool"), "a program");
  execFileSync("tar", ["-czf", "tool.tar.gz", "tool-1"], { cwd: folder.path });
  return readFileSync(join(folder.path, "tool.tar.gz"));
}

const ARCHIVE = makeArchive();
/** @type {(bytes: Buffer | string) => Answer} */
const sends = (bytes) => (response) => response.end(bytes);
/** @type {(bytes: Buffer | string) => Answer} */
const checksumOf = (bytes) => sends(`${hash("sha256", bytes)}  folder/tool.tar.gz\n`);

/**
 * @param {import("node:test").TestContext} context
 * @param {{ archive?: Answer, checksum?: Answer, patienceMs?: number }} host
 * @returns {Promise<{ isInstalled: boolean, files: string[], warning: string }>}
 */
async function install(context, { archive = sends(ARCHIVE), checksum = checksumOf(ARCHIVE), patienceMs }) {
  const server = createServer((request, response) => (request.url?.endsWith(".sha256") ? checksum : archive)(response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close().closeAllConnections());
  context.mock.method(console, "log", () => {});
  const warn = context.mock.method(console, "warn", () => {});
  using cache = mkdtempDisposableSync(join(tmpdir(), "wickwise tools "));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const isInstalled = await installPrebuilt(`http://127.0.0.1:${port}`, RELEASE, join(cache.path, "tool"), patienceMs);
  const files = readdirSync(cache.path, { recursive: true, encoding: "utf8" }).sort();
  return { isInstalled, files, warning: warn.mock.calls[0]?.arguments[0] ?? "" };
}

test("an archive that matches its checksum is unpacked", async (context) => {
  const files = ["tool", join("tool", "bin"), join("tool", "bin", "tool")];
  assert.deepEqual(await install(context, {}), { isInstalled: true, files, warning: "" });
});

/** @type {[string, Parameters<typeof install>[1], RegExp][]} */
const FAULTS = [
  ["another file's checksum", { checksum: checksumOf("other") }, /does not match/],
  ["a page in the checksum's place", { checksum: sends("<p>Sign in</p>") }, /does not match/],
  ["a missing checksum", { checksum: (response) => response.writeHead(404).end() }, /answered 404/],
  ["a dropped connection", { archive: (response) => response.destroy() }, /is not used/],
  ["a silent host", { checksum: () => {}, patienceMs: 200 }, /does not answer/],
  ["a stall midway", { archive: (response) => response.write("a"), patienceMs: 200 }, /does not answer/],
  ["a file that is no archive", { archive: sends("a".repeat(999)), checksum: checksumOf("a".repeat(999)) }, /unpack/],
];
for (const [fault, host, reason] of FAULTS) {
  test(`${fault} is told of, and leaves nothing behind`, async (context) => {
    const { isInstalled, files, warning } = await install(context, host);
    assert.deepEqual([isInstalled, files], [false, []]);
    assert.match(warning, reason);
  });
}
