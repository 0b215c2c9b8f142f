// Label: quick
import assert from "node:assert/strict";
import { test } from "node:test";
import { admin, matchWhen, play, serve, taps } from "../server/fixtures.js";
import { output, succeed } from "../support/programs.js";
import { recordLeavers } from "./leavers.js";

test("info, the API and verify agree on who left and how they place", async (t) => {
  const path = await recordLeavers();
  const table = await output("info", path);
  assert.match(table, /^ +1 +3 +0 +[1-9]\d+ {2}ada \(left\)$/m);
  assert.match(table, /^ +3 +1 +0 +0 {2}di$/m);

  const server = await serve(t);
  await succeed(admin(server.home, "import", path));
  const [{ players }] = (await server.json("/api/matches")).matches;
  assert.deepEqual(
    players.map(({ name, place, left, took_over_at }) => [name, place, left, took_over_at]),
    [
      ["ada", 3, true, undefined],
      ["bo", 1, false, undefined],
      ["di", 1, false, 61],
    ],
  );
  assert.match(await succeed(admin(server.home, "verify")), /^1 ok, 0 different/);
});

test("only a person who plays gets on a leaderboard: not an idler, and not a script", async (t) => {
  const server = await serve(t);
  const finish = async (words, options) => {
    const id = await play(t, server, `tally ${words}`, options).match();
    const { ranked, players } = await matchWhen(server, id, ({ status }) => status !== "live");
    return [ranked, players.map((player) => [player.bot, player.ranked])];
  };
  const [script, people] = await Promise.all([
    finish(`--names robot --inputs ${taps(20, 30, 40)}`, { program: "reprise" }),
    finish(`--names ada,idle --inputs ${taps(20)} --inputs ${taps()}`, {
      program: "reprise-people",
    }),
  ]);
  assert.deepEqual(script, [false, [[true, false]]]);
  assert.equal(people[0], true);
  assert.deepEqual(people[1].sort(), [
    [false, false],
    [false, true],
  ]);
  const { entries } = await server.json("/api/leaderboard?game=tally");
  assert.deepEqual(
    entries.map(({ name }) => name),
    ["ada"],
  );
});
