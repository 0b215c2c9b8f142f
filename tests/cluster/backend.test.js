import assert from "node:assert/strict";
import test from "node:test";
import { call, makeToken, openRoom, sign, ticketEnv } from "../server/backend.js";
import { admin, duel, matchWhen, metric, play, taps } from "../server/fixtures.js";
import { scratch, succeed, until } from "../support/programs.js";
import { connected, startCluster, startNode } from "./nodes.js";

test("a cluster takes one token, opens rooms through its web node, and shares tickets' players", async (t) => {
  const cluster = await startCluster(t, { web: "web" });
  for (const name of ["east", "west"]) {
    cluster[name] = await startNode(cluster.nats.url, "host", { env: ticketEnv });
    await connected(cluster[name]);
  }
  const { east, west, web } = cluster;
  const token = await makeToken(east.home);
  const answers = (node, status) =>
    until(
      `${status}`,
      async () => (await call(node, token, "DELETE", "/api/rooms/none")).status === status,
    );
  await Promise.all([answers(web, 404), answers(west, 404)]);
  await until("the game", async () =>
    (await web.json("/api/games")).games.some(({ name }) => name === "tally"),
  );

  const { code } = await openRoom(web, token, { reserved: ["1", "2"], best_of: 1, event: "Cup" });
  for (const host of [east, west])
    await until("the room", async () => (await host.json(`/api/rooms/${code}`)).code);
  const sitDown = async (host, sub, script) =>
    play(
      t,
      host,
      `tally --join ${code} --inputs ${script} --ticket ${await sign({ sub, name: "Sam" })}`,
    ).match();
  const [id] = await Promise.all([sitDown(east, "1", taps(9)), sitDown(west, "2", taps())]);
  const { players } = await matchWhen(web, id, (match) => match.series_over);
  assert.deepEqual(players.map(({ name }) => name.length).sort(), [
    "Sam".length,
    "Sam-1234".length,
  ]);
  const [winner] = (await web.json("/api/events/cup")).standings;
  assert.deepEqual([winner.id, winner.series_won], [players[0].id, 1]);
  assert.equal((await web.json(`/api/matches?room=${code}`)).matches[0].id, id);

  const unused = await openRoom(web, token);
  assert.equal((await call(web, token, "DELETE", `/api/rooms/${unused.code}`)).status, 204);
  assert.ok((await web.json(`/api/rooms/${unused.code}`)).error);
  await succeed(admin(web.home, "token", "tests", "--revoke"));
  await Promise.all([east, west, web].map((node) => answers(node, 401)));
});

test("a series between its matches outlasts its host, and is not reported closed until it is", async (t) => {
  const cluster = await startCluster(t, { east: "host", west: "host", web: "web" });
  const { east, west, web } = cluster;
  const token = await makeToken(east.home);
  const { code } = await openRoom(east, token, { reserved: ["a", "b"], best_of: 5, event: "Cup" });
  const devices = scratch();
  const playOne = async (host) => {
    const { finished } = await duel(t, host, devices, `--names a,b --join ${code}`).summary();
    return matchWhen(web, finished[0].id, ({ status }) => status === "finished");
  };
  const wins = ({ players }) => players.map((player) => player.series_wins);
  const first = await playOne(east);
  await until(
    "the room to be empty",
    async () => (await web.json(`/api/rooms/${code}`)).players === 0,
  );
  const spare = await openRoom(east, token);
  await until("the spare room", async () => (await web.json(`/api/rooms/${spare.code}`)).code);
  await east.stop("SIGKILL");

  const close = async () => (await call(web, token, "DELETE", `/api/rooms/${spare.code}`)).status;
  await until("a host to close it", async () => (await close()) === 204);
  await until("only the series' room", async () => (await metric(west, "rooms")) === 1);
  assert.equal(await close(), 404);
  const second = await playOne(west);
  const gains = second.players.map(({ place, left }, seat) =>
    Number(place === 1 && !left && second.players[1 - seat].place > 1),
  );
  assert.deepEqual(
    [second.event, wins(second)],
    ["Cup", wins(first).map((before, seat) => before + gains[seat])],
  );
});
