/**
 * Keeps one whole build of the site for use without a network. Pages come from the network while there is one.
 * What is under assets/ has a hash in its name and never changes, so a page of any build gets its own scripts and wasm.
 */

export {};

declare const self: ServiceWorkerGlobalScope;
/** The build supplies its files' paths, and a hash of them all. */
declare const FILES: string[];
declare const VERSION: string;

/** A network that neither answers nor fails counts as gone after this long. */
const PATIENCE_MILLISECONDS = 4000;

const scope = self.registration.scope;
const cachePrefix = `gfxc ${scope} `;
const cacheName = cachePrefix + VERSION;

const isAsset = (url: string) => url.startsWith(`${scope}assets/`);

async function download(url: string): Promise<[string, Response]> {
  const kept = isAsset(url) ? await caches.match(url) : undefined;
  const response = kept ?? (await fetch(url, { cache: isAsset(url) ? "default" : "no-cache" }));
  if (!response.ok) throw new Error(`${url} answered with status ${response.status}`);
  // Some hosts redirect page.html to page, and a browser will not navigate to a response that says it was redirected.
  return [url, new Response(await response.blob(), { headers: response.headers })];
}

/** Stores nothing unless every file arrives. */
async function install(): Promise<void> {
  const responses = await Promise.all(FILES.map((file) => download(new URL(file, scope).href)));
  const cache = await caches.open(cacheName);
  await Promise.all(responses.map(([url, response]) => cache.put(url, response)));
  await self.skipWaiting();
}

/** Keeps the build before this one, for pages that are still open and have views left to load. */
async function activate(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(cachePrefix) && name !== cacheName);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** Finds a page under any of the addresses that hosts give it. */
async function keptPage(url: string): Promise<Response | undefined> {
  const path = url.replace(/[?#].*/, "");
  const file = path.endsWith("/") ? `${path}index.html` : path;
  return (await caches.match(file, { cacheName })) ?? caches.match(`${file}.html`, { cacheName });
}

async function respond(request: Request): Promise<Response> {
  if (isAsset(request.url)) return (await caches.match(request.url)) ?? fetch(request);
  const kept = await keptPage(request.url);
  if (!kept) return fetch(request);
  const fresh = fetch(request).then(
    (response) => (response.status >= 500 ? kept : response),
    () => kept,
  );
  return Promise.race([fresh, new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS, kept))]);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope)) event.respondWith(respond(event.request));
});
