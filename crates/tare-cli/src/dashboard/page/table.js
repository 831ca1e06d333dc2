// A table that sorts by the column whose heading is clicked.

import { el, having, onClick, show } from "./dom.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} heading
 * @property {(row: Row) => string | number} value what it sorts by
 * @property {(row: Row) => import("./dom.js").Child} draw
 * @property {boolean} [isMinor] left out in a narrow window
 */

/** @typedef {{ heading?: string, isReversed?: boolean, redraw?: () => void }} State */

/** @type {Map<string, State>} */
const tables = new Map();

/**
 * The first column names the rows. They keep their order until a heading is clicked.
 * @template Row
 * @param {string} id
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {number} most how many rows to draw, once all are sorted
 */
export function showTable(id, columns, rows, most = Infinity) {
  const state = stateOf(id);
  state.redraw = () => showTable(id, columns, rows, most);
  const sorting = columns.find((column) => column.heading === state.heading);
  // Figures start with the largest, and names with the first.
  const isDescending = (sorting && rows[0] && typeof sorting.value(rows[0]) === "number") !== state.isReversed;
  const compare = (/** @type {Row} */ a, /** @type {Row} */ b) => {
    const [first = 0, second = 0] = (isDescending ? [b, a] : [a, b]).map((row) => sorting?.value(row));
    return typeof first === "number" ? first - Number(second) : first.localeCompare(String(second));
  };
  const cell = (/** @type {string} */ tag, /** @type {Column<Row>} */ column) =>
    column.isMinor ? `${tag}.minor` : tag;
  const headings = columns.map((column) => {
    const { heading } = column;
    const button = having({ type: "button", "data-sort": heading, "data-key": heading }, el("button", heading));
    const order = column !== sorting ? "none" : isDescending ? "descending" : "ascending";
    return having({ scope: "col", "aria-sort": order }, el(cell("th", column), button));
  });
  const draw = (/** @type {Row} */ row) =>
    columns.map((column, index) =>
      index ? el(cell("td", column), column.draw(row)) : having({ scope: "row" }, el("th", column.draw(row))),
    );
  const body = rows
    .toSorted(compare)
    .slice(0, most)
    .map((row) => el("tr", ...draw(row)));
  show(id, el("table", el("thead", el("tr", ...headings)), el("tbody", ...body)));
}

/** @param {string} id */
function stateOf(id) {
  const known = tables.get(id);
  if (known) return known;
  /** @type {State} */
  const state = {};
  tables.set(id, state);
  onClick(id, "data-sort", (heading) => {
    state.isReversed = heading === state.heading && !state.isReversed;
    state.heading = heading;
    state.redraw?.();
  });
  return state;
}
