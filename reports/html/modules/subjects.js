import { get } from "./address.js";
import { el, section, table } from "./dom.js";
import { fold, medium, paged } from "./lists.js";
import { levelLegend, someNamed, subjectWithMembers, tag } from "./parts.js";
import { raw } from "./rows.js";
import { conditional, never, start } from "./search.js";
import { count, levels } from "./words.js";

/**
 * @typedef {import("./selection.js").Selection} Selection
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {import("./graph.js").Identity} Identity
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
 * Lists those who reach the selected Secrets, the widest first. One that reaches them only conditionally has that category.
 * @param {Selection} selection
 * @param {AccessGraph} graph
 */
export function rankedSubjects(selection, graph, question = selection.question(graph)) {
  const text = get("subject").trim().toLowerCase();
  const hasText = (/** @type {string} */ name) => name.toLowerCase().includes(text);
  return graph.readers
    .flatMap((identity) => {
      const level = question.level(identity.subject, start.own);
      if (level === never || !(hasText(identity.subject) || graph.members.get(identity.subject)?.some(hasText))) return [];
      return level === conditional && identity.category === "narrow" ? { ...identity, category: "conditional" } : identity;
    })
    .sort((a, b) => b.weight - a.weight || b.secrets - a.secrets);
}

/**
 * @param {Selection} selection
 * @param {AccessGraph} graph
 * @param {Identity[]} subjects
 */
export function subjectTable(selection, graph, subjects) {
  const question = selection.question(graph);
  const rows = subjects.map(({ subject, secrets, unexpected }) => {
    const strongest = question.level(subject, start.own);
    const entries = question.entries(subject, start.own, Math.max(strongest, conditional - 1));
    const reach = [...Map.groupBy(entries, (entry) => entry.level)].map(([level, same]) => {
      const scopes = same.map((entry) => entry.secrets);
      return el("div", tag(levels[level]), " ", someNamed(scopes, medium.paper ? scopes.length : 4));
    });
    return [subjectWithMembers(graph, subject, 5), secrets, ...(raw.expects ? [unexpected] : []), reach];
  });
  return table(["Subject", "#Secrets", ...(raw.expects ? ["#Not expected"] : []), "Reach"], rows);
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
      el("p.muted", "The counts are of all the Secrets in this report that a subject reaches, directly or indirectly."),
      levelLegend(),
      folds,
      list("narrow") || el("p", "No other subject is seen to reach the selected Secrets."),
    ),
  ];
}
