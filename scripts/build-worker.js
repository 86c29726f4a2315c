// Trunk's pre-build hook. Trunk would give the worker the page's compiler flags, which trade speed for size.

import { run } from "./run.js";
import { buildForSpeed, TARGET } from "./tools.js";

/** index.html copies the result from here. */
const OUT = "target/built-worker";
const WASM = `${OUT}/worker_bg.wasm`;
const FEATURES = ["--enable-simd", "--enable-bulk-memory", "--enable-nontrapping-float-to-int"];

buildForSpeed(["--bin", "worker"]);
run("wasm-bindgen", [
  "--target=no-modules",
  "--no-typescript",
  `--out-dir=${OUT}`,
  `target/${TARGET}/worker/worker.wasm`,
]);
// Browsers compile and optimise wasm a function at a time, so wasm-opt must not merge them into huge ones.
run("wasm-opt", ["-O3", "--one-caller-inline-max-function-size=40", ...FEATURES, WASM, "--output", WASM]);
