// Requests to the server, and the shapes of its answers. `gain` and `bill` are those commands' JSON.

/**
 * @typedef {object} Figures
 * @property {number} input_bytes
 * @property {number} saved_bytes
 * @property {number} raw_bytes
 * @property {number} view_tokens
 * @property {number} recall_tokens
 * @property {number} bypass_tokens
 * @property {number} instruction_tokens
 * @property {number} recalled_pct
 * @property {number} bypassed_pct
 *
 * @typedef {Figures & Record<"total_commands" | "total_input" | "total_saved" | "avg_savings_pct", number>} Summary
 * @typedef {Figures & Record<"commands" | "input_tokens" | "output_tokens" | "saved_tokens" | "savings_pct", number>} Group
 * @typedef {{ model: string } & Record<"requests" | "fresh" | "cache_read" | "cache_write", number>} Usage
 */

/**
 * @typedef {object} Run
 * @property {string} time
 * @property {string | null} id
 * @property {string | null} command
 * @property {string} project
 * @property {string} agent
 * @property {string} way
 * @property {string} store
 * @property {string[]} filters
 * @property {number | null} exit_code
 * @property {number} input_tokens
 * @property {number} output_tokens
 * @property {number} raw_bytes
 * @property {number} input_bytes
 * @property {number} output_bytes
 */

/**
 * @typedef {object} Gain
 * @property {Summary} summary
 * @property {(Group & { date: string })[]} daily
 * @property {(Group & { week_start: string })[]} weekly
 * @property {(Group & { month: string })[]} monthly
 * @property {(Group & { filter: string })[]} filters
 * @property {(Group & { project: string })[]} projects
 * @property {(Group & { agent: string })[]} agents
 * @property {Run[]} history
 * @property {Usage[]} gateway
 * @property {{ summary: Summary }} [imported_from_rtk]
 * @property {{ folder: string, commands: number } | null} temp_store
 *
 * @typedef {object} Report
 * @property {Gain} gain
 * @property {boolean} has_older_runs
 * @property {string[]} projects
 * @property {string} today
 * @property {string[]} faults
 */

/**
 * @typedef {"fixed_prompt" | "file_reads" | "commands" | "searches" | "other_results" | "conversation" | "cache_expired" | "cache_broken"} Cause
 * @typedef {Record<Cause | "requests" | "output_cost" | "cost", number>} Sum
 * @typedef {Sum & Record<"session" | "agent" | "project" | "time", string>} Session
 * @typedef {{ results: number, cost: number }} Source
 * @typedef {{ title: string, saving: number, command: string, basis: string, is_sampled: boolean }} Remedy
 * @typedef {{ agent: string, window: string, end: string, cost: number }} Window
 *
 * @typedef {object} Bill
 * @property {number} requests
 * @property {{ output: number, total: number }} cost
 * @property {{ cause: Cause, title: string, cost: number }[]} causes
 * @property {Remedy[]} remedies
 * @property {Record<"net" | "share" | "recalls" | "recall_cost", number> & { days: Record<string, number> }} saved
 * @property {{ agent: string, title: string }[]} subscriptions
 * @property {Window[]} windows
 * @property {{ model: string, requests: number }[]} unknown_models
 * @property {{ date: string }} prices
 * @property {(Sum & { date: string })[]} days
 * @property {Session[]} sessions
 * @property {(Sum & { project: string })[]} projects
 * @property {(Sum & { model: string })[]} models
 * @property {(Sum & { agent: string })[]} agents
 * @property {(Source & { file: string })[]} files
 * @property {(Source & { command: string })[]} commands
 * @property {(Source & { server: string })[]} mcp_servers
 *
 * @typedef {{ time: string, cost: number, tokens: number, held: Record<Cause, number>, miss: Cause | null }} Turn
 */

/**
 * @typedef {{ fate: "noise" | "reshaped" | "cut", reason: string | null, by: string }} Mark
 * @typedef {{ number: number, parts: string[], more_bytes: number, mark?: Mark | null }} Line
 * @typedef {{ is_kept: boolean, original: Line[], view: Line[] }} Block
 * @typedef {{ is_exact: boolean, tally: Record<string, number>, is_tally_whole: boolean, blocks: Block[] }} Comparison
 * @typedef {{ id: string, command: string, is_complete: boolean, run: Run | null, comparison: Comparison }} Output
 */

/** @typedef {{ title: string, state: "wired" | "broken" | "unwired" | "absent", detail: string }} Agent */

/** The server did not answer, or no longer knows this tab's token. */
export class Disconnected extends Error {}

/** Moves the link's token to the tab's own storage, where a screenshot or a bookmark misses it. */
export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    sessionStorage.setItem("token", token);
    sessionStorage.removeItem("was-accepted");
    history.replaceState(null, "", location.pathname);
  }
}

/**
 * @param {string} path
 * @param {AbortSignal | null} signal
 */
async function request(path, signal = null) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(sessionStorage.getItem("token") ?? "")}` };
  const response = await fetch(`api/${path}`, { headers, signal }).catch(() => {
    throw new Disconnected(
      signal?.aborted
        ? "The dashboard does not answer. If you suspended it, “fg” brings it back."
        : "The dashboard has stopped. Run “tare dashboard” again, and open its new link.",
    );
  });
  if (response.status === 401) {
    throw new Disconnected(
      sessionStorage.getItem("was-accepted")
        ? "The dashboard was restarted, and has a new token. Open the link that it printed this time."
        : "This page needs its token. Open the whole link that “tare dashboard” printed.",
    );
  }
  sessionStorage.setItem("was-accepted", "yes");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Rejects unless the server answers within this time. */
export const feelPulse = (/** @type {number} */ milliseconds) => request("pulse", AbortSignal.timeout(milliseconds));

/** @type {(query: URLSearchParams) => Promise<{ bill: Bill, today: string }>} */
export const fetchBill = async (query) => (await request(`bill?${query}`)).json();

/** @type {(agent: string, query: URLSearchParams) => Promise<Turn[]>} */
export const fetchGrowth = async (agent, query) => (await request(`growth/${agent}?${query}`)).json();

/** @type {(query: URLSearchParams) => Promise<Report>} */
export const fetchReport = async (query) => (await request(`report?${query}`)).json();

/** @type {(id: string) => Promise<Output>} */
export const fetchOutput = async (id) => (await request(`outputs/${id}`)).json();

/** @type {(query: URLSearchParams) => Promise<Agent[]>} */
export const fetchAgents = async (query) => (await request(`agents?${query}`)).json();

/**
 * A plain link could not carry the token.
 * @param {string} path such as `csv/day`
 * @param {URLSearchParams} query
 */
export async function downloadCsv(path, query) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await request(`${path}?${query}`)).blob());
  link.download = `tare-${path.replace("csv/", "").replace("/", "-")}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}
