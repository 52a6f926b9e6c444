// Shows the offline page when a page cannot be fetched. It stores that page and its files when it
// is installed, without cookies, and never stores another response.
// Its address holds the site's version and language, so a change of either installs it anew.

const CACHE = `peldano ${location.pathname}${location.search}`;
const OFFLINE_PAGE = `/offline${location.search}`;
const FILES = ["site.css", "logo.svg", "vendor/fraunces/fraunces-latin.woff2", "vendor/source-sans-3/roman-latin.woff2"].map(
  (name) => new URL(name, location).href,
);
// Guests' invitations, private mode and the API go straight to the network.
const LEFT_ALONE = /^\/(i|private|api)(\/|$)/;

async function store() {
  const cache = await caches.open(CACHE);
  await cache.addAll([OFFLINE_PAGE, ...FILES].map((url) => new Request(url, { credentials: "omit" })));
  await skipWaiting();
}

async function dropOlder() {
  const older = (await caches.keys()).filter((name) => name.startsWith("peldano ") && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
}

const orStored = (request, url) =>
  fetch(request).catch(async () => (await caches.match(url, { cacheName: CACHE, ignoreVary: true })) ?? Response.error());

addEventListener("install", (event) => event.waitUntil(store()));
addEventListener("activate", (event) => event.waitUntil(dropOlder()));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || LEFT_ALONE.test(new URL(request.url).pathname)) return;
  if (request.mode === "navigate") event.respondWith(orStored(request, OFFLINE_PAGE));
  else if (FILES.includes(request.url)) event.respondWith(orStored(request, request.url));
});
