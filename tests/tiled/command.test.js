// Label: quick
import assert from "node:assert/strict";
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { reprise, scratch, source } from "../support/programs.js";

const caverns = join(source, "common/games/caverns");

/** A folder with a map of one tile. `image` and `attributes` are more XML attributes. */
function folderWithMap({ image = "", attributes = "" } = {}) {
  const cwd = scratch();
  copyFileSync(join(caverns, "art/moss.png"), join(cwd, "my tiles.png"));
  writeFileSync(
    join(cwd, "map.tmx"),
    `<map width="1" height="1" tilewidth="16" tileheight="16" ${attributes}>
      <tileset firstgid="1" tilewidth="16" tileheight="16">
       <image source="my tiles.png" ${image}/></tileset>
      <layer><data encoding="csv">1</data></layer></map>`,
  );
  return cwd;
}

test("the bundled levels compile with no warning, and draw at their full size", async () => {
  const cwd = scratch();
  for (const name of readdirSync(join(caverns, "levels")).filter((each) => each.endsWith(".tmx"))) {
    const map = join(caverns, "levels", name);
    const { status, stderr } = await reprise(["level", map, "-o", "preview.PNG"], { cwd });
    assert.deepEqual([status, stderr], [0, ""]);
    const columns = readFileSync(map, "utf8").match(/ width="(\d+)"/)[1];
    assert.equal(readFileSync(join(cwd, "preview.PNG")).readUInt32BE(16), columns * 16);
  }
});

test("a build gets the level, its images and the files that it depends on", async () => {
  const cwd = folderWithMap({ image: 'trans="120f16"' });
  const alone = await reprise(["level", "map.tmx", "-o", "a.level"], { cwd });
  assert.match(alone.stderr, /my tiles.png has a colour key/);

  const more = ["--images", "out/images", "--depfile", "a.d"];
  const { status, stderr } = await reprise(["level", "map.tmx", "-o", "a.level", ...more], { cwd });
  assert.deepEqual([status, stderr], [0, ""]);
  assert.deepEqual(readdirSync(join(cwd, "out/images")), ["my tiles.png"]);
  assert.match(readFileSync(join(cwd, "a.d"), "utf8"), /^a.level: \S+map.tmx \S+my\\ tiles.png/);
});

test("a refusal writes nothing", async () => {
  const cwd = folderWithMap({ attributes: 'orientation="isometric"' });
  const { status, stderr } = await reprise(["level", "map.tmx", "-o", "a.level"], { cwd });
  assert.equal(status, 1);
  assert.match(stderr, /map.tmx:1: isometric/);
  assert.ok(!existsSync(join(cwd, "a.level")));
  assert.equal((await reprise(["level", "map.tmx"], { cwd })).status, 2);
});

test("a map's own files are never written over", async () => {
  const cwd = folderWithMap({ image: 'trans="120f16"' });
  const sources = () => ["map.tmx", "my tiles.png"].map((name) => readFileSync(join(cwd, name)));
  const before = sources();
  for (const output of [["./map.tmx"], ["my tiles.png"], ["a.level", "--images", "."]]) {
    const { status, stderr } = await reprise(["level", "map.tmx", "-o", ...output], { cwd });
    assert.equal(status, 1);
    assert.match(stderr, /one of the map's own files/);
  }
  assert.deepEqual(sources(), before);
});
