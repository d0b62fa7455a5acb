// The answer of fix.

import { advice, el, section } from "./dom.js";
import { muted, someNamed } from "./parts.js";
import { conditional, start } from "./search.js";
import { count } from "./words.js";

/**
 * What internal/report/html_plan.go writes.
 * @typedef {{ exposure: number, exposureAfter: number, stopped: boolean, assumed: string, method: string, fixes: Fix[] }} Plan
 * @typedef {{
 *   object: string, namespace: string, location: string, text: string, command: string, removes: number, estimated: boolean,
 *   affects: string[], affectsCount: number, takes: string, advice: string[], cautions: string[], alternatives: Fix[],
 * }} Fix
 */

/**
 * @param {import("./selection.js").Selection} selection
 * @param {import("./graph.js").AccessGraph} graph
 */
export function fixesView(selection, graph) {
  const { plan } = graph.source;
  const reaches = (/** @type {string} */ subject) => selection.question(graph).level(subject, start.own) < conditional;
  const bears = (/** @type {Fix} */ fix) => !selection.narrows || selection.has(fix.namespace) || fix.affects.some(reaches);
  const hidden = plan.fixes.filter((fix) => !bears(fix)).length;
  return [
    section(
      "The changes that remove the most",
      el("p.lead", total(plan)),
      el("p.muted", "Exposure counts pairs of a subject and a Secret that it reaches and is not meant to. ", plan.assumed),
      hidden > 0 && el("p.muted", `The filters leave out ${count(hidden, "change")}. The figures are those of the whole report.`),
      plan.fixes.map((fix, i) => bears(fix) && el("article.item", change(fix, `${i + 1}.`))),
      plan.exposure > 0 && el("p.muted", plan.method),
    ),
  ];
}

/** @param {Plan} plan */
function total({ exposure, exposureAfter, stopped, fixes }) {
  if (exposure === 0) return "No exposure is seen.";
  if (fixes.length > 0) return `${count(fixes.length, "change")}: exposure falls from ${exposure} to ${exposureAfter}.`;
  return `The exposure is ${exposure}. ${stopped ? "The search stopped before it found a change." : "No permitted change cuts any of it."}`;
}

/**
 * @param {Fix} fix
 * @param {string} label
 * @returns {import("./dom.js").Child[]}
 */
function change(fix, label) {
  const shown = 6;
  const unnamed = fix.affectsCount - shown;
  const from =
    unnamed > 1 ? [...someNamed(fix.affects.slice(0, shown), shown), ` and ${unnamed} more`] : someNamed(fix.affects, shown);
  return [
    el("h3", `${label} `, el("code", fix.object), " ", muted(fix.location)),
    el("p", el("strong", `Removes ${fix.estimated ? "about " : ""}${fix.removes} of the exposure: `), advice(fix.text), "."),
    fix.command && el("p", el("code", fix.command)),
    el("p.muted", "Takes from ", from, `: ${fix.takes}.`),
    ...fix.advice.map((text) => el("p.muted", advice(text))),
    ...fix.cautions.map((text) => el("p.banner", advice(text))),
    ...fix.alternatives.map((other) => el("div.alternative", change(other, "Or:"))),
  ];
}
