// The answer of access.

import { filtered } from "./address.js";
import { chain } from "./chain.js";
import { el, make, section } from "./dom.js";
import { fold, paged } from "./lists.js";
import { levelLegend, named, someNamed, tag } from "./parts.js";
import { raw } from "./rows.js";
import { conditional, start } from "./search.js";
import { askAll } from "./selection.js";
import { partsOf, userNamed } from "./subject.js";
import { count, levels, list } from "./words.js";

/**
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {import("./question.js").Question} Question
 */

/**
 * @param {import("./selection.js").Selection} selection
 * @param {AccessGraph} graph
 * @param {string} subject
 */
export function reachOf(selection, graph, subject) {
  const question = selection.question(graph);
  const entries = question.entries(subject, start.any);
  const listed = entries.filter((entry) => raw.conditional || entry.level < conditional);
  const unsure = entries.slice(listed.length);
  const where = selection.narrows ? " in the selected namespaces" : raw.namespace && ` in ${raw.namespace}`;
  const none = raw.complete
    ? `It can read no Secret${where}.`
    : `It is not seen to read any Secret${where}, but the input has gaps.`;
  const isOutside = (/** @type {{ secrets: string }} */ { secrets }) => !selection.hasSecrets(secrets, graph.cluster);
  const readsMore = selection.narrows && askAll(graph).entries(subject, start.any).some(isOutside);
  const everywhere = make("a", { href: filtered({ namespace: "", owner: "" }) }, "Show them too.");
  return [
    section(
      `What ${subject} can read${where}`,
      readsMore && el("p.banner", "It also reaches Secrets that the filter leaves out. ", everywhere),
      remarks(graph, subject).map((remark) => remark && el("p", remark)),
      entryList("reach", question, listed) || el("p.lead", unsure.length > 0 ? "It has only conditional access." : none),
      unsure.length > 0 &&
        fold("conditional", count(unsure.length, "conditional entry"), () => entryList("unsure", question, unsure)),
      [...Map.groupBy(question.closed(subject), (step) => step.policy)].map(([policy, steps]) => {
        const routes = list([...new Set(steps.map((step) => step.route))]);
        const held = [...new Set(steps.map((step) => step.subject))];
        return el(
          "p.item.refusal",
          tag("closed"),
          " The admission policy ",
          el("code", policy),
          ` closes ${routes} to `,
          someNamed(held, held.length),
          ".",
        );
      }),
      entries.length > 0 && levelLegend(),
    ),
  ];
}

/**
 * @param {string} key
 * @param {Question} question
 * @param {import("./question.js").Entry[]} entries
 */
export function entryList(key, question, entries) {
  return paged(key, entries, 10, (page) =>
    page.map((entry) => {
      const { steps, expected } = question.explain(entry);
      return el(
        "article.item.entry",
        el("h3", tag(levels[entry.level]), " ", named(entry.secrets)),
        expected && el("p.expected", `Expected: ${expected.reason}`),
        chain(entry.subject, steps, entry.secrets),
      );
    }),
  );
}

/**
 * @param {AccessGraph} graph
 * @param {string} subject
 */
function remarks(graph, subject) {
  const identity = graph.bySubject.get(subject);
  const members = graph.members.get(subject)?.map(userNamed);
  const principals = graph.alsoIs(subject).filter((other) => other.startsWith("user:"));
  const groups = graph.groupsOf(subject);
  const isUser = partsOf(subject)[0] === "user";
  return [
    raw.namespace && `This report covers only the namespace ${raw.namespace}. The subject may reach more elsewhere.`,
    identity?.missing ? "The cluster has no such ServiceAccount. Whoever creates it gets this access." : "",
    identity?.addon && `It belongs to ${identity.addon}, and has only the rights of a stock install.`,
    members && ["Members: ", ...someNamed(members, members.length)],
    principals.length > 0 && ["It signs in as ", ...someNamed(principals, principals.length), "."],
    groups.length > 0 && ["It is known to be in ", ...someNamed(groups, groups.length), "."],
    isUser && groups.length === 0 && "Its groups are not known, and may give it more.",
  ];
}
