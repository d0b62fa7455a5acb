// The page has no state but its address, so that Back, reload and a link that is sent on all give the same view.

/** @typedef {Record<string, string>} Changes an empty value removes its key */

/** The keys that hold for every view. */
const selecting = ["cluster", "namespace", "owner"];

const current = () => new URLSearchParams(location.hash.slice(1));

/** @param {string} key */
export function get(key) {
  return current().get(key) ?? "";
}

/** The view that the address names. */
export function viewName() {
  return get("view") || "overview";
}

/**
 * @param {URLSearchParams} address
 * @param {Changes} changes
 */
function written(address, changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value) address.set(key, value);
    else address.delete(key);
  }
  // These need no escape in a fragment, and names are full of them.
  return `#${address.toString().replace(/%(2F|3A|40|2C)/g, decodeURIComponent)}`;
}

/**
 * Gives the address of this view with some changes.
 * @param {Changes} changes
 */
export function here(changes) {
  return written(current(), { view: viewName(), ...changes });
}

/**
 * Gives the address of another view of the same selection.
 * @param {string} view
 * @param {Changes} changes
 */
export function to(view, changes = {}) {
  return written(new URLSearchParams(), { view, ...Object.fromEntries(selecting.map((key) => [key, get(key)])), ...changes });
}

/**
 * Gives the address of this view with some filters changed, and so with every list at its start.
 * @param {Changes} filters
 */
export function filtered(filters) {
  const places = [...current().keys()].filter((key) => key.endsWith("-from"));
  return here({ ...Object.fromEntries(places.map((key) => [key, ""])), ...filters });
}
