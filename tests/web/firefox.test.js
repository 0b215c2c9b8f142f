// The pages in Firefox. It uses WebRTC and calls home, so this runs in a network of its own.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { ADDRESS, enterNamespace } from "../links/namespace.js";
import { startBots } from "../support/bots.js";
import { launch, scratch, until } from "../support/programs.js";
import { runner, serve, simulate } from "./fixtures.js";

const options = { skip: !enterNamespace() && "this system allows no network namespaces" };

/** The key ArrowRight, as WebDriver writes it. */
const ARROW_RIGHT = "\ue014";

/** Starts Firefox, and gives a function that sends a command of Marionette, its remote control. */
async function startFirefox(t) {
  const profile = scratch();
  writeFileSync(join(profile, "user.js"), 'user_pref("marionette.port", 0);');
  const firefox = launch("firefox-esr", ["--headless", "--marionette", "--profile", profile], {
    env: { ...process.env, HOME: profile },
    stdio: "ignore",
  });
  t.after(() => firefox.stop());
  const portFile = join(profile, "MarionetteActivePort");
  const port = await until(
    "Firefox",
    () => existsSync(portFile) && readFileSync(portFile, "utf8"),
    120,
  );
  const socket = connect(Number(port), "127.0.0.1").setEncoding("latin1");
  t.after(() => socket.destroy());

  let received = "";
  socket.on("data", (text) => {
    received += text;
  });
  /** Each message is its length, a colon, and JSON. */
  const receive = async () => {
    for (; ; await once(socket, "data")) {
      const [head, length] = received.match(/^(\d+):/) ?? [];
      const end = head?.length + Number(length);
      if (!(received.length >= end)) continue;
      const message = JSON.parse(received.slice(head.length, end));
      received = received.slice(end);
      return message;
    }
  };
  await receive();
  return async (name, parameters = {}) => {
    const message = JSON.stringify([0, 1, `WebDriver:${name}`, parameters]);
    socket.write(`${Buffer.byteLength(message)}:${message}`, "utf8");
    const [, , error, result] = await receive();
    assert.equal(error, null, error?.message);
    return result.value;
  };
}

/** As startFirefox(), with a server that holds the replays, and what a visitor does. */
async function visit(t, replays = []) {
  const server = await serve(replays, { flags: ["--bind", ADDRESS] });
  t.after(() => server.stop());
  const command = await startFirefox(t);
  const read = (expression) =>
    command("ExecuteScript", { script: `return ${expression}`, args: [] });
  const find = async (value) => {
    await until(value, () => read(`document.querySelector('${value}')?.checkVisibility()`));
    return Object.values(await command("FindElement", { using: "css selector", value }))[0];
  };
  await command("NewSession");
  return {
    server,
    command,
    read,
    find,
    open: (path) => command("Navigate", { url: server.url + path }),
    click: async (selector) => command("ElementClick", { id: await find(selector) }),
    type: async (selector, text) => command("ElementSendKeys", { id: await find(selector), text }),
    stage: (name) => read(`document.getElementById("stage").dataset.${name}`),
    holdRight: () =>
      command("PerformActions", {
        actions: [{ type: "key", id: "keys", actions: [{ type: "keyDown", value: ARROW_RIGHT }] }],
      }),
  };
}

await test(
  "Firefox finishes a match with a desktop, in step, over plain HTTP and WebRTC",
  options,
  async (t) => {
    const { server, read, find, open, click, type, stage, holdRight } = await visit(t);
    await open("/rooms/new?game=runner&options=5");
    assert.equal(await read("isSecureContext"), false);
    await type("#name", "Fox");
    await click("#name-form button");
    await click("#ready");
    const code = (await read("location.pathname")).split("/").at(-1);
    const desktop = startBots(server.address, ["runner", ...runner(1), "--join", code]);
    await find("#stage[data-tick]");
    await holdRight();

    await find('#stage[data-status="finished"]');
    const stored = await server.json(`/api/matches/${await desktop.match()}`);
    assert.equal(await stage("hash"), stored.state_hash);
    assert.match(await read("document.getElementById('network').textContent"), /Desyncs repaired0/);
    assert.equal(await stage("transport"), "webrtc");
    assert(stored.players.find(({ name }) => name === "Fox").score > 0);
    assert.equal((await desktop.summary()).desyncs, 0);
  },
);

await test(
  "Firefox searches, watches a replay to its hash, and plays and shares a game",
  options,
  async (t) => {
    const climb = await simulate(["heights", "--names", "Søren", "--seed", 1, "--ticks", 90]);
    const { server, read, find, open, click, type, stage, holdRight } = await visit(t, [climb]);
    await open("/");
    await find(".game-link canvas.drawn");
    await type("[type=search]", "soren");
    await find("#rows mark");
    await click("#rows .watch");
    await find(`#stage[data-hash="${climb.state_hash}"]`);

    await open("/play/runner");
    await click("#overlay button");
    await holdRight();
    await find('#stage[data-status="finished"]');
    const hash = await stage("hash");
    await open("/play/runner");
    await find(`#stage[data-hash="${hash}"]`);
    await click("#share");
    await find("#shared a");
    const path = await read(`document.querySelector("#shared a").pathname`);
    assert.equal((await server.json(`/api${path}`)).state_hash, hash);
  },
);
