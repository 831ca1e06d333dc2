// Polls the server, and redraws the page when the figures or a control change.

import { downloadCsv, fetchBill, fetchReport, takeToken } from "./api.js";
import { showBill, showBillChart, showRemedies } from "./bill.js";
import { showBreakdown } from "./breakdown.js";
import { setUpChart } from "./chart.js";
import { listQuery, resetCommands, setUpCommands, showCommands } from "./commands.js";
import { checkAgents, showGateway } from "./connections.js";
import { sessionKey, showCosts } from "./costs.js";
import { byId, choice, onClick, show } from "./dom.js";
import { showGrowth } from "./growth.js";
import { addProjects, chosenDays, scopeQuery, setUpScope } from "./scope.js";
import { showError, showFaults, watchConnection } from "./status.js";
import { showSavingsChart, showSummary } from "./summary.js";

const LEDGER_MILLISECONDS = 2000;
const BILL_MILLISECONDS = 60_000;

/** @type {import("./api.js").Bill | undefined} */
let bill;
/** The key of the session whose growth is shown. */
let session = "";
let chartUnit = "day";

/**
 * Gives a function that fetches and draws. A slow answer never overwrites a later one.
 * @template Answer
 * @param {string} part
 * @param {() => Promise<Answer>} fetch
 * @param {(answer: Answer) => void} draw
 */
function refresher(part, fetch, draw) {
  let latest = 0;
  return async () => {
    const turn = ++latest;
    try {
      const answer = await fetch();
      if (turn !== latest) return;
      document.querySelector("main")?.removeAttribute("hidden");
      byId("scope").hidden = false;
      showFaults(part, []);
      draw(answer);
    } catch (error) {
      if (turn === latest) showError(part, error);
    }
  };
}

const refreshLedger = refresher(
  "ledger",
  () => fetchReport(scopeQuery(listQuery())),
  (report) => {
    const isEmpty = report.projects.length === 0;
    for (const id of ["savings", "commands", "groups"]) byId(id).hidden = isEmpty;
    byId("welcome").hidden = !isEmpty;
    addProjects(report.projects);
    showSummary(report.gain);
    chartUnit = showSavingsChart(report, chosenDays());
    showBreakdown(report.gain, choice("grouping"));
    showGateway(report.gain.gateway);
    showCommands(report);
    showFaults("stores", report.faults);
  },
);

const refreshBill = refresher(
  "bill",
  () => fetchBill(scopeQuery()),
  (answer) => {
    bill = answer.bill;
    const isEmpty = bill.requests === 0;
    for (const id of ["bill", "advice", "spending"]) byId(id).hidden = isEmpty;
    show("bill-news", isEmpty && "No agent's transcript has a request for this project and period.");
    if (isEmpty) return;
    addProjects(bill.projects.map((it) => it.project));
    showBill(bill);
    showBillChart(bill, answer.today, chosenDays());
    showRemedies(bill);
    showSpending();
  },
);

function showSpending() {
  if (!bill) return;
  const chosen = bill.sessions.find((it) => sessionKey(it) === session) ?? bill.sessions[0];
  showCosts(bill, chosen);
  if (chosen) showGrowth(bill, chosen);
}

/**
 * @param {() => Promise<void>} refresh
 * @param {number} milliseconds
 */
async function poll(refresh, milliseconds) {
  const isSeen = !document.hidden;
  if (isSeen) await refresh();
  setTimeout(poll, isSeen ? milliseconds : LEDGER_MILLISECONDS, refresh, milliseconds);
}

setUpScope(() => {
  resetCommands();
  show("bill-news", "Reading the transcripts…");
  refreshLedger();
  refreshBill();
  checkAgents();
});
setUpCommands(refreshLedger);
setUpChart("chart", [
  ["saved", "Tokens saved"],
  ["read", "Tokens read"],
]);
setUpChart("bill-chart", [["saved", "Saved by tare"]]);
setUpChart("growth", [
  ["cache_expired", "Cache expired"],
  ["cache_broken", "Cache broken"],
]);
byId("grouping").addEventListener("change", refreshLedger);
byId("cost-grouping").addEventListener("change", showSpending);
onClick("costs", "data-session", (key) => {
  session = key;
  showSpending();
});
const tables = {
  "bill-csv": () => "bill/csv/day",
  "costs-csv": () => `bill/csv/${choice("cost-grouping")}`,
  "chart-csv": () => `csv/${chartUnit}`,
  "runs-csv": () => "csv/history",
  "groups-csv": () => `csv/${choice("grouping")}`,
};
for (const [id, path] of Object.entries(tables)) {
  byId(id).addEventListener("click", () =>
    downloadCsv(path(), scopeQuery(listQuery())).then(
      () => showFaults("csv", []),
      (error) => showError("csv", error),
    ),
  );
}
byId("check-agents").addEventListener("click", checkAgents);
// A new link for the same port changes only the fragment, which reloads nothing.
addEventListener("hashchange", () => location.reload());
takeToken();
watchConnection();
checkAgents();
poll(refreshBill, BILL_MILLISECONDS);
poll(refreshLedger, LEDGER_MILLISECONDS);
