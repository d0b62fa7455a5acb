import { to } from "./address.js";
import { el, make, section, table } from "./dom.js";
import { paged } from "./lists.js";

/** @typedef {import("./graph.js").AccessGraph} AccessGraph */

/** @param {AccessGraph["namespaces"]} namespaces */
export function namespaceTable(namespaces) {
  const owned = namespaces.some((ns) => ns.owner);
  const rows = namespaces.map((ns) => [
    make("a.name", { href: to("lookup", { lookup: `${ns.name}/*` }) }, ns.name),
    ...(owned ? [ns.owner] : []),
    ns.secrets,
    ns.readers,
    ns.outsiders,
    ns.exposure,
  ]);
  return el(
    "div",
    table(["Namespace", ...(owned ? ["Owner"] : []), "#Secrets", "#Readers", "#From other namespaces", "#Exposure"], rows),
    el(
      "p.muted",
      "Exposure counts pairs of a reader and a Secret that it is not expected to reach, with one more for future Secrets. ",
      "Cluster-wide readers, add-ons and Kubernetes itself reach every namespace alike, and are not counted.",
    ),
  );
}

/**
 * @param {import("./selection.js").Selection} selection
 * @param {AccessGraph} graph
 */
export function namespacesView(selection, graph) {
  const list = paged("namespaces", selection.namespaces(graph), 50, namespaceTable);
  return [section("Namespaces, the most exposed first", list || el("p", "This report has no such namespace."))];
}
