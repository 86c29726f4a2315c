// On Windows, npm and the programs that it installs are .cmd files, which only a shell can start. A shell would read
// meaning into their arguments, so Node is given the script that the .cmd file stands for.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** From the folder of each program's .cmd file. */
const SCRIPTS = new Map([
  ["npm", "node_modules/npm/bin/npm-cli.js"],
  ["npx", "node_modules/npm/bin/npx-cli.js"],
  ["wasm-opt", "../binaryen/bin/wasm-opt"],
]);

/**
 * @param {string} program
 * @param {string[]} args
 * @param {string} path The folders to look in, as PATH lists them.
 * @returns {[string, string[]]} What to start in its place.
 */
export function withoutShim(program, args, path) {
  const script = SCRIPTS.get(program);
  if (!script) return [program, args];
  for (const folder of path.split(delimiter).map((entry) => entry.replaceAll('"', ""))) {
    if (existsSync(join(folder, `${program}.exe`))) break;
    if ([`${program}.cmd`, script].every((file) => existsSync(join(folder, file))))
      return [process.execPath, [join(folder, script), ...args]];
  }
  return [program, args];
}
