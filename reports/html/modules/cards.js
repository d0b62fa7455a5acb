// What the cards of the first screen are made of.

import { to } from "./address.js";
import { ruleTitles } from "./data.js";
import { el, make } from "./dom.js";
import { findingAddress, inClusters, tag } from "./parts.js";
import { raw } from "./rows.js";
import { count, severities } from "./words.js";

/**
 * @typedef {import("./data.js").Finding} Finding
 * @typedef {import("./dom.js").Child} Child
 */

export const few = 4;

/** @type {(question: string, answer: Child, ...content: (Child | Child[])[]) => HTMLElement} */
export const card = (question, answer, ...content) => el("section.card", el("h2", question), el("p.answer", answer), ...content);

/** @type {(href: string, words: string) => HTMLElement} */
export const more = (href, words) => el("p.more", make("a", { href }, words));

/** @type {(mark: Child, line: Child | Child[], detail?: Child | Child[]) => HTMLElement} */
export const point = (mark, line, detail) => el("li", mark, el("div", line, detail && el("small", detail)));

/**
 * Gives the findings behind each of the first few lines. A rule on access has a line for each of its two first causes, and
 * any other rule has one, so that none hides the others. Add-ons' stock rights are left out, unless a change has brought them.
 * @param {Finding[]} open
 */
export function worstCauses(open) {
  const isStock = (/** @type {Finding} */ f) => f.addon && !(f.status === "new" && (raw.compared || raw.gate));
  const causes = Map.groupBy(open, (f) => (f.subject ? f.entry : f.severity + f.rule));
  const own = [...causes.values()].filter(([lead]) => !isStock(lead));
  const byRule = [...Map.groupBy(own, ([lead]) => lead.severity + lead.rule).values()];
  const rank = (/** @type {Finding[]} */ [lead]) => severities.indexOf(lead.severity);
  // A comparison puts new findings before the others, however small their cause.
  const widestFirst = (/** @type {Finding[][]} */ some) => (raw.compared ? some.toSorted((a, b) => b.length - a.length) : some);
  const lines = byRule.flatMap((ofRule) => widestFirst(ofRule).slice(0, 2)).sort((a, b) => rank(a) - rank(b));
  return lines.filter((line) => rank(line) <= Math.max(rank(lines[0]), severities.indexOf("medium"))).slice(0, few + 1);
}

/** @param {Finding[]} same the findings of one line, of which the first stands for all */
export function causePoint(same) {
  const [lead] = same;
  const about = Map.groupBy(same, (f) => f.subject || f.object);
  const [[name, ofLead]] = about;
  const href =
    lead.subject || about.size === 1 ? findingAddress(lead) : to("findings", { rule: lead.rule, severity: lead.severity });
  return point(tag(lead.severity), make("a", { href }, ruleTitles.get(lead.rule) ?? lead.rule), [
    el("span.name", name),
    inClusters(ofLead.map((f) => f.cluster)),
    about.size > 1 && ` and ${count(about.size - 1, lead.subject ? "more subject" : "more object")}`,
    lead.subject && `, through ${lead.through || lead.object}`,
  ]);
}
