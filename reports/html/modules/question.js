// Answers as who-can and access do. internal/graph/query.go and readers.go are the originals, and a browser test compares them.

import { flag } from "./graph.js";
import { covers, mayHold, namespaceOf, others, phrase, splitScope, within } from "./scope.js";
import { conditional, explore, levelFrom, levelsTo, never, shortestPath, start } from "./search.js";
import { stepsOf } from "./steps.js";
import { parentOf } from "./subject.js";
import { pathInTree, treeTo } from "./tree.js";

/**
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {import("./search.js").Start} Start
 * @typedef {{ subject: string, secrets: string, level: number, by: Start }} Entry
 */

/** So many entries with the same Secrets and level share a search backward. Each search forward might pass a hub of all nodes. */
const crowd = 100;

/** @param {{ secrets: string, level: number }} entry */
const goalOf = ({ secrets, level }) => `${level} ${secrets}`;

/** A question about the Secrets of some scopes. Those are one scope, or the namespaces that a filter selects. */
export class Question {
  /** @type {Map<string, import("./tree.js").Tree>} */
  #trees = new Map();

  /**
   * @param {AccessGraph} graph
   * @param {string[]} asked
   */
  constructor(graph, asked) {
    this.graph = graph;
    this.asked = asked;
    const namespaces = new Set(asked.map(namespaceOf));
    const name = asked.length === 1 ? splitScope(asked[0])[1] : "*";
    const overlapping = graph.scopes.filter(
      (s) =>
        asked.length > 0 &&
        (s.namespace === "*" || namespaces.has("*") || namespaces.has(s.namespace)) &&
        (s.name === "*" || name === "*" || s.name === name),
    );
    const covering = asked.length > 0 ? graph.covering(asked.length === 1 ? asked[0] : "*/*") : [];
    this.ends = new Set([...overlapping, ...covering].map((s) => s.vertex));
    /** By vertex, the level at which it reaches any of what is asked. */
    this.any = levelsTo(graph, [...this.ends]);
    /** The same for each scope that covers all of it, widest first. Whoever reaches one of those needs no search. */
    this.whole = covering.map(({ scope, vertex }) => ({ scope, levels: levelsTo(graph, [vertex]) }));
  }

  /**
   * Lists the vertices at which a subject's chains begin.
   * @param {string} subject
   * @param {Start} by
   */
  #starts(subject, by) {
    const { graph } = this;
    const selves = by === start.any ? [subject, ...graph.alsoIs(subject)] : graph.bySubject.has(subject) ? [subject] : [];
    return selves.map((self) => graph.start(self)).filter((vertex) => vertex >= 0);
  }

  /**
   * Gives the strongest level at which a subject reaches any of the Secrets, or the ends of another search backward.
   * @param {string} subject
   * @param {Start} by
   */
  level(subject, by, levels = this.any) {
    return Math.min(never, ...this.#starts(subject, by).map((vertex) => levelFrom(this.graph, vertex, by, levels)));
  }

  /**
   * Tells whether some vertices reach all that is asked, at a level stronger than the given one.
   * @param {number[]} from
   * @param {number} level
   */
  #hasAllAbove(from, level) {
    return this.whole.some(({ levels }) => from.some((vertex) => levels[vertex] < level));
  }

  /**
   * Lists the steps to the Secrets that admission refuses to some subject, or else to all whom it keeps from them.
   * @param {string} subject
   */
  closed(subject = "") {
    const { graph } = this;
    const steps = graph.closed.filter((step) => this.any[step.to] < conditional);
    if (!subject) return steps.filter((step) => !this.#hasAllAbove(this.#starts(step.subject, start.own), conditional));
    const held = new Set([subject]);
    if (!this.#hasAllAbove(this.#starts(subject, start.any), conditional)) {
      for (let group = parentOf(subject); group; group = parentOf(group)) held.add(group);
      for (const group of graph.groupsOf(subject)) held.add(group);
    }
    return steps.filter((step) => held.has(step.subject));
  }

  /**
   * Lists the widest scopes that a subject reaches at each level, and at no stronger one.
   * @param {string} subject
   * @param {Start} by start.own for who-can, where a group stands for its members, and start.any for access
   * @param {number} weakest
   */
  entries(subject, by, weakest = conditional) {
    const from = this.#starts(subject, by);
    /** @type {Entry[]} */
    const entries = [];
    for (let level = this.level(subject, by); level <= weakest; level++) {
      if (this.#hasAllAbove(from, level)) break;
      const widest = this.whole.find(({ levels }) => this.level(subject, by, levels) <= level);
      for (const secrets of widest ? [widest.scope] : this.#added(from, level, by)) entries.push({ subject, secrets, level, by });
    }
    return entries;
  }

  /**
   * @param {number[]} from
   * @param {number} level
   * @param {Start} by
   */
  #added(from, level, by) {
    const reached = this.#reached(from, level, by);
    const stronger = level > 0 ? this.#reached(from, level - 1, start.any) : new Set();
    return [...reached].filter(
      (scope) => !covers(scope).some((wider) => stronger.has(wider) || (wider !== scope && reached.has(wider))),
    );
  }

  /**
   * @param {number[]} from
   * @param {number} level
   * @param {Start} by
   */
  #reached(from, level, by) {
    const { cameBy } = explore(this.graph, { from, level, by, toward: this.any });
    const found = [...cameBy.keys()].flatMap((vertex) => (this.ends.has(vertex) && this.graph.scopeAt.get(vertex)) || []);
    return new Set(found.sort((a, b) => a.place - b.place).map((s) => s.scope));
  }

  /** @param {string} secrets */
  #endsOf(secrets) {
    return new Set(this.graph.covering(secrets).map(({ vertex }) => vertex));
  }

  /**
   * Gives many entries their chains.
   * @param {Entry[]} entries
   */
  explainAll(entries) {
    for (const [goal, alike] of Map.groupBy(entries, goalOf)) {
      if (alike.length < crowd || this.#trees.has(goal)) continue;
      this.#trees.set(goal, treeTo(this.graph, this.#endsOf(alike[0].secrets), alike[0].level));
    }
    return entries.map((entry) => ({ subject: entry.subject, ...this.explain(entry) }));
  }

  /**
   * Gives an entry its chain, and prefers one that starts with a binding of the subject's own.
   * @param {Entry} entry
   */
  explain({ subject, secrets, level, by }) {
    const { graph } = this;
    const tree = this.#trees.get(goalOf({ secrets, level }));
    const search = (/** @type {Start} */ by) => {
      const origin = { from: this.#starts(subject, by), level, by };
      return tree
        ? pathInTree(graph, tree, origin)
        : shortestPath(graph, { ...origin, toward: this.any, until: this.#endsOf(secrets) });
    };
    const granted = this.level(subject, start.granted) <= level ? search(start.granted) : [];
    const path = granted.length > 0 ? granted : search(by);
    const own = path.find((edge) => !(graph.flags[edge] & flag.member)) ?? path[0];
    const holder = graph.label(own).grant?.holder ?? "";
    const part = this.asked.length === 1 ? within(secrets, this.asked[0]) : secrets;
    const forbidden = this.#overruled(subject, part) && (!graph.bySubject.has(holder) || this.#overruled(holder, part));
    // A chain to a Secret that the input does not name ends at the vertex of all those.
    const unnamed = phrase(`${namespaceOf(secrets)}/${others}`);
    return {
      steps: stepsOf(graph, subject, path).map((step) => ({ ...step, text: step.text.replace(unnamed, () => phrase(secrets)) })),
      expected: forbidden ? undefined : (this.#expected(subject, part) ?? this.#expected(holder, part)),
    };
  }

  /**
   * @param {string} subject
   * @param {string} scope
   */
  #expected(subject, scope) {
    return this.#parts(subject).find((part) => part.reason && covers(scope).some((wider) => part.scopes.has(wider)));
  }

  /**
   * Tells whether protect forbids a subject some of a scope. The part that has no reason holds those patterns.
   * @param {string} subject
   * @param {string} scope
   */
  #overruled(subject, scope) {
    return this.#parts(subject).some((part) => !part.reason && [...part.scopes].some((pattern) => mayHold(scope, pattern)));
  }

  /** @param {string} subject */
  #parts(subject) {
    return this.graph.bySubject.get(subject)?.rest.map((i) => this.graph.expected[i]) ?? [];
  }
}

/** @type {{ graph: AccessGraph, key: string, question: Question }[]} */
const recent = [];

/**
 * Gives the question about some scopes. The last few are kept, since every key that is typed asks them again.
 * @param {AccessGraph} graph
 * @param {string[]} asked
 */
export function ask(graph, asked) {
  const key = asked.join("\n");
  const known = recent.find((one) => one.graph === graph && one.key === key);
  if (known) return known.question;
  const question = new Question(graph, asked);
  recent.unshift({ graph, key, question });
  recent.length = Math.min(recent.length, 4);
  return question;
}
