// Keeps one release for use offline. The build fills in its name and files.

const { name, files } = /** @type {{ name: string, files: string[] }} */ (JSON.parse("RELEASE"));
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const prefix = `wickwise ${worker.registration.scope} `;
const ownCache = () => caches.open(prefix + name);

// Past the HTTP cache, which may still hold the page of the release before.
worker.addEventListener("install", (event) => {
  event.waitUntil(
    ownCache().then((cache) => cache.addAll(files.map((file) => new Request(file, { cache: "reload" })))),
  );
});

// A new release takes over only when no tab of the old one is left, so none loses the files that it needs.
worker.addEventListener("activate", (event) => {
  const isOld = (/** @type {string} */ key) => key.startsWith(prefix) && key !== prefix + name;
  event.waitUntil(
    caches
      .keys()
      .then((keys) => Promise.all(keys.filter(isOld).map((key) => caches.delete(key))))
      .then(() => worker.clients.claim()),
  );
});

/**
 * Files named by their content never change. For the others the network comes first, so a release shows at once.
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function respond(request) {
  const address = request.url.replace(/[?#].*/, "").replace(/index\.html$/, "");
  const stored = await (await ownCache()).match(address, { ignoreVary: true });
  if (stored && /-[0-9a-f]{12,}[._]/.test(address.slice(worker.registration.scope.length))) return stored;
  const fetched = fetch(request, { cache: "no-cache" });
  return stored ? fetched.catch(() => stored) : fetched;
}

worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(worker.registration.scope)) {
    event.respondWith(respond(event.request));
  }
});
