import assert from "node:assert/strict";
import test from "node:test";
import { download, matchWhen, play, saved, tally, watch } from "../server/fixtures.js";
import { reprise, scratch, testGames, until } from "../support/programs.js";
import { connected, listAll, startCluster } from "./nodes.js";

const isLive = ({ status }) => status === "live";

/** A room that has no match yet dies with its host, and its bots give up. Others then take over. */
function keepPlaying(t, host, words) {
  const home = scratch();
  let [bots, stopping] = [undefined, false];
  t.after(() => {
    stopping = true;
  });
  const done = (async () => {
    while (!stopping) {
      bots = play(t, host, words, { home });
      const { status, stderr } = await bots.exited;
      if (status === 1) assert.match(stderr, /no room has the code/);
      if (status !== 1) assert.ok(stopping && [0, "SIGTERM"].includes(status), stderr);
    }
  })();
  return () => {
    stopping = true;
    bots.stop();
    return done;
  };
}

test("with each process killed in turn, both web nodes end up with every match, once", async (t) => {
  const cluster = await startCluster(t, { east: "host", west: "host", one: "web", two: "web" });
  const hosts = () => [cluster.east, cluster.west];
  const webs = () => [cluster.one, cluster.two];
  const short = "arena --players 2 --matches 4 --option seconds=1 --seconds 600";
  const long = "tally --option ticks=600000";
  const loads = hosts().map((host) => keepPlaying(t, host, short));
  const loners = hosts().map((host) => play(t, host, long));
  const lasting = await Promise.all(loners.map((bots) => bots.match()));

  // A killed host's matches go on there or at the other, as its players happen to find them.
  const playGoesOn = async () => {
    const running = hosts().filter(({ status }) => status === undefined);
    const ended = async () =>
      (await Promise.all(running.map((host) => listAll(host))))
        .flat()
        .filter((match) => !isLive(match)).length;
    const before = await ended();
    await until("more matches to end", async () => (await ended()) > before);
  };
  // A new name is rightly refused while NATS is down, so all must be known before the kills.
  for (const host of hosts()) {
    await until("every bot to have played", async () => {
      const matches = (await listAll(host)).filter(({ game }) => game === "arena");
      return new Set(matches.flatMap(({ players }) => players.map(({ name }) => name))).size === 8;
    });
  }
  await matchWhen(cluster.two, lasting[0], () => true);
  const loyal = await watch(cluster.two, lasting[0]);

  for (const name of ["east", "nats", "one", "west", "two"]) {
    if (name === "two") {
      const seen = loyal.bytes();
      assert.equal(loyal.code, undefined);
      assert.deepEqual(seen, (await download(cluster.two, lasting[0])).subarray(0, seen.length));
      assert.deepEqual(
        loyal.ticks,
        [...loyal.ticks].sort((a, b) => a - b),
      );
    }
    await cluster[name].stop("SIGKILL");
    await playGoesOn();
    cluster[name] = await cluster[name].again();
    await Promise.all([...hosts(), ...webs()].map((node) => connected(node)));
    for (const id of lasting) {
      const { ticks } = await matchWhen(cluster.one, id, isLive);
      for (const web of webs()) await matchWhen(web, id, (match) => match.ticks > ticks + 120);
    }
  }
  for (const bots of loners) assert.equal((await bots.stop()).status, 0, bots.stderr);
  await Promise.all(loads.map((stop) => stop()));

  for (const web of webs()) assert.doesNotMatch(web.stderr, /from its start/);

  const played = [];
  for (const host of hosts()) {
    await until("the last matches to end", async () => !(await listAll(host)).some(isLive), 90);
    for (const match of await listAll(host)) {
      played.push({ match, bytes: await download(host, match.id) });
    }
  }
  assert.ok(played.length > 20, `${played.length} matches`);
  for (const web of webs()) {
    for (const { match, bytes } of played) {
      assert.deepEqual(await matchWhen(web, match.id, (copy) => !isLive(copy)), match);
      assert.deepEqual(await download(web, match.id), bytes);
    }
  }
  const listed = await listAll(cluster.one);
  const ids = new Set(played.map(({ match }) => match.id));
  assert.deepEqual(listed.map(({ id }) => id).sort(), [...ids].sort());
  assert.deepEqual(await listAll(cluster.two), listed);
  assert.deepEqual(await listAll(...webs()), listed);
  const files = played.map(({ bytes }) => saved(bytes));
  const verdict = await reprise(["verify", ...files, ...tally(), "--games", testGames]);
  assert.equal(verdict.status, 0, verdict.stderr);
});
