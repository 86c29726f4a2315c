// Trunk's post-build hook: makes its output small, safe to cache, and fit for the page's Content-Security-Policy.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { packPage } from "./pack-page.js";

process.chdir(process.env.TRUNK_STAGING_DIR ?? "dist");

/**
 * @param {(string | Buffer)[]} contents
 * @returns {string}
 */
function hash(contents) {
  return contents
    .reduce((state, content) => state.update(content), createHash("sha256"))
    .digest("hex")
    .slice(0, 16);
}

/**
 * @param {string} page
 * @param {RegExp} pattern
 * @param {(...groups: string[]) => string} replacement
 * @returns {string}
 */
function rewrite(page, pattern, replacement) {
  if (!pattern.test(page)) throw new Error(`Trunk's page has no ${pattern}`);
  return page.replace(pattern, replacement);
}

const pageWasm = readdirSync(".").find((file) => /^app-.*_bg\.wasm$/.test(file)) ?? "";
packPage(pageWasm, pageWasm.replace("_bg.wasm", ".js"));

// Trunk does not hash a worker's name, so a cached worker could meet a newer page.
const endings = [".js", "_bg.wasm"];
const worker = `worker-${hash(endings.map((ending) => readFileSync(`worker${ending}`)))}`;
for (const ending of endings) renameSync(`worker${ending}`, `${worker}${ending}`);
let page = readFileSync("index.html", "utf8");
page = rewrite(page, /<meta [^>]*name="?worker"?[^>]*>/, () => `<meta name="worker" content="${worker}">`);

// The policy forbids inline scripts.
page = rewrite(page, /<script type="?module"?[^>]*>([\s\S]*?)<\/script>/, (_, start) => {
  // In a quiet moment, so that storing the app for offline use competes with neither loading it nor its work.
  const loader = `${start};{const idle = setInterval(() => {
    if (document.body.dataset.state === "working") return;
    clearInterval(idle);
    navigator.serviceWorker?.register("service-worker.js").catch(() => {});
  }, 1000)}`;
  const name = `loader-${hash([loader])}.js`;
  writeFileSync(name, loader);
  return `<script type="module" src="./${name}"></script>`;
});
writeFileSync("index.html", page);

const stored = readdirSync(".", { recursive: true, encoding: "utf8" })
  .filter((file) => statSync(file).isFile() && file !== "service-worker.js")
  .sort();
const release = {
  name: hash(stored.map((file) => readFileSync(file))),
  files: stored.map((file) => (file === "index.html" ? "./" : file)),
};
const script = readFileSync("service-worker.js", "utf8");
writeFileSync(
  "service-worker.js",
  rewrite(script, /"RELEASE"/, () => JSON.stringify(JSON.stringify(release))),
);
