import { sentence } from "./chain.js";
import { chainOf, gained, isOpen, lost, memberChanges } from "./data.js";
import { el, section, table } from "./dom.js";
import { findingList } from "./findings.js";
import { graphs } from "./graph.js";
import { paged } from "./lists.js";
import { inClusters, levelLegend, named, tag } from "./parts.js";
import { asSeen, raw } from "./rows.js";
import { never, start } from "./search.js";

/** @typedef {import("./selection.js").Selection} Selection */

/**
 * Gives all that has changed since the baseline, for a selection. The settings hold for every selection.
 * @param {Selection} selection
 */
export function changesIn(selection) {
  const news = selection.findings().filter((f) => isOpen(f) && f.status === "new");
  const members = memberChanges.filter(
    ({ group, cluster }) => selection.hasCluster(cluster) && reaches(selection, group, cluster),
  );
  return {
    members: [...Map.groupBy(members, (change) => [change.member, change.verb, change.group].join("\n")).values()],
    gained: gained.filter((entry) => selection.hasAccess(entry)),
    lost: lost.filter((entry) => selection.hasAccess(entry)),
    lapsed: news.filter((f) => f.expired),
    fresh: news.filter((f) => !f.expired),
    resolved: selection.findings().filter((f) => f.status === "resolved"),
    settings: raw.settings,
  };
}

/**
 * @param {Selection} selection
 * @param {string} group
 * @param {string} cluster
 */
function reaches(selection, group, cluster) {
  if (!selection.narrows) return true;
  const graph = graphs.get(cluster);
  if (graph) return selection.question(graph).level(group, start.any) < never;
  const place = raw.fleet?.people.find((person) => person.subject === group)?.places.find((at) => at.cluster === cluster);
  return place?.secrets.some((scope) => selection.hasSecrets(scope, cluster));
}

/** @param {typeof memberChanges} same one change, in each cluster that has it */
export function memberLine(same) {
  const [{ member, verb, group }] = same;
  return [named(member), ` ${verb} `, named(group), inClusters(same.map((change) => change.cluster))];
}

/** @param {import("./data.js").Change[]} entries */
function changeTable(entries) {
  const rows = entries.map((entry) => [
    [named(entry.subject, entry.cluster), inClusters([entry.cluster]), entry.members && el("small", `Members: ${entry.members}`)],
    [el("code", entry.secrets), entry.except && el("small", entry.except)],
    tag(entry.level),
    [sentence(chainOf(entry)), entry.expected > 0 && el("small", `Expected: ${entry.reason}`)],
  ]);
  return table(["Subject", "Secrets", "Level", "How"], rows);
}

/** @param {Selection} selection */
export function changesView(selection) {
  const changes = changesIn(selection);
  /** @type {(title: string, items: unknown[], ...content: import("./dom.js").Child[]) => HTMLElement | false} */
  const part = (title, items, ...content) => items.length > 0 && section(`${title} (${items.length})`, content);
  /** @type {(key: "gained" | "lost", title: string) => HTMLElement | false} */
  const access = (key, title) => part(title, changes[key], paged(key, changes[key], 25, changeTable), levelLegend());
  /** @type {(key: "lapsed" | "fresh" | "resolved", title: string) => HTMLElement | false} */
  const listing = (key, title) => part(title, changes[key], findingList(key, changes[key]));
  const members = paged("members", changes.members, 25, (page) => page.map((same) => el("p.item", memberLine(same))));
  const settings = paged("settings", changes.settings, 25, (page) => page.map((line) => el("p.item", line)));
  const sections = [
    part("Changed members of groups", changes.members, members),
    part("Changed settings", changes.settings, settings),
    access("gained", "Gained access, the widest first"),
    listing("lapsed", "Findings whose exception has ended"),
    listing("fresh", "New findings"),
    access("lost", `Lost access${asSeen}`),
    listing("resolved", `Resolved findings${asSeen}`),
  ];
  return sections.some(Boolean) ? sections : [section("Changes", el("p", nothingChanged(selection)))];
}

/** @param {Selection} selection */
export function nothingChanged(selection) {
  return `Nothing changed${selection.narrows || selection.cluster ? " in this selection" : ""}${asSeen}.`;
}
