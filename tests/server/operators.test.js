// Label: quick
import assert from "node:assert/strict";
import test from "node:test";
import { reprise, scratch, succeed, until } from "../support/programs.js";
import { admin, download, matchWhen, play, serve, simulate, taps } from "./fixtures.js";

const endless = "--option ticks=600000";
const namesOf = (match) => match.players.map(({ name }) => name);

test("an operator", { concurrency: true }, async (t) => {
  const server = await serve(t, { args: ["--max-per-address", 0] });
  const operate = (...words) => succeed(admin(server.home, ...words));
  const refusal = async (...words) => {
    const { status, stderr } = await admin(server.home, ...words);
    assert.notEqual(status, 0);
    return stderr;
  };
  const refused = async (name, options) =>
    (await play(t, server, `tally --names ${name}`, options).exited).stderr;
  const score = async (name, options, script = taps(20, 40)) => {
    const words = `tally --names ${name} --inputs ${script}`;
    return (await play(t, server, words, options).summary()).finished[0].id;
  };
  const list = async (query) => (await server.json(`/api/matches?${query}`)).matches;
  const entriesOf = async (id) =>
    (await server.json("/api/leaderboard?game=tally")).entries.filter((each) => each.id === id);
  const player = (name) => server.json(`/api/players/${encodeURIComponent(name)}`);

  await Promise.all([
    t.test("finds names by their plain letters, live or ended", async () => {
      await score("Łukasz");
      await play(t, server, `tally --names Søren --option ticks=600001`).match();
      assert.deepEqual((await list("q=lukasz")).map(namesOf), [["Łukasz"]]);
      await until("Søren", async () => (await list("q=soren")).length === 1);
      assert.equal((await list(`q=${encodeURIComponent("ŁUK")}`)).length, 1);
    }),

    t.test("bans a key's other names and devices at once", async () => {
      const [home, laptop] = [scratch(), scratch()];
      const link = (words, from) =>
        succeed(reprise(["link", ...words, "--server", server.address], { home: from }));
      await score("mallory", { home });
      await link([(await link(["--name", "mallory"], home)).trim()], laptop);
      const playing = play(t, server, `tally --names alias ${endless}`, { home: laptop });
      await playing.match();
      assert.match(await operate("ban", "mallory", "--for", "7D"), /banned until \d{4}-/);
      assert.match((await playing.exited).stderr, /banned/);
      assert.match(await refused("third", { home }), /banned/);
      const [, end] = (await operate("bans")).match(/^mallory: until (\S+)$/m);
      assert.equal(Math.round((new Date(end) - Date.now()) / 3600e3), 7 * 24);
      assert.match(await refusal("ban", "mallory", "--for", "7"), /--for needs a time/);
    }),

    t.test("lifts a ban, and the player keeps all that was theirs", async () => {
      const home = scratch();
      await score("pat", { home });
      const { id, matches } = await player("PAT");
      await operate("ban", "pat");
      assert.deepEqual(await entriesOf(id), []);
      await operate("unban", "pat");
      assert.match(await refusal("unban", "pat"), /not banned/);
      assert.doesNotMatch(await operate("bans"), /^pat/m);
      assert.match(await refused("pat"), /taken/);
      assert.equal((await entriesOf(id)).length, matches);

      await operate("ban", "pat", "--for", "1s");
      await until("the ban to end", async () => (await entriesOf(id)).length);
      await play(t, server, "tally --names pat --option ticks=5", { home }).summary();
    }),

    t.test("releases a name, and its new owner starts with nothing", async () => {
      const old = await score("sam");
      const before = await player("sam");
      await operate("release", "sam");
      assert.match((await player("sam")).error, /no such player/);
      assert.equal((await list("player=sam"))[0].id, old);
      const { finished } = await play(t, server, "tally --names sam --option ticks=6").summary();
      const after = await player("sam");
      assert.notEqual(after.id, before.id);
      assert.deepEqual([after.matches, after.boards], [1, []]);
      assert.deepEqual(
        (await list("player=sam")).map(({ id }) => id),
        [finished[0].id],
      );
      assert.equal((await entriesOf(before.id))[0].name, "sam (former)");
    }),

    t.test("renames a player, and the old name is shown nowhere", async () => {
      const home = scratch();
      const ended = await score("Rudeword", { home });
      const bytes = await download(server, ended);
      const file = await simulate("tally", "--names", "rudeword");
      await operate("import", file.path);
      const playing = play(t, server, "tally --names Rudeword --option ticks=600002", { home });
      const live = await playing.match();
      await matchWhen(server, live, () => true);
      assert.match(await refusal("rename", "rudeword", "Bot 1"), /own bots/);
      assert.match(await refusal("rename", "nobody", "somebody"), /nobody has this name/);
      await operate("rename", "rudeword", 'Kind "K"');

      const paths = ["matches", "matches.csv", `matches/${ended}`, `matches/${live}`];
      paths.push("leaderboard?game=tally", "players/rudeword", 'players/kind "k"');
      for (const path of paths) {
        const text = await (await fetch(`${server.url}/api/${path}`)).text();
        assert.doesNotMatch(text, /rudeword/i, path);
      }
      await until("the room", async () => !/rudeword/i.test(await operate("status", "--json")));
      assert.deepEqual([await list("q=rudew"), await list("player=rudeword")], [[], []]);
      assert.equal((await list("q=kind")).length, 3);
      assert.equal((await list('player=kind "k"&source=online')).length, 2);
      const [seat] = (await server.json(`/api/matches/${ended}`)).players;
      const { id } = await player('kind "k"');
      assert.deepEqual([seat.name, seat.renamed, seat.id], ['Kind "K"', true, id]);
      assert.deepEqual(await download(server, ended), bytes);
      assert.match(await refused("rudeword", { home }), /banned.*your name is now Kind "K"/);
    }),

    t.test("disqualifies a match, and the next best counts", async () => {
      const home = scratch();
      const honest = await score("cheat", { home }, taps(20));
      const suspect = await score("cheat", { home }, taps(20, 30, 40, 50));
      assert.equal((await player("cheat")).boards[0].match, suspect);
      assert.match(await refusal("disqualify", "0000000000000", suspect), /no such match/);
      const { ranked, disqualified } = await server.json(`/api/matches/${suspect}`);
      assert.deepEqual([ranked, disqualified], [false, true]);
      assert.equal((await player("cheat")).boards[0].match, honest);
    }),

    t.test("sees a private room, and closes it", async () => {
      const bots = play(t, server, `tally --private --names hermit ${endless}`);
      const id = await bots.match();
      const { code } = await until("the room", async () => {
        const { rooms } = JSON.parse(await operate("status", "--json"));
        return rooms.find((room) => room.match === id && room.names[0] === "hermit");
      });
      assert.match(await operate("status"), new RegExp(`^${code} .*private.*hermit$`, "m"));
      assert.ok(!(await server.json("/api/rooms")).rooms.some((room) => room.match === id));
      assert.equal((await server.json(`/api/rooms/${code.toUpperCase()}`)).match, id);
      await operate("close", code.toUpperCase());
      assert.match((await bots.exited).stderr, /closed the room/);
      await matchWhen(server, id, ({ status }) => status === "abandoned");
      await until("no room", async () => (await server.json(`/api/rooms/${code}`)).error);
      assert.match(await refusal("close", code), /no such room/);
    }),

    t.test("announces text, and nothing else", async () => {
      assert.equal(await operate("announce", "\x1b[2Jback\nsoon"), "announcement: sent\n");
      assert.match(await refusal("announce", "\n"), /1 to 255 bytes/);
      assert.match(await refusal("announce", "x".repeat(256)), /1 to 255 bytes/);
    }),
  ]);

  assert.match(await operate("verify"), / 0 different/);
  await server.stop();
  assert.match(await refusal("status"), /no server is running/);
  assert.match(await operate("bans"), /^mallory/m);
});

test("a list by a growing figure has each match once, while matches go on and end", async (t) => {
  const server = await serve(t);
  const files = [];
  for (const ticks of [30, 60, 90, 120, 150]) {
    files.push((await simulate("tally", "--option", `ticks=${ticks}`)).path);
  }
  await succeed(admin(server.home, "import", ...files));
  const bots = [600000, 600001].map((ticks) => play(t, server, `tally --option ticks=${ticks}`));
  const live = await Promise.all(bots.map((each) => each.match()));
  await Promise.all(live.map((id) => matchWhen(server, id, () => true)));

  const views = ["score", "ticks"].flatMap((sort) =>
    ["asc", "desc"].map((order) => `/api/matches?limit=2&sort=${sort}&order=${order}`),
  );
  const firstPages = await Promise.all(views.map((view) => server.json(view)));
  await Promise.all(live.map((id) => matchWhen(server, id, ({ score }) => score > 5)));
  const { rooms } = await server.json("/api/rooms");
  await succeed(admin(server.home, "close", rooms.find(({ match }) => match === live[0]).code));
  await matchWhen(server, live[0], ({ status }) => status !== "live");

  const all = (await server.json("/api/matches")).matches.map(({ id }) => id).sort();
  for (const [index, view] of views.entries()) {
    const seen = [];
    for (let page = firstPages[index]; page; ) {
      seen.push(...page.matches.map(({ id }) => id));
      page = page.next && (await server.json(`${view}&cursor=${page.next}`));
    }
    assert.deepEqual(seen.sort(), all, view);
  }
});
