// The trial's quick share. `./dev soak` does a hundred faults.
import test from "node:test";
import { enterNamespace } from "../links/namespace.js";
import { runTrial } from "./trial.js";

const options = { skip: !enterNamespace() && "this system allows no network namespaces" };

test("a cluster loses nothing when any one machine is destroyed", options, (t) =>
  runTrial(t, ["destroy host", "destroy web", "destroy nats"], 1),
);
