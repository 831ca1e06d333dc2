// Whether the server answers, and what has gone wrong.

import { Disconnected, feelPulse } from "./api.js";
import { el, show } from "./dom.js";
import { messageOf } from "./format.js";

const PULSE_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 4000;

/** @type {Map<string, string[]>} */
const faults = new Map();

/**
 * Replaces the alerts of one part of the page.
 * @param {string} part
 * @param {string[]} messages
 */
export function showFaults(part, messages) {
  faults.set(part, messages);
  show("alerts", ...[...new Set([...faults.values()].flat())].map((message) => el("p.alert", message)));
}

/**
 * A lost connection is left to the pulse, which also sees when it is back.
 * @param {string} part
 * @param {unknown} error
 */
export const showError = (part, error) => showFaults(part, error instanceof Disconnected ? [] : [messageOf(error)]);

/** Apart from the other requests, since one to a suspended server never ends. */
export async function watchConnection() {
  if (!document.hidden) {
    const errors = await feelPulse(PATIENCE_MILLISECONDS).then(
      () => [],
      (error) => [messageOf(error)],
    );
    show("connection", errors.length > 0 ? el("span", "Not connected") : el("span.live", "Live"));
    showFaults("connection", errors);
  }
  setTimeout(watchConnection, PULSE_MILLISECONDS);
}
