// Trunk's minifier fails on the page's glue, and leaves copied scripts alone.

import { minifySync } from "oxc-minify";

/**
 * @param {string} name
 * @param {string} script
 * @param {{ module: boolean }} options
 * @returns {string}
 */
export function minified(name, script, options) {
  const { code, errors } = minifySync(name, script, options);
  if (errors.length > 0) throw new Error(`${name} cannot be minified: ${errors[0].message}`);
  return code;
}
