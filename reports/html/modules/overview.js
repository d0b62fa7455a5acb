// The first screen answers three questions: what changed, what is worst, and what to do first.

import { to } from "./address.js";
import { whatChanged } from "./card_changed.js";
import { whatToDo } from "./card_to_do.js";
import { card, causePoint, few, more, worstCauses } from "./cards.js";
import { isOpen } from "./data.js";
import { advice, el, make, section, separated } from "./dom.js";
import { clusterSection, differencesIn, differenceTable } from "./fleet.js";
import { bar, inClusters, named } from "./parts.js";
import { asSeen, raw } from "./rows.js";
import { rankedSubjects } from "./subjects.js";
import { count, severities } from "./words.js";

/**
 * @typedef {import("./selection.js").Selection} Selection
 * @typedef {import("./data.js").Finding} Finding
 * @typedef {import("./dom.js").Child} Child
 */

/** @param {Selection} selection */
export function overview(selection) {
  const open = selection.findings().filter(isOpen);
  const causes = worstCauses(open);
  return [
    raw.fleet && whatDiffers(selection, raw.fleet),
    el("div.cards", raw.compared && whatChanged(selection), whatIsWorst(selection, open, causes), whatToDo(selection, causes)),
    !raw.compared &&
      el(
        "p.muted",
        el("strong", "What changed? "),
        advice("This report was compared with no earlier one. `nightly` and `--baseline` do that."),
      ),
    raw.fleet ? clusterSection(selection, raw.fleet, 10) : el("div.cards", rankings(selection)),
  ];
}

/**
 * @param {Selection} selection
 * @param {Finding[]} open
 * @param {Finding[][]} causes
 */
function whatIsWorst(selection, open, causes) {
  const bySeverity = Map.groupBy(open, (f) => f.severity);
  const counts = severities.flatMap((severity) =>
    bySeverity.has(severity) ? { severity, n: bySeverity.get(severity)?.length ?? 0 } : [],
  );
  const stock = open.filter((f) => f.addon).length;
  const reaching = selection.reaching().filter(isOpen).length;
  const links = counts.map(({ severity, n }) =>
    make(`a.count.${severity}`, { href: to("findings", { severity }) }, n, ` ${severity}`),
  );
  return card(
    "What is worst?",
    open.length > 0 ? `${count(counts[0].n, "finding")} of ${counts[0].severity} severity` : `No open finding${asSeen}`,
    el("p.counts", links),
    el("ul.points", causes.map(causePoint)),
    stock > 0 && el("p.muted", `Add-ons with only their stock rights account for ${count(stock, "finding")}.`),
    reaching > 0 &&
      more(to("findings", { open: "elsewhere" }), `${count(reaching, "finding")} from elsewhere with access to these Secrets`),
    open.length > 0 && more(to("findings"), `All findings (${open.length.toLocaleString("en")})`),
  );
}

/**
 * @param {Selection} selection
 * @param {import("./fleet.js").Fleet} fleet
 */
function whatDiffers(selection, fleet) {
  const { access, outliers } = differencesIn(selection, fleet);
  const subjects = new Set(access.map(({ subject }) => subject)).size;
  const parts = [
    subjects > 0 && `${count(subjects, "subject")} with more access than elsewhere`,
    outliers.length > 0 && `${count(outliers.length, "finding")} in one cluster alone`,
  ];
  return card(
    "What differs between the clusters?",
    parts.some(Boolean) ? separated(parts, ", and ").join("") : `No cluster stands out${asSeen}`,
    access.length > 0 && differenceTable(access.slice(0, few)),
    el(
      "ul.points",
      outliers.slice(0, few - 1).map((f) => causePoint([f])),
    ),
    more(to("fleet"), "All differences, people and clusters"),
  );
}

/** @param {Selection} selection */
function rankings(selection) {
  const namespaces = selection.graphs.flatMap((graph) =>
    selection
      .namespaces(graph)
      .slice(0, 5)
      .map((ns) => ({ name: `${ns.name}/*`, cluster: graph.cluster, weight: ns.exposure, n: ns.exposure })),
  );
  const subjects = selection.graphs.flatMap((graph) =>
    rankedSubjects(selection, graph)
      .filter((s) => s.category === "narrow")
      .slice(0, 5)
      .map((s) => ({ name: s.subject, cluster: graph.cluster, weight: s.weight, n: s.secrets })),
  );
  /** @type {(title: string, all: typeof subjects, figure: (n: number) => string, view: string) => Child} */
  const ranking = (title, all, figure, view) => {
    const top = all
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight)
      .slice(0, 5);
    const most = Math.max(1, ...top.map(({ n }) => n));
    const rows = top.map(({ name, cluster, n }) => [
      el("div", named(name, cluster), inClusters([cluster])),
      bar(n, most),
      el("span.muted", figure(n)),
    ]);
    return top.length > 0 && section(title, el("div.ranking", rows), more(to(view), `All ${view}`));
  };
  return [
    ranking("The most exposed namespaces", namespaces, (n) => `exposure ${n.toLocaleString("en")}`, "namespaces"),
    ranking("The widest readers, short of the whole cluster", subjects, (n) => count(n, "Secret"), "subjects"),
  ];
}
