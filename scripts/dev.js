// The commands behind ./dev. Each installs what it needs.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { IS_WINDOWS, output, run } from "./run.js";
import { rustFault } from "./rust-version.js";
import {
  buildForSpeed,
  installBuildTools,
  installChromium,
  installFirefox,
  installLinters,
  installPackages,
  installWebKit,
  installWorkflowLinters,
  TARGET,
} from "./tools.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const WASM = ["--target", TARGET, "--all-features", "--lib", "--bin=app", "--bin=worker", "--example", "svm_bench"];
const DENY = ["--", "-D", "warnings"];

/** @returns {Promise<void>} */
async function build() {
  installPackages(".");
  await installBuildTools();
  run("trunk", ["build", "--release", "--locked"]);
}

/**
 * `cargo fmt` would miss the jobs and the tabs, whose modules a macro declares.
 * @param {string[]} options
 * @returns {void}
 */
function rustfmt(options) {
  /** @type {(folder: string) => string[]} */
  const filesIn = (folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => join(folder, file));
  const files = ["src", "tests/native"].flatMap(filesIn).filter((file) => file.endsWith(".rs"));
  run("rustfmt", [
    "--edition",
    "2024",
    ...options,
    ...files,
    ".fuzz/import.rs",
    "scripts/xz/main.rs",
    "tests/bench/svm.rs",
  ]);
}

/** @type {Record<string, (options: string[]) => void | Promise<void>>} */
const commands = {
  build,
  format() {
    installPackages(".");
    installLinters();
    rustfmt([]);
    run("npx", ["biome", "format", "--write"]);
  },
  async serve([port = "8080"]) {
    await build();
    const { serve } = await import("./server.js");
    console.log(`Wickwise is at ${(await serve("dist", { port: Number(port) })).url}`);
  },
  async test() {
    installPackages(".");
    await installBuildTools();
    installLinters();
    rustfmt(["--check"]);
    run("npx", ["biome", "ci"]);
    for (const project of [".", "static", "src/worker"]) run("npx", ["tsc", "--project", project]);
    run("node", ["scripts/lint-python.js"]);
    run("node", ["--test", "scripts/*.test.js"]);
    if (installWorkflowLinters()) {
      run("actionlint", []);
      run("shellcheck", ["scripts/collect-to-branch.sh"]);
    } else
      console.warn("The workflows are not linted: that needs actionlint and ShellCheck, or micromamba to fetch them.");
    run("cargo", ["clippy", "--locked", "--workspace", "--all-targets", "--no-default-features", ...DENY]);
    run("cargo", ["clippy", "--locked", ...WASM, ...DENY]);

    // The tests that need the corpus are marked as ignored, so that without it they show as skipped.
    run("cargo", ["test", "--locked", "--", ...(process.env.WICKWISE_CORPUS ? ["--include-ignored"] : [])]);
    await build();
    run("node", ["scripts/size-budget.js"]);
    installChromium();
    installFirefox();
    installWebKit();
    // Some browser tests run the command, and compiling it must not count against their time.
    run("cargo", ["build", "--locked"]);
    run("npx", ["playwright", "test"]);
  },
  async bench(options) {
    installPackages("tests/bench");
    await build();
    buildForSpeed(["--example", "svm_bench"]);
    run("wasm-bindgen", [
      "--target=web",
      "--out-dir=tests/bench/built",
      `target/${TARGET}/worker/examples/svm_bench.wasm`,
    ]);
    installChromium();
    run("node", ["tests/bench/bench.js", ...options]);
  },
};

const [name = "", ...options] = process.argv.slice(2);
if (Object.hasOwn(commands, name)) {
  const fault = rustFault(output("rustc", ["--version"]), readFileSync("Cargo.toml", "utf8"));
  if (fault) {
    console.error(fault);
    process.exit(1);
  }
  await commands[name](options);
} else {
  console.error(`Usage: ${IS_WINDOWS ? "node dev" : "./dev"} serve [port] | test | format | build | bench [part...]`);
  process.exitCode = 2;
}
