// Gives the page's wasm `newWorker`. It runs before that wasm is ready, so that the first worker can unpack its code
// while the page unpacks its own.

/**
 * A worker gets this as text, so it can use nothing around it. Its first message is the compiled code, or null if
 * the page has none yet.
 * @param {string} glue
 * @param {string} wasm
 * @param {string} unpacker
 * @returns {void}
 */
function inWorker(glue, wasm, unpacker) {
  const compile = async () => {
    importScripts(unpacker);
    // On a slow line, the page's own wasm should come first.
    const { body } = await fetch(wasm, { priority: "low" });
    // @ts-expect-error The unpacker adds this.
    const unpacked = new self["xz-decompress"].XzReadableStream(body);
    return WebAssembly.compileStreaming(new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }));
  };
  // Nothing is posted before the first message, since nobody listens yet. After a failure it is tried again then.
  const early = self.name === "early" ? compile().catch(() => null) : null;
  /** @type {(event: MessageEvent) => Promise<void>} */
  const run = async ({ data }) => {
    importScripts(glue);
    const module = data ?? (await early) ?? (await compile());
    if (!data) postMessage(module);
    // @ts-expect-error The glue declares this.
    await wasm_bindgen({ module_or_path: module });
  };
  addEventListener("message", (event) => run(event).catch(reportError), { once: true });
}

{
  // The build names the files by their content, so a page never meets the worker of another release.
  const name = document.querySelector("meta[name=worker]")?.getAttribute("content");
  const unpacker = document.querySelector("script[src*=xz-decompress]")?.getAttribute("src");
  const addresses = [`${name}.js`, `${name}_bg.wasm.xz`, `${unpacker}`].map((file) => new URL(file, document.URL));
  // Only a worker that starts from a blob inherits the page's Content-Security-Policy.
  const source = new Blob([`(${inWorker})(...${JSON.stringify(addresses)})`], { type: "text/javascript" });
  const script = URL.createObjectURL(source);

  // If it cannot start, the page makes another and hears why.
  const waiting = [new Worker(script, { name: "early" })];
  waiting[0].onerror = () => void waiting.pop();
  Object.assign(self, { newWorker: () => waiting.pop() ?? new Worker(script) });
}
