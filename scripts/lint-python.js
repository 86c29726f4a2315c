// Runs Ruff on the scripts that record fixtures. Its wasm build needs no Python.

import { readdirSync, readFileSync } from "node:fs";
import { PositionEncoding, Workspace } from "@astral-sh/ruff-wasm-nodejs";

const folder = "tests/fixtures";
const ruff = new Workspace({ "line-length": 120, lint: { select: ["E", "F", "B", "UP"] } }, PositionEncoding.Utf16);
for (const name of readdirSync(folder).filter((file) => file.endsWith(".py"))) {
  for (const { start_location, code, message } of ruff.check(readFileSync(`${folder}/${name}`, "utf8"))) {
    console.error(`${folder}/${name}:${start_location.row}: ${code} ${message}`);
    process.exitCode = 1;
  }
}
