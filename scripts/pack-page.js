// Makes the page's wasm compress better, and changes nothing that it does. A near repeat costs less than a far one, so
// similar functions are put next to each other. The names of imports and exports are shortened.

import { readFileSync, writeFileSync } from "node:fs";
import { minified } from "./minify.js";
import { output } from "./run.js";
import { WASM_FEATURES } from "./tools.js";

const CODE_SECTION = 10;
/** Two functions are alike if they share runs of this many bytes. */
const RUN = 6;
/** A run that more functions have says nothing about any of them. */
const MOST_OWNERS = 200;

/**
 * @param {Buffer} wasm
 * @returns {Buffer[]} The body of each function that is not imported.
 */
function functionBodies(wasm) {
  let place = 8;
  const number = () => {
    for (let value = 0, shift = 0; ; shift += 7) {
      value |= (wasm[place] & 127) << shift;
      if (wasm[place++] < 128) return value;
    }
  };
  const bytes = () => {
    const length = number();
    place += length;
    return wasm.subarray(place - length, place);
  };
  while (wasm[place++] !== CODE_SECTION) bytes();
  number();
  return Array.from({ length: number() }, bytes);
}

/**
 * @param {Buffer[]} bodies
 * @returns {number[]} Their places, each followed by the most similar one that is left.
 */
function bySimilarity(bodies) {
  /** @type {Map<string, number[]>} */
  const owners = new Map();
  const runs = bodies.map((body, place) => {
    const starts = Array.from({ length: Math.max(0, body.length - RUN + 1) }, (_, start) => start);
    return [...new Set(starts.map((start) => body.toString("latin1", start, start + RUN)))].map((run) => {
      const list = owners.get(run) ?? [];
      owners.set(run, list);
      list.push(place);
      return list;
    });
  });
  const [left, order] = [new Set(bodies.keys()), /** @type {number[]} */ ([])];
  while (left.size > 0) {
    /** @type {Map<number, number>} */
    const shared = new Map();
    for (const list of order.slice(-3).flatMap((place) => runs[place])) {
      if (list.length > MOST_OWNERS) continue;
      for (const other of list) if (left.has(other)) shared.set(other, (shared.get(other) ?? 0) + 1);
    }
    let [[next], best] = [left, 0];
    for (const [other, count] of shared) {
      const share = count / (runs[other].length + RUN * 4);
      if (share > best) [next, best] = [other, share];
    }
    left.delete(next);
    order.push(next);
  }
  return order;
}

/**
 * @param {number} value
 * @returns {number[]}
 */
const leb = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...leb(value >> 7)]);
/** @type {(bytes: Iterable<number>) => number[]} */
const sized = (bytes) => leb([...bytes].length).concat([...bytes]);

/**
 * wasm-opt reorders functions by their names, so each is named after its rank.
 * @param {number[]} order
 * @param {number} imported
 * @returns {Buffer}
 */
function nameSection(order, imported) {
  const ranks = new Array(order.length);
  for (const [rank, place] of order.entries()) ranks[place] = `f${String(rank).padStart(6, "0")}`;
  const names = ranks.flatMap((name, place) => [...leb(imported + place), ...sized(Buffer.from(name))]);
  return Buffer.from(
    [0].concat(sized([...sized(Buffer.from("name")), 1].concat(sized(leb(order.length).concat(names))))),
  );
}

/**
 * @param {string} wasmFile
 * @param {string} scriptFile wasm-bindgen's glue for it.
 * @returns {void}
 */
export function packPage(wasmFile, scriptFile) {
  const wasm = readFileSync(wasmFile);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm));
  const imported = imports.filter(({ kind }) => kind === "function").length;
  writeFileSync(wasmFile, Buffer.concat([wasm, nameSection(bySimilarity(functionBodies(wasm)), imported)]));
  const passes = ["--reorder-functions-by-name", "--minify-imports-and-exports-and-modules"];
  const renamed = output("wasm-opt", [wasmFile, ...passes, ...WASM_FEATURES, "--output", wasmFile]);
  const short = new Map(renamed.split("\n").map((line) => /** @type {[string, string]} */ (line.trim().split(" => "))));
  if (!imports.every(({ name }) => short.has(name))) throw new Error("wasm-opt did not rename the page's imports.");

  const script = readFileSync(scriptFile, "utf8")
    .replace(/(?<=\b(?:wasm|exports)\.)[\w$]+|\b__wb\w+(?=: function)/g, (name) => short.get(name) ?? name)
    .replace(JSON.stringify(imports[0].module), '"a"');
  writeFileSync(scriptFile, minified(scriptFile, script, { module: true }));
}
