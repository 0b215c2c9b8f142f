// /matches/ID

import { getGames, getMatch, isRefusal, keepFresh } from "./api.js";
import { Build } from "./build.js";
import { byId, fill, icon, linkButton, loadFailure, make, notice, setText } from "./dom.js";
import { clock, fullDate, playerLink, statusBadge, titleOf, words } from "./format.js";
import { comingMatch, comingModule, comingReplay, comingSite, id } from "./match-requests.js";
import { Player, showTitle } from "./player.js";
import { createRenamer } from "./renamer.js";
import { setTitle, sitePath } from "./site.js";
import { Standings, showFacts, showStats } from "./standings.js";
import { Stream } from "./stream.js";

/** @import { Match, Named } from "./types.js" */

const LINK_MESSAGES = {
  connected: "",
  reconnecting: "Reconnecting…",
  gone: "This match has been removed.",
};
const SOURCE_NOTES = {
  online: "",
  upload:
    "An upload: only this link leads here. The server checked its result, but not its names or date.",
  import: "Imported by this server's operator, and so not ranked.",
};

/**
 * @param {Match} match
 * @param {Named & { match_options?: Named[] } | undefined} game
 */
function showDetails(match, game) {
  const names = match.players.map(({ name }) => name).slice(0, 3);
  setTitle(`${game?.title ?? match.game}: ${names.join(", ")}`);
  const tags = [
    match.ranked && "Ranked",
    match.source === "upload" && "Upload",
    match.derived && `Taken over at ${clock(match.derived.tick, match.tick_rate)}`,
    match.private && match.source !== "upload" && "Private",
    match.status === "live" && match.delay > 0 && `${match.delay} s behind`,
    // The first count was taken before this page joined.
    match.status === "live" && `${Math.max(1, match.spectators)} watching`,
  ];
  setText(byId("tags"), tags.filter(Boolean).join(" · "));
  setText(byId("source"), SOURCE_NOTES[match.source]);
  /** @type {[string, string][]} */
  const options = Object.entries(match.options).map(([name, value]) => [
    titleOf(game?.match_options, name),
    typeof value === "string" ? words(value) : String(value),
  ]);
  showFacts(byId("facts"), [
    ["Played", fullDate(match.started_at)],
    ...options,
    ["Rules", `Version ${match.version}`],
  ]);
  byId("download", HTMLAnchorElement).href = sitePath(`matches/${id}.rpl`);
  fill(
    byId("download"),
    icon("download"),
    match.status === "live" ? "Download so far" : "Download",
  );
  byId("more").hidden = false;
}

/**
 * Anyone can put any name in an upload, so those lead to nobody's page.
 * @param {Match} match
 */
function nameStyle(match) {
  return match.source === "upload" ? undefined : playerLink;
}

/** @param {Match} match */
async function showResultsOnly(match) {
  const game = (await getGames()).games.find(({ name }) => name === match.game);
  showTitle(game?.title ?? match.game, titleOf(game?.modes, match.mode));
  showDetails(match, game);
  fill(byId("status"), statusBadge(match.status));
  new Standings([], nameStyle(match)).show(match.players);
  showStats(match.stats, game?.columns ?? [], match.tick_rate);
  const text = "This game has no build for browsers. Download the replay to watch it.";
  fill(byId("overlay"), notice("No picture here", text));
  byId("transport").hidden = byId("link").hidden = true;
}

/**
 * Feeds the player its download, then the stream if that leaves the replay without an end: because
 * the match is live, or was until just now, or the download broke off.
 * @param {Player} player
 * @param {Match} match
 * @param {ReadableStreamDefaultReader<Uint8Array>} download
 */
async function supply(player, match, download) {
  const nextBytes = async () => (await download.read().catch(() => undefined))?.value;
  const rename = createRenamer(await comingSite, match);
  let offset = 0;
  player.expect(match);
  for (let bytes = await nextBytes(); bytes; bytes = await nextBytes()) {
    if (!player.feed(rename(bytes))) return;
    offset += bytes.length;
  }
  const stream = new Stream({ id, offset }, (bytes, tick) => player.feed(rename(bytes), { tick }));
  stream.onlink = (link) => {
    setText(byId("link-state"), LINK_MESSAGES[link]);
    if (link === "gone") player.feed(new Uint8Array(), { complete: true });
  };
}

/**
 * @param {Match} before
 * @param {Match} now
 */
function isAnyoneRenamed(before, now) {
  return before.players.some(
    ({ id, name }) => id && now.players.some((player) => player.id === id && player.name !== name),
  );
}

/**
 * @param {Match} match
 * @param {WebAssembly.Module} module
 */
async function watch(match, module) {
  const build = await Build.open(module);
  const player = await Player.open(build, await comingSite, nameStyle(match));
  const download = await comingReplay;
  // Formatting a date loads the locale's data, which can wait for the first frame.
  requestAnimationFrame(() => setTimeout(() => showDetails(match, build.game)));
  if (match.status === "live") {
    let known = match;
    keepFresh(async () => {
      const latest = await getMatch(id);
      // The build has already been fed the old name.
      if (isAnyoneRenamed(known, latest)) location.reload();
      known = latest;
      showDetails(latest, build.game);
      player.showResultsOf(latest);
      return latest.status === "live";
    });
  }
  player.showResultsOf(match);
  await supply(player, match, download);
}

try {
  const [match, module] = await Promise.all([comingMatch, comingModule]);
  await (module ? watch(match, module) : showResultsOnly(match));
} catch (error) {
  const missing = notice(
    "No such match",
    "The link may be incomplete, or the match may have been removed.",
    linkButton("Browse matches", "matches"),
  );
  fill(
    byId("main"),
    make("h1", { class: "unseen" }, "Match"),
    isRefusal(error, 404) || isRefusal(error, 400) ? missing : loadFailure("The match", error),
  );
}
