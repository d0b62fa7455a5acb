import { raw, records } from "./rows.js";

/**
 * @typedef {object} Step
 * @property {string} text
 * @property {string} grant
 * @property {string} condition
 * @property {string} level
 * @property {string} setting what opens an add-on's route
 * @property {string} becomes the subject that it leads to, if any
 * @property {string} [namespace] that of its right, where the page has found the step itself
 * @property {number} omitted how many steps after it are left out
 */

/** @type {Step[]} */
const steps = records(raw.steps, ["text", "grant", "condition", "level", "setting", "becomes"], ["omitted"]);

/** @param {{ rest: number[] }} record a finding, or gained or lost access */
export function chainOf(record) {
  return record.rest.map((i) => steps[i]);
}

/** In the terminal's order. Findings with the same entry have one cause, and the first of them stands for it. */
// biome-ignore format: The lines are those of htmlData.finding.
export const findings = records(raw.findings, [
  "severity", "rule", "status",
  "object", "namespace", "field", "location",
  "message", "fix", "subject", "secrets", "level",
  "cause", "through", "addon",
  "owner", "cluster", "exception", "expired",
], ["entry"]);

/** @typedef {typeof findings[number]} Finding */

/** @param {Finding} finding */
export function fingerprintOf(finding) {
  return raw.fingerprints[finding.index];
}

/** @param {Finding} finding */
export function isOpen(finding) {
  return finding.status === "new" || finding.status === "existing";
}

/** @param {import("./rows.js").Table} table */
function changes(table) {
  return records(table, ["subject", "secrets", "except", "level", "reason", "cluster", "members"], ["expected", "builtin"]);
}

/** The widest comes first. */
export const gained = changes(raw.gained);
export const lost = changes(raw.lost);

/** @typedef {typeof gained[number]} Change */

/** Who has joined or left a group since the baseline. */
export const memberChanges = records(raw.members, ["member", "verb", "group", "cluster"]);

export const ruleTitles = new Map(records(raw.rules, ["id", "title"]).map((rule) => [rule.id, rule.title]));

/** The chart values that narrow each add-on, by its title. */
export const chartValues = new Map(records(raw.addons, ["title", "narrow"]).map((addon) => [addon.title, addon.narrow]));
