// The answer of access.

import { el, section } from "./dom.js";
import { chain } from "./drawing.js";
import { fold, paged } from "./lists.js";
import { levelLegend, named, someNamed, tag } from "./parts.js";
import { raw } from "./rows.js";
import { conditional, start } from "./search.js";
import { partsOf, userNamed } from "./subject.js";
import { count, levels } from "./words.js";

/** @typedef {import("./graph.js").AccessGraph} AccessGraph */

/**
 * @param {import("./selection.js").Selection} selection
 * @param {AccessGraph} graph
 * @param {string} subject
 */
export function reachOf(selection, graph, subject) {
  const question = selection.question(graph);
  const entries = question.entries(subject, start.any);
  const listed = entries.filter((entry) => raw.conditional || entry.level < conditional);
  const conditionalEntries = entries.slice(listed.length);
  const draw = (/** @type {typeof entries} */ page) =>
    page.map((entry) => {
      const { steps, expected } = question.explain(entry);
      return el(
        "article.item.entry",
        el("h3", tag(levels[entry.level]), " ", named(entry.secrets)),
        expected && el("p.expected", `Expected: ${expected.reason}`),
        chain(subject, steps, entry.secrets),
      );
    });
  const where = selection.narrows ? " in the selected namespaces" : raw.namespace && ` in ${raw.namespace}`;
  const none = raw.complete
    ? `It can read no Secret${where}.`
    : `It is not seen to read any Secret${where}, but the input has gaps.`;
  return [
    section(
      `What ${subject} can read${where}`,
      remarks(graph, subject).map((remark) => remark && el("p", remark)),
      entries.length > 0 && levelLegend(),
      paged("reach", listed, 10, draw) || el("p.lead", conditionalEntries.length > 0 ? "It has only conditional access." : none),
      conditionalEntries.length > 0 &&
        fold("conditional", count(conditionalEntries.length, "conditional entry"), () =>
          paged("unsure", conditionalEntries, 10, draw),
        ),
    ),
  ];
}

/**
 * @param {AccessGraph} graph
 * @param {string} subject
 */
function remarks(graph, subject) {
  const identity = graph.bySubject.get(subject);
  const [kind, name] = partsOf(subject);
  const members = graph.members.get(subject)?.map(userNamed);
  const groups = [...graph.members].filter(([, names]) => names.includes(name)).map(([group]) => group);
  return [
    raw.namespace && `This report covers only the namespace ${raw.namespace}. The subject may reach more elsewhere.`,
    !identity && "The input does not name it, so it has what all of its kind have.",
    identity?.missing ? "The cluster has no such ServiceAccount. Whoever creates it gets this access." : "",
    identity?.addon && `It belongs to ${identity.addon}, and has only the rights of a stock install.`,
    members && ["Members: ", ...someNamed(members, members.length)],
    kind === "user" && groups.length > 0 && ["It is known to be in ", ...someNamed(groups, groups.length), "."],
    kind === "user" && groups.length === 0 && "Its groups are not known, and may give it more.",
  ];
}
