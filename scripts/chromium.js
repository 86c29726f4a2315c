// Finding the browser for tests and benchmarks.

import { delimiter, join } from "node:path";
import { output } from "./run.js";

/** @returns {string | undefined} An installed Chromium or Chrome. With none, Playwright uses its own. */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const places = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  return process.env.CHROMIUM ?? places.find((place) => output(place, ["--version"]) !== "");
}

/** @returns {{ executablePath: string | undefined, args: string[] }} */
export function launchOptions() {
  return {
    executablePath: findChromium(),
    args: ["--disable-quic", "--disable-background-networking", "--disable-component-update"],
  };
}
