// The small things that several views show.

import { to } from "./address.js";
import { fingerprintOf } from "./data.js";
import { el, make, separated } from "./dom.js";
import { graphs } from "./graph.js";
import { drawing } from "./lists.js";
import { levels, list, meanings, some } from "./words.js";

/** @typedef {import("./data.js").Finding} Finding */

/** @param {string} word a severity, a level or a status */
export function tag(word) {
  return make(`span.tag.${word}`, meanings[word] ? { title: meanings[word] } : {}, word);
}

export function levelLegend(words = levels) {
  return el(
    "p.legend",
    words.map((level) => el("span", tag(level), ` ${meanings[level]}`)),
  );
}

/**
 * Links a subject or some Secrets to the look-up. A fleet's report has none.
 * @param {string} name
 * @param {string} cluster
 */
export function named(name, cluster = drawing.cluster) {
  // A long name wraps after a slash or a prefix, or before a domain, and not within a word.
  const pieces = name.split(/(?<=\/|:[^:]+:)(?![*:])|(?=@)/).flatMap((piece, i) => (i > 0 ? [el("wbr"), piece] : [piece]));
  if (graphs.size === 0) return el("span.name", pieces);
  return make("a.name", { href: to("lookup", { lookup: name, ...(graphs.size > 1 && cluster && { cluster }) }) }, pieces);
}

/**
 * Links the first few of some names, and counts the rest.
 * @param {string[]} names
 * @param {number} most
 * @param {(name: string) => import("./dom.js").Child} link
 */
export function someNamed(names, most, link = (name) => named(name)) {
  const rest = names.length - most;
  return rest > 1 ? [...separated(names.slice(0, most).map(link)), ` and ${rest} more`] : separated(names.map(link));
}

/**
 * Shows a subject, with the people who are known to be in it.
 * @param {import("./graph.js").AccessGraph} graph
 * @param {string} subject
 * @param {number} most
 */
export function subjectWithMembers(graph, subject, most) {
  const members = graph.members.get(subject);
  const addon = graph.bySubject.get(subject)?.addon;
  return [named(subject), addon && el("small", addon), members && el("small", `Members: ${some(members, most)}`)];
}

/**
 * The address of a finding also says what it is about, so that a later report can tell what became of it.
 * @param {Finding} f
 */
export function findingAddress(f) {
  return to("finding", { finding: fingerprintOf(f), was: f.rule, of: f.subject || f.object, secrets: f.secrets, in: f.cluster });
}

/**
 * Says in which clusters something holds, where the report has several.
 * @param {string[]} clusters
 */
export function inClusters(clusters) {
  const known = [...new Set(clusters)].filter(Boolean).sort();
  return known.length > 0 && muted(` in ${known.length > 3 ? `${known.length} clusters` : list(known)}`);
}

/**
 * Draws a share as a bar.
 * @param {number} part
 * @param {number} whole
 */
export function bar(part, whole) {
  const filled = el("span");
  filled.style.width = `${(100 * part) / whole}%`;
  return el("div.bar", filled);
}

/** @param {string} text */
export function muted(text) {
  return text && el("span.muted", text);
}
