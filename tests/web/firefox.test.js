// Firefox plays online too. It uses WebRTC and calls home, so this runs in a network of its own.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { ADDRESS, enterNamespace } from "../links/namespace.js";
import { startBots } from "../support/bots.js";
import { launch, scratch, until } from "../support/programs.js";
import { runner, serve } from "./fixtures.js";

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

await test(
  "Firefox finishes a match with a desktop, in step, over plain HTTP and WebRTC",
  options,
  async (t) => {
    const server = await serve([], { flags: ["--bind", ADDRESS] });
    t.after(() => server.stop());
    const command = await startFirefox(t);
    const read = (expression) =>
      command("ExecuteScript", { script: `return ${expression}`, args: [] });
    const find = async (value) => {
      await until(value, () => read(`document.querySelector('${value}')?.checkVisibility()`));
      return Object.values(await command("FindElement", { using: "css selector", value }))[0];
    };
    await command("NewSession");
    await command("Navigate", { url: `${server.url}/rooms/new?game=runner&options=5` });
    assert.equal(await read("isSecureContext"), false);
    await command("ElementSendKeys", { id: await find("#name"), text: "Fox" });
    await command("ElementClick", { id: await find("#name-form button") });
    await command("ElementClick", { id: await find("#ready") });
    const code = (await read("location.pathname")).split("/").at(-1);
    const desktop = startBots(server.address, ["runner", ...runner(1), "--join", code]);
    await find("#stage[data-tick]");
    const hold = { type: "key", id: "keys", actions: [{ type: "keyDown", value: ARROW_RIGHT }] };
    await command("PerformActions", { actions: [hold] });

    await find('#stage[data-status="finished"]');
    const stored = await server.json(`/api/matches/${await desktop.match()}`);
    assert.equal(await read("document.getElementById('stage').dataset.hash"), stored.state_hash);
    assert.match(await read("document.getElementById('network').textContent"), /Desyncs repaired0/);
    assert.equal(await read("document.getElementById('stage').dataset.transport"), "webrtc");
    assert(stored.players.find(({ name }) => name === "Fox").score > 0);
    assert.equal((await desktop.summary()).desyncs, 0);
  },
);
