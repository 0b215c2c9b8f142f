// A page plays on any host of a cluster, through the node that it came from.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import test from "node:test";
import { startCluster, startNode } from "../cluster/nodes.js";
import { descriptorsOf } from "../server/fixtures.js";
import { start, testGames, until } from "../support/programs.js";
import { assertInStep, isServed, openLink, startWebBots } from "./fixtures.js";

const untilListed = (node, host) =>
  until("the host to be listed", async () => {
    const link = await openLink(node.url, `?server=${host.address}`);
    link.socket?.destroy();
    return link.status === 101;
  });

test("a web node carries a match to a host's workers, and keeps no socket after", async (t) => {
  const cluster = await startCluster(t, { web: "web" });
  const { web, nats } = cluster;
  const { status, error } = await openLink(web.url);
  assert.deepEqual([status, error], [503, "the cluster has no host just now"]);
  const before = descriptorsOf(web.child.pid);
  cluster.host = await startNode(nats.url, "host", { args: ["--workers", 2] });
  await untilListed(web, cluster.host);
  const words = "arena --players 4 --matches 8 --spectators 1 --option seconds=2";
  await assertInStep(cluster.host, startWebBots(t, web.address, words), 8);
  await until("the sockets to close", () => descriptorsOf(web.child.pid) < before + 8);
});

test("a code leads from one host's page to another host's room", async (t) => {
  const { east, west } = await startCluster(t, { east: "host", west: "host" });
  const words = "bots arena --players 2 --option seconds=60 --games".split(" ");
  const owner = start("reprise", [...words, testGames, "--server", east.address]);
  t.after(() => owner.stop("SIGKILL"));
  const [, code] = await until("a room", () => owner.stdout.match(/in room (\w+)/));
  await untilListed(west, east);
  await until("its own host to say that the room is full", async () => {
    const guest = startWebBots(t, west.address, `arena --players 1 --join ${code} --names guest`);
    return /full/.test((await guest.exited).stderr);
  });
  assert.ok(await isServed(await openLink(east.url, `?server=${east.address}`)));
});

test("a node connects only to listed hosts, and tells of one that is down", async (t) => {
  const { web, host } = await startCluster(t, { web: "web", host: "host" });
  await untilListed(web, host);
  const bystander = createServer(() => assert.fail("the node connected")).listen(0, "127.0.0.1");
  t.after(() => bystander.close());
  await once(bystander, "listening");
  const { port } = bystander.address();
  assert.equal((await openLink(web.url, `?server=127.0.0.1:${port}`)).status, 404);
  const wrongPort = await openLink(web.url, `?server=${host.address}&port=${port}`);
  assert.equal(await wrongPort.closeCode(), 1013);

  const open = await openLink(web.url);
  assert.ok(await isServed(open));
  await host.stop("SIGKILL").then(() => delete host.home);
  await until("the link to close", () => open.socket.destroyed);
  assert.equal(await (await openLink(web.url, `?server=${host.address}`)).closeCode(), 1013);
});

test("a host limits relayed links by the visitor's address, which none can forge", async (t) => {
  const cluster = await startCluster(t, {});
  const node = (role, ...args) => startNode(cluster.nats.url, role, { args });
  const host = await node("host", "--max-per-address", 8);
  const web = await node("web", "--trust-proxy", "127.0.0.1");
  Object.assign(cluster, { host, web });
  await untilListed(web, host);
  const from = ({ url }, address, more) =>
    openLink(url, "", { headers: { "X-Forwarded-For": address, ...more } });
  for (let i = 0; i < 8 + 16; i++) assert.ok(await isServed(await from(web, "192.0.2.1")));
  assert.equal(await (await from(web, "192.0.2.1")).closeCode(), 1013);
  assert.ok(await isServed(await from(web, "192.0.2.2")));
  const unbelieved = await from(host, "192.0.2.1", { "Reprise-Relay": "0".repeat(26) });
  assert.ok(await isServed(unbelieved), "it counts as 127.0.0.1");
});
