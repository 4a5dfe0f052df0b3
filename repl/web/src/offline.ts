// The service worker. It keeps one whole version of the site, so that a visit never mixes two.

declare const self: ServiceWorkerGlobalScope;
declare const SITE_FILES: string[];
declare const VERSION: string;

const PREFIX = `pennon ${self.registration.scope} `;
const CURRENT = PREFIX + VERSION;

async function keepSite(): Promise<void> {
  const cache = await caches.open(CURRENT);
  await cache.addAll(["./", ...SITE_FILES].map((it) => new Request(it, { cache: "no-cache" })));
}

async function dropOlderVersions(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== CURRENT) await caches.delete(name);
  }
  await self.clients.claim();
}

async function respond(request: Request): Promise<Response> {
  const kept = await caches
    .match(request, { cacheName: CURRENT, ignoreSearch: true })
    .catch(() => null); // Storage may have been refused since.
  return kept ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(keepSite()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlderVersions()));
self.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));

export {};
