// How one session's context grew, request by request.

import { fetchGrowth } from "./api.js";
import { showChart } from "./chart.js";
import { sessionName } from "./costs.js";
import { el, show } from "./dom.js";
import { compact, count, dollars, messageOf, moment } from "./format.js";
import { total } from "./periods.js";
import { scopeQuery } from "./scope.js";

const MOST_COLUMNS = 80;

/** Counts requests, so that a slow answer cannot overwrite a later one. */
let latest = 0;

/**
 * @param {import("./api.js").Bill} bill
 * @param {import("./api.js").Session} session
 */
export async function showGrowth(bill, session) {
  const turn = ++latest;
  const turns = await fetchGrowth(session.agent, scopeQuery({ session: session.session })).catch(messageOf);
  if (turn !== latest) return;
  show("growth-title", "How its context grew ", el("small", sessionName(session)));
  if (typeof turns === "string") return show("growth", el("p.empty", turns));
  if (turns.length === 0) return show("growth", el("p.empty", "This transcript has no figures for single requests."));
  const size = Math.ceil(turns.length / MOST_COLUMNS);
  const columns = Array.from({ length: Math.ceil(turns.length / size) }, (_, index) =>
    column(bill, turns.slice(index * size, (index + 1) * size), index * size + 1),
  );
  showChart("growth", columns, compact, 1000);
}

/**
 * Several requests are drawn as the largest of them. One that missed the cache colours the column.
 * @param {import("./api.js").Bill} bill
 * @param {import("./api.js").Turn[]} turns
 * @param {number} first the number of the first
 * @returns {import("./chart.js").Column}
 */
function column({ causes }, turns, first) {
  const { tokens, held, time } = turns.reduce((a, b) => (b.tokens > a.tokens ? b : a));
  const miss = causes.find(({ cause }) => turns.some((turn) => turn.miss === cause));
  const news = [moment(time), `${count(tokens)} tokens`, dollars(total(turns, (it) => it.cost)), miss?.title];
  return {
    name: turns.length > 1 ? `Requests ${first}–${first + turns.length - 1}` : `Request ${first}`,
    news: news.filter(Boolean).join(" · "),
    parts: miss ? [[miss.cause, tokens]] : causes.toReversed().map(({ cause }) => [cause, held[cause]]),
  };
}
