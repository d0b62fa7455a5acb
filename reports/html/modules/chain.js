// Shows one chain, as a sentence or as boxes.

import { advice, el } from "./dom.js";
import { named } from "./parts.js";
import { phrase } from "./scope.js";
import { count } from "./words.js";

/** @typedef {import("./data.js").Step} Step */

/** @param {Step[]} steps */
export function sentence(steps) {
  const conditions = steps.flatMap((step) => step.condition || []);
  const words = steps.map((step) => step.text + (step.omitted ? ` → … ${count(step.omitted, "more step")} …` : "")).join(" → ");
  return conditions.length > 0 ? `${words}, if ${conditions.join(", and ")}` : words;
}

/**
 * Draws one chain, with the binding of each step.
 * @param {string} subject
 * @param {Step[]} steps
 * @param {string} secrets
 * @param {(name: string) => import("./dom.js").Child} link
 */
export function chain(subject, steps, secrets, link = (name) => named(name)) {
  const parts = steps.flatMap((step) => [
    el(
      `li.step.${step.level}`,
      step.text,
      step.grant && el("small", step.grant),
      step.condition && el("small", `Only if ${step.condition}.`),
      step.setting && el("small", "Opened by: ", advice(step.setting)),
      step.omitted > 0 && el("small", `… and ${count(step.omitted, "more step")}`),
    ),
    step.becomes && el("li.node", link(step.becomes)),
  ]);
  return el("ol.chain", el("li.node", link(subject)), parts, secrets && el("li.node.secret", phrase(secrets)));
}
