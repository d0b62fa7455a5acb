import { get } from "./address.js";
import { el, section, table } from "./dom.js";
import { atMost, fold, paged } from "./lists.js";
import { levelLegend, someNamed, subjectWithMembers, tag } from "./parts.js";
import { raw } from "./rows.js";
import { covers, namespaceOf } from "./scope.js";
import { conditional, indirect, never, start } from "./search.js";
import { count, levels } from "./words.js";

/**
 * @typedef {import("./selection.js").Selection} Selection
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {{ subject: string, category: string, secrets: number, unexpected: number, weight: number }} Ranked
 */

/**
 * The subjects that are folded, by their category.
 * @type {Record<string, (n: number) => string>}
 */
export const folded = {
  wide: (n) => `${count(n, "subject")} that can read every Secret in the cluster`,
  addon: (n) => `${count(n, "ServiceAccount")} of stock add-ons`,
  conditional: (n) => `${count(n, "subject")} with only conditional access`,
  builtin: (n) => `${count(n, "built-in Kubernetes identity")}`,
};

/**
 * Lists those who reach the selected Secrets, the widest first, and counts only those Secrets.
 * @param {Selection} selection
 * @param {AccessGraph} graph
 * @returns {Ranked[]}
 */
export function rankedSubjects(selection, graph) {
  const text = get("subject").trim().toLowerCase();
  const hasText = (/** @type {string} */ name) => name.toLowerCase().includes(text);
  /** @type {Ranked[]} */
  let subjects = graph.readers.filter(({ subject }) => hasText(subject) || graph.members.get(subject)?.some(hasText));
  if (selection.narrows) {
    const question = selection.question(graph);
    const selected = [...graph.secrets()].filter((secret) => selection.has(namespaceOf(secret), graph.cluster)).map(covers);
    subjects = reaching(question, subjects).map((one) => {
      const reached = new Set(question.entries(one.subject, start.own, indirect).map((entry) => entry.secrets));
      const secrets = selected.filter((scopes) => scopes.some((scope) => reached.has(scope))).length;
      return { ...one, secrets, weight: secrets };
    });
  }
  return subjects.sort((a, b) => b.weight - a.weight || b.secrets - a.secrets);
}

/**
 * Keeps the subjects that reach the Secrets of a question. One that does so only conditionally gets that category.
 * @param {import("./question.js").Question} question
 * @param {Ranked[]} subjects
 * @returns {Ranked[]}
 */
export function reaching(question, subjects) {
  return subjects.flatMap(({ subject, category, secrets, unexpected, weight }) => {
    const level = question.level(subject, start.own);
    const isUnsure = level === conditional && category === "narrow";
    return level === never ? [] : { subject, category: isUnsure ? "conditional" : category, secrets, unexpected, weight };
  });
}

/**
 * @param {Selection} selection
 * @param {AccessGraph} graph
 * @param {Ranked[]} subjects
 */
function subjectTable(selection, graph, subjects) {
  const expects = raw.expects && !selection.narrows;
  const question = selection.question(graph);
  const rows = subjects.map(({ subject, secrets, unexpected }) => {
    const strongest = question.level(subject, start.own);
    const entries = question.entries(subject, start.own, Math.max(strongest, indirect));
    const reach = [...Map.groupBy(entries, (entry) => entry.level)].map(([level, same]) => {
      const scopes = same.map((entry) => entry.secrets);
      return el("div", tag(levels[level]), " ", someNamed(scopes, atMost(4)));
    });
    return [subjectWithMembers(graph, subject, atMost(5)), secrets, ...(expects ? [unexpected] : []), reach];
  });
  return table(["Subject", "#Secrets", ...(expects ? ["#Not expected"] : []), "Reach"], rows);
}

/**
 * @param {Selection} selection
 * @param {AccessGraph} graph
 */
export function subjectsView(selection, graph) {
  const byCategory = Map.groupBy(rankedSubjects(selection, graph), (identity) => identity.category);
  const list = (/** @type {string} */ category) =>
    paged(category, byCategory.get(category) ?? [], 25, (page) => subjectTable(selection, graph, page));
  const folds = Object.entries(folded).map(([category, label]) => {
    const n = byCategory.get(category)?.length;
    return n ? fold(category, label(n), () => list(category)) : "";
  });
  return [
    section(
      "Subjects, the widest reach first",
      el(
        "p.muted",
        `The counts are of the ${selection.narrows ? "selected " : ""}Secrets that a subject reaches, directly or indirectly.`,
      ),
      levelLegend(),
      folds,
      list("narrow") || el("p", "No other subject is seen to reach the selected Secrets."),
    ),
  ];
}
