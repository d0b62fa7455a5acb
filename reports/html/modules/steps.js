// Puts a path through an access graph into words, from the phrases that the routes in internal/graph declare.

import { flag } from "./graph.js";
import { phrase } from "./scope.js";
import { partsOf, subjectInWords } from "./subject.js";
import { levels } from "./words.js";

/**
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {ReturnType<AccessGraph["label"]>} Label
 * @typedef {import("./data.js").Step} Step
 */

/**
 * A step runs from an edge that uses a right up to the next identity, or to the next such edge.
 * @param {AccessGraph} graph
 * @param {string} subject
 * @param {number[]} path
 */
export function stepsOf(graph, subject, path) {
  const startsStep = (/** @type {number} */ i) => graph.flags[path[i]] & flag.step;
  /** @type {Step[]} */
  const steps = [];
  let actor = subject;
  /** @type {number | undefined} */
  let held;
  for (let i = 0; i < path.length; i++) {
    if (!startsStep(i)) {
      held = path[i];
      continue;
    }
    let end = i;
    while (end + 1 < path.length && !graph.subjectAt.has(graph.to[path[end]]) && !startsStep(end + 1)) end++;
    const step = describe(graph, actor, held, path.slice(i, end + 1));
    steps.push(step);
    actor = step.becomes || actor;
    held = undefined;
    i = end;
  }
  return steps;
}

/**
 * @param {AccessGraph} graph
 * @param {string} actor
 * @param {number | undefined} held the edge of the binding that led to the role whose right is used
 * @param {number[]} edges
 * @returns {Step}
 */
function describe(graph, actor, held, edges) {
  const labels = edges.map((edge) => graph.label(edge));
  const [first] = labels;
  const binding = held === undefined ? undefined : graph.label(held);
  const grant = binding?.grant ?? first.grant;
  // A cloud's grant may have a condition.
  const turns = [...(binding?.grant ? [binding] : []), ...labels].map((label) => label.turn);
  const end = graph.to[edges[edges.length - 1]];
  const becomes = graph.subjectAt.get(end) ?? "";
  const secrets = graph.scopeAt.get(end)?.scope;
  const words = turns.findLast((turn) => turn.reads || turn.becomes) ?? first.move;
  const outcome = becomes
    ? `${words.becomes} ${subjectInWords(becomes)}`
    : secrets && words.reads && `${words.reads} ${phrase(secrets)}`;
  const actionText = action(first, turns.findLast((turn) => turn.object)?.object ?? "");
  return {
    text: [grant?.cloud ? `${actionText} (by ${grant.cloud})` : actionText, outcome].filter(Boolean).join(" → "),
    grant: grantText(grant, first.move.from, actor),
    condition: turns.flatMap((turn) => turn.condition || []).join(", and "),
    level: levels[Math.max(...[held ?? edges[0], ...edges].map((edge) => graph.flags[edge] & flag.level))],
    setting: turns.findLast((turn) => turn.setting)?.setting ?? "",
    becomes,
    namespace: first.namespace,
    omitted: 0,
  };
}

/**
 * @param {Label} label
 * @param {string} object
 */
function action({ move, namespace, name }, object) {
  const named = object && move.onObject.length > 0 && (!move.objectKind || object.startsWith(`${move.objectKind} `));
  /** @type {Record<string, string>} */
  const slots = { namespace, name, object };
  return (named ? move.onObject : move.action).map((piece, i) => (i % 2 ? slots[piece] : piece)).join("");
}

/**
 * @param {Label["grant"]} grant
 * @param {string} from
 * @param {string} actor
 */
function grantText(grant, from, actor) {
  if (!grant) return "";
  const role = grant.cloud || [grant.binding, grant.role].filter(Boolean).join(" → ") + (from && ` (from ClusterRole ${from})`);
  const group = grant.holder && grant.holder !== actor ? `as a member of ${partsOf(grant.holder)[1]}` : "";
  return [[role, group].filter(Boolean).join(", "), grant.location].filter(Boolean).join(" · ");
}
