// Which commands are listed, and which one is compared.

import { fetchOutput } from "./api.js";
import { showComparison, showNoComparison } from "./comparison.js";
import { byId, choice, show } from "./dom.js";
import { messageOf } from "./format.js";
import { keyOf, setUpRuns, showRuns } from "./runs.js";

/** @typedef {import("./api.js").Run} Run */

const search = /** @type {HTMLInputElement} */ (byId("search"));
/** @type {import("./api.js").Report | undefined} */
let report;
/**
 * The run being compared. It stays when newer ones arrive, since someone may be reading it.
 * @type {Run | undefined}
 */
let chosen;
let page = 0;
/** Counts comparisons, so that a slow answer cannot overwrite a later one. */
let latest = 0;

export const listQuery = () => ({ runs: choice("listed"), search: search.value, page: String(page) });

/** The ID in the search box, alone or as a note gives it. */
const soughtId = () => search.value.match(/^\s*(?:tare recall )?([\da-f]{6})\]?\s*$/i)?.[1];

/** @param {() => void} refresh called when another list is wanted */
export function setUpCommands(refresh) {
  const turnTo = (/** @type {number} */ number) => {
    resetCommands(number);
    refresh();
  };
  byId("listed").addEventListener("change", () => turnTo(0));
  search.addEventListener("input", () => {
    search.value = soughtId() ?? search.value;
    turnTo(0);
  });
  byId("newer").addEventListener("click", () => turnTo(Math.max(page - 1, 0)));
  byId("older").addEventListener("click", () => turnTo(page + 1));
  setUpRuns((key) => {
    const run = report?.gain.history.find((it) => keyOf(it) === key);
    if (run && !(chosen && keyOf(chosen) === key)) choose(run);
  });
}

/** The next list starts afresh, on this page. */
export function resetCommands(number = 0) {
  [page, chosen, report] = [number, undefined, undefined];
}

/** @param {import("./api.js").Report} next */
export function showCommands(next) {
  const isFresh = report === undefined;
  report = next;
  const runs = report.gain.history;
  byId("pages").hidden = page === 0 && !report.has_older_runs;
  byId("newer").toggleAttribute("disabled", page === 0);
  byId("older").toggleAttribute("disabled", !report.has_older_runs);
  show("page", `Page ${page + 1}`);
  if (chosen || (!isFresh && runs.length === 0)) showRuns(runs, chosen, report.gain.temp_store?.folder);
  else choose(runs.find((run) => run.id) ?? runs[0]);
}

/** @param {Run | undefined} run */
async function choose(run) {
  chosen = run;
  showRuns(report?.gain.history ?? [], run, report?.gain.temp_store?.folder);
  // An ID opens its output even if the project or the period leaves it out of the list.
  const id = run ? run.id : soughtId();
  const turn = ++latest;
  if (!run && !id) return showNoComparison("There is no command to show.");
  if (!id) return showNoComparison("No original is kept for this command. It has expired, or was never filtered.");
  const output = await fetchOutput(id).catch(messageOf);
  if (turn !== latest) return;
  if (typeof output === "string") showNoComparison(output);
  else showComparison(output);
}
