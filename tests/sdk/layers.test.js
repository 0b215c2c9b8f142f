// Label: quick
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build, source } from "../support/programs.js";

const commands = JSON.parse(readFileSync(join(build, "compile_commands.json"), "utf8"));

/** What the compiler says to an include of `header`, with the flags of a source in `folder`. */
function complaint(folder, header) {
  const { command, directory } = commands.find(({ file }) => file.startsWith(join(source, folder)));
  const line = command.replace(/ -o .*/, " -fsyntax-only -x c -");
  const input = `#include "${header}"\n`;
  return spawnSync(line, { shell: true, cwd: directory, input, encoding: "utf8" }).stderr;
}

test("a folder includes what it uses, and nothing from a layer above or beside it", () => {
  for (const [folder, allowed, forbidden] of [
    ["common/core/", "core/match.h", "sys/library.h"],
    ["common/games/lines/", "kit/undo.h", "core/match.h"],
    ["client/online/", "core/match.h", "udp/enet_network.h"],
    ["server/host/", "model/requests.h", "storage/db.h"],
  ]) {
    assert.equal(complaint(folder, allowed), "");
    assert.match(complaint(folder, forbidden), /No such file|file not found/);
  }
});

test("no source goes round that with a relative path", () => {
  const grep = ["-rnE", '^#include "(.*/)?\\.\\./', "client", "common", "server", "web"];
  const { status, stdout } = spawnSync("grep", grep, { cwd: source, encoding: "utf8" });
  assert.equal(status, 1, stdout);
});

test("only rp_match calls a game", () => {
  const call = "(game|wrapped)(->|\\.)(init|update|report|draw|sound|bot)\\(";
  const grep = ["-rlE", "--include=*.c", call, "client", "common", "server", "web"];
  const { stdout } = spawnSync("grep", grep, { cwd: source, encoding: "utf8" });
  // The wrapper is itself a game to rp_match, and passes each call on to the one being checked.
  // entry.c is the far side of rp_match's call to a sandboxed game.
  assert.deepEqual(stdout.trim().split("\n").sort(), [
    "client/authoring/check/wrapper.c",
    "common/core/match.c",
    "common/sandbox/guest/entry.c",
  ]);
});

test("only common/sys, the ENet link and the author's tools include a POSIX header", () => {
  const posix =
    "sys/.*|net/.*|netinet/.*|arpa/.*|linux/.*|aio|dirent|dlfcn|fcntl|fnmatch|ftw|glob|grp|iconv|" +
    "langinfo|libgen|link|netdb|poll|pthread|pwd|regex|sched|semaphore|signal|spawn|strings|" +
    "syslog|termios|unistd|utime|wordexp";
  const grep = ["-rlE", `^# *include <(${posix})\\.h>`, "client", "common"];
  const { stdout } = spawnSync("grep", grep, { cwd: source, encoding: "utf8" });
  const files = stdout.trim().split("\n");
  const allowed = /^(common\/(sys|udp)\/.*\.[ch]|client\/authoring\/.*\.c)$/;
  assert.ok(files.includes("common/sys/file.c"));
  assert.deepEqual(
    files.filter((file) => !allowed.test(file)),
    [],
  );
});
