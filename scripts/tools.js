// Installing the tools that are missing, into a cache outside the checkout.

import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { findChromium, findFirefox, findWebKit } from "./browsers.js";
import { installPrebuilt } from "./prebuilt.js";
import { attempt, IS_WINDOWS, output, run } from "./run.js";
import { releaseOf } from "./tool-archives.js";

/** Trunk 0.22 minifies the page's glue, which `pack-page.js` must read, and names it apart from its wasm. */
const TRUNK = "0.21.14";
/** The libdeflate that this Trunk locks has AVX-512 code which GCC 16 rejects. These switches of its own omit it. */
const NO_AVX512 =
  "-DLIBDEFLATE_ASSEMBLER_DOES_NOT_SUPPORT_VPCLMULQDQ -DLIBDEFLATE_ASSEMBLER_DOES_NOT_SUPPORT_AVX512VNNI";
const ACTIONLINT = "1.7.12";
const BINARYEN = "121";
export const TARGET = "wasm32-unknown-unknown";
export const WASM_FEATURES = ["--enable-simd", "--enable-bulk-memory", "--enable-nontrapping-float-to-int"];
const cache = process.env.WICKWISE_TOOLS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "wickwise");
const releaseHost = process.env.WICKWISE_RELEASES ?? "https://github.com";

/**
 * Adds every folder in which Cargo, npm or conda puts programs.
 * @param {string} prefix
 * @returns {void}
 */
function addToPath(prefix) {
  const folders = ["bin", "node_modules/.bin", ...(IS_WINDOWS ? ["Library/bin", "Scripts", "."] : [])];
  process.env.PATH = [...folders.map((folder) => resolve(prefix, folder)), process.env.PATH].join(delimiter);
}

/**
 * Prebuilt packages take seconds where compiling takes minutes, so they are used if micromamba is there.
 * @param {string} prefix
 * @param {string[]} packages
 * @returns {boolean}
 */
function fromConda(prefix, packages) {
  const create = ["create", "--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge"];
  return output("micromamba", ["--version"]) !== "" && attempt("micromamba", [...create, ...packages]);
}

/**
 * Takes the first that works of: what is installed, conda's package, its makers' release, and `lastResort`.
 * @param {Parameters<typeof releaseOf>[0]} program
 * @param {string} version
 * @param {{ conda?: string, lastResort: (prefix: string) => void }} sources
 * @returns {Promise<void>}
 */
async function need(program, version, { conda, lastResort }) {
  const prefix = join(cache, `${program}-${version}`);
  addToPath(prefix);
  const works = () => output(program, ["--version"]).split(/\s/).includes(version);
  if (works()) return;
  if (conda && fromConda(prefix, [`${conda}=${version}`]) && works()) return;
  const release = releaseOf(program, version);
  if (release && (await installPrebuilt(releaseHost, release, prefix)) && works()) return;
  // A program that does not run here would be in the way of the next one.
  rmSync(prefix, { recursive: true, force: true });
  lastResort(prefix);
}

/** @returns {void} */
function installTarget() {
  const libraries = output("rustc", ["--print", "target-libdir", "--target", TARGET]);
  if (!existsSync(libraries)) run("rustup", ["target", "add", TARGET]);
}

/**
 * @param {string} crate
 * @param {string} prefix
 * @param {Record<string, string>} [variables]
 * @returns {void}
 */
function fromCrates(crate, prefix, variables) {
  run("cargo", ["install", "--locked", "--root", prefix, crate], variables);
}

/** @returns {Promise<void>} */
export async function installBuildTools() {
  installTarget();
  await need("trunk", TRUNK, {
    conda: "trunk",
    lastResort: (prefix) =>
      fromCrates(`trunk@${TRUNK}`, prefix, { CFLAGS: `${process.env.CFLAGS ?? ""} ${NO_AVX512}` }),
  });
  await need("wasm-opt", BINARYEN, {
    conda: "binaryen",
    lastResort: (prefix) => run("npm", ["install", "--prefix", prefix, `binaryen@${BINARYEN}`]),
  });
  // The command must be of exactly the library's version.
  const bindgen = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync("Cargo.lock", "utf8"))?.[1] ?? "";
  await need("wasm-bindgen", bindgen, { lastResort: (prefix) => fromCrates(`wasm-bindgen-cli@${bindgen}`, prefix) });
}

/** @returns {void} */
export function installLinters() {
  if (!output("cargo", ["fmt", "--version"]) || !output("cargo", ["clippy", "--version"])) {
    run("rustup", ["component", "add", "rustfmt", "clippy"]);
  }
}

/** @returns {boolean} Whether actionlint and ShellCheck are there. */
export function installWorkflowLinters() {
  const prefix = join(cache, `actionlint-${ACTIONLINT}`);
  addToPath(prefix);
  const areThere = () => ["actionlint", "shellcheck"].every((program) => output(program, ["--version"]) !== "");
  return areThere() || fromConda(prefix, [`actionlint=${ACTIONLINT}`, "shellcheck"]);
}

/**
 * @param {string} folder
 * @returns {void}
 */
export function installPackages(folder) {
  /** @type {(file: string) => number} */
  const changed = (file) => statSync(join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed("node_modules/.package-lock.json") < changed("package-lock.json")) {
    run("npm", ["ci", "--prefix", resolve(folder), "--no-audit", "--no-fund"]);
  }
}

/**
 * @param {string[]} names
 * @returns {boolean}
 */
function fromDebian(...names) {
  const isDebianRoot = process.getuid?.() === 0 && existsSync("/etc/debian_version");
  return isDebianRoot && attempt("apt-get", ["update"]) && attempt("apt-get", ["install", "--yes", ...names]);
}

/** @returns {void} */
export function installChromium() {
  if (!findChromium() && !fromDebian("chromium")) run("npx", ["playwright", "install", "chromium"]);
}

/** @returns {void} */
export function installFirefox() {
  if (!findFirefox() && !fromDebian("firefox-esr")) console.warn("Firefox is not installed, so its test is skipped.");
}

/** @returns {void} */
export function installWebKit() {
  const packages = ["webkit2gtk-driver", "gir1.2-webkit2-4.1", "gjs", "xvfb"];
  if (!findWebKit() && !fromDebian(...packages))
    console.warn(`WebKit's tests are skipped. They need Linux, and what Debian calls ${packages.join(", ")}.`);
}

/**
 * Compiles as the worker is compiled: without the page's flags in .cargo/config.toml.
 * @param {string[]} what Cargo's options that name a binary or an example, and any for rustc after `--`.
 * @returns {void}
 */
export function buildForSpeed(what) {
  const options = ["--locked", "--target", TARGET, "--features", "worker", "--profile", "worker"];
  // Inlining only small functions keeps the download within its budget.
  const small = ["-inline-threshold=50", "-unroll-runtime=false"];
  // After its checks of the input, TA-Lib's call of a pattern looks rare. Only inlined does it lose the code for other
  // settings, which is two thirds of it.
  const noRareCalls = "-cold-callsite-rel-freq=0";
  const flags = ["-Ctarget-feature=+simd128", ...[...small, noRareCalls].map((flag) => `-Cllvm-args=${flag}`)];
  run("cargo", ["rustc", ...options, ...what], { RUSTFLAGS: flags.join(" ") });
}

/**
 * Python's packages, in an environment of their own.
 * @param {string} requirements
 * @returns {string} That environment's interpreter.
 */
export function installPython(requirements) {
  const python = join(cache, "python", IS_WINDOWS ? "Scripts/python.exe" : "bin/python");
  if (!existsSync(python)) run(IS_WINDOWS ? "python" : "python3", ["-m", "venv", join(cache, "python")]);
  run(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--requirement", requirements]);
  return python;
}
