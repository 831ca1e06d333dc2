// Stacked columns, each of which says its figures in the chart's readout.

import { byId, el, having, show, steerByArrows } from "./dom.js";

/**
 * @typedef {object} Column
 * @property {string} name its place on the axis
 * @property {string} news its figures in words
 * @property {[kind: string, amount: number][]} parts from the top down
 */

/**
 * @param {string} id
 * @param {[kind: string, name: string][]} key what `#id-readout` shows while no column is pointed at
 */
export function setUpChart(id, key = []) {
  const chart = byId(id);
  /** @param {Element | null} column */
  const readOut = (column) => {
    const entries = key.map(([kind, name]) => el("span", el(`span.swatch.${kind}`), name));
    show(`${id}-readout`, column?.getAttribute("aria-label") ?? el("span.key", ...entries));
  };
  readOut(null);
  for (const type of ["pointerover", "focusin"]) {
    chart.addEventListener(type, ({ target }) => readOut(target instanceof Element ? target.closest(".column") : null));
  }
  for (const type of ["pointerleave", "focusout"]) chart.addEventListener(type, () => readOut(null));
  steerByArrows(id);
}

/**
 * @param {string} id
 * @param {Column[]} columns
 * @param {(amount: number) => string} format for the scale
 * @param {number} least the lowest top of the scale
 */
export function showChart(id, columns, format, least) {
  const height = (/** @type {Column} */ { parts }) => parts.reduce((sum, [, amount]) => sum + Math.max(amount, 0), 0);
  const top = roundUp(Math.max(least, ...columns.map(height)));
  const drawn = columns.map(({ name, news, parts }, index) => {
    const spans = parts.map(([kind, amount]) => amount > 0 && having({ "--share": amount / top }, el(`span.${kind}`)));
    const focus = { "data-key": name, tabindex: index === columns.length - 1 ? 0 : -1 };
    return having({ role: "img", "aria-label": `${name}: ${news}`, ...focus }, el("div.column", ...spans));
  });
  const named = new Set([columns[0], columns[columns.length >> 1], columns.at(-1)]);
  show(
    id,
    having({ "aria-hidden": true }, el("div.scale", ...[top, top / 2, 0].map((it) => el("span", format(it))))),
    el("div.columns", ...drawn),
    having({ "aria-hidden": true }, el("div.dates", ...[...named].map((it) => el("span", it?.name)))),
  );
}

/** The next figure that looks right on an axis, whole and halved. */
function roundUp(/** @type {number} */ amount) {
  const power = 10 ** Math.floor(Math.log10(amount));
  return power * ([1, 1.2, 1.6, 2, 3, 4, 5, 6, 8].find((step) => step * power >= amount) ?? 10);
}
