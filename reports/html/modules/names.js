// Finds what someone means by the text in the look-up.

import { splitScope } from "./scope.js";
import { parseSubject, partsOf } from "./subject.js";

/** @typedef {import("./graph.js").AccessGraph} AccessGraph */

/**
 * Lists the subjects and scopes that a text can stand for, the likeliest first. A scope is told by its kind.
 * @param {AccessGraph} graph
 * @param {string} text
 * @returns {{ kind: "subject" | "scope", name: string }[]}
 */
export function meaningsOf(graph, text) {
  const subject = (/** @type {string} */ name) => /** @type {const} */ ({ kind: "subject", name });
  const scope = (/** @type {string} */ name) => /** @type {const} */ ({ kind: "scope", name });
  const written = parseSubject(text);
  if (written) return [subject(written)];
  const secret = /^secret[: ](.+\/.+)$/i.exec(text);
  if (secret) return [scope(secret[1])];

  // An identity provider's prefix, such as oidc:, is easily left out.
  const lower = text.toLowerCase();
  const isCalled = (/** @type {string} */ name) => name === lower || (name.endsWith(`:${lower}`) && !name.startsWith("system:"));
  const subjects = graph.identities
    .filter((identity) => isCalled(partsOf(identity.subject)[1].toLowerCase()))
    .map((one) => subject(one.subject));
  if (/^[^/:@\s]+\/[^/\s]+$/.test(text)) {
    const isHeld = graph.secrets().has(text) || splitScope(text).includes("*");
    return isHeld ? [scope(text), ...subjects] : [...subjects, scope(text)];
  }
  const all = [...(graph.owners.has(text) ? [scope(`${text}/*`)] : []), ...subjects];
  if (all.length > 0) return all;
  if (text.startsWith("system:serviceaccounts")) return [subject(`group:${text}`)];
  return /^\S+@\S+\.\S+$/.test(text) ? [subject(`user:${text}`)] : [];
}

/**
 * Lists the names that have some text in them.
 * @param {AccessGraph} graph
 * @param {string} text
 */
export function namesWith(graph, text) {
  const lower = text.toLowerCase();
  const all = [
    ...graph.namespaces.map((ns) => `${ns.name}/*`),
    ...graph.secrets(),
    ...graph.identities.map((one) => one.subject),
  ];
  return all.filter((name) => name.toLowerCase().includes(lower));
}
