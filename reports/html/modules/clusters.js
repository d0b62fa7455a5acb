// A report of several targets has a graph for each. Its views show them all, unless the filter chooses one.

import { filtered } from "./address.js";
import { el, make, separated } from "./dom.js";
import { graphs } from "./graph.js";
import { drawing, paged } from "./lists.js";

/**
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {import("./dom.js").Child} Child
 */

/**
 * Links some clusters to this view of each.
 * @param {AccessGraph[]} some
 */
export function clusterLinks(some) {
  return separated(some.map(({ cluster }) => make("a.name", { href: filtered({ cluster }) }, cluster)));
}

/**
 * Draws a part of a view for each of some clusters, under its name.
 * @param {AccessGraph[]} some
 * @param {(graph: AccessGraph) => Child[]} draw
 * @returns {Child[]}
 */
export function eachCluster(some, draw) {
  if (graphs.size === 1) return some.flatMap(draw);
  const part = (/** @type {AccessGraph} */ graph) => {
    drawing.cluster = graph.cluster;
    const drawn = el("div.cluster", el("h2", "Cluster ", graph.cluster), draw(graph));
    drawing.cluster = "";
    return drawn;
  };
  return [
    some.length > 1 && el("p", some.length, " clusters follow: ", clusterLinks(some), "."),
    paged("clusters", some, 4, (page) => page.map(part), "Clusters"),
  ];
}
