// Draws the view that the address names, whenever that changes.

import { to, viewName } from "./address.js";
import { changesView } from "./changes.js";
import { eachCluster } from "./clusters.js";
import { listen, show } from "./controls.js";
import { byId, el, make } from "./dom.js";
import { findingsView, findingView } from "./findings.js";
import { fixesView } from "./fixes.js";
import { fleetView } from "./fleet.js";
import { graphs } from "./graph.js";
import { drawing } from "./lists.js";
import { lookupView } from "./lookup.js";
import { mapView } from "./map.js";
import { namespacesView } from "./namespaces.js";
import { overview } from "./overview.js";
import { follow } from "./places.js";
import { raw } from "./rows.js";
import { Selection } from "./selection.js";
import { subjectsView } from "./subjects.js";

/**
 * @typedef {import("./dom.js").Child[]} Drawn
 * @typedef {{ name: string, tab: string, absent?: boolean, draw: (selection: Selection) => Drawn }} View
 */

/**
 * Makes a view that has a part for each cluster's access graph.
 * @param {string} name
 * @param {string} tab
 * @param {(selection: Selection, graph: import("./graph.js").AccessGraph) => Drawn} draw
 * @returns {View}
 */
function ofGraph(name, tab, draw) {
  /** @type {View["draw"]} */
  const ofEach = (selection) => {
    const holding = selection.graphs.filter((graph) => selection.namespaces(graph).length > 0);
    return eachCluster(holding.length > 0 ? holding : selection.graphs, (graph) => draw(selection, graph));
  };
  return { name, tab, absent: graphs.size === 0, draw: ofEach };
}

/** @type {View[]} */
const all = [
  { name: "overview", tab: "Overview", draw: overview },
  { name: "changes", tab: "Changes", absent: !raw.compared, draw: changesView },
  { name: "findings", tab: "Findings", draw: findingsView },
  { name: "finding", tab: "", draw: findingView },
  { name: "fleet", tab: "Clusters and people", absent: !raw.fleet, draw: fleetView },
  ofGraph("namespaces", "Namespaces", namespacesView),
  ofGraph("subjects", "Subjects", subjectsView),
  ofGraph("map", "Map", mapView),
  { name: "lookup", tab: "Look-up", absent: graphs.size === 0, draw: lookupView },
  ofGraph("fixes", "Fixes", fixesView),
  { name: "coverage", tab: "Gaps and settings", draw: () => [] },
];
const views = all.filter((view) => !view.absent);

function draw() {
  const view = views.find(({ name }) => name === viewName()) ?? views[0];
  const selection = new Selection();
  const tabs = views
    .filter(({ tab }) => tab)
    .map(({ name, tab }) =>
      make("a", { href: to(name), "aria-current": String(name === view.name), "data-key": `tab ${name}` }, tab),
    );
  byId("tabs").replaceChildren(...tabs);
  for (const part of document.querySelectorAll("[data-view]")) {
    part.toggleAttribute("hidden", !part.getAttribute("data-view")?.split(" ").includes(view.name));
  }
  show(selection);
  byId("view").replaceChildren(el("div", view.draw(selection)));
  byId("announcement").textContent = byId("view").querySelector("h2")?.textContent ?? "";
}

/** @param {boolean} paper */
function drawOn(paper) {
  drawing.paper = paper;
  draw();
}

byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});
addEventListener("hashchange", () => follow(draw));
addEventListener("beforeprint", () => drawOn(true));
addEventListener("afterprint", () => drawOn(false));
// The map and the graph of readers are laid out for a width.
let width = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== width && ["map", "lookup"].includes(viewName())) draw();
  width = innerWidth;
});
for (const id of ["theme", "bar"]) byId(id).hidden = false;
listen(draw);
draw();
