import assert from "node:assert/strict";
import test from "node:test";
import { admin, matchWhen, play, serve, taps } from "../server/fixtures.js";
import { reprise, scratch, succeed, until } from "../support/programs.js";
import { startCluster, startNode } from "./nodes.js";

test("a cluster's players", { concurrency: true }, async (t) => {
  const cluster = await startCluster(t, { east: "host", west: "host", web: "web" });
  const { east, west, web } = cluster;
  const enter = (host, name, home) =>
    play(t, host, `tally --names ${name} --option ticks=5`, { home }).exited;
  const score = async (host, name, home) => {
    const id = await play(t, host, `tally --names ${name} --inputs ${taps(20)}`, { home }).match();
    return matchWhen(web, id, ({ status }) => status === "finished");
  };
  const known = (node, name) =>
    until(name, async () => (await node.json(`/api/players/${name}`)).id);

  await Promise.all([
    t.test("cannot take lookalike names at two hosts at once", async () => {
      for (const names of [
        ["bill", "biIl"],
        ["Max", "Μax"],
      ]) {
        const runs = await Promise.all([enter(east, names[0]), enter(west, names[1])]);
        assert.deepEqual(runs.map(({ status }) => status).sort(), [0, 1]);
        assert.match(runs.map(({ stderr }) => stderr).join(), /too like/);
      }
    }),

    t.test("link a device at another host", async () => {
      const [home, laptop] = [scratch(), scratch()];
      const link = (word, host, from) =>
        reprise(["link", word, "--server", host.address], { home: from });
      await succeed(enter(east, "ada", home));
      const code = (await succeed(link("--name=ada", east, home))).trim();
      await until("the code", async () => (await link(code, west, laptop)).status === 0);
      await until("the device", async () => (await enter(east, "ada", laptop)).status === 0);
      assert.match((await link(code, east, scratch())).stderr, /wrong, used or expired/);
    }),

    t.test("are renamed, disqualified and unbanned everywhere", async () => {
      const home = scratch();
      const { id } = await score(east, "rude", home);
      await known(web, "rude");
      for (const words of [`rename rude kind`, `disqualify ${id}`, "ban kind", "unban kind"]) {
        await succeed(admin(web.home, ...words.split(" ")));
      }
      await matchWhen(east, id, (match) => match.disqualified && match.players[0].name === "kind");
      await known(west, "kind");
      await until("the unban", async () => (await enter(west, "kind", home)).status === 0);
      assert.match((await enter(west, "rude")).stderr, /banned/);

      cluster.late = await startNode(cluster.nats.url, "web");
      const match = await cluster.late.json(`/api/matches/${id}`);
      assert.deepEqual([match.ranked, match.players[0].name], [false, "kind"]);
      assert.deepEqual((await cluster.late.json("/api/matches?q=rude")).matches, []);
    }),

    t.test("have rooms that a web node lists and closes", async () => {
      const bots = play(t, west, "tally --names stayer --option ticks=600000");
      const id = await bots.match();
      const { code } = await until("the room", async () => {
        return (await web.json("/api/rooms")).rooms.find(({ match }) => match === id);
      });
      assert.match(await succeed(admin(web.home, "status")), new RegExp(code));
      await succeed(admin(web.home, "close", code));
      assert.match((await bots.exited).stderr, /closed the room/);
    }),

    t.test("keep their past under another name if they join with one that is taken", async () => {
      const [single, home] = [await serve(t), scratch()];
      await succeed(enter(single, "twin", home));
      const { id } = await single.json("/api/players/twin");
      await single.stop();
      await succeed(enter(east, "twin"));
      cluster.joined = await startNode(cluster.nats.url, "host", { home: single.home });
      const name = `twin-${id.slice(0, 6)}`;
      assert.equal(await known(web, name), id);
      await known(west, name);
      await succeed(enter(west, name, home));
      assert.match((await enter(cluster.joined, "twin", home)).stderr, /taken.*is now twin-/);
    }),
  ]);
});
