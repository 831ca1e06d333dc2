// The bill by session, project and so on. A session's row leads to its growth.

import { bar, choice, el, having, show } from "./dom.js";
import { count, dollars, moment, percent, tellingEnd } from "./format.js";
import { projectName } from "./scope.js";
import { showTable } from "./table.js";

/** @typedef {import("./api.js").Session} Session */
/** @typedef {{ name: string, detail: string, count: number, cost: number, session?: Session }} Row */

const MOST_ROWS = 200;

export const sessionKey = (/** @type {Session} */ it) => `${it.agent} ${it.session}`;

export const sessionName = (/** @type {Session} */ it) =>
  `${projectName(it.project)} · ${moment(it.time)} · ${it.session.slice(-8)}`;

/**
 * @param {import("./api.js").Bill} bill
 * @param {Session | undefined} chosen
 */
export function showCosts(bill, chosen) {
  const grouping = choice("cost-grouping");
  const rows = rowsOf(bill, grouping);
  if (rows.length === 0) return show("costs", el("p.empty", "None in this period."));
  const largest = rows[0]?.cost ?? 0;
  const name = (/** @type {Row} */ { name, detail, cost, session }) => {
    const label = having({ title: detail }, el(session ? "button" : "span", name));
    if (session) {
      const key = sessionKey(session);
      const isChosen = chosen !== undefined && key === sessionKey(chosen);
      having({ type: "button", "data-session": key, "data-key": key, "aria-current": isChosen }, label);
    }
    return el(
      "div.named",
      label,
      bar([
        ["read", cost],
        ["rest", largest - cost],
      ]),
    );
  };
  const counted = ["file", "command", "server"].includes(grouping) ? "Results" : "Requests";
  showTable(
    "costs",
    [
      { heading: grouping, value: (row) => row.name, draw: name },
      { heading: counted, value: (row) => row.count, draw: (row) => count(row.count), isMinor: true },
      { heading: "Cost", value: (row) => row.cost, draw: (row) => dollars(row.cost) },
      {
        heading: "Share",
        value: (row) => row.cost,
        draw: (row) => percent((100 * row.cost) / (bill.cost.total || 1)),
        isMinor: true,
      },
    ],
    rows,
    MOST_ROWS,
  );
}

/** @type {(bill: import("./api.js").Bill, grouping: string) => Row[]} */
function rowsOf(bill, grouping) {
  /** @type {(it: import("./api.js").Sum | import("./api.js").Source, detail: string, name?: string) => Row} */
  const row = (it, detail, name = detail) => ({
    name,
    detail,
    count: "results" in it ? it.results : it.requests,
    cost: it.cost,
  });
  const paths = bill.files.map((it) => it.file);
  /** @type {Record<string, () => Row[]>} */
  const groupings = {
    session: () => bill.sessions.map((it) => ({ ...row(it, sessionKey(it), sessionName(it)), session: it })),
    project: () => bill.projects.map((it) => row(it, it.project, projectName(it.project))),
    model: () => bill.models.map((it) => row(it, it.model)),
    agent: () => bill.agents.map((it) => row(it, it.agent)),
    file: () => bill.files.map((it) => row(it, it.file, tellingEnd(it.file, paths))),
    command: () => bill.commands.map((it) => row(it, it.command)),
    server: () => bill.mcp_servers.map((it) => row(it, it.server)),
  };
  return groupings[grouping]?.() ?? [];
}
