// The names, bans and ranks of 1.0 become players: alone, in a cluster, and across a kill.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import test from "node:test";
import { askNats, connected, startCluster, startNode } from "../cluster/nodes.js";
import { admin, databaseOf, play, serve, sqlite, tally } from "../server/fixtures.js";
import { startBots } from "../support/bots.js";
import { start, succeed, until } from "../support/programs.js";
import { ownersHome, releases, storedHome } from "./releases.js";

const release = releases.find(({ name }) => name === "1.0");
const ownersKey = "(SELECT owner FROM names WHERE name = 'ada')";

/** The release's data folder, after 1.0 had also done what `sql` does. */
async function homeAfter(sql) {
  const home = storedHome(release);
  await sqlite(databaseOf(home), sql);
  return home;
}

/** As if a player of the stored matches had had another name, which has no capitals or accents. */
const respell = (from, to) => `
  UPDATE matches SET object = replace(object, '"name":"${from}"', '"name":"${to}"');
  UPDATE listings SET names = replace(names, '\n${from}\n', '\n${to}\n');
  DELETE FROM suffixes WHERE shelf = (SELECT key FROM shelves WHERE label = '${from}');
  INSERT INTO suffixes SELECT substr('${to}', value), shelves.key
    FROM shelves, generate_series(1, length('${to}')) WHERE label = '${from}';
  UPDATE shelves SET label = '${to}' WHERE label = '${from}';
  UPDATE names SET name = '${to}' WHERE name = '${from}';
  UPDATE ranks SET player = '${to}', name = '${to}' WHERE player = '${from}';
  UPDATE bests SET player = '${to}', name = '${to}' WHERE player = '${from}';`;

const digestOf = (input) => `${execFileSync("b2sum", ["-l", "128"], { input })}`.slice(0, 32);

const enter = (t, server, name, home) =>
  play(t, server, `tally --names ${name} --private --option ticks=5`, { home }).exited;

test("owners of 1.0 are players with all their past", async (t) => {
  const server = await serve(t, {
    home: await homeAfter(`${respell("bo", "søren")}
      INSERT INTO names VALUES ('bill', ${ownersKey}, 0), ('biil', ${ownersKey}, 0),
        ('аda', ${ownersKey}, 0), ('bot 7', ${ownersKey}, 0)`),
  });
  const ada = await server.json("/api/players/ADA");
  assert.deepEqual(
    ada.boards.map(({ game, place, score }) => [game, place, score]),
    [
      ["beacon", 1, 2],
      ["heights", 1, 175],
    ],
  );
  assert.equal(ada.wins, 2);
  const zoe = await server.json("/api/players/zoë");
  assert.deepEqual([zoe.name, zoe.matches, zoe.wins], ["Zoë", 1, 1]);

  const list = async (query) =>
    (await server.json(`/api/matches?status=finished&${query}`)).matches;
  const own = await list("player=ada");
  assert.deepEqual(
    own.map(({ players }) => players[0].id),
    [ada.id, ada.id, ada.id],
  );
  assert.equal((await list("q=soren")).length, 2);
  const [imported] = await list("player=bot 2");
  assert.ok(imported.players.every(({ id }) => id === null));

  const home = ownersHome(release, server);
  for (const name of ["søren", "bill", "biIl", "аda"]) await succeed(enter(t, server, name, home));
  const words = ["tally", "--names", "Bot 7", "--private", "--option", "ticks=5", ...tally()];
  await startBots(server.address, words, { home }).summary();
  assert.match((await enter(t, server, "adа")).stderr, /too like/);
  assert.match(await succeed(admin(server.home, "bans")), /^mallory: with no end/);
  await succeed(admin(server.home, "delete", own[0].id, imported.id));
  assert.equal((await server.json("/api/players/ada")).wins, 1);
  assert.deepEqual(await list("player=bot 2"), []);
});

test("a kill during the upgrade loses nothing", async (t) => {
  const count = 20000;
  const home = await homeAfter(`
    INSERT INTO names SELECT 'p' || value, ${ownersKey}, value = 2 FROM generate_series(1, ${count});
    INSERT INTO ranks SELECT edition, mode, 'p' || value, value, match, 'p' || value, -value
      FROM (SELECT * FROM ranks WHERE mode = 'fixed'), generate_series(1, ${count})`);
  const database = databaseOf(home);
  const contents = async () =>
    createHash("sha1")
      .update(
        await sqlite(database, "SELECT * FROM names; SELECT * FROM ranks; SELECT * FROM bests"),
      )
      .digest("hex");
  const before = await contents();

  const upgrading = start("reprise-server", ["--port", 0], { home });
  await until("the upgrade", () => upgrading.stderr.includes("upgrading the database"));
  await upgrading.stop("SIGKILL");
  assert.equal(await sqlite(database, "PRAGMA user_version; PRAGMA integrity_check"), "1\nok");
  assert.equal(await contents(), before);

  // Then between the tables' commit and the skeletons'.
  const log = `${database}-wal`;
  const committing = start("reprise-server", ["--port", 0], { home });
  await until("a commit", () => existsSync(log) && statSync(log).size > 0);
  await committing.stop("SIGKILL");

  const server = await serve(t, { home });
  for (const number of [3, 255, 256, 257, 9999, count]) {
    assert.equal((await server.json(`/api/players/p${number}`)).boards[0].place, number);
  }
  assert.match((await enter(t, server, "р77")).stderr, /too like p77/);
  assert.match((await enter(t, server, "p77", ownersHome(release, server))).stderr, /banned/);
});

test("a cluster of 1.0 keeps its owners, bans and releases", async (t) => {
  const cluster = await startCluster(t, { first: "web" });
  const key = await sqlite(databaseOf(storedHome(release)), `SELECT lower(hex(${ownersKey}))`);
  for (const [name, owner, banned, stamp] of [
    ["ada", key, 0, 1],
    ["elsewhere", key, 0, 1],
    ["outlaw", "ab".repeat(32), 1, 1e15],
    ["bo", "", 0, 1e15],
  ]) {
    const subject = `$KV.reprise-names.name.${digestOf(name)}`;
    assert.ok((await askNats(cluster.nats, subject, { name, owner, banned, stamp })).seq);
  }
  // This host had joined, and had yet to send its own changes or read those.
  const home = await homeAfter(`
    INSERT INTO cluster VALUES (1);
    INSERT INTO news SELECT 'edition', name || '.' || version, 0 FROM editions;
    INSERT INTO news SELECT 'match', id, 0 FROM matches ORDER BY key;
    INSERT INTO news SELECT 'name', name, banned FROM names`);
  cluster.old = await startNode(cluster.nats.url, "host", { home });
  cluster.fresh = await startNode(cluster.nats.url, "host");
  const { first, old, fresh } = cluster;
  await Promise.all([connected(old), connected(fresh)]);

  await until("Zoë", async () => (await first.json("/api/players/zoë")).matches === 1);
  // With the one that was live, which ends for want of its game.
  await until("ada", async () => (await first.json("/api/players/ada")).matches === 4);
  assert.equal((await first.json("/api/players/ada")).id, (await old.json("/api/players/ada")).id);
  await until("the ban", async () => /mallory/.test((await admin(fresh.home, "bans")).stdout));
  const owner = ownersHome(release);
  for (const host of [old, fresh]) {
    await succeed(enter(t, host, "elsewhere", owner));
    assert.match((await enter(t, host, "elsewhere")).stderr, /taken/);
    assert.match((await enter(t, host, "outlaw")).stderr, /banned/);
  }
  await succeed(enter(t, fresh, "ada", owner));
  await succeed(enter(t, fresh, "bo"));
  const bo = await until("bo", async () => {
    const player = await first.json("/api/players/bo");
    return player.id && player;
  });
  assert.deepEqual([bo.matches, bo.boards], [0, []]);
});
