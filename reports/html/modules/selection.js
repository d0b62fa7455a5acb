// What the filters for cluster, namespace and owner select, in every view.

import { get } from "./address.js";
import { findings } from "./data.js";
import { graphs } from "./graph.js";
import { ask } from "./question.js";
import { raw } from "./rows.js";
import { everything, namespaceOf } from "./scope.js";
import { conditional, start } from "./search.js";
import { accountNamespace } from "./subject.js";
import { levels } from "./words.js";

/** @typedef {import("./graph.js").AccessGraph} AccessGraph */

/** @param {string[]} names */
const choices = (names) => [...new Set(names)].filter((name) => name && name !== "*").sort();

export class Selection {
  cluster = get("cluster");
  namespace = get("namespace");
  owner = get("owner");
  /** That of the chosen cluster, or else of the first. A fleet has none. */
  graph = (graphs.get(this.cluster) ?? graphs.values().next().value)?.();
  /** @type {Map<AccessGraph, import("./question.js").Question>} */
  #questions = new Map();

  get narrows() {
    return Boolean(this.namespace || this.owner);
  }

  /** What each filter can be set to. */
  options() {
    const namespaces = this.graph?.namespaces ?? [];
    return {
      cluster: choices([...graphs.keys(), ...raw.clusters, ...findings.map((f) => f.cluster)]),
      namespace: choices([...namespaces.map((ns) => ns.name), ...findings.map((f) => f.namespace)]),
      owner: choices([...namespaces.map((ns) => ns.owner), ...findings.map((f) => f.owner)]),
    };
  }

  /**
   * @param {string} namespace
   * @param {string} owner stands in where no graph knows the namespace
   */
  has(namespace, owner = "", graph = this.graph) {
    const isOwners = !this.owner || (graph?.owners.get(namespace) ?? owner) === this.owner;
    return Boolean(namespace) && isOwners && (!this.namespace || namespace === this.namespace);
  }

  /**
   * Lists the selected namespaces, the most exposed first.
   * @param {AccessGraph} graph
   */
  namespaces(graph) {
    return graph.namespaces.filter((ns) => this.has(ns.name, "", graph));
  }

  /**
   * Gives the question about the selected Secrets.
   * @param {AccessGraph} graph
   */
  question(graph) {
    const scopes = () => (this.narrows ? this.namespaces(graph).map((ns) => `${ns.name}/*`) : [`${raw.namespace || "*"}/*`]);
    const question = this.#questions.get(graph) ?? ask(graph, scopes());
    this.#questions.set(graph, question);
    return question;
  }

  /**
   * Tells whether some access is to the selected namespaces or from them.
   * @param {{ subject: string, secrets: string, cluster: string, owner?: string }} access
   */
  hasAccess({ subject, secrets, cluster, owner }) {
    if (this.cluster && cluster !== this.cluster) return false;
    if (!this.narrows || (secrets && namespaceOf(secrets) === namespaceOf(everything))) return true;
    const graph = graphs.get(cluster)?.();
    return this.has(secrets && namespaceOf(secrets), owner, graph) || this.has(accountNamespace(subject), owner, graph);
  }

  /** @param {import("./data.js").Finding} finding */
  hasFinding(finding) {
    if (this.hasAccess(finding)) return true;
    if (this.cluster && finding.cluster !== this.cluster) return false;
    const graph = graphs.get(finding.cluster)?.();
    if (this.has(finding.namespace, finding.owner, graph)) return true;
    // A finding names one place that its subject reaches, and there may be many.
    if (!graph || !finding.secrets || !finding.subject) return false;
    const weakest = levels.indexOf(finding.level) === conditional ? conditional : conditional - 1;
    return this.question(graph).level(finding.subject, start.own) <= weakest;
  }

  findings() {
    return findings.filter((finding) => this.hasFinding(finding));
  }
}
