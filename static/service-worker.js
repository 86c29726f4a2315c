// Keeps one release for use offline. The build fills in its name and files.

const { name, files } = /** @type {{ name: string, files: string[] }} */ (JSON.parse("RELEASE"));
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const prefix = `wickwise ${worker.registration.scope} `;
const ownCache = () => caches.open(prefix + name);

/** How long the host has to send a file of which there is a stored copy. */
const PATIENCE_MS = 3000;
/** Whether it has run out of that time since a page was last loaded. If so, further files do not wait for it. */
let hostHangs = false;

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
 * The host's answer, once all of it has arrived. Nothing if that is an error, or is cut short or late.
 * @param {Request} request
 * @returns {Promise<Response | undefined>}
 */
async function fetchWhole(request) {
  const deadline = new AbortController();
  const timer = setTimeout(() => {
    hostHangs = true;
    deadline.abort();
  }, PATIENCE_MS);
  try {
    const response = await fetch(request, { cache: "no-cache", signal: deadline.signal });
    // A redirect of the page has status 0, and is passed on.
    if (response.status < 400) {
      // A host can stall after its headers, and a response that the page has begun to read cannot be taken back.
      await response.clone().blob();
      return response;
    }
    deadline.abort();
    return undefined;
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Files named by their content never change. For the others the host comes first, so a release shows at once.
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function respond(request) {
  const address = request.url.replace(/[?#].*/, "").replace(/index\.html$/, "");
  const stored = await (await ownCache()).match(address, { ignoreVary: true });
  if (!stored) return fetch(request, { cache: "no-cache" });
  if (/-[0-9a-f]{12,}[._]/.test(address.slice(worker.registration.scope.length))) return stored;
  if (request.mode === "navigate") hostHangs = false;
  return hostHangs ? stored : ((await fetchWhole(request)) ?? stored);
}

worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(worker.registration.scope)) {
    event.respondWith(respond(event.request));
  }
});
