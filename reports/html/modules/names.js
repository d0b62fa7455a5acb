// Finds what someone means by the text in the look-up.

import { everything, splitScope } from "./scope.js";
import { parseSubject, partsOf } from "./subject.js";

/** @typedef {import("./graph.js").AccessGraph} AccessGraph */
/** @typedef {{ kind: "subject" | "scope", name: string }} Meaning */

/**
 * Lists the subjects and scopes that a text can stand for, the likeliest first. A scope is told by its kind.
 * @param {AccessGraph[]} graphs
 * @param {string} text
 * @returns {Meaning[]}
 */
export function meaningsOf(graphs, text) {
  const subject = (/** @type {string} */ name) => /** @type {const} */ ({ kind: "subject", name });
  const scope = (/** @type {string} */ name) => /** @type {const} */ ({ kind: "scope", name });
  const written = parseSubject(text);
  if (written) return [subject(written)];
  const secret = /^secret[: ](.+\/.+)$/i.exec(text);
  if (secret) return [scope(secret[1])];

  // An identity provider's prefix, such as oidc:, is easily left out.
  const lower = text.toLowerCase();
  const isCalled = (/** @type {string} */ name) => name === lower || (name.endsWith(`:${lower}`) && !name.startsWith("system:"));
  const called = graphs.flatMap((graph) => [...graph.bySubject.keys()].filter((one) => isCalled(partsOf(one)[1].toLowerCase())));
  const subjects = [...new Set(called)].map(subject);
  if (/^[^/:@\s]+\/[^/\s]+$/.test(text)) {
    const isHeld = graphs.some((graph) => graph.named().has(text)) || splitScope(text).includes("*");
    return isHeld ? [scope(text), ...subjects] : [...subjects, scope(text)];
  }
  const all = [...(graphs.some((graph) => graph.owners.has(text)) ? [scope(`${text}/*`)] : []), ...subjects];
  if (all.length > 0) return all;
  if (text.startsWith("system:serviceaccounts")) return [subject(`group:${text}`)];
  const isUsername = /^\S+@\S+\.\S+$|^arn:/.test(text) || graphs.some((graph) => graph.alsoIs(`user:${text}`).length > 0);
  return isUsername ? [subject(`user:${text}`)] : [];
}

/**
 * Tells whether a cluster's input has a name.
 * @param {AccessGraph} graph
 * @param {Meaning} meaning
 */
export function knows(graph, { kind, name }) {
  if (kind === "subject") return graph.bySubject.has(name) || graph.alsoIs(name).some((other) => other.startsWith("user:"));
  const [namespace, secret] = splitScope(name);
  if (secret === "*") return name === everything || graph.owners.has(namespace);
  return namespace === "*" ? [...graph.named()].some((one) => one.endsWith(`/${secret}`)) : graph.named().has(name);
}

/** @param {AccessGraph[]} graphs */
function namesOf(graphs) {
  const all = graphs.flatMap((graph) => [
    ...graph.namespaces.map((ns) => `${ns.name}/*`),
    ...graph.named(),
    ...graph.bySubject.keys(),
  ]);
  return graphs.length > 1 ? [...new Set(all)] : all;
}

/**
 * Lists the names that have some text in them.
 * @param {AccessGraph[]} graphs
 * @param {string} text
 */
export function namesWith(graphs, text) {
  const lower = text.toLowerCase();
  return namesOf(graphs).filter((name) => name.toLowerCase().includes(lower));
}

/** Gives a name without its kind, namespace or prefix. */
const lastPart = (/** @type {string} */ name) => name.slice(Math.max(name.lastIndexOf(":"), name.lastIndexOf("/")) + 1);

/**
 * Lists the names that some text may be a slip for, the nearest first. A name is near if it takes few edits, with or
 * without its kind and prefix. So is the same name of another kind or in another namespace.
 * @param {AccessGraph[]} graphs
 * @param {string} text
 */
export function namesNear(graphs, text) {
  const plain = (/** @type {string} */ name) => name.toLowerCase().replace(/\/\*$/, "");
  const typed = plain(text);
  const own = lastPart(typed);
  const most = own.length > 11 ? 3 : own.length > 3 ? 2 : 1;
  const unprefixed = (/** @type {string} */ name) => name.slice(name.lastIndexOf(":") + 1);
  const near = namesOf(graphs).flatMap((name) => {
    const edits = editsBetween(unprefixed(typed), unprefixed(plain(name)), most);
    const isNamesake = own !== "default" && lastPart(plain(name)) === own;
    return edits <= most || isNamesake ? { name, edits } : [];
  });
  return near.sort((a, b) => a.edits - b.edits).map(({ name }) => name);
}

/**
 * Counts the letters that must be added, dropped, changed or swapped with a neighbour. It stops at one past the most.
 * @param {string} a
 * @param {string} b
 * @param {number} most
 * @returns {number}
 */
function editsBetween(a, b, most) {
  if (a === b) return 0;
  if (most === 0 || Math.abs(a.length - b.length) > most) return most + 1;
  let i = 0;
  while (a[i] === b[i]) i++;
  const after = (/** @type {number} */ inA, /** @type {number} */ inB) =>
    editsBetween(a.slice(i + inA), b.slice(i + inB), most - 1);
  const isSwap = a[i] === b[i + 1] && a[i + 1] === b[i];
  return 1 + Math.min(after(1, 1), after(1, 0), after(0, 1), isSwap ? after(2, 2) : most);
}
