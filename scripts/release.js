// Makes Trunk's output safe to cache, and fit for the page's Content-Security-Policy.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { minified } from "./minify.js";

/** The smallest module that needs SIMD: its one type returns a vector. */
const SIMD_MODULE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];
const BROWSER_CHECK = `if (!self.WebAssembly?.validate(new Uint8Array([${SIMD_MODULE}]))) {
  document.body.dataset.state = "error";
  document.getElementById("app").innerHTML = '<p class="welcome" role="alert">Wickwise needs WebAssembly with SIMD, which \
this browser lacks or has switched off. Use a current Chrome, Edge, Firefox or Safari.</p>';
  await new Promise(() => {});
}`;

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
export function rewrite(page, pattern, replacement) {
  if (!pattern.test(page)) throw new Error(`Trunk's page has no ${pattern}`);
  return page.replace(pattern, replacement);
}

/**
 * @param {string} folder
 * @returns {void}
 */
export function makeRelease(folder) {
  /** @type {(file: string) => string} */
  const path = (file) => join(folder, file);

  // Trunk does not hash a worker's name, so a cached worker could meet a newer page.
  const endings = [".js", "_bg.wasm.xz"];
  const worker = `worker-${hash(endings.map((ending) => readFileSync(path(`worker${ending}`))))}`;
  for (const ending of endings) renameSync(path(`worker${ending}`), path(`${worker}${ending}`));
  let page = readFileSync(path("index.html"), "utf8");
  page = rewrite(page, /<meta [^>]*name="?worker"?[^>]*>/, () => `<meta name="worker" content="${worker}">`);

  // One style sheet is one request, and compresses better than its parts.
  page = rewrite(page, /(?:<link href="?\.\/[\w-]+\.css"? rel="?stylesheet"?>\s*)+/, (links) => {
    const parts = links.match(/[\w-]+\.css/g) ?? [];
    const styles = parts.map((part) => readFileSync(path(part), "utf8")).join("");
    for (const part of parts) rmSync(path(part));
    const name = `styles-${hash([styles])}.css`;
    writeFileSync(path(name), styles);
    return `<link href="./${name}" rel="stylesheet">`;
  });

  // The policy forbids inline scripts.
  page = rewrite(page, /<script type="?module"?[^>]*>([\s\S]*?)<\/script>/, (_, start) => {
    // In a quiet moment, so that storing the app for offline use competes with neither loading it nor its work.
    const loader = `${BROWSER_CHECK};${start};{const idle = setInterval(() => {
      if (document.body.dataset.state === "working") return;
      clearInterval(idle);
      navigator.serviceWorker?.register("service-worker.js").catch(() => {});
    }, 1000)}`;
    const name = `loader-${hash([loader])}.js`;
    writeFileSync(path(name), loader);
    return `<script type="module" src="./${name}"></script>`;
  });
  writeFileSync(path("index.html"), page);

  const stored = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => statSync(path(file)).isFile() && file !== "service-worker.js")
    .sort();
  const release = {
    name: hash(stored.map((file) => readFileSync(path(file)))),
    files: stored.map((file) => (file === "index.html" ? "./" : file)),
  };
  const script = readFileSync(path("service-worker.js"), "utf8");
  const filled = rewrite(script, /"RELEASE"/, () => JSON.stringify(JSON.stringify(release)));
  writeFileSync(path("service-worker.js"), minified("service-worker.js", filled, { module: false }));
}
