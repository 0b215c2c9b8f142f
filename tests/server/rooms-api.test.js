// Opening and closing rooms with a token, and what is public of their series and events.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { scratch, succeed, until } from "../support/programs.js";
import { call, makeToken, openRoom } from "./backend.js";
import { admin, databaseOf, matchWhen, play, serve, taps } from "./fixtures.js";

test("the rooms API", { concurrency: true }, async (t) => {
  const home = scratch();
  const token = await makeToken(home); // Before there is a database.
  const server = await serve(t, { home, args: ["--max-per-address", 0] });
  const post = (body, as = token) => call(server, as, "POST", "/api/rooms", body);
  const duel = (code, names, more = "") =>
    play(
      t,
      server,
      `tally --join ${code} --players 2 --names ${names} --inputs ${taps(9, 19)} --inputs ${taps(9)}${more}`,
    );

  await Promise.all([
    t.test("takes only a token that is in force, and stores none", async () => {
      const first = await makeToken(home, "Cup");
      assert.equal((await post({ game: "tally" }, first)).status, 201);
      const second = await makeToken(home, " cup ");
      const { code } = await openRoom(server, second);
      assert.match(await succeed(admin(home, "tokens")), /^cup: made 20.*\ntests: made/);
      assert.equal(await succeed(admin(home, "token", "CUP", "--revoke")), "CUP: revoked\n");
      assert.match((await admin(home, "token", "cup", "--revoke")).stderr, /has no token/);
      for (const wrong of [undefined, "", first, second, `${token}x`, token.slice(0, -1)]) {
        for (const [method, path] of [
          ["POST", ""],
          ["DELETE", `/${code}`],
          ["DELETE", "/none"],
        ]) {
          const { status, headers } = await call(server, wrong, method, `/api/rooms${path}`, "{");
          assert.deepEqual([status, headers.get("WWW-Authenticate")], [401, "Bearer"]);
        }
      }
      const folder = dirname(databaseOf(home));
      for (const file of readdirSync(folder, { withFileTypes: true }).filter((f) => f.isFile())) {
        assert.ok(!readFileSync(join(folder, file.name)).includes(token), file.name);
      }
    }),

    t.test("names the field that is wrong", async () => {
      const wrong = [
        ["game", { game: undefined }],
        ["game", { game: "chess" }],
        ["game", { game: 7 }],
        ["mode", { mode: "none" }],
        ["mode", { mode: 0 }],
        ["seats", { seats: 5 }],
        ["seats", { seats: "2" }],
        ["seats", { seats: 1.5 }],
        ["options", { options: [] }],
        ["options.speed", { options: { speed: 1 } }],
        ["options.ticks", { options: { ticks: 0 } }],
        ["options.ticks", { options: { ticks: null } }],
        ["options.seconds", { game: "lines", options: { seconds: 5 } }],
        ["private", { private: "yes" }],
        ["delay", { delay: 3601 }],
        ["delay", { delay: -1 }],
        ["best_of", { best_of: 0 }],
        ["best_of", { best_of: 1e30 }],
        ["expires_in", { expires_in: 0 }],
        ["event", { event: " " }],
        ["event", { event: 5 }],
        ["event", { event: ".." }],
        ["event", { event: "é".repeat(61) }],
        ["reserved", { reserved: "Ada" }],
        ["reserved", { reserved: [] }],
        ["reserved", { reserved: ["a", "b", "c"], seats: 2 }],
        ["reserved", { game: "lines", mode: "duel", options: {}, reserved: ["a"] }],
        ["reserved[1]", { reserved: ["Ada", " ADA "] }],
        ["reserved[0]", { reserved: [""] }],
        ["reserved[0]", { reserved: ["x".repeat(25)] }],
        ["reserved[0]", { reserved: [{ subject: "1" }] }],
        ["reserved[0]", { reserved: ["Ada"], organiser: "ada" }],
        ["organiser", { organiser: true }],
        ["bestOf", { bestOf: 3 }],
      ];
      for (const [field, fields] of wrong) {
        const { status, body } = await post({ game: "tally", ...fields });
        assert.equal(status, 400, JSON.stringify(fields));
        assert.ok(body.error.startsWith(`the field ${field} `), body.error);
      }
      for (const body of ["", "[]", "{", '{"game": "tally", "game": "lines"}']) {
        assert.match((await post(body)).body.error, /needs to be a JSON object/);
      }
      assert.equal((await post(" ".repeat(70_000))).status, 413);
    }),

    t.test("takes values as people type them, and closes a room in mid-match", async () => {
      const room = await openRoom(server, token, {
        game: " Tally ",
        mode: "MOST",
        options: { Ticks: 1e6 },
        reserved: [" ann ", { name: "BOB" }],
        event: "  Été   Cup/1 ",
        delay: null,
      });
      assert.equal(room.url, `${server.url}/rooms/${room.code}`);
      assert.deepEqual(
        [room.game, room.seats, room.event, room.has_room],
        ["tally", 2, "Été Cup/1", false],
      );
      assert.match((await duel(room.code, "cy,di").exited).stderr, /reserved, and none is for cy/);
      const bots = duel(room.code, "Bob,Ann");
      const match = await matchWhen(server, await bots.match(), () => true);
      assert.deepEqual(
        [match.event, ...match.players.map(({ name }) => name)],
        ["Été Cup/1", "Ann", "Bob"],
      );
      const live = await server.json(`/api/matches?event=${encodeURIComponent("ÉTÉ cup/1")}`);
      assert.deepEqual(
        live.matches.map(({ id }) => id),
        [match.id],
      );

      const close = () => call(server, token, "DELETE", `/api/rooms/${room.code.toUpperCase()}`);
      assert.equal((await close()).status, 204);
      assert.equal((await close()).status, 404);
      assert.match((await bots.exited).stderr, /closed the room/);
      assert.equal((await server.json(`/api/matches/${match.id}`)).status, "abandoned");
      assert.deepEqual(
        (await server.json(`/api/events/${encodeURIComponent(room.event)}`)).standings,
        [],
      );
    }),

    t.test("lets an unused room expire", async () => {
      const { code } = await openRoom(server, token, { expires_in: 1 });
      await until("its end", async () => (await server.json(`/api/rooms/${code}`)).error);
    }),

    t.test("shows no score ahead of the delay", async () => {
      const { code, caster } = await openRoom(server, token, {
        best_of: 3,
        delay: 3600,
        event: "slow",
        reserved: ["eve", "fay"],
      });
      const { finished } = await duel(code, "eve,fay", " --seconds 600").summary();
      assert.equal(finished.length, 2);
      await until(
        "the caster to see the end",
        async () =>
          (await server.json(`/api/watch?room=${code}&caster=${caster}`)).match?.series_over,
      );
      for (const path of [
        `rooms/${code}`,
        "rooms",
        `matches?room=${code}`,
        "events/slow",
        `matches/${finished[1].id}`,
      ]) {
        const text = await (await fetch(`${server.url}/api/${path}`)).text();
        assert.doesNotMatch(text, /series_over|series_wins|"over":true|"wins":[1-9]/, path);
      }
    }),

    t.test("scores an event, less what is private or disqualified", async () => {
      const fields = { best_of: 3, event: "League", reserved: ["gus", "hal"] };
      const { code } = await openRoom(server, token, fields);
      const hidden = await openRoom(server, token, { event: "League", private: true });
      const home = scratch();
      const round = () =>
        play(
          t,
          server,
          `tally --join ${code} --players 2 --names gus,hal --inputs ${taps(9, 19)} --inputs ${taps(9)}`,
          { home },
        ).summary();
      await Promise.all([round(), duel(hidden.code, "ivy,jo").summary()]);
      const { series } = await server.json(`/api/rooms/${code}`);
      assert.deepEqual(
        [series.over, ...series.players.map(({ name, wins }) => `${name} ${wins}`)],
        [false, "gus 1", "hal 0"],
      );
      const [{ id }] = (await round()).finished;
      await until("the room to close", async () => (await server.json(`/api/rooms/${code}`)).error);

      const table = async () =>
        (await server.json("/api/events/league")).standings.map((row) =>
          [row.place, row.name, row.wins, row.losses, row.series_won].join(" "),
        );
      assert.deepEqual(await table(), ["1 gus 2 0 1", "2 hal 0 2 0"]);
      assert.equal((await server.json("/api/matches?event=league")).matches.length, 2);
      await succeed(admin(server.home, "disqualify", id));
      await succeed(admin(server.home, "rename", "hal", "Harry"));
      assert.deepEqual(await table(), ["1 gus 1 0 0", "2 Harry 0 1 0"]);
    }),
  ]);
});

test("a room that was answered for outlasts a crash, on any worker", async (t) => {
  const first = await serve(t, { args: ["--workers", 2] });
  const token = await makeToken(first.home);
  const rooms = await Promise.all(Array.from({ length: 40 }, () => openRoom(first, token)));
  await first.stop("SIGKILL");
  const second = await serve(t, { home: first.home });
  const codes = (list) => list.map(({ code }) => code).sort();
  assert.deepEqual(codes((await second.json("/api/rooms")).rooms), codes(rooms));
});
