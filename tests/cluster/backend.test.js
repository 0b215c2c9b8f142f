import assert from "node:assert/strict";
import test from "node:test";
import { call, makeToken, openRoom, sign, ticketEnv } from "../server/backend.js";
import { admin, matchWhen, play, taps } from "../server/fixtures.js";
import { succeed, until } from "../support/programs.js";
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
