// Times the built page beside its peers, in one Chromium, and prints tables in Markdown.

import { cpus } from "node:os";
import { features, inputs } from "./features.js";
import { opening, panning, scale, sliding, svm } from "./goals.js";
import { finish, version } from "./harness.js";
import { lookAlikes } from "./look-alikes.js";
import { setups } from "./setups.js";

const download = () => import("../../scripts/size-budget.js");
const parts = {
  open: opening,
  frames: panning,
  slider: sliding,
  many: scale,
  svm,
  setups,
  alike: lookAlikes,
  download,
  inputs,
  features,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
if (names.every((name) => Object.hasOwn(parts, name))) {
  console.log(`Chromium ${version}, ${cpus().length} cores of ${cpus()[0].model}`);
  for (const name of names) await parts[name]();
} else {
  console.error(`The parts are: ${Object.keys(parts).join(", ")}`);
  process.exitCode = 2;
}
await finish();
