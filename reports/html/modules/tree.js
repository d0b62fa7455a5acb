// Finds the chains of many subjects to the same Secrets by one search backward, as internal/graph/tree.go does.

import { flag } from "./graph.js";

/**
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {ReturnType<typeof treeTo>} Tree
 */

/** What a tree has in place of an edge, for a vertex that is an end, and for one that leads to none. */
const atEnd = -1;
const nowhere = -2;

/** @type {(graph: AccessGraph, edge: number) => number} */
const lengthOf = (graph, edge) => (graph.flags[edge] & flag.step ? 1 : 0);

/**
 * Searches backward, and gives for each vertex the next edge of its way to some ends, and the steps of that way.
 * Of two ways that are equally long, the one with the stronger last step wins, and then the earlier edge.
 * @param {AccessGraph} graph
 * @param {Set<number>} ends
 * @param {number} level
 */
export function treeTo(graph, ends, level) {
  const { first, edges } = graph.incomingEdges();
  const next = new Int32Array(graph.size).fill(nowhere);
  const steps = new Int32Array(graph.size);
  const lastLevel = new Uint8Array(graph.size);
  for (const end of ends) next[end] = atEnd;
  /** @type {(to: number, edge: number, queues: number[][]) => void} */
  const arrive = (to, edge, queues) => {
    const from = graph.from[edge];
    const length = lengthOf(graph, edge);
    const last = steps[to] === 0 && length === 1 ? graph.flags[edge] & flag.level : lastLevel[to];
    const order = next[from] === nowhere ? -1 : steps[to] + length - steps[from] || last - lastLevel[from];
    if (order < 0) {
      next[from] = edge;
      steps[from] = steps[to] + length;
      lastLevel[from] = last;
      queues[length].push(from);
    } else if (order === 0 && length === 1) {
      next[from] = Math.min(next[from], edge);
    }
  };
  // The queues hold the vertices at this many steps, and those at one more.
  for (let queues = [[...ends], []]; queues[0].length > 0; queues = [queues[1], []]) {
    for (const to of queues[0]) {
      for (const edge of edges.subarray(first[to], first[to + 1])) {
        if ((graph.flags[edge] & flag.level) <= level) arrive(to, edge, queues);
      }
    }
  }
  return { next, steps };
}

/**
 * Gives the edges of a chain with the fewest steps from any of some vertices to a tree's ends, or none where there is no chain.
 * @param {AccessGraph} graph
 * @param {Tree} tree
 * @param {{ from: number[], level: number, by: import("./search.js").Start }} search
 */
export function pathInTree(graph, { next, steps }, { from, level, by }) {
  const stepsBy = (/** @type {number} */ edge) => lengthOf(graph, edge) + steps[graph.to[edge]];
  let first = nowhere;
  for (const vertex of from) {
    for (let edge = graph.first[vertex]; edge < graph.first[vertex + 1]; edge++) {
      const flags = graph.flags[edge];
      const isUsable = next[graph.to[edge]] !== nowhere && (flags & flag.level) <= level && !(flags & by);
      if (isUsable && (first === nowhere || stepsBy(edge) < stepsBy(first))) first = edge;
    }
  }
  const path = [];
  for (let edge = first; edge >= 0; edge = next[graph.to[edge]]) path.push(edge);
  return path;
}
