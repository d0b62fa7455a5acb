import { chainOf, gained, isOpen, lost } from "./data.js";
import { el, section, table } from "./dom.js";
import { sentence } from "./drawing.js";
import { findingList } from "./findings.js";
import { graphs } from "./graph.js";
import { paged } from "./lists.js";
import { levelLegend, named, tag } from "./parts.js";
import { asSeen } from "./rows.js";

/** @param {import("./data.js").Change[]} entries */
export function changeTable(entries) {
  const rows = entries.map((entry) => [
    [
      graphs.size > 0 ? named(entry.subject, entry.cluster) : el("span.name", entry.subject),
      entry.members && el("small", `Members: ${entry.members}`),
      entry.cluster && el("small", `in ${entry.cluster}`),
    ],
    [el("code", entry.secrets), entry.except && el("small", entry.except)],
    tag(entry.level),
    [sentence(chainOf(entry)), entry.expected > 0 && el("small", `Expected: ${entry.reason}`)],
  ]);
  return table(["Subject", "Secrets", "Level", "How"], rows);
}

/** @param {import("./selection.js").Selection} selection */
export function changesView(selection) {
  const all = selection.findings();
  /** @type {(key: string, title: string, entries: typeof gained) => HTMLElement | false} */
  const access = (key, title, entries) => {
    const selected = entries.filter((entry) => selection.hasAccess(entry));
    return selected.length > 0 && section(`${title} (${selected.length})`, levelLegend(), paged(key, selected, 25, changeTable));
  };
  /** @type {(key: string, title: string, listed: typeof all) => HTMLElement | false} */
  const listing = (key, title, listed) => listed.length > 0 && section(`${title} (${listed.length})`, findingList(key, listed));
  const news = all.filter((f) => isOpen(f) && f.status === "new");
  const lapsed = news.filter((f) => f.expired);
  const fresh = news.filter((f) => !f.expired);
  const resolved = all.filter((f) => f.status === "resolved");
  const sections = [
    access("gained", "Gained access, the widest first", gained),
    listing("lapsed", "Findings whose exception has ended", lapsed),
    listing("new", "New findings", fresh),
    access("lost", `Lost access${asSeen}`, lost),
    listing("resolved", `Resolved findings${asSeen}`, resolved),
  ];
  return sections.some(Boolean) ? sections : [section("Changes", el("p", `Nothing changed${asSeen}.`))];
}
