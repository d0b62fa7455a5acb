import { byId } from "./dom.js";

/** Reads the page's data, which is compressed where it is large. */
async function load() {
  const element = byId("data");
  const text = element.textContent ?? "";
  if (element.getAttribute("type") === "application/json") return JSON.parse(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * What internal/report/html_data.go writes. html_table.go says how a table is stored.
 * @typedef {{ columns: { steps: number[] }[], lengths: number[], rest: { steps: number[] } }} Table
 * @type {{
 *   compared: boolean, gate: boolean, complete: boolean, conditional: boolean, expects: boolean, namespace: string,
 *   texts: string[], fingerprints: string[], rules: Table, addons: Table, steps: Table, findings: Table, gained: Table,
 *   lost: Table, members: Table, settings: string[], graphs: import("./graph.js").RawGraph[], fleet?: import("./fleet.js").Fleet,
 * }}
 */
export const raw = await load();

/** Follows a claim that the report has none of something, and says how far that claim goes. */
export const asSeen = `${raw.namespace && ` for namespace ${raw.namespace}`}${raw.complete ? "" : " in what was seen"}`;

/** @param {number[]} steps */
export function runningSums(steps) {
  const sums = new Int32Array(steps);
  for (let i = 1; i < sums.length; i++) sums[i] += sums[i - 1];
  return sums;
}

/**
 * Gives the columns of a table their names. A record holds only its index and looks each field up, so it cannot be spread.
 * @template {string} Text
 * @template {string} [Count=never]
 * @param {Table} table
 * @param {Text[]} texts
 * @param {Count[]} numbers
 * @returns {(Record<Text, string> & Record<Count, number> & { index: number, rest: number[] })[]}
 */
export function records(table, texts, numbers = []) {
  const rest = runningSums(table.rest.steps);
  const ends = runningSums(table.lengths);
  class Row {
    /** @param {number} index */
    constructor(index) {
      this.index = index;
    }

    get rest() {
      return [...rest.subarray(ends[this.index - 1] ?? 0, ends[this.index] ?? 0)];
    }
  }
  for (const [i, name] of [...texts, ...numbers].entries()) {
    const cells = runningSums(table.columns[i]?.steps ?? []);
    Object.defineProperty(Row.prototype, name, {
      get() {
        return i < texts.length ? raw.texts[cells[this.index]] : cells[this.index];
      },
    });
  }
  return /** @type {any} */ (table.columns[0]?.steps.map((_, index) => new Row(index)) ?? []);
}

/**
 * Puts off some work until its result is first needed.
 * @template T
 * @param {() => T} work
 */
export function lazy(work) {
  /** @type {T | undefined} */
  let result;
  return () => {
    result ??= work();
    return result;
  };
}
