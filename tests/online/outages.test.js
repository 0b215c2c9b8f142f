// Outages over real ENet. The simulator's tests, and the benchmark, have longer ones and more tries.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { serve } from "../server/fixtures.js";
import { changePort, cut, survives, suspend } from "./climbs.js";

describe("a climber goes on", { concurrency: true }, () => {
  test("after a cut, a change of port or a pause of their program", async (t) => {
    const server = await serve(t);
    const troubles = [cut(1), cut(6), changePort, suspend(6)];
    const survived = await Promise.all(troubles.map((trouble) => survives(server, 1, trouble)));
    assert.deepEqual(survived, [true, true, true, true]);
  });

  test("after the server's process was stopped", async (t) => {
    const server = await serve(t);
    assert.ok(
      await survives(
        server,
        2,
        suspend(6, () => server),
      ),
    );
  });
});
