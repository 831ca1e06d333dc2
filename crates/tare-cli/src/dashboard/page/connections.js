// The ways in: each agent's wiring, and the gateway's use of the provider's cache.

import { fetchAgents } from "./api.js";
import { bar, el, legendEntry, show } from "./dom.js";
import { count, counted, messageOf, percent } from "./format.js";
import { scopeQuery } from "./scope.js";

const STATES = { wired: "Wired", broken: "Needs attention", unwired: "Not wired", absent: "Not found" };

/** Not part of the polling, since the server runs each installed hook to see that it works. */
export async function checkAgents() {
  show("agents", el("p.lead", "Trying each agent's wiring…"));
  try {
    showAgents(await fetchAgents(scopeQuery()));
  } catch (error) {
    show("agents", el("p.lead", messageOf(error)));
  }
}

/** @param {import("./api.js").Agent[]} agents */
function showAgents(agents) {
  const found = agents.filter((agent) => agent.state !== "absent");
  const absent = agents.filter((agent) => agent.state === "absent").map((agent) => agent.title);
  const items = found.map(({ title, state, detail }) => {
    const news = detail.replace(`${STATES[state].toLowerCase()}; `, "");
    const words = news.split("`").map((part, index) => (index % 2 ? el("code", part) : part));
    return el(`li.${state}`, el("strong", title), el("span.state", STATES[state]), el("p", ...words));
  });
  show(
    "agents",
    found.length > 0 ? el("ul", ...items) : el("p.lead", "No coding agent was found."),
    absent.length > 0 && el("p.footnote", `${STATES.absent}: ${absent.join(", ")}.`),
  );
}

/** @param {import("./api.js").Usage[]} usages */
export function showGateway(usages) {
  const none = el("p.lead", "No request in this period went through ", el("code", "tare gateway"), ".");
  show(
    "gateway",
    ...(usages.length > 0 ? usages.map(model) : [none]),
    el(
      "p.footnote",
      "Input tokens as the provider billed them. The more that is read from its cache, the lower the bill.",
    ),
  );
}

/** @param {import("./api.js").Usage} usage */
function model({ model: name, requests, fresh, cache_read, cache_write }) {
  /** @type {[kind: string, name: string, tokens: number][]} */
  const parts = [
    ["saved", "Read from the cache", cache_read],
    ["standing", "Written to the cache", cache_write],
    ["read", "Not cached", fresh],
  ];
  const share = (100 * cache_read) / (fresh + cache_read + cache_write || 1);
  return el(
    "div.model",
    el("h3", name || "(no model)", el("small", `${percent(share)} cached · ${counted(requests, "request")}`)),
    bar(parts.map(([kind, , tokens]) => [kind, tokens])),
    el("dl.legend", ...parts.map(([kind, text, tokens]) => legendEntry(kind, text, count(tokens)))),
  );
}
