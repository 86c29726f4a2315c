// Finding the browsers for tests and benchmarks.

import { delimiter, join } from "node:path";
import { output } from "./run.js";

/**
 * @param {string[]} names
 * @returns {string | undefined}
 */
function onPath(names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const places = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return places.find((place) => output(place, ["--version"]) !== "");
}

/** @returns {string | undefined} An installed Chromium or Chrome. With none, Playwright uses its own. */
export function findChromium() {
  return process.env.CHROMIUM ?? onPath(["chromium", "chromium-browser", "google-chrome"]);
}

/** @returns {string | undefined} */
export function findFirefox() {
  return process.env.FIREFOX ?? onPath(["firefox-esr", "firefox"]);
}

/** @returns {{ executablePath: string | undefined, args: string[] }} */
export function launchOptions() {
  return {
    executablePath: findChromium(),
    args: ["--disable-quic", "--disable-background-networking", "--disable-component-update"],
  };
}
