import { el, section, table } from "./dom.js";
import { paged } from "./lists.js";
import { named } from "./parts.js";

/** @typedef {import("./graph.js").AccessGraph} AccessGraph */

/** @param {AccessGraph["namespaces"]} namespaces */
function namespaceTable(namespaces) {
  const owned = namespaces.some((ns) => ns.owner);
  const rows = namespaces.map((ns) => [
    named(`${ns.name}/*`),
    ...(owned ? [ns.owner] : []),
    ns.secrets,
    ns.readers,
    ns.outsiders,
    ns.exposure,
  ]);
  return table(["Namespace", ...(owned ? ["Owner"] : []), "#Secrets", "#Readers", "#From other namespaces", "#Exposure"], rows);
}

/**
 * @param {import("./selection.js").Selection} selection
 * @param {AccessGraph} graph
 */
export function namespacesView(selection, graph) {
  return [
    section(
      "Namespaces, the most exposed first",
      el(
        "p.muted",
        "Exposure counts pairs of a reader and a Secret that it is not expected to reach, with one more for future Secrets. ",
        "Cluster-wide readers, add-ons and Kubernetes itself reach every namespace alike, and are not counted.",
      ),
      paged("namespaces", selection.namespaces(graph), 50, namespaceTable) || el("p", "There is no such namespace."),
    ),
  ];
}
