// The card that says what has changed since the baseline.

import { to } from "./address.js";
import { card, causePoint, few, more, point, worstCauses } from "./cards.js";
import { changesIn, memberLine, nothingChanged } from "./changes.js";
import { ruleTitles } from "./data.js";
import { el, make } from "./dom.js";
import { keptAccess } from "./fate.js";
import { findingAddress, inClusters, named, tag } from "./parts.js";
import { everything, phrase } from "./scope.js";
import { count } from "./words.js";

/**
 * @typedef {import("./selection.js").Selection} Selection
 * @typedef {import("./data.js").Finding} Finding
 */

/** @param {import("./data.js").Change[]} entries what one subject has gained */
function gainPoint(entries) {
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
}

/** @param {Finding} f */
function resolvedPoint(f) {
  const kept = keptAccess(f).length > 0 && ", which still has access";
  return point(tag("resolved"), make("a", { href: findingAddress(f) }, ruleTitles.get(f.rule) ?? f.rule), [
    el("span.name", f.subject || f.object),
    inClusters([f.cluster]),
    kept,
  ]);
}

/** @param {Selection} selection */
export function whatChanged(selection) {
  const { members, gained, lost, lapsed, fresh, resolved, settings } = changesIn(selection);
  const news = [...fresh, ...lapsed];
  const ownOf = (/** @type {typeof gained} */ entries) => entries.filter((entry) => !entry.builtin);
  const subjectsOf = (/** @type {typeof gained} */ entries) => [
    ...Map.groupBy(ownOf(entries), (entry) => entry.subject).values(),
  ];
  const [gainers, losers] = [gained, lost].map(subjectsOf);
  /** @type {[number, string, string][]} */
  const kinds = [
    [gainers.length, "subject", " gained access"],
    [news.length, "new finding", ""],
    [members.length, "group membership", " changed"],
    [settings.length, "change", " to the settings"],
    [losers.length, "subject", " lost access"],
    [resolved.length, "finding", " resolved"],
    [[...gained, ...lost].filter((entry) => entry.builtin).length, "change", " for Kubernetes' own identities"],
  ];
  const [first, ...rest] = kinds.flatMap(([n, noun, verb]) => (n > 0 ? count(n, noun) + verb : []));
  if (!first) return card("What changed?", nothingChanged(selection));
  const points = [
    gainers.slice(0, few).map(gainPoint),
    members.slice(0, few).map((same) => point(tag("member"), memberLine(same))),
    worstCauses(news).map(causePoint),
    settings.slice(0, few).map((line) => point(tag("setting"), line)),
    resolved.slice(0, 2).map(resolvedPoint),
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
