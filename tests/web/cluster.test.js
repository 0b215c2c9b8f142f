// A browser that plays through a web node, while the hosts behind it come and go.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connected, startCluster, startNode } from "../cluster/nodes.js";
import { shown, untilShown } from "../support/browser.js";
import { until } from "../support/programs.js";
import { runner, startBrowser } from "./fixtures.js";
import { begin, figure, joinAs, press, untilGain } from "./rooms.js";

const browser = await startBrowser();

await test("a page plays on when its host is destroyed, and when the next is stopped", async (t) => {
  const cluster = await startCluster(t, {});
  const { nats } = cluster;
  const web = await startNode(nats.url, "web", { args: runner(1) });
  cluster.web = web;
  const addHost = async (name) => {
    cluster[name] = await startNode(nats.url, "host", { args: runner(1) });
    await connected(cluster[name]);
  };
  await addHost("first");
  const page = await browser.visit(t, `${web.url}/rooms/new?game=runner&options=3600`);
  await joinAs(page, "Ada");
  await press(page, "Add a bot");
  const id = await begin(page);
  const link = page.url();
  await page.keyboard.down("ArrowRight");

  for (const [from, signal, to] of [
    ["first", "SIGKILL", "second"],
    ["second", "SIGTERM", "third"],
  ]) {
    await addHost(to);
    await untilGain(page);
    await cluster[from].stop(signal);
    const { tick } = await shown(page);
    await until(
      "the match",
      async () => (await cluster[to].json(`/api/matches/${id}`)).ticks > tick,
    );
    await untilShown(page, (at) => at.tick > tick + 60);
    await untilGain(page);
  }
  assert.equal(await page.locator("#stage").getAttribute("data-match"), id);
  assert.equal(page.url(), link);
  assert.equal(await figure(page, "Desyncs repaired"), "0");
});

await browser.close();
