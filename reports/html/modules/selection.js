// What the filters for cluster, namespace and owner select, in every view.

import { get } from "./address.js";
import { findings } from "./data.js";
import { graphs } from "./graph.js";
import { ask } from "./question.js";
import { lazy, raw } from "./rows.js";
import { namespaceOf } from "./scope.js";
import { conditional, indirect, start } from "./search.js";
import { accountNamespace } from "./subject.js";

/**
 * @typedef {import("./graph.js").AccessGraph} AccessGraph
 * @typedef {import("./data.js").Finding} Finding
 */

/** By cluster, each namespace's owner. */
const owners = new Map([
  ...[...graphs.values()].map((graph) => /** @type {const} */ ([graph.cluster, graph.owners])),
  ...(raw.fleet?.clusters ?? []).map((one) => /** @type {const} */ ([one.name, new Map(Object.entries(one.owners))])),
]);

const ownersIn = (/** @type {string} */ cluster) => owners.get(cluster) ?? owners.get("");

/** What each filter can be set to. */
export const choices = lazy(() => {
  const namespaces = [...owners.values()].flatMap((ofCluster) => [...ofCluster]);
  /** @type {(names: string[], field: "cluster" | "namespace" | "owner" | "rule" | "status") => string[]} */
  const sorted = (names, field) => [...new Set(names.concat(findings.map((f) => f[field])))].filter(Boolean).sort();
  return {
    cluster: sorted([...owners.keys()], "cluster"),
    namespace: sorted(
      namespaces.map(([name]) => name),
      "namespace",
    ),
    owner: sorted(
      namespaces.map(([, owner]) => owner),
      "owner",
    ),
    rule: sorted([], "rule"),
    status: sorted(["all"], "status"),
  };
});

/** @param {AccessGraph} graph */
const weightOf = (graph) => graph.namespaces.reduce((sum, ns) => sum + ns.exposure + ns.secrets, 0);

/** The most exposed comes first. */
export const allGraphs = [...graphs.values()].sort((a, b) => weightOf(b) - weightOf(a));

export class Selection {
  cluster = get("cluster");
  namespace = get("namespace");
  owner = get("owner");
  narrows = Boolean(this.namespace || this.owner);
  /** Those of the selected clusters. A fleet has none. */
  graphs = allGraphs.filter((graph) => this.hasCluster(graph.cluster));
  /** Those that belong to the selection. Each finding has at most one cluster, one namespace and one owner. */
  findings = lazy(() => findings.filter((finding) => this.hasFinding(finding)));
  /** @type {Map<AccessGraph, import("./question.js").Question>} */
  #questions = new Map();

  /** @param {string} cluster is empty for what holds in all */
  hasCluster(cluster) {
    return !this.cluster || !cluster || cluster === this.cluster;
  }

  /**
   * @param {string} namespace
   * @param {string} cluster
   */
  has(namespace, cluster) {
    const isOwners = !this.owner || ownersIn(cluster)?.get(namespace) === this.owner;
    return this.hasCluster(cluster) && isOwners && (!this.namespace || namespace === this.namespace);
  }

  /**
   * Tells whether a scope holds some of the selected Secrets.
   * @param {string} scope
   * @param {string} cluster
   */
  hasSecrets(scope, cluster) {
    const namespace = namespaceOf(scope);
    if (namespace !== "*" || !this.narrows) return this.has(namespace, cluster);
    const all = ownersIn(cluster)?.keys() ?? [];
    return [...all].some((name) => this.has(name, cluster));
  }

  /**
   * Tells whether some access is to the selected namespaces or from them.
   * @param {{ subject: string, secrets: string, cluster: string }} access
   */
  hasAccess({ subject, secrets, cluster }) {
    return this.hasSecrets(secrets, cluster) || this.has(accountNamespace(subject), cluster);
  }

  /** @param {Finding} f */
  hasFinding(f) {
    const isInCluster = !this.cluster || f.cluster === this.cluster;
    return isInCluster && (!this.namespace || f.namespace === this.namespace) && (!this.owner || f.owner === this.owner);
  }

  /** Lists the findings that belong elsewhere, and whose subjects reach the selected Secrets. */
  reaching() {
    if (!this.narrows) return [];
    return findings.filter((f) => {
      if (!f.secrets || !this.hasCluster(f.cluster) || this.hasFinding(f)) return false;
      // A finding names one place that its subject reaches, and there may be many.
      const graph = graphs.get(f.cluster);
      const weakest = f.level === "conditional" ? conditional : indirect;
      return graph ? this.question(graph).level(f.subject, start.own) <= weakest : this.hasSecrets(f.secrets, f.cluster);
    });
  }

  /**
   * Lists the selected namespaces, the most exposed first.
   * @param {AccessGraph} graph
   */
  namespaces(graph) {
    return graph.namespaces.filter((ns) => this.has(ns.name, graph.cluster));
  }

  /**
   * Gives the question about the selected Secrets.
   * @param {AccessGraph} graph
   */
  question(graph) {
    const scopes = () => this.namespaces(graph).map((ns) => `${ns.name}/*`);
    const question = this.#questions.get(graph) ?? (this.narrows ? ask(graph, scopes()) : askAll(graph));
    this.#questions.set(graph, question);
    return question;
  }
}

/**
 * Gives the question about all the Secrets of the report.
 * @param {AccessGraph} graph
 */
export function askAll(graph) {
  return ask(graph, [`${raw.namespace || "*"}/*`]);
}
