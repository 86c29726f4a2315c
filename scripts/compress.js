// Hosts compress with gzip at best, so wasm is stored as xz, and unpacked as it arrives.

import { readFileSync, writeFileSync } from "node:fs";
import { rewrite } from "./release.js";
import { run } from "./run.js";

/** @type {(address: string) => string} */
const unpacked = (address) => `fetch("${address}").then(({ body }) =>
  new Response(new self["xz-decompress"].XzReadableStream(body), { headers: { "Content-Type": "application/wasm" } }))`;

/**
 * Puts `wasmFile.xz` in its place.
 * @param {string} wasmFile
 * @returns {void}
 */
export function compress(wasmFile) {
  run("cargo", ["run", "--locked", "--package", "xz", "--example", "xz", "--", wasmFile]);
}

/**
 * @param {string} wasmFile
 * @param {string} pageFile Trunk's page, which preloads and starts it.
 * @returns {void}
 */
export function compressPage(wasmFile, pageFile) {
  compress(wasmFile);
  let page = readFileSync(pageFile, "utf8");
  page = rewrite(page, /(?<=href="?\.\/app-\w+\.wasm)([^>]*) type="?application\/wasm"?/, (_, rest) => `.xz${rest}`);
  page = rewrite(page, /'(\.\/app-\w+\.wasm)'/, (_, wasm) => unpacked(`${wasm}.xz`));
  writeFileSync(pageFile, page);
}
