/**
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun) {
  const plural = noun.endsWith("y") ? `${noun.slice(0, -1)}ies` : `${noun}s`;
  return `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
}

/** @param {string[]} items */
export function list(items) {
  return new Intl.ListFormat("en-GB").format(items);
}

/**
 * Names the first few of some items, and counts the rest.
 * @param {string[]} items
 * @param {number} most
 */
export function some(items, most) {
  return list(items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items);
}

export const severities = ["critical", "high", "medium", "low", "info"];

/** The levels, strongest first. A search knows each by its place here. */
export const levels = ["direct", "indirect", "conditional"];

/** @type {Record<string, string>} */
export const meanings = {
  direct: "RBAC lets it read the Secret.",
  indirect: "It gets there by steps that its rights allow, such as starting a pod.",
  conditional: "It gets there only if something holds that the input does not show.",
  closed: "Its rights would allow the step, and an admission policy refuses it.",
};
