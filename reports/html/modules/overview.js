// The first screen answers three questions: what changed, what is worst, and what to do first.

import { to } from "./address.js";
import { changesIn, memberLine, nothingChanged } from "./changes.js";
import { isOpen, ruleTitles } from "./data.js";
import { advice, el, make, section, separated } from "./dom.js";
import { remediesIn } from "./fixes.js";
import { clusterSection, differencesIn, differenceTable } from "./fleet.js";
import { bar, findingAddress, inClusters, named, tag } from "./parts.js";
import { asSeen, raw } from "./rows.js";
import { everything, phrase } from "./scope.js";
import { rankedSubjects } from "./subjects.js";
import { count, severities } from "./words.js";

/**
 * @typedef {import("./selection.js").Selection} Selection
 * @typedef {import("./data.js").Finding} Finding
 * @typedef {import("./dom.js").Child} Child
 */

const few = 4;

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

/** @type {(question: string, answer: Child, ...content: (Child | Child[])[]) => HTMLElement} */
const card = (question, answer, ...content) => el("section.card", el("h2", question), el("p.answer", answer), ...content);

/** @type {(href: string, words: string) => HTMLElement} */
const more = (href, words) => el("p.more", make("a", { href }, words));

/** @type {(mark: Child, line: Child | Child[], detail?: Child | Child[]) => HTMLElement} */
const point = (mark, line, detail) => el("li", mark, el("div", line, detail && el("small", detail)));

/**
 * Gives the findings behind each of the first few lines. A rule on access has a line for each of its two first causes, and
 * any other rule has one, so that none hides the others. Add-ons' stock rights are left out, unless a change has brought them.
 * @param {Finding[]} open
 */
function worstCauses(open) {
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
function causePoint(same) {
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

/** @param {Selection} selection */
function whatChanged(selection) {
  const { members, gained, lost, lapsed, fresh, resolved, settings } = changesIn(selection);
  const news = [...fresh, ...lapsed];
  const subjectsOf = (/** @type {typeof gained} */ entries) => [...Map.groupBy(entries, (entry) => entry.subject).values()];
  const [gainers, losers] = [gained, lost].map(subjectsOf);
  /** @type {[number, string, string][]} */
  const kinds = [
    [gainers.length, "subject", " gained access"],
    [news.length, "new finding", ""],
    [members.length, "group membership", " changed"],
    [settings.length, "change", " to the settings"],
    [losers.length, "subject", " lost access"],
    [resolved.length, "finding", " resolved"],
  ];
  const [first, ...rest] = kinds.flatMap(([n, noun, verb]) => (n > 0 ? count(n, noun) + verb : []));
  if (!first) return card("What changed?", nothingChanged(selection));
  const gain = (/** @type {typeof gained} */ entries) => {
    const width = (/** @type {typeof entries[number]} */ entry) =>
      entry.level === "conditional" ? 0 : entry.secrets.split("*").length;
    const [{ subject, secrets, level }] = entries.toSorted((a, b) => width(b) - width(a));
    const clusters = entries.filter((entry) => entry.secrets === secrets).map((entry) => entry.cluster);
    const can = level === "conditional" ? "might" : "can";
    return point(tag("gained"), [
      named(subject),
      ` ${can} now read ${phrase(secrets)}`,
      secrets !== everything && entries.length > clusters.length && " and more",
      inClusters(clusters),
    ]);
  };
  const points = [
    gainers
      .filter(([entry]) => !entry.builtin)
      .slice(0, few)
      .map(gain),
    members.slice(0, few).map((same) => point(tag("member"), memberLine(same))),
    worstCauses(news).map(causePoint),
    settings.slice(0, few).map((line) => point(tag("setting"), line)),
  ];
  // Each kind of change gets a line before any gets a second.
  const chosen = points.flatMap((ofKind) => ofKind.map((item, turn) => ({ item, turn }))).sort((a, b) => a.turn - b.turn);
  const shown = chosen.slice(0, few + 2).map(({ item }) => item);
  return card(
    "What changed?",
    first,
    rest.length > 0 &&
      el(
        "p.counts",
        rest.map((words) => el("span.count", words)),
      ),
    el(
      "ul.points",
      points.flat().filter((item) => shown.includes(item)),
    ),
    more(to("changes"), "All changes"),
  );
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
 * @param {Finding[][]} causes
 */
function whatToDo(selection, causes) {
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
