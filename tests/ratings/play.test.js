// Label: quick
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { admin, duel, matchWhen, play, serve, taps } from "../server/fixtures.js";
import { scratch, until } from "../support/programs.js";

const ended = ({ status }) => status !== "live";
const board = async (server) =>
  (await server.json("/api/ratings?game=tally")).entries.map(({ name, rating }) => [name, rating]);
const ADA_WON = [
  ["Ada", 1138],
  ["Bo", 927],
];

describe("a match that is played", { concurrency: true }, () => {
  test("is rated as soon as it has ended, unless it is private or on one device", async (t) => {
    const server = await serve(t);
    const runs = [
      duel(t, server, scratch(), "--names Ada,Bo"),
      duel(t, server, scratch(), "--names Cy,Di --private"),
      play(t, server, `tally --players 2 --names Ed,Flo --inputs ${taps(40)}`),
    ];
    for (const run of runs) await matchWhen(server, await run.match(), ended);
    assert.deepEqual(await board(server), ADA_WON);
  });

  test("is not rated ahead of its delay", async (t) => {
    const server = await serve(t);
    const run = duel(t, server, scratch(), "--names Ada,Bo --delay 3");
    const id = await run.match();
    await until("the ratings", async () => (await board(server)).length);
    assert.ok(ended(await server.json(`/api/matches/${id}`)));
    assert.deepEqual(await board(server), ADA_WON);
  });

  test("does not count if the operator closes its room", async (t) => {
    const server = await serve(t);
    const id = await duel(t, server, scratch(), "--names Ada,Bo --option ticks=600000").match();
    await matchWhen(server, id, ({ score }) => score);
    const { rooms } = await server.json("/api/rooms");
    await admin(server.home, "close", rooms[0].code);
    assert.equal((await matchWhen(server, id, ended)).status, "abandoned");
    assert.deepEqual(await board(server), []);
  });
});
