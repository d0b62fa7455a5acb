// Back and Forward return to the place that was left. The browser cannot do that itself, since it would scroll before
// the view is drawn.

import { byId } from "./dom.js";

/** @type {Map<number, { top: number, link: string }>} */
const places = new Map();

/** Gives the number of the history's current entry, and numbers it if it is new. */
function entry() {
  if (typeof history.state !== "number") history.replaceState(Math.random(), "");
  return /** @type {number} */ (history.state);
}

history.scrollRestoration = "manual";
let shown = entry();

/** Gives a selector for the link that has the keyboard's focus. */
function focusedLink() {
  const name = document.activeElement?.hasAttribute("data-key") ? "data-key" : "href";
  const value = document.activeElement?.getAttribute(name);
  return value ? `[${name}="${CSS.escape(value)}"]` : "";
}

/** Notes the place in the view that is shown, and gives the one at which the address's view was left, if any. */
export function leave() {
  places.set(shown, { top: scrollY, link: focusedLink() });
  shown = entry();
  return places.get(shown);
}

/**
 * Draws the view of a new address. A pager or a fold keeps the keyboard's focus, and a pager keeps its list in sight.
 * @param {() => void} draw
 */
export function follow(draw) {
  const clicked = document.activeElement?.hasAttribute("data-key") ? focusedLink() : "";
  const earlier = leave();
  draw();
  const link = earlier?.link ?? clicked;
  const again = link && document.querySelector(link);
  const focused = again instanceof HTMLElement ? again : byId("view");
  focused.focus({ preventScroll: true });
  if (earlier) return scrollTo(0, earlier.top);
  const top = !again ? byId("bar") : focused.closest(".pager")?.parentElement;
  if (top && top.getBoundingClientRect().top < 0) top.scrollIntoView();
}
