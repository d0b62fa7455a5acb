// Answers as who-can and access do. internal/graph/query.go and readers.go are the originals, and a browser test compares them.

import { flag } from "./atlas.js";
import { covers, halves, mayHold, within } from "./scope.js";
import { conditional, explore, levelFrom, levelsTo, never, shortestPath, start } from "./search.js";
import { stepsOf } from "./steps.js";

/**
 * @typedef {import("./atlas.js").Atlas} Atlas
 * @typedef {import("./search.js").Start} Start
 * @typedef {{ subject: string, secrets: string, level: number, by: Start }} Entry
 */

/** A question about the Secrets of some scopes. Those are one scope, or the namespaces that a filter selects. */
export class Question {
  /**
   * @param {Atlas} atlas
   * @param {string[]} asked
   */
  constructor(atlas, asked) {
    this.atlas = atlas;
    this.asked = asked;
    const namespaces = new Set(asked.map((scope) => halves(scope)[0]));
    const name = asked.length === 1 ? halves(asked[0])[1] : "*";
    const overlapping = atlas.scopes.filter(
      (s) =>
        asked.length > 0 &&
        (s.namespace === "*" || namespaces.has("*") || namespaces.has(s.namespace)) &&
        (s.name === "*" || name === "*" || s.name === name),
    );
    this.ends = new Set(overlapping.map((s) => s.vertex));
    /** By vertex, the level at which it reaches any of what is asked. */
    this.any = levelsTo(atlas, [...this.ends]);
    /** The same for each scope that covers all of it, widest first. Whoever reaches one of those needs no search. */
    this.whole = covers(asked.length === 1 ? asked[0] : "*/*").flatMap((scope) => {
      const vertex = atlas.vertexOf.get(scope);
      return vertex === undefined ? [] : [{ scope, levels: levelsTo(atlas, [vertex]) }];
    });
  }

  /**
   * Gives the strongest level at which a subject reaches any of the Secrets.
   * @param {string} subject
   * @param {Start} by
   */
  level(subject, by) {
    const vertex = this.atlas.start(subject);
    return vertex < 0 || (by !== start.any && !this.atlas.bySubject.has(subject))
      ? never
      : levelFrom(this.atlas, vertex, by, this.any);
  }

  /**
   * Lists the widest scopes that a subject reaches at each level, and at no stronger one.
   * @param {string} subject
   * @param {Start} by start.own for who-can, where a group stands for its members, and start.any for access
   * @param {number} weakest
   */
  entries(subject, by, weakest = conditional) {
    const from = this.atlas.start(subject);
    /** @type {Entry[]} */
    const entries = [];
    for (let level = this.level(subject, by); level <= weakest; level++) {
      if (this.whole.some(({ levels }) => levels[from] < level)) break;
      const widest = this.whole.find(({ levels }) => levelFrom(this.atlas, from, by, levels) <= level);
      for (const secrets of widest ? [widest.scope] : this.#added(from, level, by)) entries.push({ subject, secrets, level, by });
    }
    return entries;
  }

  /**
   * @param {number} from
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
   * @param {number} from
   * @param {number} level
   * @param {Start} by
   */
  #reached(from, level, by) {
    const { trails } = explore(this.atlas, { from, level, by, toward: this.any });
    const found = [...trails.keys()].flatMap((vertex) => (this.ends.has(vertex) && this.atlas.scopeAt.get(vertex)) || []);
    return new Set(found.sort((a, b) => a.place - b.place).map((s) => s.scope));
  }

  /**
   * Gives an entry its chain, and prefers one that starts with a binding of the subject's own.
   * @param {Entry} entry
   */
  explain({ subject, secrets, level, by }) {
    const { atlas } = this;
    const search = {
      from: atlas.start(subject),
      level,
      toward: this.any,
      until: new Set(covers(secrets).map((scope) => atlas.vertexOf.get(scope))),
    };
    const granted = this.level(subject, start.granted) <= level ? shortestPath(atlas, { ...search, by: start.granted }) : [];
    const path = granted.length > 0 ? granted : shortestPath(atlas, { ...search, by });
    const own = path.find((edge) => !(atlas.flags[edge] & flag.member)) ?? path[0];
    const holder = atlas.label(own).grant?.holder ?? "";
    const part = this.asked.length === 1 ? within(secrets, this.asked[0]) : secrets;
    const forbidden = this.#overruled(subject, part) && (!atlas.bySubject.has(holder) || this.#overruled(holder, part));
    return {
      steps: stepsOf(atlas, subject, path),
      builtin: Boolean(atlas.flags[own] & flag.builtin),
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
    return this.atlas.bySubject.get(subject)?.rest.map((i) => this.atlas.expected[i]) ?? [];
  }
}

/** @type {{ atlas: Atlas, key: string, question: Question }[]} */
const recent = [];

/**
 * Gives the question about some scopes. The last few are kept, since every key that is typed asks them again.
 * @param {Atlas} atlas
 * @param {string[]} asked
 */
export function ask(atlas, asked) {
  const key = asked.join("\n");
  const known = recent.find((one) => one.atlas === atlas && one.key === key);
  if (known) return known.question;
  const question = new Question(atlas, asked);
  recent.unshift({ atlas, key, question });
  recent.length = Math.min(recent.length, 4);
  return question;
}
