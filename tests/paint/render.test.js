import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchBrowser, openPage, untilEnd } from "../support/browser.js";
import { reprise, scratch, start, succeed, testGames, until } from "../support/programs.js";

const home = scratch();
const read = (name) => readFileSync(join(home, name));
const render = (line, env) =>
  reprise(["render", "--games", testGames, ...line.split(" ")], { home, env });

async function rendered(line, name) {
  await succeed(render(`${line} -o ${name}`));
  return read(name);
}

function decode(name, format) {
  const args = ["-loglevel", "error", "-i", join(home, name), ...format.split(" "), "-"];
  return execFileSync("ffmpeg", args, { maxBuffer: 1 << 28 });
}

before(async () => {
  for (const line of ["gallery", "heights --players 2 --ticks 600", "arena --option seconds=900"]) {
    const setup = line.split(" ");
    const args = ["simulate", ...setup, "--games", testGames, "--seed", 1, "-o", `${setup[0]}.rpl`];
    assert.equal((await reprise(args, { home })).status, 0);
  }
});

test("a picture has the size, moment and seat that were asked for", async () => {
  const picture = (flags) => rendered(`heights.rpl --size 321x200 ${flags}`, "a.PNG");
  const first = await picture("--tick 300 --follow 1");
  assert.deepEqual([first.readUInt32BE(16), first.readUInt32BE(20)], [321, 200]);
  assert(first.equals(await picture("--tick 300 --follow 1")));
  assert(!first.equals(await picture("--tick 301 --follow 1")));
  assert(!first.equals(await picture("--tick 300 --follow 2")));
});

test("a replay that was cut short renders as far as it goes", async () => {
  const whole = read("heights.rpl");
  writeFileSync(join(home, "cut.rpl"), whole.subarray(0, whole.length - 30));
  const { status, stderr } = await render("cut.rpl --tick 100 --size 200x200 -o cut.png");
  assert.equal(status, 0);
  assert.match(stderr, /truncated at tick/);
  assert(read("cut.png").equals(await rendered("heights.rpl --tick 100 --size 200x200", "b.png")));
});

test("a video has a frame for each tick, and the last is the last picture", async () => {
  await rendered("heights.rpl --size 320x180 --tick 200 --ticks 40", "-clip:1.mp4");
  await rendered("heights.rpl --size 320x180 --tick 240", "last.png");
  const raw = "-f rawvideo -pix_fmt rgb24";
  // A video has one colour for each four pixels, which blurs pixel art this small.
  const last = decode("last.png", `-vf format=yuv420p ${raw}`);
  const video = decode("-clip:1.mp4", raw);
  assert.equal(video.length, 41 * last.length);
  const errors = Array.from({ length: 41 }, (_, frame) =>
    last.reduce((sum, level, i) => sum + Math.abs(level - video[frame * last.length + i]), 0),
  );
  assert.equal(errors.indexOf(Math.min(...errors)), 40);
  assert(errors[40] / last.length < 4);
});

test("--from and --to give the same frames as an MP4, and the same moments as a GIF", async () => {
  const raw = "-f rawvideo -pix_fmt rgb24";
  await rendered("heights.rpl --size 160x90 --tick 200 --ticks 60", "by-length.mp4");
  await rendered("heights.rpl --size 160x90 --from 200 --to 260", "by-range.mp4");
  assert(decode("by-length.mp4", raw).equals(decode("by-range.mp4", raw)));

  await rendered("heights.rpl --size 161x91 --from 200 --to 260", "range.GIF");
  await rendered("heights.rpl --size 161x91 --tick 260", "end.png");
  const [gif, end] = [decode("range.GIF", raw), decode("end.png", raw)];
  assert.equal(gif.length, 26 * end.length);
  const error = (frame) =>
    end.reduce((sum, level, i) => sum + Math.abs(level - gif[frame * end.length + i]), 0);
  assert(error(25) / end.length < 2 && error(25) < error(0));
});

test("a video's sound comes when and where the game asks for it", async () => {
  await rendered("gallery.rpl --size 64x48", "sound.mp4");
  const samples = decode("sound.mp4", "-f s16le -ar 1000");
  const loud = (channel) =>
    Array.from({ length: samples.length / 4 }, (_, millisecond) => millisecond).filter(
      (millisecond) => Math.abs(samples.readInt16LE(4 * millisecond + 2 * channel)) > 2000,
    );
  const left = loud(0); // The bot jumps at half a second, and the tone lasts a quarter.
  assert(Math.abs(left[0] - 517) < 20 && Math.abs(left.at(-1) - 767) < 20, String(left));
  assert.deepEqual(loud(1), []);
});

test("a long video reports its progress, and leaves nothing when it is stopped", async () => {
  const cwd = scratch();
  const args = ["render", join(home, "arena.rpl"), "--games", testGames, "-o", "long.mp4"];
  const running = start("reprise", args, { cwd });
  await until("progress", () => /\d+% rendered, about \d+ s to go/.test(running.stderr));
  assert.equal((await running.stop()).status, 1);
  assert.deepEqual(readdirSync(cwd), []);
});

test("a page plays the whole replay from a local file", async (t) => {
  await rendered("gallery.rpl", "match.html");
  const info = await reprise(["info", "gallery.rpl", "--json", "--games", testGames], { home });
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await openPage(browser, pathToFileURL(join(home, "match.html")).href);
  assert.equal((await untilEnd(page)).hash, JSON.parse(info.stdout).state_hash);
});

test("what cannot be rendered is refused with its cause", async () => {
  for (const [line, expected, message, env] of [
    ["heights.rpl", 2, /needs -o/],
    ["heights.rpl -o a.jpg", 2, /\.png, \.mp4, \.gif or \.html/],
    ["heights.rpl -o a.gif --from 601", 1, /no tick 601: the replay ends at tick 600/],
    ["heights.rpl -o a.mp4 --from 10 --to 700", 1, /no tick 700/],
    ["heights.rpl -o a.mp4 --from 50 --to 50", 2, /--to 50 must come after .* tick 50/],
    ["heights.rpl -o a.mp4 --from -5", 2, /--from .*-5/],
    ["heights.rpl -o a.mp4 --from 5 --tick 6", 2, /not both/],
    ["heights.rpl -o a.png --to 5", 2, /a picture takes --tick/],
    ["heights.rpl -o a.png --size 100", 2, /like 1280x720/],
    ["heights.rpl -o a.mp4 --size 101x100", 2, /must be even/],
    ["heights.rpl -o a.png --tick 601", 1, /ends at tick 600/],
    ["heights.rpl -o a.png --follow 3", 1, /last seat is 2/],
    ["heights.rpl -o missing/a.png", 1, /cannot write missing\/a.png/],
    ["heights.rpl -o missing/a.mp4", 1, /cannot write missing\/a.mp4/],
    ["heights.rpl -o a.mp4", 1, /cannot run ffmpeg/, { PATH: home }],
  ]) {
    const { status, stderr } = await render(line, env);
    assert.equal(status, expected, line);
    assert.match(stderr, message);
  }
});
