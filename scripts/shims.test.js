import assert from "node:assert/strict";
import { mkdirSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { withoutShim } from "./shims.js";

test("a .cmd file gives way to its script, unless a real program comes first", () => {
  using folder = mkdtempDisposableSync(join(tmpdir(), "wickwise shims "));
  /** @type {(file: string) => string} */
  const at = (file) => join(folder.path, file);
  for (const file of ["node/npm.cmd", "node/node_modules/npm/bin/npm-cli.js", "manager/npm.exe"].map(at)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, "");
  }
  const args = ["ci", "--prefix", 'a & "b" %PATH%'];
  /** @type {(...folders: string[]) => unknown} */
  const npmIn = (...folders) => withoutShim("npm", args, folders.map(at).join(delimiter));
  const script = at("node/node_modules/npm/bin/npm-cli.js");
  assert.deepEqual(npmIn("missing", "node", "manager"), [process.execPath, [script, ...args]]);
  assert.deepEqual(npmIn("manager", "node"), ["npm", args]);
  assert.deepEqual(npmIn("missing"), ["npm", args]);
});
