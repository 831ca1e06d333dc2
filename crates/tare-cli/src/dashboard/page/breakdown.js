// The savings by filter, project or agent, with how often each one's views were undone.

import { bar, el, having, show } from "./dom.js";
import { count, percent } from "./format.js";
import { projectName } from "./scope.js";
import { showTable } from "./table.js";

/** @typedef {import("./api.js").Group & { name: string, detail: string }} Row */

/** From this percentage of views on, undoing is flagged. */
const OFTEN = 10;

/**
 * @param {import("./api.js").Gain} gain
 * @param {string} grouping `filter`, `project` or `agent`
 */
export function showBreakdown(gain, grouping) {
  /** @type {Row[] | undefined} */
  const rows = {
    filter: gain.filters.map((it) => ({ ...it, name: it.filter || "(no filter)", detail: it.filter })),
    project: gain.projects.map((it) => ({ ...it, name: projectName(it.project), detail: it.project })),
    agent: gain.agents.map((it) => ({ ...it, name: it.agent || "(no agent)", detail: it.agent })),
  }[grouping];
  if (!rows?.length) return show("breakdown", el("p.empty", "No commands in this period."));
  const widest = rows.reduce((most, row) => Math.max(most, row.input_tokens, row.output_tokens), 0);
  showTable(
    "breakdown",
    [
      { heading: grouping, value: (row) => row.name, draw: (row) => named(row, widest) },
      { ...figure("Commands", "commands", count), isMinor: true },
      { ...figure("Without tare", "input_tokens", count), isMinor: true },
      figure("Saved", "saved_tokens", (tokens) => el(tokens < 0 ? "span.loss" : "span.gain", count(tokens))),
      { ...figure("Share", "savings_pct", percent), isMinor: true },
      figure("Recalled", "recalled_pct", rate),
      figure("Bypassed", "bypassed_pct", rate),
    ],
    rows,
  );
}

/** @type {(heading: string, key: keyof import("./api.js").Group, draw: (value: number) => Node | string) => import("./table.js").Column<Row>} */
const figure = (heading, key, draw) => ({ heading, value: (row) => row[key], draw: (row) => draw(row[key]) });

const rate = (/** @type {number} */ share) =>
  share > 0 ? el(share >= OFTEN ? "span.often" : "span", percent(share)) : el("span.faint", "–");

/**
 * @param {Row} row
 * @param {number} widest the tokens of a full bar
 */
function named({ name, detail, input_tokens, output_tokens, saved_tokens }, widest) {
  const sizes = bar([
    ["read", Math.min(input_tokens, output_tokens)],
    ["saved", saved_tokens],
    ["lost", -saved_tokens],
    ["rest", widest - Math.max(input_tokens, output_tokens)],
  ]);
  return el("div.named", having({ title: detail }, el("span", name)), sizes);
}
