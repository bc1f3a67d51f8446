// The line between the script in an app and AgentUI's page. The hub joins this folder into one classic script, so an
// import must fit on one line, and no two files may declare the same name.

/** @typedef {Record<string, unknown>} Values */
/** @typedef {{selector: string, number: number, path: string, styles: [string, string][]}} Adjusted */
/** @typedef {{type: "tune", css: string, values: Values}} Tune */
/**
 * The core's `ToApp`.
 * @typedef {Tune
 *   | {type: "check", selectors: string[], declarations: string[]}
 *   | {type: "adjust", elements: Adjusted[]}
 *   | {type: "measure", key: string, path: string, selector: string, properties: string[]}
 *   | {type: "compare" | "point", on: boolean}
 *   | {type: "reload" | "ping"}} ToApp
 */

/** @param {unknown} message The core's `FromApp`. */
export function tellPage(message) {
  // Half of a character, which cutting a text can leave, is not valid in the page's JSON.
  const whole = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.slice(0, 4000).replace(/\p{Surrogate}/gu, "") : value;
  window.top?.postMessage(JSON.stringify(message, whole), PAGE_ORIGIN);
}

/** @param {(message: ToApp) => void} listener */
export function hearPage(listener) {
  const hear = (/** @type {MessageEvent} */ event) => {
    if (event.source !== window.top || event.origin !== PAGE_ORIGIN) return;
    // The app's own listeners do not expect these.
    event.stopImmediatePropagation();
    listener(JSON.parse(event.data));
  };
  addEventListener("message", hear, true);
}

export const currentPath = () => location.pathname + location.search + location.hash;

/** The first element that a selector matches. @param {string} selector */
export function firstMatch(selector) {
  try {
    return document.querySelector(selector);
  } catch {
    return null;
  }
}

/** A path without its query, and without its fragment unless that is a route. @param {string} path */
const pageAt = (path) => path.split(/[?#]/)[0] + (path.match(/#!?\/[^?]*/)?.[0] ?? "");

/** Whether a note was made on this page. One on a mock-up has no path. @param {{path: string}} note */
export const isHere = ({ path }) => !path || pageAt(path) === pageAt(currentPath());

/** A running app has an empty page between it and ours. */
export const isMockUp = window.parent === window.top;
