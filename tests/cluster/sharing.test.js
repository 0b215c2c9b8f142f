// What holds across a cluster that is working.
import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import {
  admin,
  download,
  matchWhen,
  play,
  serve,
  simulate,
  tally,
  taps,
  upload,
  watch,
} from "../server/fixtures.js";
import { scratch, start, until } from "../support/programs.js";
import { gone, listAll, startCluster, startNode, streamSubjects } from "./nodes.js";

const ended = ({ status }) => status !== "live";
const board = async (node) => (await node.json("/api/leaderboard?game=tally")).entries;

test("a cluster", { concurrency: true }, async (t) => {
  const cluster = await startCluster(t, { east: "host", west: "host", one: "web", two: "web" });
  const { nats, east, west, one, two } = cluster;

  await Promise.all([
    t.test("streams a live match to its end, and serves its game's build", async () => {
      const id = await play(t, east, "tally --option ticks=240").match();
      await matchWhen(one, id, (match) => match.status === "live");
      const spectator = await watch(one, id);
      await spectator.ended;
      assert.equal(spectator.code, 1000);
      assert.ok(spectator.ticks.length > 2);
      assert.deepEqual(spectator.bytes(), await download(east, id));
      const { build } = await matchWhen(one, id, ended);
      const wasm = async (node) => (await fetch(`${node.url}/builds/${build}.wasm`)).arrayBuffer();
      assert.deepEqual(await wasm(one), await wasm(east));
      const { games } = await one.json("/api/games");
      assert.equal(games.find(({ name }) => name === "tally").installed, false);
    }),

    t.test("keeps a private match out of every list, live and ended", async () => {
      const id = await play(t, west, "tally --private --names hermit --option ticks=200").match();
      for (const check of [(match) => match.status === "live", ended]) {
        assert.equal((await matchWhen(two, id, check)).private, true);
        assert.ok(!(await listAll(two)).some((match) => match.id === id));
      }
    }),

    t.test("shows nothing of a match before its delay, even once it has ended", async () => {
      const bots = play(t, west, "tally --delay 3600 --option ticks=200");
      const id = await bots.match();
      const header = await matchWhen(west, id, () => true).then(() => download(west, id));
      await bots.summary();
      const later = await play(t, west, "tally --option ticks=5").match();
      await matchWhen(one, later, ended);
      const { status, ticks, score } = await matchWhen(one, id, () => true);
      assert.deepEqual({ status, ticks, score }, { status: "live", ticks: 0, score: 0 });
      assert.deepEqual(await download(one, id), header);
      assert.match((await admin(one.home, "delete", id)).stderr, /still live/);
    }),

    t.test("finds a private room by its code from any host", async () => {
      const words = ["bots", "tally", "--private", "--option", "ticks=600000"];
      const owner = start("reprise", [...words, "--server", east.address, ...tally()]);
      t.after(() => owner.stop("SIGKILL"));
      const [, code] = await until("a code", () => owner.stdout.match(/room (\w{8})/));
      await until("the room's own answer", async () => {
        return /has started/.test((await play(t, west, `tally --join ${code}`).exited).stderr);
      });
    }),

    t.test("gives a name that is asked for at two hosts at once to one player", async () => {
      for (const name of ["Zoë", "a.b*>", "third"]) {
        const runs = await Promise.all(
          [east, west].map(
            (host) => play(t, host, `tally --names ${name} --option ticks=5`).exited,
          ),
        );
        assert.deepEqual(runs.map(({ status }) => status).sort(), [0, 1]);
        assert.match(runs.map(({ stderr }) => stderr).join(), /taken/);
      }
    }),

    t.test("bans everywhere, and releases everywhere", async () => {
      const home = scratch();
      const ranked = async (node) => (await board(node)).some(({ name }) => name === "Mallory");
      await play(t, east, `tally --names Mallory --inputs ${taps(20)}`, { home }).summary();
      await until("a rank", () => ranked(two));
      const playing = play(t, west, "tally --names Mallory --option ticks=600000", { home });
      await playing.match();
      assert.equal((await admin(one.home, "ban", "mallory")).status, 0);
      assert.match((await playing.exited).stderr, /banned/);
      assert.match((await play(t, west, "tally --names alias", { home }).exited).stderr, /banned/);
      await until("no rank", async () => !(await ranked(two)));

      assert.equal((await admin(west.home, "release", "mallory")).status, 0);
      await until("the name to be free", async () => {
        return (await play(t, east, "tally --names mallory --option ticks=5").exited).status === 0;
      });
    }),

    t.test("shares an upload that needs chunks, and deletes it from the stream too", async () => {
      const { bytes } = await simulate("arena", "--players", 16, "--option", "seconds=600");
      assert.ok(bytes.length > 512 * 1024, `${bytes.length} bytes`);
      const { id } = (await upload(one, bytes)).body;
      await matchWhen(two, id, ({ source }) => source === "upload");
      assert.deepEqual(await download(two, id), bytes);
      assert.ok(!(await listAll(two)).some((match) => match.id === id));
      const chunks = () => streamSubjects(nats, `reprise.archive.chunk.match.${id}.*`);
      assert.ok((await chunks()).length >= 2);

      assert.equal((await admin(two.home, "delete", id)).status, 0);
      await gone(one, id);
      await until("its chunks to go", async () => (await chunks()).length === 0);
    }),
  ]);

  await t.test("brings a new node up to date, from nothing or from a backup", async () => {
    const finish = async (name) => {
      const id = await play(t, east, `tally --names ${name} --inputs ${taps(20)}`).match();
      await matchWhen(one, id, ended);
      return id;
    };
    const [doomed] = await Promise.all([finish("doomed"), finish("outlaw")]);
    const copy = join(scratch(), "copy.db");
    assert.equal((await admin(one.home, "backup", copy)).status, 0);
    await admin(one.home, "delete", doomed);
    await admin(east.home, "ban", "outlaw");
    await finish("latest");
    await Promise.all([gone(east, doomed), gone(two, doomed)]);
    const names = async (node) => (await board(node)).map(({ name }) => name);
    await until("the ban", async () => !(await names(one)).includes("outlaw"));

    const finished = async (node) => (await listAll(node)).filter((m) => m.status === "finished");
    for (const args of [[], ["--db", copy]]) {
      const node = await startNode(nats.url, "web", { args });
      cluster[`late ${args}`] = node;
      assert.deepEqual(await finished(node), await finished(one));
      assert.deepEqual(await board(node), await board(one));
    }
  });

  await t.test("takes in a single server with its past", async () => {
    const single = await serve(t);
    const { finished } = await play(t, single, "tally --names veteran --option ticks=5").summary();
    await single.stop();
    cluster.joined = await startNode(nats.url, "host", { home: single.home });
    await matchWhen(two, finished[0].id, ended);
    assert.match((await play(t, west, "tally --names veteran").exited).stderr, /taken/);
  });
});
