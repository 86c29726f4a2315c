// Running other programs.

import { spawnSync } from "node:child_process";

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {boolean} Whether it succeeded.
 */
export function attempt(program, args) {
  console.log(`> ${program} ${args.join(" ")}`);
  return spawnSync(program, args, { stdio: "inherit" }).status === 0;
}

/**
 * Ends this process if the program fails.
 * @param {string} program
 * @param {string[]} args
 * @returns {void}
 */
export function run(program, args) {
  if (attempt(program, args)) return;
  console.error(`${program} failed, or is not installed.`);
  process.exit(1);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string} What it printed; nothing if it is missing or fails.
 */
export function output(program, args) {
  const result = spawnSync(program, args, { encoding: "utf8" });
  return result.status === 0 ? result.stdout.trim() : "";
}
