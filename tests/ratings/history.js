// Made-up matches of Heights in a database of release 1.0, and what npm's openskill makes of them.
import assert from "node:assert/strict";
import { rate, rating } from "openskill";
import { releases, storedHome } from "../released/releases.js";
import { databaseOf, saved, sqlite } from "../server/fixtures.js";

export const BOARD = "game=heights&mode=classic";
const START = Date.parse("2025-01-01T00:00:00Z");

/** Gives whole numbers below its argument. */
export function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}

/** The object of a match that began `second` seconds into the history. */
export function matchOf(number, second, seats, changes) {
  return {
    id: `m${String(number).padStart(12, "0")}`,
    ...{ game: "heights", version: 1, mode: "classic", options: {}, status: "finished" },
    started_at: new Date(START + second * 1000).toISOString().replace(".000", ""),
    ...{ ticks: 600, tick_rate: 60, score: 0, state_hash: "0123456789abcdef", stats: {} },
    players: seats.map((seat) => ({ name: "", bot: false, score: 0, place: 1, team: 0, ...seat })),
    ...{ build: null, source: "online", ranked: true, private: false, delay: 0, spectators: 0 },
    ...changes,
  };
}

/** With 2 to 5 sides of 1 to 3 players, many ties, and many that end together. In no order. */
export function randomMatches(count, seed, playerCount = 40) {
  const below = seeded(seed);
  return Array.from({ length: count }, (_, number) => {
    const free = Array.from({ length: playerCount }, (_, index) => `P${index}`);
    const sideCount = 2 + below(4);
    const seats = Array.from({ length: sideCount }, (_, side) => {
      const [size, place] = [1 + below(3), 1 + below(sideCount)];
      const team = size > 1 || below(2) ? side + 1 : 0;
      const pick = () => ({ name: free.splice(below(free.length), 1)[0], place, team });
      return Array.from({ length: size }, pick);
    }).flat();
    const shuffled = seats.map((seat) => [below(1000), seat]).sort(([a], [b]) => a - b);
    const changes = { ticks: 600 * (1 + below(9)) };
    return matchOf(
      seed * 1e6 + number,
      10 * below(count),
      shuffled.map(([, seat]) => seat),
      changes,
    );
  });
}

/** A data folder with these matches. Each name is on a device of its own, or of `deviceOf(name)`. */
export async function homeWith(matches, deviceOf = (name) => name) {
  const home = storedHome(releases[0]);
  const names = [...new Set(matches.flatMap(({ players }) => players.map(({ name }) => name)))];
  const owners = names.map((name) => [name.toLowerCase(), deviceOf(name).padEnd(32)]);
  const rows = (values) => `json_each(CAST(readfile('${saved(JSON.stringify(values))}') AS TEXT))`;
  await sqlite(
    databaseOf(home),
    `INSERT OR IGNORE INTO names SELECT value ->> 0, CAST(value ->> 1 AS BLOB), 0 FROM ${rows(owners)};
     INSERT INTO matches SELECT iif(value ->> 'private', -1, 1) * (100 + made.key), value ->> 'id',
         editions.key, unixepoch(value ->> 'started_at'), 1, value ->> 'ticks', NULL, value
       FROM ${rows(matches)} AS made JOIN editions ON name = value ->> 'game';
     INSERT INTO parts SELECT key, 0, x'00' FROM matches WHERE abs(key) >= 100;`,
  );
  return home;
}

const endOf = (match) => Date.parse(match.started_at) + (match.ticks * 1000) / match.tick_rate;

/** Each player's `{mu, sigma, matches}` by name, with the `history` of their skill. */
export function reference(matches) {
  const players = new Map();
  for (const match of [...matches].sort((a, b) => endOf(a) - endOf(b) || (a.id < b.id ? -1 : 1))) {
    const byTeam = {};
    for (const seat of match.players) {
      const team = seat.team || seat.name;
      byTeam[team] = [...(byTeam[team] ?? []), seat];
    }
    const sides = Object.values(byTeam);
    const before = sides.map((side) => side.map(({ name }) => players.get(name) ?? rating()));
    const after = rate(before, { rank: sides.map(([{ place }]) => place) }).flat();
    for (const [index, { name }] of sides.flat().entries()) {
      const { mu, sigma } = after[index];
      const history = [...(players.get(name)?.history ?? []), { mu, sigma }];
      players.set(name, { mu, sigma, matches: history.length, history });
    }
  }
  return players;
}

export const shownRating = ({ mu, sigma }) => Math.round(1000 + 40 * (mu - 3 * sigma));

export async function wholeBoard(server) {
  const entries = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await server.json(`/api/ratings?${BOARD}&limit=17&cursor=${cursor}`);
    entries.push(...page.entries);
    cursor = page.next;
  }
  return entries;
}

export async function assertAgrees(server, matches) {
  const expected = [...reference(matches)];
  expected.sort(([, a], [, b]) => b.mu - 3 * b.sigma - (a.mu - 3 * a.sigma));
  const entries = await wholeBoard(server);
  assert.equal(entries.length, expected.length);
  for (const [index, [name, player]] of expected.entries()) {
    const { place, matches: count, mu, sigma, rating: shown } = entries[index];
    assert.deepEqual([place, entries[index].name, count], [index + 1, name, player.matches]);
    assert.ok(Math.abs(mu - player.mu) < 1e-6 && Math.abs(sigma - player.sigma) < 1e-6, name);
    assert.equal(shown, shownRating(player));
  }
}
