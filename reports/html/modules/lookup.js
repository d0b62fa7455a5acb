import { get, to } from "./address.js";
import { clusterLinks, eachCluster } from "./clusters.js";
import { el, make, section, separated } from "./dom.js";
import { fold, paged } from "./lists.js";
import { knows, meaningsOf, namesNear, namesWith } from "./names.js";
import { named } from "./parts.js";
import { reachOf } from "./reach.js";
import { readersOf } from "./readers.js";
import { raw } from "./rows.js";
import { isOne, namespaceOf } from "./scope.js";
import { never, start } from "./search.js";
import { allGraphs, askAll } from "./selection.js";

/**
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {import("./names.js").Meaning} Meaning
 * @typedef {import("./selection.js").Selection} Selection
 */

/** @param {Selection} selection */
export function lookupView(selection) {
  const text = get("lookup").trim();
  if (!text) {
    return [
      section("Look-up", el("p", "Name a Secret or a namespace to see who can read it, or a subject to see what it can read.")),
    ];
  }
  const [meant, ...others] = meaningsOf(allGraphs, text);
  if (!meant) return [notInTheInput(text, suggestions(text))];
  if (meant.kind === "scope" && raw.namespace && namespaceOf(meant.name) !== raw.namespace) {
    return [section(meant.name, el("p.banner", `This report covers only the namespace ${raw.namespace}, so it cannot say.`))];
  }
  const links = others.map(({ kind, name }) => {
    const lookup = kind === "scope" ? `Secret ${name}` : name;
    return make("a.name", { href: to("lookup", { lookup }) }, lookup);
  });
  const isKnown = allGraphs.some((graph) => knows(graph, meant));
  return [
    links.length > 0 && el("p.muted", "That could also mean ", separated(links), "."),
    ...(isKnown ? answerWhereKnown(selection, meant) : answerForUnknown(selection, meant)),
  ];
}

/**
 * @param {Selection} selection
 * @param {Meaning} meant
 * @param {AccessGraph[]} graphs
 */
function answer(selection, { kind, name }, graphs) {
  return eachCluster(graphs, (graph) => (kind === "scope" ? readersOf(graph, name) : reachOf(selection, graph, name)));
}

/**
 * Answers for the clusters that have the name, or in which it has access all the same, and says which others there are.
 * @param {Selection} selection
 * @param {Meaning} meant
 */
function answerWhereKnown(selection, meant) {
  const [holding, lacking] = [true, false].map((has) => allGraphs.filter((graph) => matters(graph, meant) === has));
  const shown = holding.filter((graph) => selection.graphs.includes(graph));
  const unselected = holding.filter((graph) => !shown.includes(graph));
  const absent = lacking.filter((graph) => selection.graphs.includes(graph));
  return [
    absent.length > 0 && el("p", `${meant.name} is not in the input of `, clusterLinks(absent), "."),
    unselected.length > 0 && el("p.banner", `The filter leaves out ${meant.name} in `, clusterLinks(unselected), "."),
    ...answer(selection, meant, shown),
  ];
}

/**
 * @param {AccessGraph} graph
 * @param {Meaning} meant
 */
function matters(graph, meant) {
  if (knows(graph, meant)) return true;
  if (meant.kind === "subject") return askAll(graph).level(meant.name, start.any) < never;
  // A Secret is often made outside the files, or was not listed, so a cluster that has its namespace may have it.
  return graph.owners.has(namespaceOf(meant.name));
}

/**
 * The answer for a name that may be a slip is folded, so that nobody takes it for the answer that was meant.
 * @param {Selection} selection
 * @param {Meaning} meant
 */
function answerForUnknown(selection, meant) {
  const near = suggestions(meant.name);
  const likely = selection.graphs.filter((graph) => matters(graph, meant));
  const draw = () => answer(selection, meant, likely.length > 0 ? likely : selection.graphs);
  if (meant.kind === "scope" && isOne(meant.name) && likely.some((graph) => !graph.source.secretsKnown)) {
    const hint = near.length > 0 && [" These names are near: ", ...separated(near.slice(0, 5).map((name) => named(name))), "."];
    return [el("p.banner", `Secrets were not listed, and nothing names ${meant.name}, so it may not exist.`, hint), ...draw()];
  }
  const label = meant.kind === "scope" ? "Who could read it if it existed" : "What anyone of that name could read";
  return near.length > 0
    ? [notInTheInput(meant.name, near), fold("anyway", label, draw)]
    : [notInTheInput(meant.name, near), ...draw()];
}

/** @param {string} text */
function suggestions(text) {
  return [...new Set([...namesNear(allGraphs, text).slice(0, 8), ...namesWith(allGraphs, text)])];
}

/**
 * @param {string} text
 * @param {string[]} near
 */
function notInTheInput(text, near) {
  const items = (/** @type {string[]} */ names) =>
    el(
      "ul",
      names.map((name) => el("li", named(name))),
    );
  return el(
    "section.warning",
    el("h2", `“${text}” is not in the input`),
    el("p", near.length > 0 ? "These names are near:" : "No name is near it."),
    paged("names", near, 25, items),
  );
}
