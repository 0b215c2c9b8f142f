// What the browser remembers. It may refuse to, and the pages work all the same.

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(`reprise:${key}`);
  } catch {
    return null;
  }
}

/**
 * Returns whether the browser agreed.
 * @param {string} key
 * @param {string | null} value null forgets it.
 */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`reprise:${key}`);
    else localStorage.setItem(`reprise:${key}`, value);
    return true;
  } catch {
    return false;
  }
}

/**
 * Calls `listener` when another tab changes a key that begins with `prefix`.
 * @param {string} prefix
 * @param {() => void} listener
 */
export function onChangeElsewhere(prefix, listener) {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(`reprise:${prefix}`)) listener();
  });
}
