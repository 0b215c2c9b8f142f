import assert from "node:assert/strict";
import test from "node:test";
import { until } from "../support/programs.js";
import {
  assertVerifies,
  download,
  matchWhen,
  metric,
  play,
  serve,
  simulate,
  upload,
  watch,
} from "./fixtures.js";

test("the live WebSocket", { concurrency: true }, async (t) => {
  const server = await serve(t);
  await Promise.all([
    t.test("resumes with no gap or repeat, and closes after the end", async () => {
      const id = await play(t, server, "arena --players 2 --option seconds=3").match();
      await matchWhen(server, id, () => true);
      const first = await watch(server, id);
      await until("some play", () => first.ticks.at(-1) > 20);
      first.socket.destroy();
      const second = await watch(server, id, `?from=${first.bytes().length}`);
      await second.ended;
      const ticks = [...first.ticks, ...second.ticks];
      assert.deepEqual(
        ticks,
        [...ticks].sort((a, b) => a - b),
      );
      assert.deepEqual([second.code, ticks.at(-1)], [1000, 180]);
      const bytes = Buffer.concat([first.bytes(), second.bytes()]);
      assert.deepEqual(bytes, await download(server, id));
      await assertVerifies(bytes);
    }),

    t.test("sends a large ended match whole, from any offset", async () => {
      const { bytes } = await simulate("arena", "--players", 64, "--option", "seconds=30");
      assert.ok(bytes.length > 500_000);
      const { id } = (await upload(server, bytes)).body;
      assert.deepEqual(await download(server, id), bytes);
      for (const offset of [0, 65_537, bytes.length]) {
        const watcher = await watch(server, id, `?from=${offset}`);
        await watcher.ended;
        assert.deepEqual([watcher.code, watcher.ticks], [1000, [1800]]);
        assert.deepEqual(watcher.bytes(), bytes.subarray(offset));
      }
      assert.equal((await watch(server, id, `?from=${bytes.length + 1}`)).statusCode, 400);
      assert.equal((await watch(server, id, "?from=-1")).statusCode, 400);
      assert.equal((await watch(server, "0000000000000")).statusCode, 404);
      assert.equal((await fetch(`${server.url}/api/matches/${id}/live`)).status, 426);
    }),

    t.test("counts spectators, answers pings and goodbyes, and beats while silent", async () => {
      const id = await play(t, server, "tally --option ticks=600000 --delay 3600").match();
      await matchWhen(server, id, () => true);
      // The key and its proof are the example in RFC 6455.
      const headers = { "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==" };
      const polite = await watch(server, id, "", { headers });
      assert.equal(polite.headers["sec-websocket-accept"], "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
      const [rude, preview] = [await watch(server, id), await watch(server, id, "?preview=1")];
      await matchWhen(server, id, (match) => match.spectators === 2);
      polite.send(9, Buffer.from("there?"));
      await until("a pong", () => polite.pong === "there?");
      polite.send(8, [3, 232]);
      rude.socket.write("no frame at all");
      await Promise.all([polite.ended, rude.ended]);
      assert.deepEqual([polite.code, rude.code], [1000, "none"]);
      await matchWhen(server, id, (match) => match.spectators === 0);
      await until("a heartbeat", () => preview.ticks.length > 1);
      assert.deepEqual(
        [new Set(preview.ticks), preview.bytes()],
        [new Set([0]), await download(server, id)],
      );
      preview.socket.destroy();
    }),
  ]);
  await until("all to be gone", async () => (await metric(server, "web_spectators")) === 0);
});
