// The archives that the makers of the build tools publish on GitHub, each with a checksum file beside it.

/**
 * @typedef {object} Release
 * @property {string} archive Its address, after the host.
 * @property {string} checksumEnding Added to that, it gives the checksum's address.
 * @property {number} depth How many folders enclose its contents.
 * @property {string} into Where under the tool's prefix those belong.
 */

/**
 * By Node's name for a machine. The builds for musl run on any Linux.
 * @type {Record<string, { rust: string, binaryen: string } | undefined>}
 */
const MACHINES = {
  "linux-x64": { rust: "x86_64-unknown-linux-musl", binaryen: "x86_64-linux" },
  "linux-arm64": { rust: "aarch64-unknown-linux-musl", binaryen: "aarch64-linux" },
  "darwin-x64": { rust: "x86_64-apple-darwin", binaryen: "x86_64-macos" },
  "darwin-arm64": { rust: "aarch64-apple-darwin", binaryen: "arm64-macos" },
  "win32-x64": { rust: "x86_64-pc-windows-msvc", binaryen: "x86_64-windows" },
};

/**
 * @param {"trunk" | "wasm-bindgen" | "wasm-opt"} program
 * @param {string} version
 * @returns {Release | undefined} Nothing if there is none for this machine.
 */
export function releaseOf(program, version) {
  const machine = MACHINES[`${process.platform}-${process.arch}`];
  if (!machine) return undefined;
  const trunkEnding = process.platform === "win32" ? "zip" : "tar.gz";
  return {
    trunk: {
      archive: `trunk-rs/trunk/releases/download/v${version}/trunk-${machine.rust}.${trunkEnding}`,
      checksumEnding: ".sha256",
      depth: 0,
      into: "bin",
    },
    "wasm-bindgen": {
      archive: `wasm-bindgen/wasm-bindgen/releases/download/${version}/wasm-bindgen-${version}-${machine.rust}.tar.gz`,
      checksumEnding: ".sha256sum",
      depth: 1,
      into: "bin",
    },
    // It has its own bin folder, and on macOS needs the lib folder beside that.
    "wasm-opt": {
      archive: `WebAssembly/binaryen/releases/download/version_${version}/binaryen-version_${version}-${machine.binaryen}.tar.gz`,
      checksumEnding: ".sha256",
      depth: 1,
      into: ".",
    },
  }[program];
}
