// Subjects against namespaces.

import { to } from "./address.js";
import { el, make, section } from "./dom.js";
import { fold, isUnfolded, medium, paged } from "./lists.js";
import { named } from "./parts.js";
import { ask } from "./question.js";
import { raw } from "./rows.js";
import { splitScope } from "./scope.js";
import { conditional, start } from "./search.js";
import { folded, rankedSubjects } from "./subjects.js";
import { levels, meanings } from "./words.js";

/**
 * @typedef {import("./selection.js").Selection} Selection
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 */

/** How many columns fit beside the names, so that the map never scrolls sideways. */
function columnsThatFit() {
  const [widest, margins, column, onPaper] = [1180, 64, 32, 14];
  const width = Math.min(innerWidth, widest) - margins;
  return medium.paper ? onPaper : Math.max(3, Math.floor((width - Math.min(0.45 * width, 340)) / column));
}

/**
 * @param {Selection} selection
 * @param {AccessGraph} graph
 */
export function mapView(selection, graph) {
  const everyone = Map.groupBy(rankedSubjects(selection, graph), (identity) => identity.category);
  const names = selection.namespaces(graph).map((ns) => ns.name);
  const fit = columnsThatFit();
  const sheets = (/** @type {string[]} */ columns) =>
    Array.from({ length: Math.ceil(columns.length / fit) }, (_, i) =>
      sheet(selection, graph, columns.slice(i * fit, (i + 1) * fit)),
    );
  const legend = levels.map((level, i) => el("span", el(`span.mark.${level}`, letter(i, true)), ` ${level}: ${meanings[level]}`));
  return [
    section(
      "Subjects and namespaces",
      el(
        "p.legend",
        legend,
        el("span", el("span.mark.direct.some", "d"), " A small letter stands for some of the namespace's Secrets."),
      ),
      Object.entries(folded).map(([category, label]) => {
        const n = everyone.get(category)?.length;
        return n ? fold(category, label(n)) : "";
      }),
      paged("columns", names, fit, sheets, "Namespaces") || el("p", "This report has no such namespace."),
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
 * @param {Selection} selection
 * @param {AccessGraph} graph
 * @param {string[]} columns
 */
function sheet(selection, graph, columns) {
  const scopes = columns.map((name) => `${name}/*`);
  const question = ask(graph, scopes);
  const weakest = raw.conditional || isUnfolded("conditional") ? conditional : conditional - 1;
  const subjects = rankedSubjects(selection, graph, question).filter((s) => s.category === "narrow" || isUnfolded(s.category));
  const head = columns.map((name, i) =>
    make("th", { scope: "col" }, make("a", { href: to("lookup", { lookup: scopes[i] }) }, name)),
  );
  const row = (/** @type {{ subject: string }} */ { subject }) => {
    const entries = question.entries(subject, start.own, weakest);
    const cells = columns.map((name) => el("td", mark(subject, name, entries)));
    return el("tr", make("th", { scope: "row" }, named(subject)), cells);
  };
  const draw = (/** @type {typeof subjects} */ page) =>
    el("table.matrix", el("thead", el("tr", el("td"), head)), el("tbody", page.map(row)));
  return (
    paged("rows", subjects, 40, draw, "Subjects") || el("p", "No subject but the folded ones is seen to reach these namespaces.")
  );
}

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
  const attributes = { href: to("lookup", { lookup: subject, namespace }), title, "aria-label": title };
  return make(
    `a.mark.${levels[entry.level]}.${isWhole(entry) ? "all" : "some"}`,
    attributes,
    letter(entry.level, isWhole(entry)),
  );
}
