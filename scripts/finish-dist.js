// Trunk's post-build hook.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { compress, compressPage } from "./compress.js";
import { packPage } from "./pack-page.js";
import { makeRelease } from "./release.js";

const folder = process.env.TRUNK_STAGING_DIR ?? "dist";
const pageWasm = join(folder, readdirSync(folder).find((file) => /^app-.*_bg\.wasm$/.test(file)) ?? "");
packPage(pageWasm, pageWasm.replace(/_bg\.wasm$/, ".js"));
compressPage(pageWasm, join(folder, "index.html"));
compress(join(folder, "worker_bg.wasm"));
makeRelease(folder);
