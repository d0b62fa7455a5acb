import { lazy, raw, records, runningSums } from "./rows.js";
import { covers, isOne, namespaceOf, others } from "./scope.js";
import { canonicalName, parentOf, partsOf, userNamed } from "./subject.js";

/** @typedef {import("./rows.js").Table} Table */

/**
 * What internal/report/html_graph.go writes. internal/api/access_graph.go says what each part means.
 * @typedef {{
 *   target: string, secretsKnown: boolean, degrees: number[], edges: Table, labels: Table, moves: Move[],
 *   turns: Table, grants: Table, identities: Table, aliases: Table, members: Table, scopes: Table, namespaces: Table, secrets: Table,
 *   uses: Table, signIns: Table, closed: Table, expected: Table, plan: import("./fixes.js").Plan,
 * }} RawGraph
 * @typedef {{ action: string[], onObject: string[], objectKind: string, reads: string, becomes: string, from: string }} Move
 * @typedef {AccessGraph["identities"][number]} Identity
 */

/** The bits of an edge's flags. The lowest two hold its level. */
export const flag = { level: 3, member: 4, builtin: 8, step: 16 };

/** One cluster's access graph. Edges are numbered, and those of vertex v run from first[v] up to first[v + 1]. */
export class AccessGraph {
  /** @param {RawGraph} source */
  constructor(source) {
    this.source = source;
    this.cluster = source.target;
    this.size = source.degrees.length;
    this.labels = records(source.labels, ["namespace", "name"], ["flags", "move", "turn", "grant"]);
    this.turns = records(source.turns, ["object", "condition", "reads", "becomes", "setting"]);
    this.grants = records(source.grants, ["binding", "role", "location", "holder", "cloud"]);
    this.to = runningSums(source.edges.columns[0]?.steps ?? []);
    this.labelOf = runningSums(source.edges.columns[1]?.steps ?? []);
    const flagsOf = this.labels.map((label) => label.flags | (label.move ? flag.step : 0));
    this.flags = this.labelOf.map((label) => flagsOf[label]);
    this.first = new Int32Array(this.size + 1);
    this.from = new Int32Array(this.to.length);
    for (let v = 0; v < this.size; v++) {
      this.first[v + 1] = this.first[v] + source.degrees[v];
      this.from.fill(v, this.first[v], this.first[v + 1]);
    }
    this.incomingEdges = lazy(() => incomingEdgesOf(this.to, this.size));

    this.identities = records(
      source.identities,
      ["subject", "category", "addon"],
      ["vertex", "missing", "secrets", "unexpected", "weight"],
    );
    this.bySubject = new Map(this.identities.map((identity) => [identity.subject, identity]));
    const aliases = records(source.aliases, ["subject"], ["vertex"]);
    this.subjectAt = new Map([...this.identities, ...aliases].map((identity) => [identity.vertex, identity.subject]));
    /** Those whom who-can may list. */
    this.readers = this.identities.filter((identity) => identity.category);
    this.members = new Map(records(source.members, ["group"]).map((row) => [row.group, textsAt(row.rest)]));
    this.expected = records(source.expected, ["reason"]).map((row) => ({
      reason: row.reason,
      scopes: new Set(textsAt(row.rest)),
    }));

    /** In the order of the command line. */
    this.scopes = records(source.scopes, ["namespace", "name"], ["vertex"]).map(({ namespace, name, vertex }, place) => ({
      namespace,
      name,
      vertex,
      place,
      scope: `${namespace}/${name}`,
    }));
    this.vertexOf = new Map(this.scopes.map((row) => [row.scope, row.vertex]));
    this.scopeAt = new Map(this.scopes.map((row) => [row.vertex, row]));

    /** The most exposed comes first. */
    this.namespaces = records(source.namespaces, ["name", "owner"], ["secrets", "readers", "outsiders", "exposure"]);
    this.owners = new Map(this.namespaces.map((namespace) => [namespace.name, namespace.owner]));
    this.secrets = lazy(() => new Set(records(source.secrets, ["namespace", "name"]).map((s) => `${s.namespace}/${s.name}`)));
    this.uses = lazy(() => records(source.uses, ["namespace", "name", "object", "how", "container", "location"]));
    /** The Secrets that the input holds, or that something in it names. */
    this.named = lazy(() => new Set([...this.secrets(), ...this.uses().map((u) => `${u.namespace}/${u.name}`)].filter(isOne)));
    /** The steps that admission policies refuse. */
    this.closed = records(source.closed, ["subject", "policy", "route"], ["to"]);
    this.signIns = records(source.signIns, ["identity", "canonical", "pattern"]).map(({ identity, canonical, pattern }) => ({
      identity,
      canonical,
      // A group's pattern is for the domain of an address.
      pattern: pattern ? new RegExp(pattern, identity.startsWith("group:") ? "i" : "") : undefined,
    }));
  }

  /**
   * Lists what else a user is: the cloud's principals that sign in under its name, and the group of its domain.
   * @param {string} subject
   */
  alsoIs(subject) {
    const [kind, name] = partsOf(subject);
    if (kind !== "user") return [];
    const canonical = canonicalName(name);
    const fitting = this.signIns.filter((signIn) => signIn.pattern?.test(name) ?? signIn.canonical === canonical);
    return [...new Set(fitting.map((signIn) => signIn.identity))].filter((identity) => identity !== subject);
  }

  /**
   * Lists the groups that a subject is known to be in, other than those that its name implies.
   * @param {string} subject
   */
  groupsOf(subject) {
    const selves = [subject, ...this.alsoIs(subject)];
    const listing = [...this.members].filter(([, names]) => names.some((name) => selves.includes(userNamed(name))));
    const all = new Set([...selves.slice(1), ...listing.map(([group]) => group)]);
    return [...all].filter((identity) => identity.startsWith("group:"));
  }

  /**
   * Lists the scopes that cover a scope and have a vertex, widest first. Where a policy refuses some Secrets of a
   * namespace, one vertex stands for all that the input does not name.
   * @param {string} scope
   */
  covering(scope) {
    const found = covers(scope).map((wider) => ({ scope: wider, vertex: this.vertexOf.get(wider) ?? -1 }));
    const unnamed = this.vertexOf.get(`${namespaceOf(scope)}/${others}`);
    if (unnamed !== undefined && isOne(scope) && !this.named().has(scope)) {
      const isRefused = this.closed.some((step) => step.to === this.vertexOf.get(scope));
      if (!isRefused) found.push({ scope, vertex: unnamed });
    }
    return found.filter(({ vertex }) => vertex >= 0);
  }

  /**
   * Gives a subject's vertex or, for one that the input does not name, that of the nearest group that it is in.
   * It is negative where that leads to no Secret.
   * @param {string} subject
   * @returns {number}
   */
  start(subject) {
    return this.bySubject.get(subject)?.vertex ?? this.start(parentOf(subject));
  }

  /** @param {number} edge */
  label(edge) {
    const { move, namespace, name, turn, grant } = this.labels[this.labelOf[edge]];
    return {
      move: this.source.moves[move],
      namespace,
      name,
      turn: this.turns[turn],
      grant: grant ? this.grants[grant] : undefined,
    };
  }
}

/** @param {number[]} indexes */
function textsAt(indexes) {
  return indexes.map((i) => raw.texts[i]);
}

/**
 * Lists edges by their ends: those into vertex v are edges[first[v]] up to edges[first[v + 1]].
 * @param {Int32Array} ends
 * @param {number} size
 */
function incomingEdgesOf(ends, size) {
  const first = new Int32Array(size + 1);
  for (const to of ends) first[to + 1]++;
  for (let v = 0; v < size; v++) first[v + 1] += first[v];
  const next = first.slice();
  const edges = new Int32Array(ends.length);
  for (let edge = 0; edge < ends.length; edge++) edges[next[ends[edge]]++] = edge;
  return { first, edges };
}

/** There is one for each cluster of the input, by its name, and none in the report of a fleet. */
export const graphs = new Map(raw.graphs.map((source) => [source.target, new AccessGraph(source)]));
