// Draws the readers of some Secrets as one graph that ends at them. Each identity and each step is drawn once.
// It is made of boxes and borders, so that it wraps, prints and is read aloud like any text.

import { el } from "./dom.js";
import { atMost, drawing, fold, isUnfolded, sectionWidth } from "./lists.js";
import { named } from "./parts.js";
import { phrase } from "./scope.js";
import { subjectInWords } from "./subject.js";
import { count, list } from "./words.js";

/**
 * @typedef {import("./data.js").Step} Step
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {object} Box a step, an identity or the Secrets
 * @property {string} level is that of a step, and empty for the others
 * @property {string} text
 * @property {string} note
 * @property {boolean} isSure marks a reader that needs no condition
 * @property {Set<string>} namespaces those in which a step is taken
 * @property {Map<string, Box>} sources the boxes that lead to it
 */

/** @type {(text: string, level?: string, note?: string) => Box} */
const box = (text, level = "", note = "") => ({ text, level, note, isSure: false, namespaces: new Set(), sources: new Map() });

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
    end.isSure = steps.every((step) => step.level !== "conditional");
  }
  for (const [policy, steps] of Map.groupBy(closed, (step) => step.policy)) {
    const routes = list([...new Set(steps.map((step) => step.route))]);
    const refusal = leadingTo(root, box(`Refused by the admission policy ${policy}`, "closed", routes));
    for (const { subject } of steps) leadingTo(refusal, box(subject));
  }
  const narrowest = drawing.paper ? 115 : 190;
  const fit = Math.floor(sectionWidth() / narrowest);
  const shown = choose(root, "graph");
  const room = fit < 4 ? 1 : Math.min(fit, Math.max(shown.columns, 4));
  return el(room > 1 ? "div.graph.across" : "div.graph", draw(shown, el("div.node.secret", root.text), room));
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
 * Counts the subjects that lead to a box, or only the readers among them that need no condition.
 * @param {Box} end
 * @returns {number}
 */
function subjectsBehind(end, onlySure = false) {
  const own = onlySure ? end.isSure : !end.level;
  return [...end.sources.values()].reduce((sum, source) => sum + subjectsBehind(source, onlySure), Number(own));
}

/**
 * The part of the graph that is shown.
 * @typedef {object} Shown
 * @property {Box} end
 * @property {string} key names its folds in the address
 * @property {Box[]} leaves those who take the step, and whom nobody becomes. They share a box.
 * @property {Shown[]} branches
 * @property {Box[]} folded
 * @property {number} columns
 */

/**
 * Chooses what to show of all that leads to a box. The routes of sure readers come first, then the conditional ones, and
 * then the closed ones. Each kind keeps its first few, so that none hides another.
 * @param {Box} end
 * @param {string} key
 * @returns {Shown}
 */
function choose(end, key) {
  const sources = [...end.sources.values()];
  const leaves = sources.filter((source) => source.sources.size === 0);
  const ranked = sources
    .filter((source) => source.sources.size > 0)
    .map((source) => ({ source, sure: subjectsBehind(source, true), all: subjectsBehind(source) }))
    .map((one) => ({ ...one, kind: one.sure > 0 ? 0 : one.source.level === "closed" ? 2 : 1 }))
    .sort((a, b) => a.kind - b.kind || b.sure - a.sure || b.all - a.all);
  // A crowd behind one condition would push the sure readers out of sight.
  const isCrowd = end.level === "conditional" && subjectsBehind(end) > 12;
  const firstFew = (/** @type {typeof ranked} */ same) => same.slice(0, same.length > 5 ? 4 : 5);
  const first = isCrowd ? [] : [...Map.groupBy(ranked, (one) => one.kind).values()].flatMap(firstFew);
  const rest = ranked.filter((one) => !first.includes(one));
  const branches = ranked.flatMap((one, i) => (first.includes(one) || isUnfolded(key) ? choose(one.source, `${key}.${i}`) : []));
  const columns = 1 + branches.reduce((most, branch) => Math.max(most, branch.columns), 1);
  return { end, key, leaves, branches, folded: rest.map((one) => one.source), columns };
}

/**
 * Draws a box with what leads to it: beside it where there is room for that, and else below it.
 * @param {Shown} shown
 * @param {HTMLElement} drawn
 * @param {number} room how many columns are left
 * @returns {HTMLElement}
 */
function draw({ end, key, leaves, branches, folded, columns }, drawn, room) {
  const isBeside = columns <= room;
  // A step of many words takes a second column where one is spare.
  const span = end.level && (end.text + end.note).length > 70 && columns < room ? 2 : 1;
  const next = isBeside && !end.level && end.text.includes(":") ? subjectInWords(end.text) : "";
  const items = branches.map((branch) => {
    const { level } = branch.end;
    const content = level ? stepBox(branch.end, next) : el("div.node", identity(branch.end));
    return el(level ? `li.${level}` : "li", draw(branch, content, isBeside ? room - span : room));
  });
  if (leaves.length > 0) items.unshift(el("li", namesBox(leaves, `${key}.names`)));
  if (folded.length > 0 && !drawing.paper) {
    const subjects = folded.reduce((sum, source) => sum + subjectsBehind(source), 0);
    items.push(el("li", fold(key, `${count(folded.length, "more route")}, for ${count(subjects, "subject")}`)));
  }
  const fork = el(isBeside ? "div.fork.beside" : "div.fork", drawn, el("ul", items));
  fork.style.setProperty("--columns", String(room / span));
  return fork;
}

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
