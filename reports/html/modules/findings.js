import { get } from "./address.js";
import { chain, sentence } from "./chain.js";
import { chainOf, chartValues, findings, fingerprintOf, isOpen, ruleTitles } from "./data.js";
import { advice, el, make, section, separated } from "./dom.js";
import { fateOf, keptAccess } from "./fate.js";
import { drawing, fold, paged } from "./lists.js";
import { findingAddress, inClusters, levelLegend, named, someNamed, tag } from "./parts.js";
import { raw } from "./rows.js";
import { count } from "./words.js";

/**
 * @typedef {import("./selection.js").Selection} Selection
 * @typedef {import("./data.js").Finding} Finding
 */

/** @param {Selection} selection */
export function findingsView(selection) {
  const [severity, rule, status] = ["severity", "rule", "status"].map(get);
  const words = get("search").toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (/** @type {Finding} */ f) => {
    if ((severity && f.severity !== severity) || (rule && f.rule !== rule)) return false;
    const text = words.length > 0 ? [f.rule, f.object, f.field, f.location, f.subject, f.message].join(" ").toLowerCase() : "";
    return words.every((word) => text.includes(word));
  };
  const hasStatus = (/** @type {Finding} */ f) => (status ? status === "all" || f.status === status : isOpen(f));
  const matching = selection.findings().filter(matches);
  const listed = matching.filter(hasStatus);
  const hidden = matching.length - listed.length;
  const reaching = selection.reaching().filter((f) => matches(f) && hasStatus(f));
  const elsewhere = `Not counted: ${count(reaching.length, "finding")} from elsewhere with access to these Secrets`;
  return [
    section(
      count(listed.length, status === "all" ? "finding" : `${status || "open"} finding`),
      hidden > 0 && el("p.muted", `The filter for status leaves out ${hidden} more.`),
      findingList("findings", listed),
    ),
    reaching.length > 0 &&
      el(
        "section",
        fold("elsewhere", elsewhere, () => findingList("elsewhere", reaching)),
      ),
  ];
}

/** @param {Finding} f */
function headingOf(f) {
  const marks = [
    f.status !== "existing" && (raw.compared || f.status !== "new") && tag(f.status),
    f.level === "conditional" && tag(f.level),
  ];
  const place = make("a", { href: findingAddress(f) }, [f.object, f.field].filter(Boolean).join(" "));
  const details = [
    ruleTitles.get(f.rule),
    f.rule,
    f.location,
    f.owner && `owner: ${f.owner}`,
    f.addon && `stock rights of ${f.addon}`,
  ];
  return [
    el("h3", separated([tag(f.severity), ...marks, place], " "), inClusters([f.cluster])),
    el("p.details", separated(details, " · ")),
  ];
}

/**
 * @param {string} key
 * @param {Finding[]} listed
 */
export function findingList(key, listed) {
  return paged(key, listed, 25, (page) =>
    page.map((f) => {
      const kept = f.status === "resolved" ? keptAccess(f) : [];
      return el(
        "article.item",
        headingOf(f),
        el("p", f.message),
        kept.length > 0 && el("p.banner", `${f.subject} can still read `, someNamed(kept, 4), "."),
        f.exception && el("p.muted", `Exception: ${f.exception}`),
        // Paper has no links to follow.
        drawing.paper && [f.rest.length > 0 && el("p.how", sentence(chainOf(f))), el("p.muted", "Fix: ", advice(f.fix))],
      );
    }),
  );
}

/** One finding, or what became of it. */
export function findingView() {
  const isLinked = (/** @type {Finding} */ f) => fingerprintOf(f) === get("finding") && (!get("in") || f.cluster === get("in"));
  const f = findings.find(isLinked);
  if (f && f.status !== "resolved") return details(f);
  const past = f ?? { rule: get("was"), subject: get("of"), object: get("of"), secrets: get("secrets"), cluster: get("in") };
  const about = past.subject || past.object;
  const now = findings.filter((one) => one.status !== "resolved" && (one.subject || one.object) === about);
  return [
    ...fateOf(past, Boolean(f)),
    now.length > 0 && section(`What this report says of ${about}`, findingList("now", now)),
    f && section("The finding as it was", headingOf(f), el("p", f.message)),
  ];
}

/** @param {Finding} f */
function details(f) {
  const steps = chainOf(f);
  const narrow = chartValues.get(f.addon);
  const others = f.cause ? findings.filter((other) => other !== f && other.cause === f.cause && isOpen(other)) : [];
  return [
    el(
      "section",
      f.status === "excepted" && el("p.banner", "An exception in the settings accepts this finding."),
      f.expired && el("p.banner", `Its exception ended on ${f.expired}.`),
      headingOf(f),
      el("p", f.message),
      steps.length > 0 && [chain(f.subject, steps, f.secrets, (name) => named(name, f.cluster)), levelLegend()],
      f.exception && el("p", `Exception: ${f.exception}`),
      el("p", el("strong", "Fix: "), advice(f.fix)),
      narrow && el("p", `To narrow ${f.addon}: `, advice(narrow)),
      el("p.muted", "Fingerprint: ", el("code", fingerprintOf(f))),
    ),
    others.length > 0 && section(`${count(others.length, "other finding")} with the same cause`, findingList("cause", others)),
  ];
}
