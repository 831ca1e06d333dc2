// Builds elements. A string always becomes a text node, so output can never be markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @param {string} selector a tag and its classes, such as `p.lead`
 * @param {...Child} children
 */
export function el(selector, ...children) {
  const [tag = "div", ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return children.flatMap((child) => child || []);
}

/**
 * A name that starts with `--` sets a CSS variable, since the page's policy forbids `style`.
 * @param {Record<string, string | number | boolean>} attributes
 * @param {HTMLElement} element
 */
export function having(attributes, element) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  return element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id of a group of radio buttons */
export const choice = (id) => byId(id).querySelector(":checked")?.getAttribute("value") ?? "";

/**
 * Replaces the content of `#id`, unless it is the same, so that polling disturbs no selection or
 * screen reader. Focus returns to the element with the same `data-key`.
 * @param {string} id
 * @param {...Child} children
 */
export function show(id, ...children) {
  const container = byId(id);
  const next = el("div", ...children);
  if (shown.get(id) === next.innerHTML) return;
  shown.set(id, next.innerHTML);
  const key = container.querySelector(":focus")?.getAttribute("data-key");
  container.replaceChildren(...next.childNodes);
  const successor = key && container.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/** @type {Map<string, string>} */
const shown = new Map();

/**
 * Calls `react` with the value of `attribute` on whatever in `#id` is clicked.
 * @param {string} id
 * @param {string} attribute
 * @param {(value: string) => void} react
 */
export function onClick(id, attribute, react) {
  byId(id).addEventListener("click", ({ target }) => {
    const value = target instanceof Element && target.closest(`[${attribute}]`)?.getAttribute(attribute);
    if (value) react(value);
  });
}

/**
 * Makes the keyed elements in `#id` one stop for Tab, with the arrow keys moving among them.
 * @param {string} id
 */
export function steerByArrows(id) {
  const container = byId(id);
  const items = () => [...container.querySelectorAll("[data-key]")].filter((it) => it instanceof HTMLElement);
  container.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLElement && target.dataset.key)) return;
    for (const item of items()) item.tabIndex = item === target ? 0 : -1;
  });
  container.addEventListener("keydown", (event) => {
    const all = items();
    const at = all.findIndex((item) => item.matches(":focus"));
    /** @type {Record<string, number>} */
    const moves = {
      ArrowUp: at - 1,
      ArrowLeft: at - 1,
      ArrowDown: at + 1,
      ArrowRight: at + 1,
      Home: 0,
      End: all.length - 1,
    };
    const to = moves[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    all[to]?.focus();
  });
}

/**
 * A bar divided in proportion. It only repeats figures that stand beside it.
 * @param {[kind: string, amount: number][]} shares
 */
export function bar(shares) {
  const parts = shares.filter(([, amount]) => amount > 0);
  const spans = parts.map(([kind, amount]) => having({ "--amount": amount }, el(`span.${kind}`)));
  return having({ "aria-hidden": true }, el("div.bar", ...spans));
}

/**
 * The name of a colour in a bar, with its figure.
 * @param {string} kind
 * @param {string} name
 * @param {string} figure
 */
export function legendEntry(kind, name, figure) {
  return el("div", el("dt", el(`span.swatch.${kind}`), name), el("dd", figure));
}
