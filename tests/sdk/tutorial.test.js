// Follows docs/tutorial.md, block by block.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { source } from "../support/programs.js";
import { install, Terminal } from "./projects.js";

test("the tutorial's code builds, and its commands run", async (t) => {
  const terminal = new Terminal(await install());
  const file = (name) => join(terminal.cwd, name);
  let code = "";
  let server;

  async function type(line) {
    if (line.startsWith("cd ")) return terminal.cd(line.slice(3));
    if (line.endsWith("&")) {
      server = await terminal.serve(t, line.slice(0, -1));
      return;
    }
    // A window would wait for a player, so only the command's options are checked.
    if (line.startsWith("reprise play")) return terminal.run(`${line} --help`);
    return terminal.run(line.replace("127.0.0.1:7470", server?.address));
  }

  const tutorial = readFileSync(join(source, "docs/tutorial.md"), "utf8");
  for (const [, language, text] of tutorial.matchAll(/^```(\w+)\n(.*?)^```/gms)) {
    if (language === "c") {
      code += text;
      writeFileSync(file("rally.c"), code);
    } else if (language === "cmake") {
      const lists = readFileSync(file("CMakeLists.txt"), "utf8");
      writeFileSync(file("CMakeLists.txt"), lists.replace(/^reprise_add_game.*\n/m, text));
    } else {
      for (const line of text.trim().split("\n")) await type(line);
    }
  }

  const { matches } = await (await fetch(`${server.url}/api/matches`)).json();
  assert.deepEqual(
    matches.map(({ game, status, score }) => [game, status, score]),
    [["rally", "finished", 1]],
  );
  assert(matches[0].stats.longest > 0);
});
