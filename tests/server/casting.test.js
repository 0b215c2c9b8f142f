// Following from match to match, and what a delay hides from everyone but a caster.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/programs.js";
import {
  assertVerifies,
  databaseOf,
  download,
  matchWhen,
  play,
  serve,
  sqlite,
  taps,
  watch,
} from "./fixtures.js";
import { playSeries } from "./series.js";

const UNLIMITED = { args: ["--max-per-address", 0] };
const get = async (server, path) =>
  Buffer.from(await (await fetch(server.url + path)).arrayBuffer());
const listed = async (server, query = "") =>
  (await server.json(`/api/matches?${query}`)).matches.map(({ id }) => id);

function followWhen(server, query, check) {
  return until(`?${query} to pass ${check}`, async () => {
    const answer = await server.json(`/api/watch?${query}`);
    return answer.match && check(answer) && answer;
  });
}

/** All that the public can learn of a room and its first match, but for the time until it starts. */
async function publicView(server, { code, ids }) {
  const [id] = ids();
  const paths = [
    ...["/api/matches", "/api/matches?status=live", "/api/matches?player=ann", "/api/matches.csv"],
    ...[`/api/matches?room=${code}`, "/api/rooms", `/api/rooms/${code}`, "/api/players/Ann"],
    ...["", "player=Ann", `room=${code}`, `match=${id}`].map((query) => `/api/watch?${query}`),
    `/api/watch?room=${code}&caster=${"a".repeat(26)}`,
    ...[`/api/matches/${id}`, `/matches/${id}`, `/matches/${id}.png`, `/matches/${id}.rpl`],
    "/api/leaderboard?game=tally",
  ];
  const view = {};
  for (const path of paths) {
    view[path] = (await get(server, path)).toString("latin1").replace(/"starts_in":\d+/g, "");
  }
  return view;
}

test("nothing but the caster's link is ahead of the delay, even after a restart", async (t) => {
  let server = await serve(t, UNLIMITED);
  const room = await playSeries(t, server, "--delay 3600", "tally --option ticks=120");
  const { code, secret } = room;
  const [first] = room.ids();
  const { starts_in: wait } = await matchWhen(server, first, () => true);
  assert.ok(wait > 3500 && wait <= 3601);
  const before = await publicView(server, room);
  assert.match(before["/api/rooms"], RegExp(`"playing".*${first}`));

  const guesser = await watch(server, first, `?caster=${"a".repeat(26)}&preview=1`);
  const caster = await watch(server, first, `?caster=${secret.toUpperCase()}`);
  await caster.ended;
  await assertVerifies(caster.bytes());
  const second = await room.untilMatch(2);
  await room.untilMatch(3);
  const ahead = await followWhen(server, `match=${first}&caster=${secret}`, ({ next }) => next);
  assert.deepEqual([ahead.match.status, ahead.next, ahead.caster], ["finished", second, true]);
  assert.deepEqual(await publicView(server, room), before);
  assert.deepEqual(guesser.bytes(), await download(server, first));
  assert.equal(Math.max(...guesser.ticks), 0);

  await server.stop();
  server = await serve(t, { ...UNLIMITED, home: server.home, port: server.port });
  assert.deepEqual(await publicView(server, room), before);
  await followWhen(server, `caster=${secret}`, ({ match }) => room.ids().indexOf(match.id) > 1);
  assert.doesNotMatch(server.stderr, RegExp(secret));

  // The first match's delay passes while the server is down.
  await server.stop();
  const sql = `UPDATE live SET reached_at = reached_at - 4000000000 WHERE id = '${first}'`;
  await sqlite(databaseOf(server.home), sql);
  server = await serve(t, { ...UNLIMITED, home: server.home, port: server.port });
  const after = await followWhen(server, `room=${code}`, ({ match }) => match.status !== "live");
  assert.deepEqual([after.match.id, after.next], [first, null]);
  assert.deepEqual(await listed(server), [first]);
  const { phase, match } = await server.json(`/api/rooms/${code}`);
  assert.deepEqual([phase, match], ["gathering", null]);
});

test("a room that closes behind its delay stays listed, and its secret good", async (t) => {
  const server = await serve(t, UNLIMITED);
  const room = await playSeries(t, server, "--delay 3600", "tally --option ticks=600000");
  const other = await play(t, server, "tally --option ticks=600000 --delay 3600").match();
  await matchWhen(server, other, () => true);
  const before = await publicView(server, room);
  await room.stop("SIGINT");
  await followWhen(server, `caster=${room.secret}`, ({ match }) => match.status === "abandoned");
  assert.deepEqual(await publicView(server, room), before);

  const stranger = await watch(server, other, `?caster=${room.secret}`);
  await until("a message", () => stranger.ticks.length);
  assert.deepEqual(stranger.ticks, [0], "a secret opens its own room alone");
  assert.equal(
    (await server.json(`/api/watch?match=${other}&caster=${room.secret}`)).caster,
    false,
  );
});

test("once the delay passes, a room's matches are shown one at a time, and then it closes", async (t) => {
  const server = await serve(t, UNLIMITED);
  const room = await playSeries(t, server, "--delay 4", "tally --option ticks=30");
  await room.untilMatch(3);
  await room.stop("SIGINT");
  await until("the room to close", async () => {
    const { match, error } = await server.json(`/api/rooms/${room.code}`);
    const [live, all] = [await listed(server, "status=live"), await listed(server, "order=asc")];
    assert.ok(live.length <= 1 && (!match || all.includes(match)));
    assert.deepEqual(all.slice(0, 3), room.ids().slice(0, Math.min(3, all.length)));
    return error;
  });
  assert.deepEqual((await listed(server, "order=asc")).slice(0, 3), room.ids().slice(0, 3));
  assert.deepEqual(await listed(server, "status=live"), []);
});

test("a follower gets the live match or else the last, the series' score, and the rematch", async (t) => {
  const server = await serve(t, UNLIMITED);
  const nothing = { match: null, wins: [], next: null, caster: false };
  assert.deepEqual(await server.json("/api/watch"), nothing);
  const scripts = `--inputs ${taps(5, 15)} --inputs ${taps(5)}`;
  const room = await playSeries(t, server, scripts);
  await room.untilMatch(4);
  await room.stop("SIGINT");
  const ids = room.ids();
  const third = await followWhen(server, `match=${ids[2]}`, ({ next }) => next);
  assert.equal(third.next, ids[3]);
  assert.deepEqual(third.wins, [
    { name: "Ann", wins: 3 },
    { name: "Bob", wins: 0 },
  ]);
  const last = await followWhen(server, "player=+ANN", ({ match }) => match.status !== "live");
  assert.deepEqual([last.match.id, last.next], [(await listed(server))[0], null]);
  assert.deepEqual(await server.json("/api/watch?player=Cy"), nothing);
  assert.equal((await fetch(`${server.url}/api/watch?match=0000000000000`)).status, 404);
  assert.match((await server.json("/api/watch?rom=1")).error, /rom is unknown/);

  const older = await play(t, server, "tally --option ticks=600000").match();
  await followWhen(server, "", ({ match }) => match.id === older);
  const newer = await play(t, server, "tally --option ticks=600001").match();
  await followWhen(server, "", ({ match }) => match.id === newer);
  await watch(server, older);
  await followWhen(server, "", ({ match }) => match.id === older);
});

test("a private room is followed by its code alone", async (t) => {
  const server = await serve(t, UNLIMITED);
  const room = await playSeries(t, server, "--private");
  await room.untilMatch(2);
  await followWhen(server, `room=${room.code}`, ({ match }) => room.ids().indexOf(match.id) > 0);
  for (const query of ["", "player=Ann"]) {
    assert.equal((await server.json(`/api/watch?${query}`)).match, null);
  }
  assert.equal((await server.json(`/api/watch?match=${room.ids()[0]}`)).next, null);
});

test("guessing at a secret uses up an address's requests ten times as fast", async (t) => {
  const server = await serve(t, { args: ["--max-per-address", 2] });
  let guesses = 0;
  const guess = () => server.json(`/api/watch?caster=${++guesses}`);
  await until("a refusal", async () => /too many wrong caster/.test((await guess()).error));
  assert.ok(guesses < 20, "an address may otherwise make 40 at once");
});
