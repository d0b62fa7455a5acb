"use strict";
// Users' text reaches the page through text nodes and attributes alone.
const $ = (id) => document.getElementById(id);
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child) => child !== ""));
  return element;
}

const data = JSON.parse($("data").textContent);
// A row starts with indexes of texts, and ends with the indexes of its chain's steps.
const rows = (list, ...columns) => list.map((row) => {
  const record = { chain: row.slice(columns.length) };
  columns.forEach((column, i) => { record[column] = data.texts[row[i]]; });
  return record;
});
const findings = rows(data.findings, "severity", "rule", "status", "object", "field", "place", "message", "fix", "id", "exception", "addon");
const access = rows(data.access, "subject", "namespace", "name", "level", "builtin", "addon");
const steps = rows(data.steps, "text", "grant", "condition", "level", "setting");
const secrets = rows(data.secrets, "namespace", "name").map((s) => s.namespace + "/" + s.name);
const namespaces = data.namespaces.map((i) => data.texts[i]);
const omitted = new Map(data.omitted.map(([subject, count]) => [data.texts[subject], count]));
const bySubject = Map.groupBy(access, (entry) => entry.subject);
const levels = ["direct", "indirect", "conditional"];
const tag = (word) => make("span", { class: "tag " + word }, word);
const stockTag = (row) => row.addon && make("span", { class: "tag" }, "part of " + row.addon);
// What is meant to be there comes last: add-ons' own accounts, and then Kubernetes' own identities.
const meant = (entry) => (entry.builtin ? 2 : entry.addon ? 1 : 0);
const link = (query, attributes, ...children) => make("a", { href: "#lookup=" + encodeURIComponent(query), ...attributes }, ...children);
const visible = (entry) => !entry.builtin || $("builtin").checked;

// pager shows a list a page at a time, and returns the function that gives it a list.
function pager(holder, noun, size, show) {
  let items = [], first = 0;
  const label = make("span", {});
  const button = (text, by) => {
    const element = make("button", { type: "button", "aria-label": text + " " + noun }, text);
    element.onclick = () => { if (first + by >= 0 && first + by < items.length) { first += by; draw(); } };
    return element;
  };
  const back = button("Previous", -size), next = button("Next", size);
  function draw() {
    label.textContent = items.length > size ? `${noun} ${first + 1}–${Math.min(first + size, items.length)} of ${items.length}` : `${noun}: ${items.length}`;
    back.hidden = next.hidden = items.length <= size;
    back.setAttribute("aria-disabled", first === 0);
    next.setAttribute("aria-disabled", first + size >= items.length);
    show(items.slice(first, first + size));
  }
  holder.append(label, back, next);
  return (list, at = 0) => { items = list; first = at - at % size; draw(); };
}

function drawChain(chain, start) {
  const boxes = chain.map((i) => steps[i]).map((step) => make("li", {}, make("span", { class: step.level }, step.text,
    step.grant && make("small", {}, step.grant), step.condition && make("small", {}, "if " + step.condition),
    step.setting && make("small", {}, "Opened by: " + step.setting))));
  return make("ol", { class: "chain" }, start ? make("li", {}, make("span", {}, start)) : "", ...boxes);
}

// The map.
let mapRows = [], mapColumns = [];
function mark(row, namespace) {
  const here = row.entries.filter((e) => e.namespace === "*" || e.namespace === namespace);
  const best = here.find((e) => e.name === "*" && e.level !== "conditional") ?? here[0];
  if (!best) return "";
  const whole = best.name === "*";
  const title = `${row.subject}: ${best.level} access to ${whole ? "every Secret" : "some Secrets"} in ${namespace === "*" ? "every namespace" : namespace}`;
  return link(row.subject + " in " + namespace, { class: `mark ${best.level} ${whole ? "" : "some"}`, title, "aria-label": title, tabindex: -1 },
    whole ? best.level[0].toUpperCase() : best.level[0]);
}
function drawMatrix() {
  const columns = ["*", ...mapColumns];
  $("map-table").replaceChildren(
    make("thead", {}, make("tr", {}, make("th", {}, "Subject"),
      ...columns.map((name) => make("th", { scope: "col" }, link(name + "/*", { title: name }, name === "*" ? "every namespace" : name))))),
    make("tbody", {}, ...mapRows.map((row) => make("tr", {}, make("th", { scope: "row" }, link(row.subject, { title: row.subject }, row.subject)),
      ...columns.map((name) => make("td", {}, mark(row, name)))))));
}
const showColumns = pager($("map-columns"), "Namespaces", 18, (page) => { mapColumns = page; drawMatrix(); });
const showRows = pager($("map-rows"), "Subjects", 20, (page) => {
  mapRows = page;
  const wanted = $("map-namespace").value.trim(), reached = new Set(page.flatMap((row) => row.entries.map((e) => e.namespace)));
  const names = namespaces.filter((name) => name.includes(wanted));
  showColumns([...names.filter((name) => reached.has(name)), ...names.filter((name) => !reached.has(name))]);
});
function filterMap() {
  const subject = $("map-subject").value.trim().toLowerCase(), namespace = $("map-namespace").value.trim(), list = [];
  for (const [name, all] of bySubject) {
    const entries = name.toLowerCase().includes(subject) ? all.filter(visible) : [];
    if (!entries.some((e) => e.namespace === "*" || e.namespace.includes(namespace))) continue;
    const breadth = entries.reduce((sum, e) => sum + (e.level === "conditional" ? 0 : (e.namespace === "*" ? 1e9 : 1) * (e.name === "*" ? 1000 : 1)), 0);
    list.push({ subject: name, entries, breadth, meant: Math.min(...entries.map(meant)) });
  }
  showRows(list.sort((a, b) => a.meant - b.meant || b.breadth - a.breadth));
}

// The look-up.
const showChains = pager($("chain-pages"), "Chains", 15, (page) => {
  $("chain-pages").hidden = page.length === 0 || !$("query").value;
  $("chains").replaceChildren(...page.map((e) => make("div", { class: "entry" },
    tag(e.level), " ", e.builtin && tag(e.builtin), stockTag(e), " ", make("code", {}, e.namespace + "/" + e.name), drawChain(e.chain, link(e.subject, {}, e.subject)))));
});
function lookUp() {
  const query = $("query").value.trim(), lower = query.toLowerCase();
  const names = query ? [...bySubject.keys(), ...namespaces, ...secrets].filter((name) => name.toLowerCase().includes(lower)) : [];
  $("names").replaceChildren(...names.slice(0, 20).map((value) => make("option", { value })));
  const cut = bySubject.has(query) ? -1 : query.lastIndexOf(" in "), subject = cut < 0 ? query : query.slice(0, cut);
  const [namespace, name = "*"] = (cut < 0 ? query : query.slice(cut + 4)).split("/");
  const overlaps = (e) => (e.namespace === "*" || e.namespace === namespace) && (e.name === "*" || name === "*" || e.name === name);
  let entries = [], answer = "Type a name, or choose a mark in the map.";
  if (bySubject.has(subject)) {
    entries = bySubject.get(subject).filter((e) => cut < 0 || overlaps(e));
    answer = `What ${subject} can read by its own bindings. Its groups may give it more.`;
    if (omitted.has(subject)) answer += ` ${omitted.get(subject)} more entries are left out: the access command lists them.`;
  } else if (namespace === "*" || namespaces.includes(namespace)) {
    entries = access.filter((e) => overlaps(e) && visible(e)).sort((a, b) => meant(a) - meant(b) || levels.indexOf(a.level) - levels.indexOf(b.level));
    answer = `Subjects that can read ${name === "*" ? "Secrets in " + namespace : query}: ${new Set(entries.map((e) => e.subject)).size}.`;
    if (name !== "*" && !secrets.includes(query)) answer += " The input holds no Secret of that name.";
    if (omitted.size) answer += " Some subjects have more entries than this report holds: the who-can command gives the whole answer.";
  } else if (query) {
    answer = names.length ? "Keep typing, or choose one of the names offered." : "No reader, namespace or Secret has that name.";
  } else {
    entries = access.filter((e) => e.level === "indirect" && !meant(e)).sort((a, b) => b.chain.length - a.chain.length).slice(0, 3);
    if (entries.length) answer += " These are the longest chains.";
  }
  $("answer").textContent = answer;
  showChains(entries);
}

// The findings.
const advice = (text) => text.split("`").map((part, i) => (i % 2 ? make("code", {}, part) : part));
const compared = Boolean($("changes"));
const showFindings = pager($("finding-pages"), "Findings", 50, (page) => {
  $("finding-list").replaceChildren(...page.map((f) => make("details", { id: "f" + f.id },
    make("summary", {}, tag(f.severity), " ", make("strong", {}, f.rule), " ", make("code", {}, f.object), " ", compared || f.status !== "new" ? tag(f.status) : "", stockTag(f),
      make("span", { class: "message" }, f.message)),
    make("div", {}, f.chain.length ? drawChain(f.chain) : "",
      (f.field || f.place) && make("p", {}, make("strong", {}, "Where: "), make("code", {}, [f.field, f.place].filter(Boolean).join(" · "))),
      f.exception && make("p", {}, make("strong", {}, "Exception: "), f.exception),
      make("p", {}, make("strong", {}, "Fix: "), ...advice(f.fix)),
      make("a", { href: "#finding=" + f.id }, "Link to this finding")))));
});
const filters = ["severity", "rule", "status"];
function filterFindings() {
  const words = $("search").value.toLowerCase().split(/\s+/).filter(Boolean), chosen = filters.map((name) => $(name).value);
  const textOf = (f) => f.text ??= [f.rule, f.object, f.field, f.place, f.message, f.addon].join(" ").toLowerCase();
  showFindings(findings.filter((f) => filters.every((name, i) => !chosen[i] || f[name] === chosen[i]) && words.every((word) => textOf(f).includes(word))));
}

function follow() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  if (wanted.has("lookup")) {
    $("query").value = wanted.get("lookup");
    lookUp();
    $("lookup").scrollIntoView();
    $("query").focus({ preventScroll: true });
  }
  if (!wanted.has("severity") && !wanted.has("finding")) return;
  for (const name of [...filters, "search"]) $(name).value = wanted.get(name) ?? "";
  filterFindings();
  $("findings").scrollIntoView();
  const at = findings.findIndex((f) => f.id === wanted.get("finding"));
  if (at < 0) return;
  showFindings(findings, at);
  const details = $("f" + findings[at].id);
  details.open = true;
  details.firstChild.focus();
}

for (const name of filters) {
  const values = name === "severity" ? ["critical", "high", "medium", "low", "info"] : [...new Set(findings.map((f) => f[name]))].sort();
  $(name).append(...values.map((value) => make("option", { value }, value)));
  $(name).onchange = filterFindings;
}
$("search").oninput = filterFindings;
$("query").oninput = lookUp;
$("map-subject").oninput = $("map-namespace").oninput = filterMap;
$("builtin").onchange = () => { filterMap(); lookUp(); };
$("theme").onclick = () => {
  const root = document.documentElement, now = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.dataset.theme = now === "dark" ? "light" : "dark";
};
addEventListener("hashchange", follow);
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((details) => { details.open = true; }));
filterMap();
lookUp();
filterFindings();
follow();
