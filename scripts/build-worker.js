// Trunk's pre-build hook. Trunk would give the worker the page's compiler flags, which trade speed for size.

import { run } from "./run.js";
import { buildForSpeed, TARGET, WASM_FEATURES } from "./tools.js";

/** index.html copies the result from here. */
const OUT = "target/built-worker";
const WASM = `${OUT}/worker_bg.wasm`;
/** The allocator grows memory by 64 KB at a time, and each step is slow. What is never touched takes no real memory. */
const INITIAL_HEAP = 16 << 20;

// The library keeps its speed. This level applies to linking, which would otherwise inline much of it a second time.
buildForSpeed(["--bin", "worker", "--", "-Copt-level=z", `-Clink-arg=--initial-heap=${INITIAL_HEAP}`]);
run("wasm-bindgen", [
  "--target=no-modules",
  "--no-typescript",
  `--out-dir=${OUT}`,
  `target/${TARGET}/worker/worker.wasm`,
]);
// Browsers compile and optimise wasm a function at a time, so wasm-opt must not merge them into huge ones.
run("wasm-opt", ["-O3", "--one-caller-inline-max-function-size=40", ...WASM_FEATURES, WASM, "--output", WASM]);
