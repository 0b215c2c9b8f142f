// What a link to a match shows where it is pasted, and who may frame or cache its page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, succeed } from "../support/programs.js";
import { admin, matchWhen, play, saved, serve, simulate, upload } from "./fixtures.js";

const decode = (html) => html.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

async function headOf(url) {
  const html = await (await fetch(url)).text();
  const tags = [...html.matchAll(/<meta property="og:(\S+)" content="([^"<>]*)">/g)];
  const [, page] = html.match(/<title>([^<>]*)<\/title>/);
  return { ...Object.fromEntries(tags.map(([, name, text]) => [name, decode(text)])), page };
}

async function pictureOf(url) {
  const response = await fetch(url);
  assert.equal(response.headers.get("Content-Type"), "image/png");
  return Buffer.from(await response.arrayBuffer());
}

test("a match's page has a title, tags and a picture, in which names stay text", async (t) => {
  const server = await serve(t, { args: ["--title", "A & B"] });
  const names = ['"><script>{{site}}%s', "مرحبا שלום", "名前 Ωμέγα"];
  const { bytes } = await simulate("tally", "--names", names.join());
  const { id } = (await upload(server, bytes)).body;
  const head = await headOf(`${server.url}/matches/${id}?t=5&caster=secret`);
  assert.equal(head.title, `Tally: ${names.join(", ")}`);
  assert.equal(decode(head.page), `${head.title} · A & B`);
  assert.equal(head.url, `${server.url}/matches/${id}`);
  assert.equal(
    head.description,
    `Most taps · Upload, finished in 0:01 · ${names.map((name) => `${name}: 3`).join(" · ")}`,
  );
  const size = ["-v", "error", "-show_entries", "frame=width,height", "-of", "csv=p=0"];
  const probed = await succeed(
    launch("ffprobe", [...size, saved(await pictureOf(head.image))]).exited,
  );
  assert.match(probed, RegExp(`^${head["image:width"]},${head["image:height"]}`));

  await admin(server.home, "delete", id);
  for (const url of [head.image, head.url]) assert.equal((await fetch(url)).status, 404);
});

test("the picture follows the match, and a burst of them is all answered", async (t) => {
  const server = await serve(t, { args: ["--max-per-address", 0] });
  const bots = play(t, server, "tally --option ticks=600000 --private");
  const id = await bots.match();
  await matchWhen(server, id, () => true);
  const url = `${server.url}/matches/${id}.png`;
  const live = await Promise.all(Array.from({ length: 12 }, () => pictureOf(url)));
  await bots.stop("SIGINT");
  await matchWhen(server, id, ({ status }) => status !== "live");
  assert.notDeepEqual(await pictureOf(url), live[0]);
  assert.equal((await fetch(url)).headers.get("Cache-Control"), "no-store", "it is private");
});

test("only an embed may be framed, and a caster's page is neither kept nor named", async (t) => {
  const server = await serve(t);
  const { id } = (await upload(server, (await simulate("tally")).bytes)).body;
  const header = async (path, name) => (await fetch(server.url + path)).headers.get(name);
  const mayFrame = async (path) =>
    !(await header(path, "Content-Security-Policy")).includes("frame-ancestors 'self'");
  for (const page of [`/matches/${id}`, "/watch"]) {
    assert.ok(await mayFrame(`${page}?embed=1`));
    assert.ok(!(await mayFrame(page)) && !(await mayFrame(`${page}?embed=0`)));
    assert.equal(await header(`${page}?caster=x`, "Cache-Control"), "no-store");
    assert.equal(await header(`${page}?caster=x`, "Referrer-Policy"), "no-referrer");
  }
  for (const page of ["/", "/rooms/new", "/play"]) assert.ok(!(await mayFrame(`${page}?embed=1`)));
});
