// node tests/cluster/soak.js FAULTS SEED: the long trial of a cluster, which `./dev soak` runs.
import assert from "node:assert/strict";
import test from "node:test";
import { enterNamespace } from "../links/namespace.js";
import { FAULTS, runTrial, seeded } from "./trial.js";

assert.ok(enterNamespace(), "this system allows no network namespaces");
const [count, seed] = process.argv.slice(2).map(Number);
const random = seeded(seed);
const faults = [];
for (let left = []; faults.length < count; ) {
  if (!left.length) left = [...FAULTS];
  faults.push(...left.splice(random(left.length), 1));
}

test(`${count} faults of a cluster's machines, with seed ${seed}`, (t) =>
  runTrial(t, faults, seed));
