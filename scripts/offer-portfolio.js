// Puts a collected folder beside the built app, whose first screen then offers it.
// Usage: node scripts/offer-portfolio.js COLLECTED DIST

import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rewrite } from "./release.js";

const [collected, dist] = process.argv.slice(2);
const files = readdirSync(collected).filter((name) => name.endsWith(".csv"));
for (const name of files) cpSync(join(collected, name), join(dist, "portfolio", name));

// The collector's names hold no spaces or quotes.
const content = files.map((name) => `portfolio/${name.replaceAll("&", "&amp;")}`).join(" ");
const page = join(dist, "index.html");
const offer = files.length > 0 ? `<meta name="portfolio" content="${content}">` : "";
writeFileSync(
  page,
  rewrite(readFileSync(page, "utf8"), /(<meta name="portfolio"[^>]*>)?<title>/, () => `${offer}<title>`),
);
