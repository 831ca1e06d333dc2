// The project and the period that the whole page is about. The tab remembers them.

import { byId, choice, el, having, show } from "./dom.js";
import { tellingEnd } from "./format.js";

const menu = /** @type {HTMLSelectElement} */ (byId("project"));
/** @type {string[]} */
let projects = [];

/** @param {() => void} react called when either changes */
export function setUpScope(react) {
  const [project, days] = ["project", "days"].map((key) => sessionStorage.getItem(key));
  for (const input of byId("days").querySelectorAll("input")) input.checked ||= input.value === days;
  addProjects(project ? [project] : []);
  menu.value = project ?? "";
  byId("scope").addEventListener("change", () => {
    sessionStorage.setItem("project", menu.value);
    sessionStorage.setItem("days", choice("days"));
    react();
  });
}

/** The chosen period, or 0 for all time. */
export const chosenDays = () => Number(choice("days"));

/** @param {Record<string, string>} more */
export function scopeQuery(more = {}) {
  const values = { days: choice("days"), project: menu.value, ...more };
  return new URLSearchParams(Object.entries(values).filter(([, value]) => value));
}

/** @param {string[]} paths from the ledger or the transcripts */
export function addProjects(paths) {
  const chosen = menu.value;
  projects = [...new Set([...projects, ...paths.filter(Boolean)])].sort();
  const options = projects.map((path) => having({ value: path }, el("option", projectName(path))));
  show("project", having({ value: "" }, el("option", "All projects")), ...options);
  if (menu.value !== chosen) menu.value = chosen;
}

/** @param {string} path */
export const projectName = (path) => tellingEnd(path, projects);
