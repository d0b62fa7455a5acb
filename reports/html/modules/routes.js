// Draws the readers of some Secrets as one graph that ends at them. Each identity and each step is drawn once.
// It is made of boxes and borders, so that it wraps, prints and is read aloud like any text.

import { el } from "./dom.js";
import { atMost, fold, isUnfolded, sectionWidth } from "./lists.js";
import { named } from "./parts.js";
import { phrase } from "./scope.js";
import { subjectInWords } from "./subject.js";
import { count, levels, list } from "./words.js";

/**
 * @typedef {import("./data.js").Step} Step
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {object} Box a step, an identity or the Secrets
 * @property {string} level is that of a step, and empty for the others
 * @property {string} text
 * @property {string} note
 * @property {Set<string>} namespaces those in which a step is taken
 * @property {Map<string, Box>} sources the boxes that lead to it
 */

/** @type {(text: string, level?: string, note?: string) => Box} */
const box = (text, level = "", note = "") => ({ text, level, note, namespaces: new Set(), sources: new Map() });

/**
 * Gives the box that leads to another, and adds it unless an equal one is there.
 * @param {Box} end
 * @param {Box} source
 */
function leadingTo(end, source) {
  const key = [source.level, source.text, source.note].join("\n");
  const shared = end.sources.get(key) ?? source;
  end.sources.set(key, shared);
  return shared;
}

/**
 * @param {AccessGraph} graph
 * @param {{ subject: string, steps: Step[] }[]} readers the surest first, since an identity keeps its first route
 * @param {AccessGraph["closed"]} closed
 * @param {string} secrets
 */
export function readersGraph(graph, readers, closed, secrets) {
  const root = box(phrase(secrets).replace(/^every Secret/, "Secrets"));
  /** @type {Map<string, Box>} */
  const identities = new Map();
  for (const { subject, steps } of readers) {
    let end = root;
    for (let i = steps.length - 1; i >= 0; i--) {
      const actor = i > 0 ? steps[i - 1].becomes : subject;
      end = identities.get(actor) ?? stepTo(end, steps[i]);
      if (!actor || identities.has(actor)) continue;
      end = leadingTo(end, box(actor, "", graph.bySubject.get(actor)?.addon));
      identities.set(actor, end);
    }
  }
  for (const [policy, steps] of Map.groupBy(closed, (step) => step.policy)) {
    const routes = list([...new Set(steps.map((step) => step.route))]);
    const refusal = leadingTo(root, box(`Refused by the admission policy ${policy}`, "closed", routes));
    for (const { subject } of steps) leadingTo(refusal, box(subject));
  }
  const narrowest = 190;
  const fit = Math.floor(sectionWidth() / narrowest);
  const room = fit < 4 ? 1 : Math.min(fit, Math.max(columnsOf(root), 4));
  return el(room > 1 ? "div.graph.across" : "div.graph", draw(root, el("div.node.secret", root.text), room, "graph"));
}

/** Stands in a step's words for its namespace. */
const somewhere = " in \0";

/**
 * Gives the box of a step. Steps that differ only in the namespace of their right share one.
 * @param {Box} end
 * @param {Step} step
 */
function stepTo(end, { text, level, condition, namespace = "" }) {
  const shared = namespace ? `${text} `.replace(` in ${namespace} `, `${somewhere} `).trim() : text;
  const step = leadingTo(end, box(shared, level, condition && `Only if ${condition}.`));
  step.namespaces.add(namespace);
  return step;
}

/**
 * @param {Box} step
 * @param {string} next the name in the box that follows it on its line, which its words need not repeat
 */
function stepBox({ text, level, note, namespaces }, next) {
  const where = namespaces.size > 2 ? count(namespaces.size, "namespace") : [...namespaces].join(" or ");
  const words = text.replace(somewhere, () => ` in ${where}`);
  return el(`div.step.${level}`, next && words.endsWith(` ${next}`) ? words.slice(0, -next.length) : words, el("small", note));
}

/**
 * @param {Box} end
 * @returns {number}
 */
function columnsOf(end) {
  return 1 + [...end.sources.values()].reduce((most, source) => Math.max(most, columnsOf(source)), 0);
}

/**
 * @param {Box} end
 * @returns {number}
 */
function subjectsBehind(end) {
  return [...end.sources.values()].reduce((sum, source) => sum + subjectsBehind(source), end.level ? 0 : 1);
}

/**
 * Draws a box with all that leads to it: beside it where there is room for that, and else below it.
 * @param {Box} end
 * @param {HTMLElement} drawn
 * @param {number} room how many columns are left
 * @param {string} key names its fold in the address
 * @returns {HTMLElement}
 */
function draw(end, drawn, room, key) {
  const isBeside = columnsOf(end) <= room;
  // A step of many words takes a second column where one is spare.
  const span = end.level && (end.text + end.note).length > 70 && columnsOf(end) < room ? 2 : 1;
  const left = isBeside ? room - span : room;
  const sources = [...end.sources.values()];
  // Those who take the same step, and whom nobody becomes, share a box.
  const leaves = sources.filter((source) => source.sources.size === 0);
  const branches = sources
    .filter((source) => source.sources.size > 0)
    .sort((a, b) => rank(a) - rank(b) || subjectsBehind(b) - subjectsBehind(a));
  // Each kind of route keeps its first few, so that many sure ones do not hide a conditional or a closed one.
  const first = [...Map.groupBy(branches, rank).values()].flatMap((same) => same.slice(0, same.length > 5 ? 4 : 5));
  const hidden = branches.filter((branch) => !first.includes(branch));
  const next = isBeside && !end.level && end.text.includes(":") ? subjectInWords(end.text) : "";
  const items = [...first, ...(isUnfolded(key) ? hidden : [])].map((source, i) => {
    const content = source.level ? stepBox(source, next) : el("div.node", identity(source));
    return el(source.level ? `li.${source.level}` : "li", draw(source, content, left, `${key}.${i}`));
  });
  if (leaves.length > 0) items.unshift(el("li", namesBox(leaves, `${key}.names`)));
  if (hidden.length > 0) {
    const subjects = hidden.reduce((sum, branch) => sum + subjectsBehind(branch), 0);
    items.push(el("li", fold(key, `${count(hidden.length, "more route")}, for ${count(subjects, "subject")}`)));
  }
  const fork = el(isBeside ? "div.fork.beside" : "div.fork", drawn, el("ul", items));
  fork.style.setProperty("--columns", String(room / span));
  return fork;
}

/** @param {Box} source */
const rank = (source) => [...levels, "closed"].indexOf(source.level);

/** @param {Box} source */
const identity = (source) => el("div", named(source.text), source.note && el("small", source.note));

/**
 * @param {Box[]} leaves
 * @param {string} key
 */
function namesBox(leaves, key) {
  const shown = leaves.length > atMost(7) ? leaves.slice(0, 6) : leaves;
  const rest = leaves.slice(shown.length);
  return el("div.node", shown.map(identity), rest.length > 0 && fold(key, `${rest.length} more`, () => rest.map(identity)));
}
