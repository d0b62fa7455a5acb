// Subjects against namespaces.

import { to } from "./address.js";
import { el, make, section } from "./dom.js";
import { drawing, fold, isUnfolded, paged, sectionWidth } from "./lists.js";
import { named } from "./parts.js";
import { ask } from "./question.js";
import { raw } from "./rows.js";
import { splitScope } from "./scope.js";
import { conditional, indirect, start } from "./search.js";
import { folded, rankedSubjects, reaching } from "./subjects.js";
import { count, levels, meanings } from "./words.js";

/**
 * @typedef {import("./selection.js").Selection} Selection
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 */

/** How many columns fit beside the names, so that the map never scrolls sideways. */
function columnsThatFit() {
  const [width, column] = [sectionWidth(), 32];
  return Math.max(3, Math.floor((width - Math.min(0.45 * width, drawing.paper ? 240 : 340)) / column));
}

/**
 * @param {Selection} selection
 * @param {AccessGraph} graph
 */
export function mapView(selection, graph) {
  const everyone = rankedSubjects(selection, graph);
  const byCategory = Map.groupBy(everyone, (identity) => identity.category);
  const names = selection.namespaces(graph).map((ns) => ns.name);
  const fit = columnsThatFit();
  const sheets = (/** @type {string[]} */ columns) =>
    Array.from({ length: Math.ceil(columns.length / fit) }, (_, i) =>
      sheet(graph, everyone, columns.slice(i * fit, (i + 1) * fit)),
    );
  const legend = levels.map((level, i) => el("span", el(`span.mark.${level}`, letter(i, true)), ` ${level}: ${meanings[level]}`));
  return [
    section(
      "Subjects and namespaces",
      names.length > fit &&
        el("p.muted", "The most exposed namespaces come first. Each page has the subjects that reach its namespaces."),
      el(
        "p.legend",
        legend,
        el("span", el("span.mark.direct.some", "d"), " A small letter stands for some of the namespace's Secrets."),
      ),
      Object.entries(folded).map(([category, label]) => {
        const n = byCategory.get(category)?.length;
        return n ? fold(category, label(n)) : "";
      }),
      paged("columns", names, fit, sheets, "Namespaces") || el("p", "There is no such namespace."),
    ),
  ];
}

/**
 * @param {number} level
 * @param {boolean} whole
 */
function letter(level, whole) {
  return whole ? levels[level][0].toUpperCase() : levels[level][0];
}

/**
 * Draws the subjects that reach some namespaces.
 * @param {AccessGraph} graph
 * @param {import("./subjects.js").Ranked[]} everyone
 * @param {string[]} columns
 */
function sheet(graph, everyone, columns) {
  const scopes = columns.map((name) => `${name}/*`);
  const question = ask(graph, scopes);
  const weakest = raw.conditional || isUnfolded("conditional") ? conditional : indirect;
  const subjects = reaching(question, everyone).filter((s) => s.category === "narrow" || isUnfolded(s.category));
  const head = columns.map((name, i) =>
    make("th", { scope: "col" }, make("a", { href: to("lookup", { lookup: scopes[i], ...inCluster() }) }, name)),
  );
  const row = (/** @type {{ subject: string }} */ { subject }) => {
    const entries = question.entries(subject, start.own, weakest);
    const cells = columns.map((name) => el("td", mark(subject, name, entries)));
    return el("tr", make("th", { scope: "row" }, named(subject)), cells);
  };
  if (subjects.length === 0) return el("p", "No subject but the folded ones is seen to reach these namespaces.");
  const most = 30;
  const shown = isUnfolded("rows") ? subjects : subjects.slice(0, most);
  return el(
    "div",
    el("table.matrix", el("thead", el("tr", el("td"), head)), el("tbody", shown.map(row))),
    subjects.length > most &&
      !drawing.paper &&
      fold("rows", `All ${count(subjects.length, "subject")} that reach these namespaces`),
  );
}

/** @returns {Record<string, string>} */
const inCluster = () => (drawing.cluster ? { cluster: drawing.cluster } : {});

/**
 * Shows the whole namespace where the subject reaches it for sure, and else the strongest level.
 * @param {string} subject
 * @param {string} namespace
 * @param {import("./question.js").Entry[]} entries the strongest first
 */
function mark(subject, namespace, entries) {
  const there = entries.filter((entry) => [namespace, "*"].includes(splitScope(entry.secrets)[0]));
  const isWhole = (/** @type {typeof there[number]} */ entry) => splitScope(entry.secrets)[1] === "*";
  const entry = there.find((one) => isWhole(one) && one.level < conditional) ?? there[0];
  if (!entry) return "";
  const title = `${subject}: ${levels[entry.level]} access to ${isWhole(entry) ? "all" : "some"} Secrets of ${namespace}`;
  const attributes = { href: to("lookup", { lookup: subject, namespace, ...inCluster() }), title, "aria-label": title };
  return make(
    `a.mark.${levels[entry.level]}.${isWhole(entry) ? "all" : "some"}`,
    attributes,
    letter(entry.level, isWhole(entry)),
  );
}
