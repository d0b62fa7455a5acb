// The fields above a view. Each writes to the address, and is set from it.

import { filtered, get } from "./address.js";
import { findings } from "./data.js";
import { byId, make } from "./dom.js";
import { namesWith } from "./names.js";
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
      history[goesOn ? "replaceState" : "pushState"](null, "", filtered(key, fieldOf(key).value));
      typed = { key, hash: location.hash };
      draw();
    });
  }
}

/** @type {Map<string, string>} */
const offered = new Map();

/** @param {import("./selection.js").Selection} selection */
export function show(selection) {
  /** @type {Record<string, string[]>} */
  const options = {
    ...selection.options(),
    severity: severities,
    rule: [...new Set(findings.map((f) => f.rule))].sort(),
    status: [...new Set(findings.map((f) => f.status)), "all"],
  };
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
  const suggested = selection.graph && get("lookup") ? namesWith(selection.graph, get("lookup")).slice(0, 20) : [];
  byId("names").replaceChildren(...suggested.map((value) => make("option", { value })));
}

/** Names the filters that are set, for paper. */
export function filtersInWords() {
  const set = fields.filter((key) => get(key) && key !== "lookup").map((key) => `${key}: ${get(key)}`);
  return set.length > 0 ? `Filters: ${set.join("; ")}.` : "No filter is set.";
}
