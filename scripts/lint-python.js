// Runs Ruff on the scripts that record fixtures or time peers. Its wasm build needs no Python.

import { readdirSync, readFileSync } from "node:fs";
import { PositionEncoding, Workspace } from "@astral-sh/ruff-wasm-nodejs";

const files = ["tests/fixtures", "tests/bench"].flatMap((folder) =>
  readdirSync(folder).map((name) => `${folder}/${name}`),
);
const ruff = new Workspace({ "line-length": 120, lint: { select: ["E", "F", "B", "UP"] } }, PositionEncoding.Utf16);
for (const file of files.filter((name) => name.endsWith(".py"))) {
  for (const { start_location, code, message } of ruff.check(readFileSync(file, "utf8"))) {
    console.error(`${file}:${start_location.row}: ${code} ${message}`);
    process.exitCode = 1;
  }
}
