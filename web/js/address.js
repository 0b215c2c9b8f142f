// What the address of a page that plays matches asks for. It is read before anything is shown.

export const query = new URLSearchParams(location.search);

/** The picture alone, for a frame or a streaming program. */
export const isEmbed = query.get("embed") === "1";
document.documentElement.classList.toggle("embed", isEmbed);

// A caster's secret leaves the address bar, where it would be copied or streamed. The tab's history
// keeps it for a reload.
if (query.has("caster")) {
  const state = { ...history.state, caster: query.get("caster") };
  const address = new URL(location.href);
  query.delete("caster");
  address.search = String(query);
  history.replaceState(state, "", address);
}

/** @type {string} "" if there is none. */
export const caster = history.state?.caster ?? "";
