// Showing again what may have changed.
import { fill, make } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * As fill(), but it leaves in place each node that has not changed, and with it the focus and the
 * selection.
 * @param {Element} element
 * @param {Child[]} children
 */
export function update(element, ...children) {
  updateChildren(element, make("div", {}, ...children));
}

/**
 * @param {Element} shown
 * @param {Element} wanted
 */
function updateChildren(shown, wanted) {
  const nodes = [...wanted.childNodes];
  if (nodes.length !== shown.childNodes.length) return void fill(shown, ...nodes);
  nodes.forEach((node, index) => {
    const old = shown.childNodes[index];
    if (old.isEqualNode(node)) return;
    const sameShell = old.cloneNode().isEqualNode(node.cloneNode());
    if (sameShell && old instanceof Element && node instanceof Element) updateChildren(old, node);
    else old.replaceWith(node);
  });
}
