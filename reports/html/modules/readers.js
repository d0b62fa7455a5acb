// The answer of who-can.

import { to } from "./address.js";
import { sentence } from "./chain.js";
import { el, make, section, table } from "./dom.js";
import { atMost, fold, paged } from "./lists.js";
import { levelLegend, subjectWithMembers, tag } from "./parts.js";
import { ask } from "./question.js";
import { readersGraph } from "./routes.js";
import { raw } from "./rows.js";
import { isOne, overlap, phrase, splitScope } from "./scope.js";
import { conditional, never, start } from "./search.js";
import { folded } from "./subjects.js";
import { count, levels } from "./words.js";

/**
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {import("./question.js").Question} Question
 */

/**
 * @param {AccessGraph} graph
 * @param {string} scope
 */
export function readersOf(graph, scope) {
  const title = `Who can read ${splitScope(scope)[1] === "*" ? phrase(scope).replace("every", "a") : phrase(scope)}`;
  const question = ask(graph, [scope]);
  const subjects = graph.readers.filter(({ subject }) => question.level(subject, start.own) < never);
  const byCategory = Map.groupBy(subjects, (identity) => categoryOf(question, identity));
  // One whose groups give it all the same has no entry. The built-in identities may be thousands, and are not searched.
  for (const [category, some] of byCategory) {
    if (category !== "builtin")
      byCategory.set(
        category,
        some.filter(({ subject }) => question.entries(subject, start.own).length > 0),
      );
  }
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
  const unsure = namesOf("conditional");
  const closed = question.closed();
  const held = new Set(closed.map((step) => step.subject)).size;
  const can =
    listed.length > 0
      ? `${raw.complete ? "" : "At least "}${count(listed.length, "subject")} can`
      : "No subject of yours is seen to";
  return [
    section(
      title,
      el(
        "p.lead",
        el("strong", `${can} read ${isOne(scope) ? "it" : "one"}.`),
        namesOf("addon").length > 0 &&
          ` ${listed.length > 0 ? "So can" : "It is open to"} ${folded.addon(namesOf("addon").length)}.`,
        unsure.length > 0 && ` ${count(unsure.length, "subject")} might, on a condition.`,
        held > 0 && ` Admission policy closes routes to ${count(held, "subject")}.`,
      ),
      listed.length + unsure.length + held > 0 && graphOf(question, [...listed, ...unsure], closed),
      levelLegend(held > 0 ? [...levels, "closed"] : levels),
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
 * @param {AccessGraph["closed"]} closed
 */
function graphOf(question, subjects, closed) {
  const entries = subjects.map((subject) => question.entries(subject, start.own)[0]).sort((a, b) => a.level - b.level);
  return readersGraph(question.graph, question.explainAll(entries), closed, question.asked[0]);
}

/**
 * @param {Question} question
 * @param {string[]} subjects
 */
function readerTable(question, subjects) {
  const rows = subjects.flatMap((subject) => {
    const entries = question.entries(subject, start.own);
    const shown = entries.slice(0, atMost(12));
    return shown.map((entry, i) => {
      const { steps, expected } = question.explain(entry);
      const rest = i === shown.length - 1 ? entries.length - shown.length : 0;
      return [
        subjectWithMembers(question.graph, subject, atMost(8)),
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
