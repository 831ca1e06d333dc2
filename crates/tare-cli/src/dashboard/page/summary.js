// The tokens saved: the headline, the sum that it comes from, and its course over time.

import { showChart } from "./chart.js";
import { bar, el, legendEntry, show } from "./dom.js";
import { bytes, compact, count, counted, percent } from "./format.js";
import { divide, total } from "./periods.js";

/** @param {import("./api.js").Gain} gain */
export function showSummary({ summary, imported_from_rtk: imported, temp_store: temp }) {
  const isLoss = summary.total_saved < 0;
  const overCap = summary.raw_bytes - summary.input_bytes;
  /** @type {[kind: string, name: string, tokens: number][]} */
  const parts = [
    ["read", "Views shown", summary.view_tokens],
    ["recalled", "Recalls", summary.recall_tokens],
    ["bypassed", "Bypasses", summary.bypass_tokens],
    ["standing", "Standing instructions", summary.instruction_tokens],
    [isLoss ? "lost" : "saved", "Saved", summary.total_saved],
  ];
  show(
    "summary",
    el("h2", "Tokens saved, estimated"),
    el(
      isLoss ? "p.headline.loss" : "p.headline",
      el("strong", count(summary.total_saved)),
      el(isLoss ? "span" : "span.gain", percent(summary.avg_savings_pct)),
    ),
    el("p.lead", `of ${count(summary.total_input)} without tare, over ${counted(summary.total_commands, "command")}`),
    bar(parts.map(([kind, , tokens]) => [kind, tokens])),
    el("dl.legend", ...parts.map(([kind, name, tokens]) => legendEntry(kind, name, count(tokens)))),
    el(
      "p.footnote",
      `Measured: ${bytes(summary.saved_bytes)} saved of ${bytes(summary.input_bytes)}.`,
      overCap > 0 && ` Not counted: ${bytes(overCap)} that the agent's own cap would have cut.`,
      temp && ` Includes ${counted(temp.commands, "command")} from the temp store, ${temp.folder}.`,
      imported &&
        ` Not counted: ${count(imported.summary.total_saved)} tokens imported from rtk, by rtk's own reckoning.`,
    ),
  );
}

/**
 * A column is as tall as what would have been read without tare.
 * @param {import("./api.js").Report} report
 * @param {number} span in days, or 0 for all time
 * @returns what a column stands for
 */
export function showSavingsChart({ gain, today }, span) {
  const { unit, periods } = divide(gain.daily, today, span);
  const columns = periods.map(({ name, days }) => {
    const [baseline, saved] = [total(days, (it) => it.input_tokens), total(days, (it) => it.saved_tokens)];
    const commands = counted(
      total(days, (it) => it.commands),
      "command",
    );
    const saving = `about ${count(saved)} tokens saved (${percent(baseline && (100 * saved) / baseline)})`;
    /** @type {[string, number][]} */
    const parts = [
      ["saved", saved],
      ["lost", -saved],
      ["read", Math.min(baseline, baseline - saved)],
    ];
    return { name, news: days.length > 0 ? `${saving} on ${commands}` : "no commands", parts };
  });
  show("chart-title", `Tokens by ${unit} `, el("small", "UTC"));
  showChart("chart", columns, compact, 100);
  return unit;
}
