import assert from "node:assert/strict";
import { test } from "node:test";
import { rustFault } from "./rust-version.js";

const MANIFEST = '[package]\nversion = "0.5.0"\nrust-version = "1.100"\n';

test("Rust's version is compared as numbers", () => {
  for (const version of ["1.100.0", "1.100.1", "1.101.0-nightly", "2.0.0"])
    assert.equal(rustFault(`rustc ${version} (abc 2026-11-25)`, MANIFEST), undefined);
  assert.match(rustFault("rustc 1.99.9", MANIFEST) ?? "", /needs Rust 1\.100 or later, and this is 1\.99\.9/);
  assert.match(rustFault("", MANIFEST) ?? "", /rustc did not run/);
});
