// Tabs that are hidden and cached as a person's are. Playwright keeps its own pages in sight and out
// of the back-forward cache, so these are opened behind its back and driven by Chromium's protocol.
import assert from "node:assert/strict";
import { launchBrowser } from "../support/browser.js";
import { until } from "../support/programs.js";

const KEPT_AWAKE = [
  "--disable-back-forward-cache",
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
];

/** A browser that also has `openRealTab(test, url)`. */
export async function launchRealBrowser() {
  const browser = await launchBrowser({ ignoreDefaultArgs: KEPT_AWAKE });
  const session = await browser.newBrowserCDPSession();
  const awaited = [];
  session.on("Target.receivedMessageFromTarget", ({ message }) => {
    const answer = JSON.parse(message);
    awaited[answer.id]?.(answer);
  });
  const create = async (t) => {
    const target = await session.send("Target.createTarget", { url: "about:blank" });
    t.after(() => session.send("Target.closeTarget", target));
    return target;
  };

  browser.openRealTab = async (t, url) => {
    const [cover, target] = [await create(t), await create(t)];
    const { sessionId } = await session.send("Target.attachToTarget", target);
    const send = (method, params) =>
      new Promise((resolve) => {
        const message = JSON.stringify({ id: awaited.push(resolve) - 1, method, params });
        session.send("Target.sendMessageToTarget", { sessionId, message });
      });
    const tab = {
      /** Gives nothing if the expression throws, as it may between two pages. */
      async read(expression) {
        const { result } = await send("Runtime.evaluate", { expression, returnByValue: true });
        return result?.result.value;
      },
      until: (expression) => until(expression, () => tab.read(expression)),
      async click(selector) {
        const element = `document.querySelector(${JSON.stringify(selector)})`;
        await tab.until(`${element}.checkVisibility()`);
        await tab.read(`${element}.click()`);
      },
      key: (type, code) => send("Input.dispatchKeyEvent", { type, code }),
      async setHidden(hidden) {
        await session.send("Target.activateTarget", hidden ? cover : target);
        await tab.until(`document.hidden === ${hidden}`);
      },
      /** Visits another page and comes back, which must be from the cache. */
      async leaveAndReturn(elsewhere) {
        await tab.read(`addEventListener("pageshow", (event) => (sessionStorage.cached = event.persisted));
          delete sessionStorage.cached; location.assign("${elsewhere}")`);
        await tab.until(`location.href === "${elsewhere}" && document.readyState === "complete"`);
        await tab.read("history.back()");
        await tab.until(`location.href !== "${elsewhere}" && document.readyState === "complete"`);
        assert.equal(await tab.until("sessionStorage.cached"), "true");
      },
    };
    await send("Page.enable");
    // It would send beyond loopback.
    await send("Page.addScriptToEvaluateOnNewDocument", {
      source: "delete window.RTCPeerConnection",
    });
    await send("Page.navigate", { url });
    await tab.setHidden(false);
    return tab;
  };
  return browser;
}
