// Fetching, checking and unpacking a prebuilt tool.

import { hash } from "node:crypto";
import { mkdirSync, mkdtempDisposableSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { setGlobalProxyFromEnv } from "node:http";
import { basename, dirname, join } from "node:path";
import { attempt, IS_WINDOWS } from "./run.js";

/** Git for Windows has a tar too, which opens no zip and takes `C:` for a host. */
const TAR = IS_WINDOWS ? join(process.env.SystemRoot ?? "C:/Windows", "System32", "tar.exe") : "tar";

/**
 * A slow line may take as long as it needs, but a silent one is given up.
 * @param {string} address
 * @param {number} patienceMs
 * @returns {Promise<Buffer>}
 */
async function fetchBytes(address, patienceMs) {
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error("the host does not answer")), patienceMs);
  try {
    const response = await fetch(address, { signal: silence.signal });
    if (!response.ok) throw new Error(`the host answered ${response.status} for ${basename(address)}`);
    const chunks = [];
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk);
      timer.refresh();
    }
    return Buffer.concat(chunks);
  } finally {
    clearTimeout(timer);
    silence.abort();
  }
}

/**
 * The prefix appears whole or not at all.
 * @param {Buffer} bytes
 * @param {import("./tool-archives.js").Release} release
 * @param {string} prefix
 * @returns {void}
 */
function unpack(bytes, { archive, depth, into }, prefix) {
  mkdirSync(dirname(prefix), { recursive: true });
  using work = mkdtempDisposableSync(`${prefix}-`);
  const [file, unpacked] = [join(work.path, basename(archive)), join(work.path, "unpacked")];
  writeFileSync(file, bytes);
  mkdirSync(join(unpacked, into), { recursive: true });
  if (!attempt(TAR, ["-xf", file, "-C", join(unpacked, into), `--strip-components=${depth}`]))
    throw new Error("tar could not unpack it");
  rmSync(prefix, { recursive: true, force: true });
  renameSync(unpacked, prefix);
}

/**
 * @param {string} host
 * @param {import("./tool-archives.js").Release} release
 * @param {string} prefix
 * @param {number} [patienceMs]
 * @returns {Promise<boolean>} Whether it is installed. If not, the user has been told why.
 */
export async function installPrebuilt(host, release, prefix, patienceMs = 8000) {
  const address = `${host.replace(/\/$/, "")}/${release.archive}`;
  console.log(`> fetch ${address}`);
  try {
    // Cargo and npm heed the proxy variables, but `fetch` has to be told to.
    setGlobalProxyFromEnv();
    const published = /\b[0-9a-f]{64}\b/.exec(String(await fetchBytes(address + release.checksumEnding, patienceMs)));
    const bytes = await fetchBytes(address, patienceMs);
    if (hash("sha256", bytes) !== published?.[0]) throw new Error("it does not match its checksum");
    unpack(bytes, release, prefix);
    return true;
  } catch (error) {
    const { message, cause } = /** @type {Error & { cause?: Error }} */ (error);
    console.warn(`${basename(address)} is not used: ${cause?.message || message}.`);
    return false;
  }
}
