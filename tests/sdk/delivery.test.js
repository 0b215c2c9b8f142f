// The .deb, the build tree and a git URL each do the main job: build a new game, host it, and have bots play it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { build, source } from "../support/programs.js";
import { Terminal } from "./projects.js";

test("the .deb lists what it needs, and its files do the job", async (t) => {
  const packer = new Terminal();
  await packer.run(
    `cpack --config '${build}/CPackConfig.cmake' -B . -D CPACK_DEBIAN_COMPRESSION_TYPE=zstd`,
  );
  const depends = await packer.run("dpkg-deb --field reprise_*.deb Depends");
  for (const name of ["libenet7", "libsdl2-2.0-0", "libsqlite3-0", "wasi-libc"]) {
    assert(depends.includes(name), depends);
  }
  await packer.run("dpkg-deb --extract reprise_*.deb root");
  const unit = await packer.run("cat root/usr/lib/systemd/system/reprise-server.service");
  assert.match(unit, /^ExecStart="\/usr\/bin\/reprise-server"/m);

  const author = new Terminal(join(packer.cwd, "root/usr"));
  await author.run("reprise new packaged");
  author.cd("packaged");
  await author.run("cmake -B build && cmake --build build");
  await author.playOnline(await author.serve(t), "packaged");
});

test("a project made by the build tree's own program finds that tree", async (t) => {
  const author = new Terminal();
  await author.run(`'${build}/bin/reprise' new local`);
  author.cd("local");
  await author.run("cmake -B build && cmake --build build");
  author.env.PATH = `${build}/bin:${author.env.PATH}`;
  await author.playOnline(await author.serve(t), "local");
});

test("a project can fetch Reprise from a git URL", async (t) => {
  const origin = new Terminal();
  await origin.run(
    `cd '${source}' && cp -r CMakeLists.txt client cmake common migrations server web '${origin.cwd}'`,
  );
  await origin.run(
    "git init -qb main && git add . && git -c user.name=test -c user.email=test@example.org commit -qm all",
  );

  const author = new Terminal();
  await author.run(`'${build}/bin/reprise' new fetched`);
  author.cd("fetched");
  const [, fetching] = readFileSync(join(source, "docs/installing.md"), "utf8").match(
    /```cmake\n(.*?)```/s,
  );
  const lists = join(author.cwd, "CMakeLists.txt");
  const recipe = fetching.replace("/path/or/url/of/reprise", `file://${origin.cwd}`);
  writeFileSync(lists, readFileSync(lists, "utf8").replace(/^find_package.*\n/m, recipe));
  await author.run("cmake -B build");
  await author.run(
    `cmake --build build -j ${availableParallelism()} -t fetched reprise reprise-server`,
  );
  author.env.PATH = `${author.cwd}/build/_deps/reprise-build/bin:${author.env.PATH}`;
  await author.playOnline(await author.serve(t), "fetched");
});
