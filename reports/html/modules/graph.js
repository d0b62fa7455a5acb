import { lazy, raw, records } from "./rows.js";
import { parentOf } from "./subject.js";

/** @typedef {import("./rows.js").Rows} Rows */

/**
 * What internal/report/html_graph.go writes. internal/api/access_graph.go says what each part means.
 * @typedef {{
 *   target: string, secretsKnown: boolean, degrees: number[], edges: number[], labels: number[], moves: Move[],
 *   turns: Rows, grants: Rows, identities: Rows, aliases: Rows, members: Rows, scopes: Rows, namespaces: Rows, secrets: Rows,
 *   uses: Rows, expected: Rows, plan: import("./fixes.js").Plan,
 * }} RawGraph
 * @typedef {{ action: string[], onObject: string[], objectKind: string, reads: string, becomes: string, from: string }} Move
 * @typedef {AccessGraph["identities"][number]} Identity
 */

/** The bits of an edge's flags. The lowest two hold its level. */
export const flag = { level: 3, member: 4, builtin: 8, step: 16 };

const labelColumns = 6;

/** One cluster's access graph. Edges are numbered, and those of vertex v run from first[v] up to first[v + 1]. */
export class AccessGraph {
  /** @param {RawGraph} source */
  constructor(source) {
    this.source = source;
    this.size = source.degrees.length;
    this.first = new Int32Array(this.size + 1);
    this.from = new Int32Array(source.edges.length / 2);
    this.to = this.from.map((_, edge) => source.edges[2 * edge]);
    this.flags = Uint8Array.from(this.to, (_, edge) => {
      const at = labelColumns * source.edges[2 * edge + 1];
      return source.labels[at] | (source.labels[at + 1] ? flag.step : 0);
    });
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
    this.scopes = records(source.scopes, ["namespace", "name"], ["vertex"]).map((row, place) => ({
      ...row,
      place,
      scope: `${row.namespace}/${row.name}`,
    }));
    this.vertexOf = new Map(this.scopes.map((row) => [row.scope, row.vertex]));
    this.scopeAt = new Map(this.scopes.map((row) => [row.vertex, row]));

    /** The most exposed comes first. */
    this.namespaces = records(source.namespaces, ["name", "owner"], ["secrets", "readers", "outsiders", "exposure"]);
    this.owners = new Map(this.namespaces.map((namespace) => [namespace.name, namespace.owner]));
    this.secrets = lazy(() => new Set(records(source.secrets, ["namespace", "name"]).map((s) => `${s.namespace}/${s.name}`)));
    this.uses = lazy(() => records(source.uses, ["namespace", "name", "object", "how", "container", "location"]));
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
    const at = labelColumns * this.source.edges[2 * edge + 1];
    const [, move, namespace, name, turn, grant] = this.source.labels.slice(at, at + labelColumns);
    return {
      move: this.source.moves[move],
      namespace: raw.texts[namespace],
      name: raw.texts[name],
      turn: records([this.source.turns[turn]], ["object", "condition", "reads", "becomes", "setting"])[0],
      grant: grant ? records([this.source.grants[grant]], ["binding", "role", "location", "holder", "cloud"])[0] : undefined,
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
export const graphs = new Map(raw.graphs.map((source) => [source.target, lazy(() => new AccessGraph(source))]));
