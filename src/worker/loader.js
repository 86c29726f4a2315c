// Starts a worker. Its first message is the compiled code, or null if it is the first and has to unpack that itself.

/**
 * @param {string} glue
 * @param {string} wasm
 * @param {string} unpacker
 * @returns {void}
 */
// biome-ignore lint/correctness/noUnusedVariables: the page appends the call, with the addresses.
function start(glue, wasm, unpacker) {
  importScripts(glue);
  const compile = async () => {
    importScripts(unpacker);
    // @ts-expect-error The unpacker adds this.
    const unpacked = new self["xz-decompress"].XzReadableStream((await fetch(wasm)).body);
    const headers = { "Content-Type": "application/wasm" };
    const module = await WebAssembly.compileStreaming(new Response(unpacked, { headers }));
    postMessage(module);
    return module;
  };
  /** @type {(event: MessageEvent) => void} */
  // @ts-expect-error The glue declares this.
  const run = ({ data }) => wasm_bindgen({ module_or_path: data ?? compile() }).catch(reportError);
  addEventListener("message", run, { once: true });
}
