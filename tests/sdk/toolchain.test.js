// What reprise_add_game() does with a game's sources, and the installed service.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { build, scratch } from "../support/programs.js";
import { Terminal } from "./projects.js";

const prefix = join(scratch(), "100% elsewhere");
const author = new Terminal(prefix);
let starter;

/** Builds the starter game with more code at its end. */
function buildWith(code) {
  writeFileSync(join(author.cwd, "game.c"), starter + code);
  return author.start("cmake --build build 2>&1").exited;
}

before(async () => {
  await author.run(`cmake --install '${build}' --prefix '${prefix}'`);
  await author.run("reprise new game");
  author.cd("game");
  starter = readFileSync(join(author.cwd, "game.c"), "utf8");
  // As find_package() gives for a library of the host's, or for Reprise itself under /usr.
  await author.run("echo 'target_include_directories(game PRIVATE /usr/include)' >>CMakeLists.txt");
  await author.run("cmake -B build");
});

test("a game may use errno, in C and in C++", async () => {
  const code = (name) => `#include <errno.h>
    #include <stdlib.h>
    __attribute__((used)) int ${name}(const char *text) { return strtol(text, 0, 10) && errno; }`;
  writeFileSync(join(author.cwd, "more.cpp"), code("in_cpp"));
  await author.run("sed -i 's/game C)/game C CXX)/; s/SOURCES/& more.cpp/' CMakeLists.txt");
  const { status, stdout } = await buildWith(code("in_c"));
  assert.equal(status, 0, stdout);
});

test("a header that only the host has is not found for WebAssembly", async () => {
  writeFileSync(join(prefix, "include/beside_the_sdk.h"), "");
  for (const header of ["sqlite3.h", "beside_the_sdk.h"]) {
    const { status, stdout } = await buildWith(`#include <${header}>\n`);
    assert.notEqual(status, 0);
    assert.match(stdout, new RegExp(`as WebAssembly.*'${header}' file not found`, "s"));
  }
});

test("the unit starts the installed server, and keeps trying until the network is up", async () => {
  const unit = join(prefix, "lib/systemd/system/reprise-server.service");
  const verify = `MANPATH='${prefix}/share/man' systemd-analyze verify '${unit}' 2>&1`;
  assert.doesNotMatch(await author.run(verify), /reprise-server/);
  const text = readFileSync(unit, "utf8");
  assert(text.includes(`ExecStart="${prefix.replace("%", "%%")}/bin/reprise-server"`));
  for (const line of ["Wants=network-online", "After=network-online", "StartLimitIntervalSec=0"]) {
    assert(text.includes(`\n${line}`), line);
  }
});
