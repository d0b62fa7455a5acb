// What only a fleet's report has: the differences between its clusters, the clusters, and the people in them.

import { to } from "./address.js";
import { fingerprintOf, isOpen } from "./data.js";
import { el, make, section, separated, table } from "./dom.js";
import { findingList } from "./findings.js";
import { atMost, paged } from "./lists.js";
import { muted, named, someNamed } from "./parts.js";
import { raw } from "./rows.js";
import { everything } from "./scope.js";
import { severities, some } from "./words.js";

/**
 * What internal/report/html_fleet.go writes.
 * @typedef {{
 *   clusters: { name: string, read: string, complete: boolean, owners: Record<string, string> }[],
 *   differences: { subject: string, clusters: string[], secrets: string[], siblings: number, expected: boolean, onlyDirectly?: boolean }[],
 *   outliers: { cluster: string, fingerprint: string }[],
 *   people: { subject: string, places: Place[] }[],
 * }} Fleet
 * @typedef {{ cluster: string, secrets: string[], more: string[], through: string[], expected: boolean }} Place
 * @typedef {import("./selection.js").Selection} Selection
 */

/** @param {string} cluster */
const clusterLink = (cluster) => make("a.name", { href: to("overview", { cluster }) }, cluster);

/**
 * @param {Selection} selection
 * @param {Fleet} fleet
 */
export function differencesIn(selection, fleet) {
  const access = fleet.differences.flatMap((difference) => {
    const clusters = difference.clusters.filter((name) => difference.secrets.some((scope) => selection.hasSecrets(scope, name)));
    const secrets = difference.secrets.filter((scope) => clusters.some((name) => selection.hasSecrets(scope, name)));
    return clusters.length > 0 ? { ...difference, clusters, secrets } : [];
  });
  const odd = new Set(fleet.outliers.map(({ cluster, fingerprint }) => `${cluster} ${fingerprint}`));
  const outliers = selection.findings().filter((f) => odd.has(`${f.cluster} ${fingerprintOf(f)}`));
  return { access, outliers };
}

/** @param {Fleet["differences"]} differences */
export function differenceTable(differences) {
  const rows = differences.map(({ subject, clusters, secrets, siblings, expected, onlyDirectly }) => [
    [named(subject), expected && muted(" (expected)")],
    el(
      "span",
      secrets.includes(everything) ? el("strong", "every Secret") : someNamed(secrets, atMost(3)),
      onlyDirectly && " directly",
    ),
    someNamed(clusters, atMost(4), clusterLink),
    siblings,
  ]);
  return table(["Subject", "Can read", "Only in", "#Clusters without it"], rows);
}

/**
 * @param {Selection} selection
 * @param {Fleet} fleet
 * @param {number} size how many rows a page has
 */
export function clusterSection(selection, fleet, size) {
  const open = Map.groupBy(selection.findings().filter(isOpen), (f) => f.cluster);
  const counted = severities.slice(0, -1);
  const row = (/** @type {Fleet["clusters"][number]} */ { name, read, complete }) => [
    clusterLink(name),
    ...counted.map((severity) => (read ? (open.get(name) ?? []).filter((f) => f.severity === severity).length : "?")),
    read ? read + (complete ? "" : ", with gaps") : "not read",
  ];
  const header = ["Cluster", ...counted.map((severity) => `#${severity[0].toUpperCase()}${severity.slice(1)}`), "Read (UTC)"];
  const clusters = fleet.clusters.filter(({ name }) => selection.hasCluster(name));
  return section(
    "Clusters, the worst first",
    paged("clusters", clusters, size, (page) => table(header, page.map(row))),
  );
}

/**
 * Says what a person reaches, once for all the clusters in which that is the same. The rarest comes first.
 * @param {Place[]} places
 */
function reachLines(places) {
  const alike = Map.groupBy(places, (place) => [...place.more, "", ...place.secrets].join());
  return [...alike.values()]
    .sort((a, b) => b[0].more.length - a[0].more.length || a.length - b.length)
    .map((same) => {
      const [{ secrets, more }] = same;
      const scopes = [...more, ...secrets.filter((scope) => !more.includes(scope))];
      const marked = (/** @type {string} */ scope) =>
        el(more.includes(scope) ? "mark" : "span", scope === everything ? "every Secret" : named(scope));
      const clusters = same.map((place) => place.cluster);
      return el("div", someNamed(scopes, atMost(4), marked), muted(` in ${some(clusters, atMost(4))}`));
    });
}

/**
 * @param {Selection} selection
 * @param {Fleet} fleet
 */
function peopleSection(selection, fleet) {
  const people = fleet.people.flatMap(({ subject, places }) => {
    const selected = places.map((place) => {
      const within = (/** @type {string[]} */ scopes) => scopes.filter((scope) => selection.hasSecrets(scope, place.cluster));
      return { ...place, secrets: within(place.secrets), more: within(place.more) };
    });
    const reached = selected.filter((place) => place.secrets.length > 0);
    return reached.length > 0 ? { subject, places: reached } : [];
  });
  const row = (/** @type {Fleet["people"][number]} */ { subject, places }) => {
    const groups = [...new Set(places.flatMap((place) => place.through))];
    const remarks = [
      places.every((place) => place.expected) && "expected",
      groups.length > 0 && `through ${some(groups, atMost(3))}`,
    ];
    return [[named(subject), el("small", separated(remarks))], reachLines(places)];
  };
  return make(
    "section",
    { id: "people" },
    el("h2", "People and groups, the widest first"),
    el("p.muted", "Access that most other clusters lack is ", el("mark", "marked"), "."),
    paged("people", people, 25, (page) => table(["Subject", "Can read"], page.map(row))) ||
      el("p", "None is seen to reach the selected Secrets."),
  );
}

/** @param {Selection} selection */
export function fleetView(selection) {
  const { fleet } = raw;
  if (!fleet) return [];
  const { access, outliers } = differencesIn(selection, fleet);
  return [
    access.length > 0 && section("More access than in the other clusters", paged("differences", access, 25, differenceTable)),
    outliers.length > 0 && section("Findings of one cluster, and of none of its siblings", findingList("outliers", outliers)),
    peopleSection(selection, fleet),
    clusterSection(selection, fleet, 25),
  ];
}
