// Uploading a replay from a page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { untilEnd } from "../support/browser.js";
import { playOnline, serve, simulate, startBrowser } from "./fixtures.js";

const replay = await simulate(["runner", "--names", "ada", "--option", "seconds=1"]);
const server = await serve([]);
const browser = await startBrowser();

async function drop(page, bytes) {
  const dataTransfer = await page.evaluateHandle(
    (numbers) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(numbers)], "mine.rpl"));
      return transfer;
    },
    [...bytes],
  );
  await page.dispatchEvent("main", "dragover", { dataTransfer });
  await page.getByText("Drop a replay").dispatchEvent("drop", { dataTransfer });
}

const choose = (page, buffer) =>
  page
    .getByLabel("Upload a replay")
    .setInputFiles({ name: "mine.rpl", mimeType: "text/plain", buffer });

await test("a dropped replay opens, marked as an upload and in no list; chosen again, it is the same", async (t) => {
  const page = await browser.visit(t, `${server.url}/leaderboards`);
  await drop(page, replay.bytes);
  await page.waitForURL("**/matches/*");
  const link = page.url();
  assert.equal((await untilEnd(page)).hash, replay.state_hash);
  await page.getByText("An upload: only this link leads here.").waitFor();
  assert.equal(await page.locator("#standings a").count(), 0);

  await page.goto(server.url);
  await page.getByText("No matches yet").waitFor();
  await choose(page, replay.bytes);
  await page.waitForURL(link);
});

await test("a file that is foreign, cut short or too large is refused with the cause", async (t) => {
  const page = await browser.visit(t, server.url);
  const { max_upload_bytes: limit } = await server.json("/api/games");
  for (const [bytes, cause] of [
    [Buffer.from("hello"), /not a Reprise replay/i],
    [replay.bytes.subarray(0, -5), /truncated at tick \d+/i],
    [Buffer.alloc(limit + 1), /larger than this server's limit/],
  ]) {
    await choose(page, bytes);
    await page
      .getByRole("dialog", { name: "mine.rpl was not uploaded" })
      .getByText(cause)
      .waitFor();
    await page.getByRole("button", { name: "Close" }).click();
  }
});

await test("closing the dialog cancels the upload", async (t) => {
  const page = await browser.visit(t, `${server.url}/live`);
  await page.route("**/api/matches", () => {});
  for (const close of [
    () => page.getByRole("button", { name: "Cancel" }).click(),
    () => page.keyboard.press("Escape"),
  ]) {
    const sending = page.waitForRequest("**/api/matches");
    await choose(page, replay.bytes);
    await sending;
    await Promise.all([page.waitForEvent("requestfailed"), close()]);
    assert(await page.getByRole("dialog").isHidden());
  }
});

await test("the download of a live match is called partial, and its refusal says what to do", async (t) => {
  const bots = await playOnline(server, ["--option", "seconds=3600"]);
  t.after(() => bots.stop());
  const page = await browser.visit(t, `${server.url}/matches/${bots.id}`);
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Download so far" }).click(),
  ]);
  assert.match(file.suggestedFilename(), /-partial\.rpl$/);
  await page.getByLabel("Upload a replay").setInputFiles(await file.path());
  await page.getByText(/while the match was live, download it again/).waitFor();
  await bots.stop();
  await page.getByRole("button", { name: "Close" }).click();
  await page.getByRole("link", { name: "Download", exact: true }).waitFor();
});

await browser.close();
await server.stop();
