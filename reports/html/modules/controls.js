// The fields above a view. Each writes to the address, and is set from it.

import { filtered, get } from "./address.js";
import { byId, el, make } from "./dom.js";
import { namesWith } from "./names.js";
import { leave } from "./places.js";
import { choices } from "./selection.js";
import { severities } from "./words.js";

const selects = ["cluster", "namespace", "owner", "severity", "rule", "status"];
const fields = [...selects, "search", "subject", "lookup"];

const fieldOf = (/** @type {string} */ key) => /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(key));

/** @param {() => void} draw */
export function listen(draw) {
  /** The address that typing last wrote. More typing replaces it, so that Back passes over a word and not a letter. */
  let typed = { key: "", hash: "" };
  for (const key of fields) {
    fieldOf(key).addEventListener("input", () => {
      const goesOn = !selects.includes(key) && typed.key === key && typed.hash === location.hash;
      history[goesOn ? "replaceState" : "pushState"](null, "", filtered({ [key]: fieldOf(key).value }));
      typed = { key, hash: location.hash };
      leave();
      draw();
    });
  }
}

/** @type {Map<string, string>} */
const offered = new Map();

/** @param {import("./selection.js").Selection} selection */
export function show(selection) {
  /** @type {Record<string, string[]>} */
  const options = { ...choices(), severity: severities };
  for (const key of selects) {
    // A link from another night may name what this report lacks.
    const names = [...new Set([...options[key], get(key)])].filter(Boolean);
    if (offered.get(key) !== names.join("\n")) {
      offered.set(key, names.join("\n"));
      const none = make("option", { value: "" }, key === "status" ? "open" : "all");
      fieldOf(key).replaceChildren(none, ...names.map((name) => make("option", { value: name }, name)));
    }
    fieldOf(key).parentElement?.toggleAttribute("hidden", names.length === 0);
  }
  for (const key of fields) if (fieldOf(key).value !== get(key)) fieldOf(key).value = get(key);
  const suggested = get("lookup") ? namesWith(selection.graphs, get("lookup")).slice(0, 20) : [];
  byId("names").replaceChildren(...suggested.map((value) => make("option", { value })));
  byId("selection").replaceChildren(...chips(options));
}

/**
 * Names each filter that is set, with a link that takes it off.
 * @param {Record<string, string[]>} options
 */
function chips(options) {
  const set = fields.filter((key) => get(key) && key !== "lookup");
  if (set.length === 0) return [];
  const without = (/** @type {string[]} */ keys) => filtered(Object.fromEntries(keys.map((key) => [key, ""])));
  const chip = (/** @type {string} */ key) => {
    const isAbsent = options[key]?.includes(get(key)) === false;
    const words = `${key}: ${get(key)}${isAbsent ? " (not in this report)" : ""}`;
    return make("a.chip", { href: without([key]), title: "Take this filter off" }, words);
  };
  return [el("span", "Showing only"), ...set.map(chip), make("a.clear", { href: without(set) }, "Show all")];
}
