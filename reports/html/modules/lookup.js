import { get, to } from "./address.js";
import { el, make, section, separated } from "./dom.js";
import { paged } from "./lists.js";
import { meaningsOf, namesWith } from "./names.js";
import { named } from "./parts.js";
import { reachOf } from "./reach.js";
import { readersOf } from "./readers.js";

/**
 * @param {import("./selection.js").Selection} selection
 * @param {import("./graph.js").AccessGraph} graph
 */
export function lookupView(selection, graph) {
  const text = get("lookup").trim();
  if (!text)
    return [
      section("Look-up", el("p", "Name a Secret or a namespace to see who can read it, or a subject to see what it can read.")),
    ];
  const [meant, ...others] = meaningsOf(graph, text);
  if (!meant) {
    const list = (/** @type {string[]} */ names) =>
      el(
        "ul",
        names.map((name) => el("li", named(name))),
      );
    return [
      section(`Names with “${text}”`, paged("names", namesWith(graph, text), 25, list) || el("p", "This report has none.")),
    ];
  }
  const links = others.map(({ kind, name }) =>
    make(
      "a.name",
      { href: to("lookup", { lookup: kind === "scope" ? `Secret ${name}` : name }) },
      kind === "scope" ? `Secret ${name}` : name,
    ),
  );
  return [
    links.length > 0 && el("p.muted", "That could also mean ", separated(links), "."),
    ...(meant.kind === "scope" ? readersOf(graph, meant.name) : reachOf(selection, graph, meant.name)),
  ];
}
