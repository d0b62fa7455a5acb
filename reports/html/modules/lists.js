// Long lists are drawn a page at a time, and some parts are folded. Paper gets every page, and nothing folded.

import { get, here } from "./address.js";
import { el, make } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

/** What is being drawn on, and the cluster whose part of a view is being drawn, where there are several. */
export const drawing = { paper: false, cluster: "" };

/** Gives the pixels that a section has for its content. */
export function sectionWidth() {
  const [widest, margins, onPaper] = [1280, 72, 700];
  return drawing.paper ? onPaper : Math.min(innerWidth, widest) - margins;
}

/**
 * Gives how many names a line may list.
 * @param {number} onScreen
 */
export function atMost(onScreen) {
  return drawing.paper ? Number.POSITIVE_INFINITY : onScreen;
}

/** @param {string} name */
const keyOf = (name) => (drawing.cluster ? `${drawing.cluster.replaceAll(",", " ")}.${name}` : name);

/**
 * Draws the page of a list that the address names, and the links to its neighbours. The address has the number of the
 * page's first item, so that a link shows the same items in a window of any width.
 * @template T
 * @param {string} name names the list in the address
 * @param {T[]} items
 * @param {number} size
 * @param {(items: T[]) => Child | Child[]} draw
 * @param {string} noun
 */
export function paged(name, items, size, draw, noun = "") {
  if (items.length === 0) return "";
  if (drawing.paper || items.length <= size) return el("div", draw(items));
  const key = keyOf(name);
  const from = Math.min(Math.max(Number.parseInt(get(`${key}-from`), 10) || 1, 1), items.length);
  const shown = items.slice(from - 1, from - 1 + size);
  const last = from + shown.length - 1;
  /** @type {(label: string, other: number, side: string) => HTMLElement} */
  const turn = (label, other, side) => {
    const href = here({ [`${key}-from`]: String(other) });
    return make("a.button", { href, "aria-disabled": String(other === from), "data-key": `${key} ${label} ${side}` }, label);
  };
  const pager = (/** @type {string} */ side) =>
    el(
      "p.pager",
      turn("Previous", Math.max(from - size, 1), side),
      turn("Next", last < items.length ? last + 1 : from, side),
      el("span", `${noun} `, from, "–", last, " of ", items.length),
    );
  return el("div.paged", pager("above"), draw(shown), pager("below"));
}

/** @param {string} name */
export function isUnfolded(name) {
  return drawing.paper || get("open").split(",").includes(keyOf(name));
}

/**
 * Draws a line that opens and closes some content.
 * @param {string} name names it in the address
 * @param {string} label
 * @param {() => Child | Child[]} draw
 */
export function fold(name, label, draw = () => "") {
  const [key, open] = [keyOf(name), isUnfolded(name)];
  const others = get("open")
    .split(",")
    .filter((other) => other && other !== key);
  const href = here({ open: (open ? others : [...others, key]).join(",") });
  return el("div.fold", make("a", { href, "aria-expanded": String(open), "data-key": `fold ${key}` }, label), open && draw());
}
