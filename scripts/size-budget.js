// Prints the size of dist/ under gzip, which is what GitHub Pages serves, and fails if it is over budget.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

/** In KB. */
const BUDGETS = { page: 600, all: 1900 };

const sizes = { page: 0, worker: 0, samples: 0 };
for (const file of readdirSync("dist", { recursive: true, encoding: "utf8" })) {
  const path = join("dist", file);
  const part = file.startsWith("worker") ? "worker" : file.startsWith("samples") ? "samples" : "page";
  if (statSync(path).isFile()) sizes[part] += gzipSync(readFileSync(path)).length / 1000;
}

/** @type {(size: number) => string} */
const kilobytes = (size) => `${Math.round(size).toLocaleString("en")} KB`;
const all = sizes.page + sizes.worker + sizes.samples;
console.log(`
| Download, gzip | size | budget |
| --- | --- | --- |
| The page: its wasm, scripts and styles | ${kilobytes(sizes.page)} | ${kilobytes(BUDGETS.page)} |
| With the worker (${kilobytes(sizes.worker)}) and the sample (${kilobytes(sizes.samples)}) | ${kilobytes(all)} | ${kilobytes(BUDGETS.all)} |`);
if (sizes.page > BUDGETS.page || all > BUDGETS.all) {
  console.error("The download is over its budget.");
  process.exitCode = 1;
}
