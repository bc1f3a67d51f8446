// The line between the script in an app and AgentUI's page. The hub joins this folder into one classic script, so an
// import must fit on one line, and no two files may declare the same name.

/** @typedef {Record<string, unknown>} Values */
/** @typedef {{key: string, selector: string, item: string | null, path: string}} Noted */
/** @typedef {{noted: Noted, number: number, isHeld: boolean, styles: [string, string][]}} Adjusted */
/** @typedef {{type: "tune", css: string, values: Values}} Tune */
/**
 * The core's `ToApp`.
 * @typedef {Tune
 *   | {type: "check", selectors: string[], declarations: string[]}
 *   | {type: "adjust", elements: Adjusted[]}
 *   | {type: "measure", noted: Noted, properties: string[]}
 *   | {type: "compare" | "point", on: boolean}
 *   | {type: "reload" | "ping"}} ToApp
 */

/** @param {unknown} message The core's `FromApp`. @param {MessagePort[]} ports */
export function tellPage(message, ports = []) {
  // Half of a character, which cutting a text can leave, is not valid in the page's JSON.
  const whole = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.slice(0, 4000).replace(/\p{Surrogate}/gu, "") : value;
  window.top?.postMessage(JSON.stringify(message, whole), PAGE_ORIGIN, ports);
}

/** Gives the page a port to speak on, which the app's listeners do not hear. @param {(message: ToApp) => void} listener */
export function hearPage(listener) {
  const { port1: ours, port2: theirs } = new MessageChannel();
  ours.onmessage = (event) => listener(JSON.parse(event.data));
  tellPage("ready", [theirs]);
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

/** A path with its query in one order, and without its fragment unless that is a route. @param {string} path */
function pageAt(path) {
  const { pathname, searchParams, hash } = new URL(location.origin + path);
  searchParams.sort();
  return `${pathname}?${searchParams}${/^#!?\//.test(hash) ? hash : ""}`;
}

/** Whether a note was made on this page. One on a mock-up has no path. @param {Noted} note */
export function isHere({ path }) {
  // The page cuts a long address.
  if (path.endsWith("…")) return currentPath().startsWith(path.slice(0, -1));
  return !path || pageAt(path) === pageAt(currentPath());
}

/** A running app has an empty page between it and ours. */
export const isMockUp = window.parent === window.top;
