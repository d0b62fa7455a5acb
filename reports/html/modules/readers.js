// The answer of who-can.

import { to } from "./address.js";
import { el, make, section, table } from "./dom.js";
import { readersGraph, sentence } from "./drawing.js";
import { fold, medium, paged } from "./lists.js";
import { levelLegend, subjectWithMembers, tag } from "./parts.js";
import { ask } from "./question.js";
import { raw } from "./rows.js";
import { isOne, overlap, phrase, splitScope } from "./scope.js";
import { conditional, never, start } from "./search.js";
import { folded } from "./subjects.js";
import { count, levels, list } from "./words.js";

/**
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {import("./question.js").Question} Question
 */

/**
 * @param {AccessGraph} graph
 * @param {string} scope
 */
export function readersOf(graph, scope) {
  const [namespace, name] = splitScope(scope);
  const title = `Who can read ${name === "*" ? phrase(scope).replace("every", "a") : phrase(scope)}`;
  if (raw.namespace && namespace !== raw.namespace) {
    return [section(title, el("p.banner", `This report covers only the namespace ${raw.namespace}, so it cannot say.`))];
  }
  const question = ask(graph, [scope]);
  const subjects = graph.readers.filter(({ subject }) => question.level(subject, start.own) < never);
  const byCategory = Map.groupBy(subjects, (identity) => categoryOf(question, identity));
  const namesOf = (/** @type {string} */ category) =>
    (byCategory.get(category) ?? [])
      .map(({ subject }) => subject)
      .sort((a, b) => question.level(a, start.own) - question.level(b, start.own));
  const listOf = (/** @type {string} */ category) =>
    paged(category, namesOf(category), 25, (page) => readerTable(question, page));
  const others = ["addon", "conditional", "builtin"].flatMap((category) => {
    const n = byCategory.get(category)?.length;
    return n ? { category, label: folded[category](n) } : [];
  });
  const listed = namesOf("listed");
  const can =
    listed.length > 0
      ? `${raw.complete ? "" : "At least "}${count(listed.length, "subject")} can`
      : "No subject of yours is seen to";
  const isProduced = graph.uses().some((use) => use.how === "produces" && `${use.namespace}/${use.name}` === scope);
  const isAbsent = isOne(scope) && graph.source.secretsKnown && !graph.secrets().has(scope) && !isProduced;
  return [
    section(
      title,
      isAbsent && el("p.banner", "The input has no such Secret. These are the subjects that could read it."),
      el("p.lead", `${can} read it.`, others.length > 0 && ` Also, folded below: ${list(others.map(({ label }) => label))}.`),
      isOne(scope) && listed.length > 0 && graphOf(question, listed, scope),
      levelLegend(),
      listOf("listed"),
      others.map(({ category, label }) => fold(category, label, () => listOf(category))),
    ),
    isOne(scope) && consumers(graph, scope),
  ];
}

/**
 * @param {Question} question
 * @param {import("./graph.js").Identity} identity
 * @returns {string}
 */
function categoryOf(question, { subject, addon }) {
  const granted = question.level(subject, start.granted);
  if (granted > question.level(subject, start.own) && granted >= conditional) return "builtin";
  if (granted === conditional && !raw.conditional) return "conditional";
  return addon ? "addon" : "listed";
}

/**
 * @param {Question} question
 * @param {string[]} subjects
 * @param {string} scope
 */
function graphOf(question, subjects, scope) {
  const mostDrawn = 60;
  const readers = subjects
    .slice(0, mostDrawn)
    .map((subject) => ({ subject, steps: question.explain(question.entries(subject, start.own)[0]).steps }));
  return [
    readersGraph(readers, scope),
    subjects.length > mostDrawn && el("p.muted", `The graph has the first ${mostDrawn}. The list has them all.`),
  ];
}

/**
 * @param {Question} question
 * @param {string[]} subjects
 */
function readerTable(question, subjects) {
  const mostEntries = 12;
  const rows = subjects.flatMap((subject) => {
    const entries = question.entries(subject, start.own);
    const shown = medium.paper ? entries : entries.slice(0, mostEntries);
    return shown.map((entry, i) => {
      const { steps, expected } = question.explain(entry);
      const rest = i === shown.length - 1 ? entries.length - shown.length : 0;
      return [
        subjectWithMembers(question.graph, subject, medium.paper ? Number.POSITIVE_INFINITY : 8),
        [
          el("code", entry.secrets),
          rest > 0 && el("small", make("a", { href: to("lookup", { lookup: subject }) }, `and ${rest} more`)),
        ],
        tag(levels[entry.level]),
        [sentence(steps), el("small", steps[0]?.grant), expected && el("small.expected", `Expected: ${expected.reason}`)],
      ];
    });
  });
  return table(["Subject", "Secrets", "Level", "How"], rows);
}

/**
 * @param {AccessGraph} graph
 * @param {string} scope
 */
function consumers(graph, scope) {
  const uses = graph.uses().filter((use) => overlap(`${use.namespace}/${use.name}`, scope));
  const draw = (/** @type {typeof uses} */ page) =>
    table(
      ["Object", "How", "Where"],
      page.map((use) => [
        el("code", use.object),
        [use.how, use.container && el("small", `in the container ${use.container}`)],
        use.location,
      ]),
    );
  return section("What uses it", paged("uses", uses, 25, draw) || el("p", "Nothing that was read names it."));
}
