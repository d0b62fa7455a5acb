// A scope is some Secrets, written NAMESPACE/NAME. Either half may be *.

export const everything = "*/*";

/** The name that stands for the Secrets of a namespace which the input does not name. */
export const others = "(any other)";

/**
 * @param {string} scope
 * @returns {[namespace: string, name: string]}
 */
export function splitScope(scope) {
  const slash = scope.indexOf("/");
  return [scope.slice(0, slash), scope.slice(slash + 1)];
}

/** @param {string} scope */
export function namespaceOf(scope) {
  return splitScope(scope)[0];
}

/** @param {string} scope */
export function isOne(scope) {
  return !splitScope(scope).includes("*");
}

/**
 * Lists the scopes that cover a scope, widest first and itself last.
 * @param {string} scope
 */
export function covers(scope) {
  const [namespace, name] = splitScope(scope);
  return [...new Set([everything, `${namespace}/*`, `*/${name}`, scope])];
}

/**
 * Gives the part of a scope that lies in another, which it overlaps.
 * @param {string} scope
 * @param {string} other
 */
export function within(scope, other) {
  const wide = splitScope(other);
  return splitScope(scope)
    .map((half, i) => (half === "*" ? wide[i] : half))
    .join("/");
}

/**
 * @param {string} a
 * @param {string} b
 */
export function overlap(a, b) {
  return within(a, b) === within(b, a);
}

/**
 * Tells whether a scope may hold a Secret that fits a pattern, with or without the suffix that Kustomize generates.
 * mayHoldProtected in internal/allowlist is the original.
 * @param {string} scope
 * @param {string} pattern
 */
export function mayHold(scope, pattern) {
  const [namespace, name] = splitScope(scope);
  const [namespaces, names] = splitScope(pattern).map((half) => {
    const literals = half.split("*").map((literal) => literal.replace(/\W/g, "\\$&"));
    return new RegExp(`^${literals.join(".*")}$`);
  });
  const stableName = name.replace(/-[245-9bcdfghkmt]{10}$/, "");
  return (namespace === "*" || namespaces.test(namespace)) && (name === "*" || names.test(name) || names.test(stableName));
}

/** @param {string} scope */
export function phrase(scope) {
  const [namespace, name] = splitScope(scope);
  if (scope === everything) return "every Secret in the cluster";
  if (name === "*") return `every Secret in ${namespace}`;
  if (name === others) return `any unguarded Secret in ${namespace}`;
  return namespace === "*" ? `Secret ${name} in every namespace` : `Secret ${scope}`;
}
