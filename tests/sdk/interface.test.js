// The client library's binary interface, against the one that is recorded. To record what has been
// added to it, run this with REPRISE_RECORD=1.
// Label: quick
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build, scratch, source } from "../support/programs.js";

const recordPath = join(source, "tests/sdk/client-interface.txt");
const header = join(build, "include/reprise/client.h");
const includes = [`-I${source}/common/include`, `-I${build}/include`];
/** Those of the SDK's structs that a program allocates, or steps through. */
const FROM_SDK = /^rp_(input|report|standing|mark|marks|view|correction)$/;

const run = (command, args, input) =>
  execFileSync(command, args, { input, encoding: "utf8", maxBuffer: 1 << 28 });
const linesOf = (text) => text.split("\n").filter(Boolean);

const dump = ["-fsyntax-only", "-Xclang", "-ast-dump=json", ...includes, "-x", "c", "-"];
const text = readFileSync(header, "utf8");
const declarations = JSON.parse(run("clang", dump, "#include <reprise/client.h>")).inner.filter(
  ({ name }) => /^rp_/.test(name),
);
const functions = declarations.filter(
  ({ kind, storageClass }) => kind === "FunctionDecl" && storageClass !== "static",
);
const ownFunctions = functions.filter(({ name }) => text.includes(`${name}(`));

/** The lines that the compiler prints of each struct's layout and each enum's values. */
function measureTypes() {
  const prints = [];
  const print = (format, value) => prints.push(`printf("${format}\\n", (size_t)(${value}));`);
  for (const { kind, name, inner = [] } of declarations) {
    if (!text.includes(`} ${name};`) && !FROM_SDK.test(name)) continue;
    const members = inner.filter((member) => /^(Field|EnumConstant)Decl$/.test(member.kind));
    if (kind === "RecordDecl" && members.length) print(`${name} takes %zu`, `sizeof(${name})`);
    for (const { name: member, type } of members) {
      const spelling = type.qualType.replace(/ \(unnamed.*/, "");
      if (kind === "EnumDecl") print(`${member} = %zu`, member);
      else if (!/^(spare|reserved) .*]$/.test(`${member} ${spelling}`)) {
        print(`${name}.${member} at %zu: ${spelling}`, `offsetof(${name}, ${member})`);
      }
    }
  }
  const program = join(scratch(), "measure");
  const code = `#include <reprise/client.h>\nint main(void) { ${prints.join("\n")} }`;
  run("cc", [...includes, "-x", "c", "-", "-o", program], code);
  return linesOf(run(program, []));
}

const exported = linesOf(
  run("nm", ["-Dj", "--defined-only", `${build}/lib/libreprise-client.so.1`]),
);
const present = [
  ...exported.map((name) => `exports ${name}`),
  ...ownFunctions.map(({ name, type }) => `${name}: ${type.qualType}`),
  ...measureTypes(),
];

test("all that is recorded is still there, unchanged", () => {
  const recorded = linesOf(readFileSync(recordPath, "utf8"));
  assert.deepEqual(
    recorded.filter((line) => !present.includes(line)),
    [],
    "a new field goes just before its struct's `spare`, and takes its room from that",
  );
  if (process.env.REPRISE_RECORD) writeFileSync(recordPath, `${present.join("\n")}\n`);
  else assert(exported.every((name) => recorded.includes(`exports ${name}`)));
});

test("it exports each function of its header, and only what the headers declare", () => {
  const declared = declarations.map(({ name }) => name);
  assert.deepEqual(
    exported.filter((name) => !declared.includes(name)),
    [],
  );
  assert.deepEqual(
    ownFunctions.filter(({ name }) => !exported.includes(name)),
    [],
  );
  assert.doesNotMatch(text, /rp_wire_u32|rp_log_read|rp_playback\b|active_until/);
});

test("each function that its page names is exported", () => {
  const page = readFileSync(join(source, "docs/client-library.md"), "utf8");
  const named = declarations.filter(
    ({ kind, name }) => kind === "FunctionDecl" && new RegExp(`\\b${name}\\b`).test(page),
  );
  assert(named.length > 30);
  assert.deepEqual(
    named.map(({ name }) => name).filter((name) => !exported.includes(name)),
    [],
  );
});
