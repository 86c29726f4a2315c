// Finding the browsers for tests and benchmarks.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { output } from "./run.js";

/**
 * @param {string[]} names
 * @param {(place: string) => boolean} [isUsable]
 * @returns {string | undefined}
 */
function onPath(names, isUsable = (place) => output(place, ["--version"]) !== "") {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const places = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return places.find(isUsable);
}

/** @returns {string | undefined} An installed Chromium or Chrome. With none, Playwright uses its own. */
export function findChromium() {
  return process.env.CHROMIUM ?? onPath(["chromium", "chromium-browser", "google-chrome"]);
}

/** @returns {string | undefined} */
export function findFirefox() {
  return process.env.FIREFOX ?? onPath(["firefox-esr", "firefox"]);
}

/** @returns {{ driver: string, screen: string, gjs: string } | undefined} What it takes to drive WebKitGTK. */
export function findWebKit() {
  // The first two have no option that prints a version.
  const [driver, screen, gjs] = ["WebKitWebDriver", "Xvfb", "gjs"].map((name) => onPath([name], existsSync));
  if (!driver || !screen || !gjs) return undefined;
  const hasBindings = output(gjs, ["-c", 'imports.gi.versions.WebKit2 = "4.1"; print(imports.gi.WebKit2)']) !== "";
  return hasBindings ? { driver, screen, gjs } : undefined;
}

/** @returns {{ executablePath: string | undefined, args: string[] }} */
export function launchOptions() {
  return {
    executablePath: findChromium(),
    args: ["--disable-quic", "--disable-background-networking", "--disable-component-update"],
  };
}
