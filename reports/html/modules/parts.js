// The small things that several views show.

import { to } from "./address.js";
import { el, make, separated } from "./dom.js";
import { levels, meanings, some } from "./words.js";

/** @typedef {import("./data.js").Finding} Finding */

/** @param {string} word a severity, a level or a status */
export function tag(word) {
  return make(`span.tag.${word}`, meanings[word] ? { title: meanings[word] } : {}, word);
}

export function levelLegend() {
  return el(
    "p.legend",
    levels.map((level) => el("span", tag(level), ` ${meanings[level]}`)),
  );
}

/**
 * Links a subject or some Secrets to the look-up.
 * @param {string} name
 * @param {string} cluster
 */
export function named(name, cluster = "") {
  return make("a.name", { href: to("lookup", { lookup: name, ...(cluster && { cluster }) }) }, name);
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
  return to("finding", { finding: f.id, was: f.rule, of: f.subject || f.object });
}

/** @param {string} text */
export function muted(text) {
  return text && el("span.muted", text);
}
