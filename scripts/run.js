// Running other programs.

import { spawnSync } from "node:child_process";
import { withoutShim } from "./shims.js";

export const IS_WINDOWS = process.platform === "win32";

/** @type {(program: string, args: string[]) => [string, string[]]} */
const command = (program, args) => (IS_WINDOWS ? withoutShim(program, args, process.env.PATH ?? "") : [program, args]);

/**
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [variables] Added to its environment.
 * @returns {boolean} Whether it succeeded.
 */
export function attempt(program, args, variables) {
  console.log(`> ${program} ${args.join(" ")}`);
  return spawnSync(...command(program, args), { stdio: "inherit", env: { ...process.env, ...variables } }).status === 0;
}

/**
 * Ends this process if the program fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [variables] Added to its environment.
 * @returns {void}
 */
export function run(program, args, variables) {
  if (attempt(program, args, variables)) return;
  console.error(`${program} failed, or is not installed.`);
  process.exit(1);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string} What it printed; nothing if it is missing or fails.
 */
export function output(program, args) {
  const result = spawnSync(...command(program, args), { encoding: "utf8" });
  return result.status === 0 ? result.stdout.trim() : "";
}
