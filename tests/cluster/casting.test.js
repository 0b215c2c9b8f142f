import assert from "node:assert/strict";
import { test } from "node:test";
import { assertVerifies, matchWhen, watch } from "../server/fixtures.js";
import { playSeries } from "../server/series.js";
import { until } from "../support/programs.js";
import { startCluster } from "./nodes.js";

test("a web node keeps a room's delay and its rematch, but not from its caster", async (t) => {
  const { host, web } = await startCluster(t, { host: "host", web: "web" });
  const room = await playSeries(t, host, "--delay 3600");
  const [first, second] = [await room.untilMatch(1), await room.untilMatch(2)];
  assert.ok((await matchWhen(web, second, () => true)).starts_in > 3500);
  const ahead = await until("the rematch", async () => {
    const answer = await web.json(`/api/watch?match=${first}&caster=${room.secret}`);
    return answer.next && answer;
  });
  assert.deepEqual([ahead.match.status, ahead.next], ["finished", second]);
  const caster = await watch(web, second, `?caster=${room.secret}`);
  await caster.ended;
  await assertVerifies(caster.bytes());

  await matchWhen(web, first, () => true);
  for (const query of ["", "player=bob", `room=${room.code}`, "player=bob&caster=wrong"]) {
    const { match, next } = await web.json(`/api/watch?${query}`);
    assert.deepEqual([match.id, match.ticks, next], [first, 0, null]);
  }
  assert.equal((await web.json("/api/matches")).matches.length, 1);
  assert.equal((await web.json(`/api/rooms/${room.code}`)).match, first);
  assert.equal((await fetch(`${web.url}/matches/${first}.png`)).status, 200);
});
