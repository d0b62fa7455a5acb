// The answer of fix.

import { advice, el, section } from "./dom.js";
import { atMost } from "./lists.js";
import { muted, named, someNamed } from "./parts.js";
import { conditional, start } from "./search.js";
import { count } from "./words.js";

/**
 * What internal/report/html_plan.go writes.
 * @typedef {{ exposure: number, exposureAfter: number, stopped: boolean, assumed: string, method: string, fixes: Fix[], guards: Guard[] }} Plan
 * @typedef {{ secret: string, stops: string[], removes: number, command: string }} Guard
 * @typedef {{
 *   object: string, namespace: string, location: string, text: string, command: string, removes: number, estimated: boolean,
 *   affects: string[], affectsCount: number, takes: string, advice: string[], cautions: string[], alternatives: Fix[],
 * }} Fix
 */

/**
 * Gives the changes and the guards that bear on the selected Secrets.
 * @param {import("./selection.js").Selection} selection
 * @param {import("./graph.js").AccessGraph} graph
 */
export function remediesIn(selection, graph) {
  const { fixes, guards } = graph.source.plan;
  const reaches = (/** @type {string} */ subject) => selection.question(graph).level(subject, start.own) < conditional;
  return {
    fixes: fixes.filter((fix) => !selection.narrows || selection.has(fix.namespace, graph.cluster) || fix.affects.some(reaches)),
    guards: guards.filter((guard) => selection.hasSecrets(guard.secret, graph.cluster)),
  };
}

/**
 * @param {import("./selection.js").Selection} selection
 * @param {import("./graph.js").AccessGraph} graph
 */
export function fixesView(selection, graph) {
  const { plan } = graph.source;
  const { fixes, guards } = remediesIn(selection, graph);
  const hidden = plan.fixes.length - fixes.length;
  return [
    section(
      "The changes that remove the most",
      el("p.lead", total(plan)),
      el("p.muted", "Exposure counts pairs of a subject and a Secret that it reaches and is not meant to. ", plan.assumed),
      hidden > 0 && el("p.muted", `The filters leave out ${count(hidden, "change")}. The figures are those of the whole report.`),
      fixes.map((fix) => el("article.item", change(fix, `${plan.fixes.indexOf(fix) + 1}.`))),
      plan.exposure > 0 && el("p.muted", plan.method),
    ),
    guards.length > 0 && section("Or leave the teams at work, with an admission policy", guards.map(guardEntry)),
  ];
}

/** @param {Guard} guard */
function guardEntry({ secret, stops, removes, command }) {
  return el(
    "article.item",
    el("h3", "Guard ", named(secret)),
    el(
      "p",
      el("strong", `Removes ${removes} of the exposure. `),
      "It stops ",
      someNamed(stops, atMost(6)),
      ", and takes no right away.",
    ),
    el("p", el("code", command)),
  );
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
