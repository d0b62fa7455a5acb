import { byId } from "./dom.js";

/**
 * What internal/report/html_data.go writes. A row has indexes into texts, then numbers, then a list of any length.
 * @typedef {number[][]} Rows
 * @type {{
 *   compared: boolean, gate: boolean, complete: boolean, conditional: boolean, expects: boolean, namespace: string,
 *   texts: string[], rules: Rows, addons: Rows, steps: Rows, findings: Rows, gained: Rows, lost: Rows,
 *   graphs: import("./graph.js").RawGraph[], clusters: string[], tables: { title: string, header: string[], rows: string[][] }[],
 * }}
 */
export const raw = JSON.parse(byId("data").textContent ?? "");

/** Follows a claim that the report has none of something, and says how far that claim goes. */
export const asSeen = `${raw.namespace && ` for namespace ${raw.namespace}`}${raw.complete ? "" : " in what was seen"}`;

/**
 * Gives the columns of some rows their names.
 * @template {string} Text
 * @template {string} [Count=never]
 * @param {Rows} rows
 * @param {Text[]} texts
 * @param {Count[]} numbers
 * @returns {(Record<Text, string> & Record<Count, number> & { rest: number[] })[]}
 */
export function records(rows, texts, numbers = []) {
  return rows.map((row) => {
    /** @type {any} */
    const record = { rest: row.slice(texts.length + numbers.length) };
    for (let i = 0; i < texts.length; i++) record[texts[i]] = raw.texts[row[i]];
    for (let i = 0; i < numbers.length; i++) record[numbers[i]] = row[texts.length + i];
    return record;
  });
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
