// The window on a server that admits only those with a ticket.
import assert from "node:assert/strict";
import { sign, ticketEnv } from "../server/backend.js";
import { launch } from "../support/programs.js";
import { onlineTest, openWindow } from "./window.js";

Object.assign(process.env, ticketEnv);

onlineTest(
  "a ticket plays under its own name and watches, and is neither saved nor printed",
  async (display, server) => {
    const ticket = await sign({ sub: "7", name: "Kim" });
    const flags = ["--server", server.address, "--ticket", ticket];
    const words = "play arena --players 1 --option seconds=1 --name other".split(" ");
    const app = await openWindow(display, [...words, ...flags]);
    await app.shows("Score");
    await app.quit();
    const [match] = (await server.json("/api/matches")).matches;
    assert.equal(match.players[0].name, "Kim");
    const search = await launch("grep", ["-rF", ticket, app.home]).exited;
    assert.deepEqual([search.status, (app.stdout + app.stderr).includes(ticket)], [1, false]);

    const viewer = await openWindow(display, ["watch", match.id, ...flags]);
    await viewer.shows(/Arena/);
    await viewer.quit();
  },
  ["--tickets-only"],
);
