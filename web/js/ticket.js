// The ticket with which a studio's login sent the visitor here, as #ticket=JWT. It is a secret, so
// it leaves the address at once, and is kept only for this tab.

const KEY = "reprise:ticket";

function takeFromAddress() {
  const url = new URL(location.href);
  const given =
    new URLSearchParams(url.hash.slice(1)).get("ticket") ?? url.searchParams.get("ticket");
  if (!given) return null;
  url.hash = "";
  url.searchParams.delete("ticket");
  history.replaceState(history.state, "", url);
  return given;
}

/** @param {string | null} given */
function keep(given) {
  try {
    if (given) sessionStorage.setItem(KEY, given);
    return sessionStorage.getItem(KEY);
  } catch {
    return given;
  }
}

/** Or null. */
export const ticket = keep(takeFromAddress());

/**
 * After a refusal that is the ticket's fault, a reload goes on without it.
 * @param {string | null} problem
 */
export function forgetTicketIfBlamed(problem) {
  try {
    if (problem?.includes("ticket")) sessionStorage.removeItem(KEY);
  } catch {
    // Then it was never kept.
  }
}

// A new ticket for the page that is open loads nothing by itself.
addEventListener("hashchange", () => location.hash.includes("ticket=") && location.reload());
