// What the benchmarks share: reading a process's cost, pinning it, and installing peers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build, launch } from "../support/programs.js";

export const SERVER_CORE = 0;
export const LOAD_CORE = 1;

/** The CPU seconds that each of a process's threads has used. */
export function cpuSecondsByThread(pid) {
  return readdirSync(`/proc/${pid}/task`).map(
    (task) => readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8").split(" ")[0] / 1e9,
  );
}

export function cpuSeconds(pid) {
  return cpuSecondsByThread(pid).reduce((sum, seconds) => sum + seconds);
}

export function residentKiB(pid) {
  return Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)[1]);
}

export function pin(pid, core) {
  execFileSync("taskset", ["--all-tasks", "--cpu-list", "--pid", `${core}`, `${pid}`]);
}

/** A program from conda-forge, which is installed under build/peers on first use. */
export function fromCondaForge(specification, program) {
  const prefix = join(build, "peers", program);
  const path = join(prefix, "bin", program);
  if (!existsSync(path)) {
    execFileSync("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", specification]);
  }
  return path;
}

/** A server's /metrics, by name with any labels. */
export async function readMetrics(server) {
  const text = await (await fetch(`${server.url}/metrics`)).text();
  const samples = text.matchAll(/^reprise_(\S+) (\S+)$/gm);
  return Object.fromEntries([...samples].map(([, name, value]) => [name, Number(value)]));
}

/** Runs a command to its end, and prints its time and its peak memory. */
export async function timeCommand(label, command, args, options) {
  const timed = ["-f", "%e %U %S %M", command, ...args];
  const { status, stdout, stderr } = await launch("/usr/bin/time", timed, options).exited;
  assert.equal(status, 0, stderr);
  const [wall, user, system, peak] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  const figures = `${wall.toFixed(2)} s, ${(user + system).toFixed(2)} s of CPU`;
  console.log(`${label.padEnd(44)} ${figures}, ${Math.round(peak / 1024)} MiB at most`);
  return stdout;
}

export function median(numbers) {
  const sorted = [...numbers].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * How many times ours a peer's figure is, over rounds of `{ours, ...peers}`. A machine's speed
 * drifts, so only measurements from the same round are compared.
 */
export function describeRatio(rounds, peer, figure) {
  const ratios = rounds.map((round) => round[peer][figure] / round.ours[figure]);
  const spread = ` (${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)})`;
  return `${median(ratios).toFixed(2)}×${rounds.length > 1 ? spread : ""}`;
}
