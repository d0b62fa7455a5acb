import { to } from "./address.js";
import { causeEntry, isStock, stockEntry } from "./causes.js";
import { changeTable } from "./changes.js";
import { gained, isOpen } from "./data.js";
import { el, make, section } from "./dom.js";
import { fleetSections } from "./fleet.js";
import { namespaceTable } from "./namespaces.js";
import { asSeen, raw } from "./rows.js";
import { rankedSubjects, subjectTable } from "./subjects.js";
import { count, severities } from "./words.js";

/**
 * @typedef {import("./selection.js").Selection} Selection
 * @typedef {import("./data.js").Finding} Finding
 */

const few = 5;

/**
 * @param {string} view
 * @param {string} words
 */
const more = (view, words) => el("p", make("a", { href: to(view) }, words));

/** @param {Selection} selection */
export function overview(selection) {
  const open = selection.findings().filter(isOpen);
  const gains = gained.filter((gain) => !gain.builtin && selection.hasAccess(gain));
  return [
    tiles(open),
    fleetSections(selection, few).slice(0, 1),
    raw.compared && leading("New findings", open, "new"),
    gains.length > 0 &&
      section(
        "The widest gains of access",
        changeTable(gains.slice(0, few)),
        more("changes", `All changes (${count(gains.length, "gain")})`),
      ),
    raw.compared ? leading("Findings that were there before", open, "existing") : leading("What to look at first", open, "new"),
    rankings(selection),
  ].flat();
}

/** @param {Finding[]} open */
function tiles(open) {
  return el(
    "div.tiles",
    severities.map((severity) => {
      const n = open.filter((f) => f.severity === severity).length;
      return make(n > 0 ? `a.tile.${severity}` : "a.tile", { href: to("findings", { severity }) }, el("b", n), severity);
    }),
  );
}

/**
 * A rule has only a few entries, so that it does not hide the others.
 * @param {string} title
 * @param {Finding[]} open
 * @param {string} status
 */
function leading(title, open, status) {
  const all = open.filter((f) => f.status === status);
  const stock = all.filter(isStock);
  const causes = Map.groupBy(
    all.filter((f) => !isStock(f)),
    (f) => f.entry,
  );
  const byRule = Map.groupBy(causes.values(), ([lead]) => lead.severity + lead.rule);
  const shown = [...byRule.values()].flatMap((entries) => entries.slice(0, few)).slice(0, 2 * few);
  const rest = all.length - stock.length - shown.flat().length;
  const listed = to("findings", { status: raw.compared ? status : "" });
  return section(
    title,
    all.length === 0 && el("p", `There are none${asSeen}.`),
    shown.map(causeEntry),
    stock.length > 0 && stockEntry(stock),
    rest > 0 &&
      el("p", make("a", { href: listed }, `${count(rest, "more finding")}, of ${all.length.toLocaleString("en")} in all`)),
  );
}

/** @param {Selection} selection */
function rankings(selection) {
  const { graph } = selection;
  if (!graph) return [];
  const namespaces = selection.namespaces(graph).filter((ns) => ns.exposure > 0);
  const subjects = rankedSubjects(selection, graph).filter((s) => s.category === "narrow" && s.weight > 0);
  return [
    namespaces.length > 0 &&
      section("The most exposed namespaces", namespaceTable(namespaces.slice(0, few)), more("namespaces", "All namespaces")),
    subjects.length > 0 &&
      section(
        "The widest readers, short of the whole cluster",
        subjectTable(selection, graph, subjects.slice(0, few)),
        more("subjects", "All subjects"),
      ),
  ];
}
