import assert from "node:assert/strict";
import test from "node:test";
import { reprise, until } from "../support/programs.js";
import {
  admin,
  download,
  play,
  rawConnection,
  serve,
  simulate,
  tally,
  upload,
} from "./fixtures.js";

test("uploads", async (t) => {
  const server = await serve(t);
  const file = await simulate("tally", "--names", "ada", "--option", "ticks=700");

  await t.test("get a link, the server's own results, and no place in a list", async () => {
    const answers = await Promise.all([1, 2, 3, 4].map(() => upload(server, file.bytes)));
    assert.deepEqual(answers.map((answer) => answer.status).sort(), [200, 200, 200, 201]);
    assert.equal(new Set(answers.map((answer) => answer.body.id)).size, 1);
    const match = answers[0].body;
    const info = JSON.parse((await reprise(["info", file.path, "--json", ...tally()])).stdout);
    assert.deepEqual(
      [match.source, match.ranked, match.players, match.state_hash],
      ["upload", false, info.players, info.state_hash],
    );
    assert.deepEqual(await download(server, match.id), file.bytes);
    assert.deepEqual((await server.json("/api/matches")).matches, []);
  });

  await t.test(
    "of a match that is here give that match, and once it is gone a new id",
    async () => {
      const bots = play(t, server, "tally --private --option ticks=10");
      const id = await bots.match();
      await bots.summary();
      const bytes = await download(server, id);
      const known = await upload(server, bytes);
      assert.deepEqual([known.status, known.body.id], [200, id]);
      await admin(server.home, "delete", id);
      const fresh = await upload(server, bytes);
      assert.equal(fresh.status, 201);
      assert.notEqual(fresh.body.id, id);
    },
  );

  await t.test("that are damaged, cut, foreign or untrue are refused with the cause", async () => {
    const flipped = Buffer.from(file.bytes);
    flipped[flipped.length - 1] ^= 1;
    const made = async (build) =>
      (await simulate("tally", "--option", "ticks=700", ...tally(build))).bytes;
    for (const [bytes, cause] of [
      [Buffer.alloc(0), /empty/],
      [Buffer.from("hello"), /not a Reprise replay/],
      [file.bytes.subarray(0, -12), /truncated at tick/],
      [flipped, /damaged/],
      [await made("second_version"), /tally version 2 is not installed/],
      [await made("rules_changed"), /differs from tick 600/],
    ]) {
      const { status, body } = await upload(server, bytes);
      assert.equal(status, 400);
      assert.match(body.error, cause);
    }
  });

  await t.test("that are too large or too long are refused", async () => {
    const head = "POST /api/matches HTTP/1.1\r\nHost: x\r\nContent-Length: 99999999\r\n\r\n";
    const early = await rawConnection(server, head);
    await early.ended;
    assert.match(early.received, /^HTTP\/1.1 413 .*limit of 16 MiB/s);

    const undeclared = await upload(server, new Blob([Buffer.alloc(17 << 20)]).stream());
    assert.equal(undeclared.status, 413);
    const long = await upload(server, (await simulate("tally", "--option", "ticks=2600000")).bytes);
    assert.equal(long.status, 413);
    assert.match(long.body.error, /12 hours/);
  });

  await t.test("that are waiting do not hold up a stop", async () => {
    const { bytes } = await simulate("tally", "--option", "ticks=2500000");
    const head = `POST /api/matches HTTP/1.1\r\nHost: x\r\nContent-Length: ${bytes.length}\r\n\r\n`;
    const sockets = await Promise.all(
      [1, 2, 3, 4, 5, 6].map(() => rawConnection(server, head + bytes.toString("latin1"))),
    );
    await until("the uploads to be sent", () => sockets.every((socket) => !socket.writableLength));
    assert.equal((await server.stop()).status, 0, server.stderr);
  });
});
