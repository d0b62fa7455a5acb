// The card that says what to do first.

import { to } from "./address.js";
import { card, few, more, point } from "./cards.js";
import { advice, el, make } from "./dom.js";
import { remediesIn } from "./fixes.js";
import { bar, findingAddress, inClusters } from "./parts.js";
import { asSeen } from "./rows.js";
import { count, severities } from "./words.js";

/**
 * @typedef {import("./selection.js").Selection} Selection
 * @typedef {import("./data.js").Finding} Finding
 */

/**
 * @param {Selection} selection
 * @param {Finding[][]} causes
 */
export function whatToDo(selection, causes) {
  const plans = selection.graphs.map((graph) => ({ cluster: graph.cluster, ...remediesIn(selection, graph) }));
  const exposure = selection.graphs.reduce((sum, graph) => sum + graph.source.plan.exposure, 0);
  // A plan's changes are measured in order, so the next best is always the first that is left of some plan.
  const fixes = plans
    .flatMap(({ cluster, fixes }) =>
      fixes.map((fix, i) => ({ cluster, fix, worth: Math.min(...fixes.slice(0, i + 1).map((f) => f.removes)) })),
    )
    .sort((a, b) => b.worth - a.worth)
    .slice(0, few - 1);
  const guards = plans.flatMap(({ cluster, guards }) => guards.map((guard) => ({ cluster, guard }))).slice(0, 1);
  // The plan knows only of access, and a credential in the open may be worse.
  const isUrgent = (/** @type {Finding[]} */ [f]) => !f.subject && severities.indexOf(f.severity) <= severities.indexOf("high");
  const advised = fixes.length > 0 ? causes.filter(isUrgent).slice(0, 1) : causes.slice(0, few - 1);
  // Each share is a difference of rounded totals, so that the shares add up.
  const removedBy = (/** @type {number} */ n) => fixes.slice(0, n).reduce((sum, { fix }) => sum + fix.removes, 0);
  const share = (/** @type {number} */ from, /** @type {number} */ upTo) => {
    const percent = Math.floor((100 * removedBy(upTo)) / exposure) - Math.floor((100 * removedBy(from)) / exposure);
    return percent > 0 ? `${percent}%` : "under 1%";
  };
  const steps = [
    ...fixes.map(({ cluster, fix }, i) => [
      [el("span.share", share(i, i + 1)), el("strong", fix.object), inClusters([cluster])],
      [...advice(`${fix.text[0].toUpperCase()}${fix.text.slice(1)}.`), fix.cautions.length > 0 && " Read its caution first."],
    ]),
    ...guards.map(({ cluster, guard }) => [
      [el("strong", `Guard ${guard.secret}`), inClusters([cluster])],
      [`An admission policy stops ${count(guard.stops.length, "subject")}, and takes no right away.`],
    ]),
    ...advised.map((same) => {
      const [lead] = same;
      const clusters = same.filter((f) => f.object === lead.object).map((f) => f.cluster);
      return [
        [make("a", { href: findingAddress(lead) }, el("strong", lead.through || lead.object)), inClusters(clusters)],
        advice(lead.fix),
      ];
    }),
  ];
  if (steps.length === 0) return card("What to do first?", `No change is proposed${asSeen}`);

  const removes = `${count(fixes.length, "change")} ${fixes.length > 1 ? "remove" : "removes"} ${share(0, fixes.length)} of the exposure`;
  return card(
    "What to do first?",
    fixes.length > 0 ? removes : "Start with the worst findings",
    fixes.length > 0 && bar(removedBy(fixes.length), exposure),
    el(
      "ol.points",
      steps.map(([line, detail], i) => point(el("span.ordinal", i + 1), line, detail)),
    ),
    fixes.length > 0 &&
      el(
        "p.muted",
        `Exposure: ${count(exposure, "pair")} of a subject and a Secret that it is not meant to reach${selection.narrows ? ", in all namespaces" : ""}.`,
      ),
    fixes.length + guards.length > 0 && more(to("fixes"), "All fixes, with their cautions"),
  );
}
