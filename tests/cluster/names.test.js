import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { build, launch, succeed } from "../support/programs.js";
import { startCluster } from "./nodes.js";

test("a claim's new names are limited and counted, and a change of name is decided, across the cluster", async (t) => {
  const { nats } = await startCluster(t, {});
  const claim = (...words) =>
    succeed(launch(join(build, "tests/cluster/claim"), [nats.url, ...words]).exited);
  assert.match(await claim("a", 1, "ada", "bo"), /^0 new: too many new names/);
  assert.equal(await claim("b", 2, "ada", "bo"), "2 new: granted\n");
  assert.equal(await claim("b", 1, "ada", "cy"), "1 new: granted\n");
  assert.match(await claim("a", 1, "cy"), /^0 new: .* taken/);

  assert.match(await claim("c", 1, "di", "--rename", "аda"), /\n0 new: .* too like ada/);
  assert.match(await claim("c", 1, "di", "--rename", "eve"), /\n0 new: granted/);
  assert.match(await claim("a", 1, "Eve"), /^0 new: .* taken/);
});
