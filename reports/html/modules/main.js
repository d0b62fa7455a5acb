// Draws the view that the address names, whenever that changes.

import { to, viewName } from "./address.js";
import { changesView } from "./changes.js";
import { filtersInWords, listen, show } from "./controls.js";
import { byId, el, make } from "./dom.js";
import { findingsView, findingView } from "./findings.js";
import { fixesView } from "./fixes.js";
import { fleetSections } from "./fleet.js";
import { graphs } from "./graph.js";
import { medium } from "./lists.js";
import { lookupView } from "./lookup.js";
import { mapView } from "./map.js";
import { namespacesView } from "./namespaces.js";
import { overview } from "./overview.js";
import { raw } from "./rows.js";
import { Selection } from "./selection.js";
import { subjectsView } from "./subjects.js";

/**
 * @typedef {import("./dom.js").Child[]} Drawn
 * @typedef {{ name: string, tab: string, absent?: boolean, draw: (selection: Selection) => Drawn }} View
 */

/**
 * Makes a view of one cluster's access graph.
 * @param {string} name
 * @param {string} tab
 * @param {(selection: Selection, graph: import("./graph.js").AccessGraph) => Drawn} draw
 * @returns {View}
 */
function ofGraph(name, tab, draw) {
  /** @type {View["draw"]} */
  const withGraph = (selection) => {
    const { graph, cluster } = selection;
    if (!graph) return [];
    const isUnchosen = graphs.size > 1 && cluster !== graph.source.target;
    return [
      isUnchosen && el("p.banner", `This view shows one cluster at a time: ${graph.source.target}.`),
      ...draw(selection, graph),
    ];
  };
  return { name, tab, absent: graphs.size === 0, draw: withGraph };
}

/** @type {View[]} */
const all = [
  { name: "overview", tab: "Overview", draw: overview },
  { name: "changes", tab: "Changes", absent: !raw.compared, draw: changesView },
  { name: "findings", tab: "Findings", draw: findingsView },
  { name: "finding", tab: "", draw: findingView },
  { name: "fleet", tab: "Clusters and people", absent: raw.tables.length === 0, draw: fleetSections },
  ofGraph("namespaces", "Namespaces", namespacesView),
  ofGraph("subjects", "Subjects", subjectsView),
  ofGraph("map", "Map", mapView),
  ofGraph("lookup", "Look-up", lookupView),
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
  byId("selection").textContent = filtersInWords();
  byId("view").replaceChildren(el("div", view.draw(selection)));
  byId("announcement").textContent = byId("view").querySelector("h2")?.textContent ?? "";
}

/** Follows a link. A link that the new view has too keeps the keyboard's focus, and a pager keeps its list in view. */
function follow() {
  const key = document.activeElement?.getAttribute("data-key");
  draw();
  const again = key && document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const focused = again instanceof HTMLElement ? again : byId("view");
  focused.focus({ preventScroll: true });
  const top = again ? focused.closest(".paged") : byId("bar");
  if (top && top.getBoundingClientRect().top < 0) top.scrollIntoView();
}

/** @param {boolean} paper */
function drawOn(paper) {
  medium.paper = paper;
  draw();
}

byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});
addEventListener("hashchange", follow);
addEventListener("beforeprint", () => drawOn(true));
addEventListener("afterprint", () => drawOn(false));
addEventListener("resize", () => viewName() === "map" && draw());
for (const id of ["theme", "bar"]) byId(id).hidden = false;
listen(draw);
draw();
