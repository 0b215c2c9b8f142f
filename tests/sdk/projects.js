// What a game's author does, for the tests of each way to get Reprise.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, renameSync } from "node:fs";
import { delimiter, join } from "node:path";
import { build, launch, listening, scratch, source } from "../support/programs.js";

export const flatStarter = join(source, "client/authoring/starter/project/starter.c");

/** Compiles the flat starter game as 1.0 did, after `edits`: pairs for String.replace(). */
export function compileFlatStarter(module, { version = 1, edits = [] } = {}) {
  let input = readFileSync(flatStarter, "utf8");
  for (const [old, replacement] of edits) {
    assert(input.includes(old), old);
    input = input.replace(old, replacement);
  }
  const flags = ["-shared", "-fPIC", `-DRP_GAME_VERSION=${version}`, `-I${source}/common/include`];
  execFileSync("cc", [...flags, "-x", "c", "-", "-o", module], { input });
}

/** Installs the build, and moves the tree, to a path with a space. */
export async function install() {
  const folder = scratch();
  await new Terminal().run(`cmake --install '${build}' --prefix '${folder}/first'`);
  renameSync(join(folder, "first"), join(folder, "moved tree"));
  return join(folder, "moved tree");
}

/** A shell in an empty folder, with the programs under `prefix` on its PATH. */
export class Terminal {
  cwd = scratch();

  constructor(prefix) {
    const PATH = prefix ? join(prefix, "bin") + delimiter + process.env.PATH : process.env.PATH;
    this.env = { ...process.env, PATH, XDG_DATA_HOME: scratch() };
  }

  start(line) {
    return launch("bash", ["-c", line], { cwd: this.cwd, env: this.env });
  }

  /** Runs a command line that must succeed, and returns what it printed. */
  async run(line) {
    const { status, stdout, stderr } = await this.start(line).exited;
    assert.equal(status, 0, `${line}\n${stdout}\n${stderr}`);
    return stdout;
  }

  cd(folder) {
    this.cwd = join(this.cwd, folder);
  }

  /** Starts a server on a free port, until the test `t` ends. */
  async serve(t, line = "reprise-server --games build/games") {
    const server = this.start(`exec ${line} --port 0`);
    t.after(() => server.stop());
    return listening(server);
  }

  /** Has bots play the starter game online for a second, and returns the stored match. */
  async playOnline(server, game) {
    const flags = `--games build/games --server ${server.address} --option seconds=1 --json`;
    const { match } = JSON.parse((await this.run(`reprise bots ${game} ${flags}`)).split("\n")[0]);
    const stored = await (await fetch(`${server.url}/api/matches/${match}`)).json();
    assert.deepEqual([stored.game, stored.status, stored.ticks], [game, "finished", 60]);
    return stored;
  }
}
