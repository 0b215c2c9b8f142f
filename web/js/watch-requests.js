// What /watch asks of the server. This module runs first.
import { caster, query } from "./address.js";
import { getFollowed, getSite } from "./api.js";

const [player, room, event] = ["player", "room", "event"].map((name) => query.get(name)?.trim());
export const followed = { player, room, event, caster };
export const comingAnswer = getFollowed(followed);
export const comingSite = getSite();

// The page reports a failure when it gets to it.
Promise.allSettled([comingAnswer, comingSite]);
