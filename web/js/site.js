// Where the site is, and what it is called. It may lie under a path of another site, which the server
// puts in each page's <base>. So a URL is written relative to the site's root, as "rooms/ABCD".

/** "/", or such as "/arena/". A page that plays from a file has none. */
const root = () => document.querySelector("base")?.getAttribute("href") ?? "";

/** This page's path within the site. The server also answers without the root before it. */
export function pagePath() {
  const { pathname } = location;
  return pathname.slice(`${pathname}/`.startsWith(root()) ? root().length : 1);
}

/**
 * Puts the site's root before a relative URL.
 * @param {string} url
 */
export function sitePath(url) {
  return /^(\/|[a-z]+:)/.test(url) ? url : root() + url;
}

/**
 * A whole URL, to give to others.
 * @param {string} path
 */
export function siteUrl(path) {
  return new URL(path, document.baseURI).href;
}

/** @param {string} path */
export function socketUrl(path) {
  return new URL(siteUrl(path).replace("http", "ws"));
}

/** @param {string} subject What this page shows. */
export function setTitle(subject) {
  const site = document.querySelector("meta[name=application-name]")?.getAttribute("content");
  document.title = `${subject} · ${site ?? "Reprise"}`;
}
