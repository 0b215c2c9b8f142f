// What /matches/ID asks of the server. This module runs first, so that the build arrives and
// compiles while the rest of the page loads.

import { getBuild, getMatch, getReplay, getSite } from "./api.js";
import { pagePath } from "./site.js";

export const id = pagePath().split("/")[1];
export const comingMatch = getMatch(id);
export const comingReplay = getReplay(id);
export const comingSite = getSite();
export const comingModule = comingMatch.then(({ build }) => (build ? getBuild(build) : undefined));

// The page reports a failure when it gets to it.
Promise.allSettled([comingReplay, comingSite, comingModule]);
