// One match through every part: ENet, SQLite, HTTP, a WebSocket and WebAssembly in a browser.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startBots } from "../support/bots.js";
import { launchBrowser, openPage, untilEnd, untilShown } from "../support/browser.js";
import { reprise, scratch, start, startServer } from "../support/programs.js";

test("server, players and spectators end on one state, which the download proves", async (t) => {
  const server = await startServer();
  t.after(() => server.stop());
  const browser = await launchBrowser();
  t.after(() => browser.close());

  const bots = startBots(server.address, "heights --names ada,bo --seed 3 --spectators 1");
  const id = await bots.match();
  const page = await openPage(browser, `${server.url}/matches/${id}`);
  await untilShown(page, ({ status, tick }) => status === "live" && tick > 0);
  const summary = await bots.summary();
  const inBrowser = await untilEnd(page);

  const match = await server.json(`/api/matches/${id}`);
  assert.equal(match.status, "finished");
  assert.ok(match.score > 0 && summary.presses_sent > 0 && summary.rollbacks > 0);
  assert.equal(summary.desyncs, 0);
  assert.deepEqual(summary.finished[0].state_hashes, Array(3).fill(match.state_hash));
  assert.deepEqual([inBrowser.tick, inBrowser.hash], [match.ticks, match.state_hash]);

  await page.goto(server.url);
  const row = page.locator("tr", { has: page.locator(`a[href$="/matches/${id}"]`) });
  assert.match(await row.innerText(), /Heights[\s\S]*(ada[\s\S]*bo|bo[\s\S]*ada)/);

  const home = scratch();
  const file = Buffer.from(await (await fetch(`${server.url}/matches/${id}.rpl`)).arrayBuffer());
  writeFileSync(join(home, "match.rpl"), file);
  const verified = await reprise(["verify", "match.rpl"], { home });
  assert.equal(verified.status, 0, verified.stderr);
  assert.match(verified.stdout, new RegExp(match.state_hash));

  const changed = [...file.keys()].map((at) => {
    writeFileSync(
      join(home, `${at}.rpl`),
      file.map((byte, i) => (i === at ? byte ^ 1 : byte)),
    );
    return `${at}.rpl`;
  });
  const refused = await reprise(["verify", ...changed], { home });
  assert.deepEqual([refused.status, refused.stdout], [1, ""]);
  assert.equal(refused.stderr.trimEnd().split("\n").length, file.length);
});

test("a port in use is named in one line", async (t) => {
  const server = await startServer();
  t.after(() => server.stop());
  const second = await start("reprise-server", ["--port", server.port]).exited;
  assert.equal(second.status, 1);
  assert.match(second.stderr, new RegExp(`^[^\\n]*${server.port}[^\\n]*in use\\n$`));
});
