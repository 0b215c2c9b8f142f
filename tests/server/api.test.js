import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { until } from "../support/programs.js";
import {
  admin,
  download,
  matchWhen,
  metric,
  play,
  rawConnection,
  serve,
  simulate,
  tally,
  taps,
} from "./fixtures.js";

test("the API", async (t) => {
  const server = await serve(t);
  const get = (path, options) => fetch(server.url + path, options);
  const names = async (query) =>
    (await server.json(`/api/matches?${query}`)).matches.map((match) => match.players[0].name);

  const awkward = ["Zoë Ångström", "=1+1", '50% "off"', "<b>}\\</b>"];
  const files = [];
  for (const name of awkward) {
    files.push(
      await simulate("tally", "--names", name, "--option", `ticks=${120 + files.length * 30}`),
    );
  }
  assert.equal((await admin(server.home, "import", ...files.map((file) => file.path))).status, 0);
  const live = await play(t, server, "tally --names lively --option ticks=600000").match();
  const hidden = await play(t, server, "tally --names hidden --private").match();
  const ranked = play(t, server, `tally --names ada --inputs ${taps(20, 30)}`);
  const finished = await ranked.match();
  await ranked.summary();
  await matchWhen(server, hidden, (match) => match.status === "finished");
  const replay = await download(server, finished);

  await t.test("pages through live and ended matches alike, but no private one", async () => {
    const seen = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await server.json(`/api/matches?limit=2&order=asc&cursor=${cursor}`);
      seen.push(...page.matches.map((match) => match.players[0].name));
      cursor = page.next;
    }
    assert.deepEqual(seen, [...awkward, "lively", "ada"]);
    assert.deepEqual(await names("status=live"), ["lively"]);
    assert.deepEqual(await names("player=hidden"), []);
    assert.deepEqual(await names("source=upload"), []);
    assert.deepEqual(await names("source=import&sort=score&min_score=6"), [awkward[3], awkward[2]]);
  });

  await t.test("takes what people type", async () => {
    const day = (await server.json(`/api/matches/${finished}`)).started_at.slice(0, 10);
    for (const [query, expected] of [
      [{ q: "  zoe   ANGS " }, awkward[0]],
      [{ player: "zoe\u0308 ångström " }, awkward[0]],
      [{ q: "%" }, awkward[2]],
      [{ q: '"' }, awkward[2]],
      [{ q: "LIVE" }, "lively"],
      [{ player: "ADA", game: " Tally", status: "Finished", mode: "", from: day, to: day }, "ada"],
    ]) {
      assert.deepEqual(await names(new URLSearchParams(query)), [expected]);
    }
    assert.deepEqual(await names("q=_"), []);
    assert.deepEqual(await names("q='+OR+1=1--"), []);
    assert.deepEqual(await names("player=ad"), []);
  });

  await t.test("names a wrong parameter", async () => {
    const { next } = await server.json("/api/matches?limit=1");
    for (const query of [
      ...["limit=0", "limit=201", "limit=1.5", "sort=name", "order=up", "status=won", "source=x"],
      ...["from=31/01/2027", "to=2027-02-30", "min_score=many", "game=a/b", "cursor=zzz"],
      ...[`cursor=${next}&sort=score`, "q=%ff", "q=a%00b", `q=${"a".repeat(300)}`, "sort=%ff"],
      ...["colour=red", "game=a&game=b"],
    ]) {
      for (const path of ["/api/matches", "/api/matches.csv"]) {
        const response = await get(`${path}?${query}`);
        assert.equal(response.status, 400, query);
        assert.match(
          (await response.json()).error,
          new RegExp(`parameter ${query.split("=")[0]} `),
        );
      }
    }
    assert.match((await server.json("/api/leaderboard")).error, /parameter game/);
    assert.match((await server.json("/api/leaderboard?game=tally&mode=x")).error, /parameter mode/);
  });

  await t.test("ranks only what was played here in public", async () => {
    const { entries } = await server.json("/api/leaderboard?game=tally&mode=most");
    assert.deepEqual(
      entries.map(({ name, score, match }) => [name, score, match]),
      [["ada", 2, finished]],
    );
  });

  await t.test("exports a whole query with names as text", async () => {
    const text = await (
      await get("/api/matches.csv?game=tally&source=import&sort=ticks&limit=1")
    ).text();
    const [heading, ...rows] = text.trimEnd().split("\r\n");
    assert.match(heading, /^id,game,.*,score,players,stats\.time$/);
    assert.deepEqual(
      rows.map((row) => row.match(/".*/)[0]),
      ['"<b>}\\</b>",210', '"50% ""off""",180', `"'=1+1",150`, '"Zoë Ångström",120'],
    );
  });

  await t.test("exports a row for each player, marked as UTF-8 for spreadsheets", async () => {
    const csv = async (query) =>
      Buffer.from(await (await get(`/api/matches.csv?${query}`)).arrayBuffer()).toString();
    const pair = await simulate("tally", "--names", "Ann,-Bo");
    assert.equal((await admin(server.home, "import", pair.path)).status, 0);
    const plain = await csv("status=finished");
    assert.match(plain, /^id,/);
    assert.equal(await csv("status=finished&bom=true"), `\ufeff${plain}`);

    const [heading, ...ofMatches] = plain.trimEnd().split("\r\n");
    const added = ["name", "id", "score", "place", "team", "bot", "left"];
    const { matches } = await server.json("/api/matches?status=finished");
    const quoted = (name) => `"${name.replace(/^[=-]/, "'$&").replaceAll('"', '""')}"`;
    const rows = matches.flatMap(({ players }, index) =>
      players.map((player) => [
        ofMatches[index],
        ...added.map((key) => (key === "name" ? quoted(player.name) : player[key])),
      ]),
    );
    const expected = [[heading, ...added.map((key) => `player.${key}`)], ...rows];
    assert.equal(
      await csv("status=finished&rows=player"),
      `\ufeff${expected.map((row) => `${row.join()}\r\n`).join("")}`,
    );
  });

  await t.test("downloads with a name, a tag, ranges and fitting caching", async () => {
    const path = `/matches/${finished}.rpl`;
    const { headers } = await get(path, { method: "HEAD" });
    const size = replay.length;
    assert.equal(Number(headers.get("content-length")), size);
    assert.match(headers.get("content-disposition"), /"tally-most-\d{4}-\d\d-\d\d-\w{13}\.rpl"/);
    assert.equal(headers.get("cache-control"), "public, max-age=3600");
    for (const id of [live, hidden]) {
      assert.equal((await get(`/matches/${id}.rpl`)).headers.get("cache-control"), "no-store");
    }
    const partial = await get(`/matches/${live}.rpl`);
    assert.match(partial.headers.get("content-disposition"), /-\w{13}-partial\.rpl"/);
    const tag = headers.get("etag");
    for (const [sent, status, first, end] of [
      [{ "If-None-Match": `"other", W/${tag}` }, 304, 0, 0],
      [{ Range: "bytes=3-9" }, 206, 3, 10],
      [{ Range: "bytes=5-", "If-Range": tag }, 206, 5, size],
      [{ Range: "bytes=-8" }, 206, size - 8, size],
      [{ Range: "bytes=1-99999999999999999999999" }, 206, 1, size],
      [{ Range: "bytes=5-", "If-Range": '"other"' }, 200, 0, size],
      [{ Range: "bytes=0-1,4-5" }, 200, 0, size],
      [{ Range: "bytes=9-3" }, 200, 0, size],
    ]) {
      const response = await get(path, { headers: sent });
      assert.equal(response.status, status, JSON.stringify(sent));
      assert.deepEqual(Buffer.from(await response.arrayBuffer()), replay.subarray(first, end));
      const range = status === 206 ? `bytes ${first}-${end - 1}/${size}` : null;
      assert.equal(response.headers.get("content-range"), range);
    }
    assert.equal((await get(path, { headers: { Range: `bytes=${size}-` } })).status, 416);
  });

  await t.test("serves pages and builds compressed, under a strict policy", async () => {
    for (const [path, status] of [
      ...["/", "/live", "/leaderboards", "/players/a%2Fb", "/play/tally"].map((p) => [p, 200]),
      [`/matches/${hidden}?t=5`, 200],
      ...["/matches/0000000000000", "/play/chess", "/nowhere"].map((p) => [p, 404]),
    ]) {
      const response = await get(path);
      assert.equal(response.status, status, path);
      assert.equal(response.headers.get("content-encoding"), "gzip");
      assert.match(response.headers.get("content-security-policy"), /^default-src 'none'/);
      assert.match(await response.text(), /^<!doctype html>/i);
    }
    const tag = (await get("/")).headers.get("etag");
    assert.equal((await get("/", { headers: { "If-None-Match": tag } })).status, 304);
    const plain = await get("/", { headers: { "Accept-Encoding": "br, gzip;q=0" } });
    assert.equal(plain.headers.get("content-encoding"), null);

    const wasm = await get(`/builds/${(await server.json(`/api/matches/${live}`)).build}.wasm`);
    assert.equal(wasm.headers.get("content-type"), "application/wasm");
    assert.deepEqual(
      Buffer.from(await wasm.arrayBuffer()),
      readFileSync(join(tally()[1], "tally_first-1.wasm")),
    );
  });

  await t.test("answers what it has no route for, and outlives garbage", async () => {
    for (const path of [
      "/api/x",
      "/api/matches/x",
      "/matches/x.rpl",
      "/static/%2e%2e%2fx",
      "/builds/x.wasm",
    ]) {
      const response = await get(path);
      assert.equal(response.status, 404, path);
      assert.ok((await response.json()).error);
    }
    const refused = await get(`/api/matches/${finished}`, { method: "DELETE" });
    assert.deepEqual([refused.status, refused.headers.get("allow")], [405, "GET, HEAD"]);
    for (const text of ["\xff\x00\r\n\r\n", `GET /${"a".repeat(99999)} HTTP/1.1\r\n\r\n`, "GET"]) {
      await (await rawConnection(server, text)).end().ended;
    }
    const head = "HEAD /api/matches.csv HTTP/1.1\r\nHost: x\r\n\r\n";
    const twice = await rawConnection(
      server,
      head + head.replace("HEAD /api/matches.csv", "GET /healthz"),
    );
    await until("both answers", () => twice.received.includes('"ok"'));
    assert.match(twice.received, /^HTTP\/1.1 200 OK(\r\n.+)+\r\n\r\nHTTP\/1.1 200 OK/);
    twice.destroy();
  });

  await t.test("counts for Prometheus", async () => {
    await until("one match", async () => (await metric(server, "matches")) === 1);
    for (const name of [
      "players",
      "inputs_total",
      "tick_lateness_seconds_count",
      "commits_total",
    ]) {
      assert.ok((await metric(server, name)) > 0, name);
    }
    assert.equal(await metric(server, "desyncs_total"), 0);
  });
});
