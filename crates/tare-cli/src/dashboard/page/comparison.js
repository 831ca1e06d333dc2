// One command's original beside its view.

import { byId, el, having } from "./dom.js";
import { bytes, count, counted } from "./format.js";

/** @typedef {import("./api.js").Line} Line */
/** @typedef {import("./api.js").Output} Output */

/** A longer stretch of lines that went the same way shows only its ends at first. */
const FOLD_OVER = 9;
const FOLD_ENDS = 3;
const KEPT_FOLD_OVER = 200;
const KEPT_FOLD_ENDS = 50;

const MEANINGS = {
  noise: "Told the model nothing, and went without a note",
  reshaped: "The view gives the same facts more cheaply",
  cut: "Might matter, so a note says how to get it back",
  changed: "Not in the view as it was",
};

/** @param {string} message why there is nothing to compare */
export function showNoComparison(message) {
  byId("comparison").replaceChildren(el("p.empty", message));
}

/** @param {Output} output */
export function showComparison(output) {
  const { id, command, run, comparison } = output;
  const lines = comparison.blocks.flatMap((block) => (block.is_kept ? [] : block.original));
  const tallies = Object.entries(MEANINGS).map(([fate, title]) => {
    const amount = comparison.tally[fate] ?? 0;
    return (
      amount > 0 &&
      having({ title }, el(`li.${fate}`, `${comparison.is_tally_whole ? "" : "at least "}${count(amount)} ${fate}`))
    );
  });
  const size = (/** @type {number} */ length, /** @type {number} */ tokens) =>
    `${bytes(length)} · about ${counted(tokens, "token")}`;
  const isCapped = run && run.raw_bytes > run.input_bytes;
  const titles = el(
    "div.pair.titles",
    el(
      "h4",
      "Original",
      run &&
        el(
          "small",
          isCapped ? `${bytes(run.raw_bytes)} · over the agent's cap` : size(run.raw_bytes, run.input_tokens),
        ),
    ),
    el("h4", "What the model read", run && el("small", size(run.output_bytes, run.output_tokens))),
    el(
      "h4.stacked",
      "Original, with the view's own lines after →",
      run && el("small", `${bytes(run.raw_bytes)} → ${bytes(run.output_bytes)}`),
    ),
  );
  const sheet = el("div.sheet", titles);
  for (const row of rows(output)) sheet.append(row);
  if (comparison.blocks.length === 0) sheet.append(el("p.empty", "The command printed nothing."));
  byId("comparison").replaceChildren(
    el(
      "header",
      el("h3", el("code", command)),
      having({ "aria-label": "Lines of the original" }, el("ul.tallies", ...tallies)),
      el("code.recall", `tare recall ${id}`),
    ),
    ...caveats(output, lines).map((text) => el("p.caveat", text)),
    having({ tabindex: 0, role: "region", "aria-label": "Original and view" }, sheet),
  );
}

/** @type {(output: Output, missing: Line[]) => string[]} */
function caveats({ is_complete, comparison }, missing) {
  if (!is_complete) return ["Only part of this output was saved: the command is still running, or tare was stopped."];
  if (comparison.is_exact || missing.length === 0) return [];
  return missing.some((line) => line.mark)
    ? ["Both texts are exact. The reasons are likely ones: filtering the original again gives a different view."]
    : ["Noise and cuts are not told apart here: the output is very long, or filtering it again gives another view."];
}

/** @param {Line} line */
const fateOf = (line) => line.mark?.fate ?? "changed";

/** @param {Output} output */
function rows({ id, comparison }) {
  const original = drawing(
    comparison.blocks.flatMap((block) => block.original),
    (range) => `tare recall ${id} --lines ${range}`,
  );
  const view = drawing(
    comparison.blocks.flatMap((block) => block.view),
    (range) => `lines ${range} of the view`,
  );
  return comparison.blocks.flatMap((block) => {
    if (block.is_kept) {
      const pair = (/** @type {[number, Line]} */ [index, line]) =>
        el("div.pair.kept", el("div", ...original(line)), el("div", ...view(block.view[index] ?? line)));
      return folded([...block.original.entries()], (entry) => [pair(entry)], KEPT_FOLD_OVER, KEPT_FOLD_ENDS);
    }
    const left = stretches(block.original).map((lines) => stretch(lines, original));
    const right = folded(block.view, view, KEPT_FOLD_OVER, KEPT_FOLD_ENDS);
    return [el("div.pair.differing", el("div", ...left), el("div.written", ...right))];
  });
}

/**
 * Gives a function that draws one of `lines`, after a notice if the lines before it were not sent.
 * @param {Line[]} lines
 * @param {(range: string) => string} describe
 * @returns {(line: Line) => HTMLElement[]}
 */
function drawing(lines, describe) {
  const expected = new Map(lines.map((line, index) => [line, (lines[index - 1]?.number ?? 0) + 1]));
  return (line) => {
    const first = expected.get(line) ?? line.number;
    if (first >= line.number) return [draw(line)];
    const notice = `${counted(line.number - first, "line")} not on this page: ${describe(`${first}-${line.number - 1}`)}`;
    return [el("p.gap", notice), draw(line)];
  };
}

/** @param {Line} line */
function draw({ number, parts, more_bytes, mark }) {
  // Only the view's lines have no `mark`, and only there is a note tare's own.
  const text = (/** @type {string} */ part) =>
    mark === undefined ? part.split(/(\[tare: [^\]]*\])/).map((it, at) => (at % 2 ? el("mark", it) : it)) : [part];
  const content = parts.flatMap((part, index) => (index % 2 ? [el("span.code", part)] : text(part)));
  const rest = more_bytes > 0 && el("span.code", `… ${bytes(more_bytes)} more`);
  return having({ "data-number": number }, el("div.line", el("samp", ...content, rest)));
}

/**
 * Splits lines where their mark changes, and where lines are missing.
 * @param {Line[]} lines
 */
function stretches(lines) {
  /** @type {[Line, ...Line[]][]} */
  const groups = [];
  for (const line of lines) {
    const group = groups.at(-1);
    const last = group?.at(-1);
    const continues = last?.number === line.number - 1 && JSON.stringify(last.mark) === JSON.stringify(line.mark);
    if (group && continues) group.push(line);
    else groups.push([line]);
  }
  return groups;
}

/**
 * @param {[Line, ...Line[]]} lines all with the same mark
 * @param {(line: Line) => HTMLElement[]} drawLine
 */
function stretch(lines, drawLine) {
  const [first] = lines;
  const fate = fateOf(first);
  const label = el("span.label", first.mark?.reason ? `${fate}: ${first.mark.reason}` : fate);
  const title = first.mark ? `${MEANINGS[fate]} (${first.mark.by})` : MEANINGS[fate];
  const isBlank = lines.every((line) => line.parts.join("").trim() === "");
  return el(
    `div.stretch.${fate}`,
    !isBlank && having({ title }, label),
    ...folded(lines, drawLine, FOLD_OVER, FOLD_ENDS),
  );
}

/**
 * Draws the ends of a long list, and between them a button that draws the rest.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => HTMLElement[]} drawItem
 * @param {number} over
 * @param {number} ends
 */
function folded(items, drawItem, over, ends) {
  if (items.length <= over) return items.flatMap(drawItem);
  const middle = items.slice(ends, -ends);
  const button = having({ type: "button" }, el("button.fold", `Show ${count(middle.length)} more lines`));
  button.addEventListener("click", () => {
    const unfolded = having({ tabindex: -1 }, el("div.unfolded", ...middle.flatMap(drawItem)));
    button.replaceWith(unfolded);
    unfolded.focus({ preventScroll: true });
  });
  return [...items.slice(0, ends).flatMap(drawItem), button, ...items.slice(-ends).flatMap(drawItem)];
}
