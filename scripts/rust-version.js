// Whether Rust is new enough. Cargo would say so too, but only after the tools have been installed.

/** @type {(version: string) => number[]} */
const parts = (version) => version.split(".").map(Number);

/**
 * @param {string} printed What `rustc --version` printed.
 * @param {string} manifest The text of Cargo.toml.
 * @returns {string | undefined} What to tell the user, if it is not.
 */
export function rustFault(printed, manifest) {
  const least = /^rust-version = "(.+)"/m.exec(manifest)?.[1] ?? "";
  const found = /^rustc (\d+\.\d+\.\d+)/.exec(printed)?.[1];
  const need = `Wickwise needs Rust ${least} or later`;
  if (!found) return `${need}, and rustc did not run. Install it from https://rustup.rs.`;
  const difference = parts(least)
    .map((part, place) => parts(found)[place] - part)
    .find(Boolean);
  if ((difference ?? 0) >= 0) return undefined;
  return `${need}, and this is ${found}. Run "rustup update stable", then "rustup default stable".`;
}
