import { flag } from "./graph.js";

/**
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {number} Start the flags that a chain's first edge must not have
 */

/** What a chain may begin with: any edge, the subject's own rights, or those of them that Kubernetes does not give it. */
export const start = { any: 0, own: flag.member, granted: flag.member | flag.builtin };

/** Levels, by their places in the list in words.js. Direct is 0. */
export const indirect = 1;
export const conditional = 2;

/** What a search backward gives a vertex that does not lead to its ends. It is weaker than every level. */
export const never = 3;

/**
 * Searches backward, and gives for each vertex the strongest level at which it leads to one of some ends.
 * @param {AccessGraph} graph
 * @param {number[]} ends
 */
export function levelsTo(graph, ends) {
  const { first, edges } = graph.incomingEdges();
  const levels = new Uint8Array(graph.size).fill(never);
  const queues = [[...ends], [], []];
  for (const [level, queue] of queues.entries()) {
    for (const to of queue) {
      if (levels[to] !== never) continue;
      levels[to] = level;
      for (let i = first[to]; i < first[to + 1]; i++) {
        const from = graph.from[edges[i]];
        if (levels[from] === never) queues[Math.max(level, graph.flags[edges[i]] & flag.level)].push(from);
      }
    }
  }
  return levels;
}

/**
 * Gives the strongest level at which some of a vertex's edges lead to the ends of a search backward.
 * @param {AccessGraph} graph
 * @param {number} vertex
 * @param {Start} by
 * @param {Uint8Array} levels
 */
export function levelFrom(graph, vertex, by, levels) {
  let best = never;
  for (let edge = graph.first[vertex]; edge < graph.first[vertex + 1]; edge++) {
    const flags = graph.flags[edge];
    if (!(flags & by)) best = Math.min(best, Math.max(flags & flag.level, levels[graph.to[edge]]));
  }
  return best;
}

/** @type {WeakMap<Uint8Array, Map<number, number[]>>} */
const usefulEdges = new WeakMap();

/**
 * Lists the edges of a vertex that lead to the ends of a search backward. They are kept, since each reader's chain may
 * pass the same hub, and few of a hub's thousands of edges lead there.
 * @param {AccessGraph} graph
 * @param {number} vertex
 * @param {Uint8Array} toward
 */
function edgesToward(graph, vertex, toward) {
  const byVertex = usefulEdges.get(toward) ?? new Map();
  usefulEdges.set(toward, byVertex);
  if (!byVertex.has(vertex)) {
    const edges = [];
    for (let edge = graph.first[vertex]; edge < graph.first[vertex + 1]; edge++) {
      if (toward[graph.to[edge]] !== never) edges.push(edge);
    }
    byVertex.set(vertex, edges);
  }
  return /** @type {number[]} */ (byVertex.get(vertex));
}

/**
 * Searches forward, fewest steps first, and breaks ties as internal/graph/witness.go does.
 * It gives the edge by which it came to each vertex, in the order of the visits.
 * @param {AccessGraph} graph
 * @param {{ from: number[], level: number, by: Start, toward: Uint8Array, until?: Set<number> }} search
 *   toward is a search backward, and keeps this one to the vertices that matter. It ends early at any vertex of until.
 */
export function explore(graph, { from, level, by, toward, until }) {
  /** @type {Map<number, number>} */
  const cameBy = new Map();
  /** @type {number[]} */
  let near = [];
  /** @type {number[]} */
  let later = [];
  /** @type {(vertex: number, barred: Start) => void} */
  const leave = (vertex, barred) => {
    for (const edge of edgesToward(graph, vertex, toward)) {
      const flags = graph.flags[edge];
      const to = graph.to[edge];
      if (toward[to] > level || (flags & flag.level) > level || flags & barred || cameBy.has(to)) continue;
      (flags & flag.step ? later : near).push(edge);
    }
  };
  for (const vertex of from) leave(vertex, by);
  const firstEdges = new Set([...near, ...later]);
  while (near.length + later.length > 0) {
    for (const edge of near) {
      const at = graph.to[edge];
      if (cameBy.has(at)) continue;
      cameBy.set(at, edge);
      if (until?.has(at)) return { cameBy, firstEdges };
      leave(at, start.any);
    }
    near = later.sort((a, b) => (graph.flags[a] & flag.level) - (graph.flags[b] & flag.level));
    later = [];
  }
  return { cameBy, firstEdges };
}

/**
 * Gives the edges of a chain with the fewest steps from a vertex to one of some ends, or none where there is no chain.
 * @param {AccessGraph} graph
 * @param {Parameters<typeof explore>[1] & { until: Set<number> }} search
 */
export function shortestPath(graph, search) {
  const { cameBy, firstEdges } = explore(graph, search);
  const end = [...search.until].find((vertex) => cameBy.has(vertex));
  const path = [];
  // A chain may come back through its own subject, so it is known to have begun only by its first edge.
  let edge = end === undefined ? undefined : cameBy.get(end);
  while (edge !== undefined) {
    path.push(edge);
    edge = firstEdges.has(edge) ? undefined : cameBy.get(graph.from[edge]);
  }
  return path.reverse();
}
