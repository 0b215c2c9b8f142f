import assert from "node:assert/strict";
import test from "node:test";
import { gone, startCluster, startNode } from "../cluster/nodes.js";
import { admin, duel, matchWhen } from "../server/fixtures.js";
import { scratch, succeed, until } from "../support/programs.js";
import { assertAgrees, homeWith, randomMatches } from "./history.js";

/** Waits until each node has as many seats rated as these matches have, and then checks it. */
async function allAgree(nodes, matches) {
  const seats = matches.flatMap(({ players }) => players).length;
  for (const node of nodes) {
    await until(`${seats} rated seats`, async () => {
      const { entries = [] } = await node.json("/api/ratings?game=heights&mode=classic");
      return entries.reduce((sum, entry) => sum + entry.matches, 0) === seats;
    });
    await assertAgrees(node, matches);
  }
}

test("every node of a cluster has the same ratings", async (t) => {
  const cluster = await startCluster(t, { web: "web" });
  const join = async (role, matches) =>
    startNode(cluster.nats.url, role, { home: matches && (await homeWith(matches)) });
  const [first, second] = [randomMatches(250, 4), randomMatches(250, 5)];
  let matches = [...first, ...second];
  const nodes = () => Object.values(cluster).filter((node) => node.home);

  await t.test("when a host brings matches from between those that are rated", async () => {
    cluster.east = await join("host", first);
    await allAgree(nodes(), first);
    cluster.west = await join("host", second);
    await allAgree(nodes(), matches);
  });

  await t.test("after a correction at any of them", async () => {
    await matchWhen(cluster.web, first[0].id, Boolean);
    await succeed(admin(cluster.web.home, "disqualify", first[0].id));
    await succeed(admin(cluster.west.home, "delete", second[0].id));
    matches = [...first.slice(1), ...second.slice(1)];
    await allAgree(nodes(), matches);
  });

  await t.test("also one that joins after a prune", async () => {
    await succeed(admin(cluster.east.home, "prune", "--older-than", 1));
    await gone(cluster.web, first.at(-1).id);
    cluster.late = await join("web");
    cluster.north = await join("host");
    await allAgree(nodes(), matches);
  });

  await t.test("of players who meet at one host and then at another", async (t) => {
    const devices = scratch();
    for (const host of [cluster.east, cluster.north]) {
      await duel(t, host, devices, "--names Cy,Di").summary();
    }
    const boards = [];
    for (const node of nodes()) {
      const rated = async () => {
        const { entries } = await node.json("/api/ratings?game=tally");
        return entries?.[0]?.matches === 2 && entries;
      };
      boards.push(await until("both matches", rated));
    }
    for (const board of boards) assert.deepEqual(board, boards[0]);
  });
});
