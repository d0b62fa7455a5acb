// Findings as the terminal leads with them: one entry for each cause, and add-ons' own ServiceAccounts in one.

import { chainOf, chartValues, ruleTitles } from "./data.js";
import { advice, el, make, separated } from "./dom.js";
import { sentence } from "./drawing.js";
import { graphs } from "./graph.js";
import { fold } from "./lists.js";
import { findingAddress, muted, named, someNamed, tag } from "./parts.js";
import { raw } from "./rows.js";
import { count, some } from "./words.js";

/** @typedef {import("./data.js").Finding} Finding */

/**
 * What a change brings is never folded, even if it is a stock install.
 * @param {Finding} f
 */
export function isStock(f) {
  return Boolean(f.addon) && !(f.status === "new" && (raw.compared || raw.gate));
}

/**
 * A fleet's report has no look-up to link to.
 * @param {Finding} f
 */
export function linkerOf(f) {
  return (/** @type {string} */ name) => (graphs.size > 0 ? named(name, f.cluster) : el("span.name", name));
}

/** @param {Finding} f */
function placeOf(f) {
  return [f.object, f.field].filter(Boolean).join(" ");
}

/**
 * The title is what sets a finding apart from others of its rule, and the line below says the rest.
 * @param {Finding} f
 * @param {string} title
 * @param {string} location
 * @param {string[]} clusters
 */
export function headingOf(f, title = placeOf(f), location = f.location, clusters = [f.cluster]) {
  const marks = [
    f.status !== "existing" && (raw.compared || f.status !== "new") && tag(f.status),
    f.level === "conditional" && tag(f.level),
  ];
  const known = clusters.filter(Boolean);
  const details = [ruleTitles.get(f.rule), f.rule, location, f.owner && `owner: ${f.owner}`];
  return [
    el(
      "h3",
      separated([tag(f.severity), ...marks, make("a", { href: findingAddress(f) }, title)], " "),
      known.length > 0 && muted(` in ${some(known, 5)}`),
    ),
    el("p.details", separated(details, " · ")),
  ];
}

/** @param {Finding[]} same the findings of one cause, of which the first stands for all */
export function causeEntry(same) {
  const [lead] = same;
  const steps = chainOf(lead);
  const subjectsOf = (/** @type {Finding[]} */ part) =>
    new Set(part.map((f) => f.subject).filter((s) => s && s !== lead.subject));
  const others = [...subjectsOf(same.filter((f) => f.level !== "conditional"))];
  const conditionalEntries = subjectsOf(same).size - others.length;
  const clusters = [...new Set(same.map((f) => f.cluster))].sort();
  const [title, location] = lead.through ? [`Through ${lead.through}`, lead.setting] : [placeOf(lead), lead.location];
  return el(
    "article.item",
    headingOf(lead, title, location, clusters),
    el("p", lead.message),
    steps.length > 0 && el("p.how", sentence(steps)),
    steps.map((step) => step.setting && el("p", "Opened by: ", advice(step.setting))),
    others.length > 0 &&
      el("p", `The same cause lets in ${count(others.length, "more subject")}: `, someNamed(others, 10, linkerOf(lead))),
    conditionalEntries > 0 && el("p", `It gives conditional access to ${count(conditionalEntries, "more subject")}.`),
    lead.expired && el("p", `Its exception ended on ${lead.expired}.`),
    el("p.muted", "Fix: ", advice(lead.fix)),
  );
}

/** @param {Finding[]} stock */
export function stockEntry(stock) {
  const byAddon = [...Map.groupBy(stock, (f) => f.addon)].sort(([a], [b]) => a.localeCompare(b));
  const label = `${count(stock.length, "finding")} about the ServiceAccounts of ${count(byAddon.length, "add-on")}, which have only their stock rights`;
  return fold("stock", label, () =>
    byAddon.map(([addon, own]) => {
      const narrow = chartValues.get(addon);
      const links = own.map((f) => make("a.name", { href: findingAddress(f) }, f.subject || f.object));
      return el(
        "div.item",
        el("p", el("strong", `${addon}: `), separated(links)),
        narrow && el("p.muted", "To narrow it: ", advice(narrow)),
      );
    }),
  );
}
