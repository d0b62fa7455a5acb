// What became of the access behind a finding that is gone. A finding may go while its access stays: under another rule,
// by another binding, or because the settings now expect it.

import { eachCluster } from "./clusters.js";
import { el, section } from "./dom.js";
import { graphs } from "./graph.js";
import { named } from "./parts.js";
import { entryList } from "./reach.js";
import { asSeen, raw } from "./rows.js";
import { covers, everything, overlap, phrase } from "./scope.js";
import { conditional, start } from "./search.js";
import { allGraphs, askAll } from "./selection.js";

/**
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {{ rule: string, subject: string, object: string, secrets: string, cluster: string }} Past
 */

/**
 * @param {AccessGraph} graph
 * @param {Past} past
 */
function entriesLeft(graph, { subject, secrets }) {
  return askAll(graph)
    .entries(subject, start.any)
    .filter((entry) => overlap(entry.secrets, secrets || everything));
}

/**
 * Lists the scopes of a finding's Secrets that its subject still reaches, on no condition.
 * @param {Past} past
 */
export function keptAccess(past) {
  const graph = graphs.get(past.cluster);
  if (!graph || !past.secrets) return [];
  return entriesLeft(graph, past).flatMap((entry) => (entry.level < conditional ? entry.secrets : []));
}

/**
 * @param {Past} past
 * @param {boolean} isResolved whether the report has the finding as resolved, and does not merely lack it
 */
export function fateOf(past, isResolved) {
  const { subject, secrets, cluster } = past;
  const about = subject || past.object;
  const finding = past.rule && about ? `The finding ${past.rule} about ${about}` : "The finding of this link";
  const gone = el("p", isResolved ? `${finding} is resolved.` : `${finding} is not in this report${asSeen}.`);
  if (!/^(user|group|sa|node):/.test(subject))
    return [section(isResolved ? "This finding is resolved" : "This finding is gone", gone)];

  const asked = allGraphs.filter((graph) => !cluster || graph.cluster === cluster);
  const keeping = asked.filter((graph) => entriesLeft(graph, past).length > 0);
  const left = keeping.flatMap((graph) => entriesLeft(graph, past));
  const lost = secrets ? phrase(secrets).replace("every", "any") : "any Secret";
  if (left.length === 0) {
    const isCovered = asked.length > 0 && (!raw.namespace || secrets.startsWith(`${raw.namespace}/`));
    if (!isCovered) {
      const check = el(
        "p",
        "This report cannot tell what that subject can still read. The command ",
        el("code", "access"),
        " can.",
      );
      return [section("The finding is gone, and the access may remain", gone, check)];
    }
    return [section(`The access is gone${asSeen}`, gone, el("p", named(subject, cluster), ` can no longer read ${lost}.`))];
  }
  const sure = left.filter((entry) => entry.level < conditional);
  const hasAll = sure.some((entry) => covers(secrets || everything).includes(entry.secrets));
  // A link from an earlier release does not say which Secrets its finding was about.
  const part = secrets ? "Part of the access remains" : "Its subject still has access";
  const title = sure.length === 0 ? "Conditional access remains" : hasAll ? "The access remains" : part;
  return [
    el("section.warning", el("h2", title), gone, el("p", "But ", named(subject, cluster), " still has the routes below.")),
    ...eachCluster(keeping, (graph) => [el("section", entryList("left", askAll(graph), entriesLeft(graph, past)))]),
  ];
}
