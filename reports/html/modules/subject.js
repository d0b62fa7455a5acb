// A subject is written user:NAME, group:NAME, sa:NAMESPACE/NAME or node:NAME, as in internal/api/ident.

/**
 * @param {string} subject
 * @returns {[kind: string, name: string]}
 */
export function partsOf(subject) {
  const colon = subject.indexOf(":");
  return [subject.slice(0, Math.max(colon, 0)), subject.slice(colon + 1)];
}

/**
 * Gives the namespace of a ServiceAccount, and nothing for any other subject.
 * @param {string} subject
 */
export function accountNamespace(subject) {
  return subject.startsWith("sa:") ? subject.slice(3, subject.indexOf("/")) : "";
}

/**
 * Gives whoever authenticates under a name, which may be a ServiceAccount's or a node's.
 * @param {string} name
 */
export function userNamed(name) {
  const account = /^system:serviceaccount:([^:]+):([^:]+)$/.exec(name);
  if (account) return `sa:${account[1]}/${account[2]}`;
  return /^system:node:./.test(name) ? name.slice("system:".length) : `user:${name}`;
}

/**
 * Reads a subject as the command line does, and as a binding or a chain names it. It gives nothing for other text.
 * @param {string} text
 */
export function parseSubject(text) {
  const [, kind = "", name = ""] = /^(\w+)[: ](.+)$/.exec(text) ?? [];
  switch (kind.toLowerCase()) {
    case "user":
      return userNamed(name);
    case "group":
    case "node":
      return `${kind.toLowerCase()}:${name}`;
    case "sa":
    case "serviceaccount":
      return /^[^/]+\/./.test(name) ? `sa:${name}` : "";
    case "system":
      return userNamed(text).startsWith("user:") ? "" : userNamed(text);
    default:
      return "";
  }
}

/**
 * Gives the narrowest group that the API server always puts a subject in. The two widest groups have none.
 * @param {string} subject
 */
export function parentOf(subject) {
  if (subject === "group:system:authenticated" || subject === "group:system:unauthenticated") return "";
  if (subject === "user:system:anonymous") return "group:system:unauthenticated";
  if (subject.startsWith("sa:")) return `group:system:serviceaccounts:${accountNamespace(subject)}`;
  if (subject.startsWith("node:")) return "group:system:nodes";
  if (subject.startsWith("group:system:serviceaccounts:")) return "group:system:serviceaccounts";
  return "group:system:authenticated";
}

/**
 * Names a subject in a step.
 * @param {string} subject
 */
export function subjectInWords(subject) {
  const [kind, name] = partsOf(subject);
  if (subject === "node:*") return "a node";
  return kind === "sa" ? name : `${kind} ${name}`;
}

/**
 * Gives the form that all spellings and sessions of a cloud's principal share. inventory.CanonicalARN is the original.
 * @param {string} name
 */
export function canonicalName(name) {
  return name
    .toLowerCase()
    .replace(/^(arn:[^:]*):[^:]*(:[^:]*:[^:]*):assumed-role\/(?:.*\/)?([^/]*)\/[^/]*$/, "$1:iam$2:role/$3")
    .replace(/^(arn(?::[^:]*){4}:[^/]*)\/.*\//, "$1/");
}
