// Matches played online in a browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startBots } from "../support/bots.js";
import { shown, untilEnd, untilShown } from "../support/browser.js";
import { until } from "../support/programs.js";
import { eventually, PHONE, runner, serve, startBrowser } from "./fixtures.js";
import {
  begin,
  figure,
  finishInStep,
  inputsOf,
  joinAs,
  ownScore,
  playing,
  press,
  roomLink,
  seated,
  seatNames,
  setNumber,
  standsStill,
  untilGain,
} from "./rooms.js";

// With several hosts, a browser is often sent on from the one that it reached first.
const server = await serve([], { flags: ["--workers", 3] });
const browser = await startBrowser();

/** Begins a long match of Runner against a bot. `prepare` gets the page before it loads. */
async function playAlone(t, name, prepare = () => {}) {
  const page = await browser.visit(t);
  await prepare(page);
  await page.goto(`${server.url}/rooms/new?game=runner&options=3600`);
  await joinAs(page, name);
  await press(page, "Add a bot");
  await begin(page);
  return page;
}

await test("two browsers and a desktop finish a match in step, and can play again", async (t) => {
  const ada = await browser.visit(t, `${server.url}/play/runner`);
  await ada.getByLabel("Your name").fill("Ada");
  await ada.getByLabel("Seconds").fill("8");
  await press(ada, "Play with friends");
  await seated(ada);
  await setNumber(ada, "Seats", 3);
  const link = await roomLink(ada);
  assert.equal(ada.url(), link);
  await eventually(() => ada.locator("#qr").evaluate((image) => image.naturalWidth > 0), true);
  const grace = await browser.visit(t, link, PHONE);
  await joinAs(grace, "Grace");
  const code = link.split("/").at(-1);
  const desktop = startBots(server.address, [
    "runner",
    ...runner(1),
    "--join",
    code,
    "--names",
    "Desk",
  ]);
  await eventually(() => seatNames(grace), ["Ada", "Grace", "Desk"]);

  await press(ada, "Ready");
  const countdown = ada.getByRole("heading", { name: /^Starting in \d/ });
  await Promise.all([countdown.waitFor(), press(grace, "Ready")]);
  const id = await playing(ada, grace);
  await ada.keyboard.down("ArrowRight");
  await grace.getByRole("button", { name: "run", exact: true }).tap();
  const { players } = await finishInStep(server, id, [ada, grace], runner(1));
  await ada.keyboard.up("ArrowRight");
  assert.deepEqual(players.map(({ name, score }) => [name, score > 0]).sort(), [
    ["Ada", true],
    ["Desk", true],
    ["Grace", true],
  ]);
  assert.equal((await desktop.summary()).desyncs, 0);
  assert.equal(await ada.locator("#stage").getAttribute("data-transport"), "websocket");

  const href = await grace.getByRole("link", { name: "Watch the replay" }).getAttribute("href");
  const replay = await browser.visit(t, `${server.url}${href}?t=480`);
  assert.equal((await untilEnd(replay)).hash, (await shown(grace)).hash);
  await press(ada, "Rematch");
  assert.equal(await ada.getByRole("link", { name: "Last match" }).getAttribute("href"), href);
  await grace.getByText("Asking for a rematch: Ada").waitFor();
  await press(grace, "Rematch");
  assert.notEqual(await playing(ada, grace), id);
});

await test("a lost link is replaced, and play goes on", async (t) => {
  const page = await playAlone(t, "Cut off", (page) =>
    page.addInitScript(() => {
      const { send } = WebSocket.prototype;
      WebSocket.prototype.send = function (message) {
        window.lastSocket = this;
        send.call(this, message);
      };
    }),
  );
  await page.evaluate("lastSocket.close()");
  await until("a reconnection", async () => (await figure(page, "Reconnections")) !== "0");
  await page.keyboard.down("ArrowRight");
  await untilGain(page);
});

await test("a page whose game goes wrong is repaired from the server", async (t) => {
  const page = await browser.visit(t);
  // Gives the first seat a lead on tick 30, in this page alone.
  await page.addInitScript(() => {
    const { instantiate, Table } = WebAssembly;
    const { get } = Table.prototype;
    const FIRST_DISTANCE = 144;
    let memory;
    WebAssembly.instantiate = async (...values) => {
      const instance = await instantiate(...values);
      memory ??= instance.exports.memory;
      return instance;
    };
    Table.prototype.get = function (index) {
      return (state, inputs, tick) => {
        if (tick === 30) new Int32Array(memory.buffer, state + FIRST_DISTANCE)[0] += 1000;
        return get.call(this, index)(state, inputs, tick);
      };
    };
  });
  await page.goto(`${server.url}/rooms/new?game=runner&options=3600`);
  await joinAs(page, "Adrift");
  await press(page, "Add a bot");
  await begin(page);
  await eventually(() => figure(page, "Desyncs repaired"), "1");
  await eventually(() => ownScore(page), 0);
  await until("the server's report", () => /client vs server.*0xe8/.test(server.stderr));
});

await test("a held key is released when the window loses the focus", async (t) => {
  const page = await playAlone(t, "Holder");
  await page.keyboard.down("ArrowRight");
  await untilGain(page);
  await page.evaluate("dispatchEvent(new Event('blur'))");
  await standsStill(page);
});

await test("a pad plays, and so does a key that the player chose, after a reload too", async (t) => {
  const page = await playAlone(t, "Chooser");
  await page.evaluate(() => {
    window.pad = { buttons: [{ value: 0 }], axes: [0.9] };
    navigator.getGamepads = () => [null, pad];
  });
  await untilGain(page);
  await page.evaluate("pad.axes[0] = -0.9");
  await standsStill(page);
  await page.evaluate("pad.buttons[0].value = 1");
  await untilGain(page);

  await page.getByTitle("Change the run key").click();
  await page.keyboard.press("KeyJ");
  await page.reload();
  await playing(page);
  await page.keyboard.down("ArrowRight");
  await standsStill(page);
  await page.keyboard.down("KeyJ");
  await untilGain(page);
});

await test("a pad's button can be chosen for a control, and replaces the game's", async (t) => {
  const page = await playAlone(t, "Padded");
  const plugIn = () =>
    page.evaluate(() => {
      window.pad = { buttons: [{ value: 0 }, { value: 0 }], axes: [0, 0.9] }; // A stick has drifted.
      navigator.getGamepads = () => [pad];
      dispatchEvent(new Event("gamepadconnected"));
    });
  const listed = () => page.locator("#keys .pad").allTextContents();
  await plugIn();
  assert.deepEqual(await listed(), ["A", "L stick →"]);
  await page.getByTitle("Change the run key").click();
  await page.evaluate("pad.buttons[1].value = 1");
  await eventually(listed, ["B"]);
  await page.reload();
  await playing(page);
  await plugIn();
  await page.evaluate("pad.buttons[0].value = 1");
  await standsStill(page);
  await page.evaluate("pad.buttons[1].value = 1");
  await untilGain(page);
});

await test("a quick phrase is said with one click", async (t) => {
  const page = await playAlone(t, "Terse");
  await press(page, "Good game!");
  await page.getByRole("log").getByText("Terse: Good game!").waitFor();
});

await test("a click plays a pointer's game", async (t) => {
  const page = await browser.visit(t, `${server.url}/rooms/new?game=lines`);
  await joinAs(page, "Pointer");
  await press(page, "Add a bot");
  const id = await begin(page);
  const { width, height } = await page.locator("#picture").boundingBox();
  await page.locator("#picture").click({ position: { x: width / 4, y: height / 2 } });
  await eventually(async () => (await figure(page, "Late presses")).split(" of ")[1], "1");
  const { tick } = await shown(page);
  await untilShown(page, (at) => at.tick > tick + 60);
  await press(page, "Leave");
  assert.match(await inputsOf(server, id, 1), /pointer=?\s?\d+,\d+/);
});

await browser.close();
await server.stop();
