// Noticing rules that do nothing, and errors that nothing caught.
import { currentPath, firstMatch, isMockUp, tellPage } from "./link.js";

/** An app draws after it has loaded, so a selector gets this many looks, a second apart, before it is reported. */
const LOOKS = 3;
/** What a selector matches only now and then, or what is no element. */
const PASSING =
  /(?<!\\)(::[\w-]+(\([^)]*\))?|:(before|after|hover|active|focus(-visible|-within)?|visited|target|checked|disabled|(user-)?invalid|open|popover-open)(?![\w-]))/g;

/** @type {string[]} */
let selectors = [];
let search = { path: "", missing: selectors, looks: 0 };

/** @param {{selectors: string[], declarations: string[]}} sheet */
export function startChecking(sheet) {
  selectors = sheet.selectors;
  search = { path: "", missing: [], looks: 0 };
  // A prefix may be for another browser, and an empty value is a text that the person has yet to type.
  const isDropped = (/** @type {string} */ text) => !/^-|:\s*$/.test(text) && !CSS.supports(text);
  const unsupported = sheet.declarations.filter(isDropped);
  if (unsupported.length > 0) tellPage({ unsupported });
}

/** Call it every second. */
export function lookForMatches() {
  if (document.readyState !== "complete") return;
  if (search.path !== currentPath()) search = { path: currentPath(), missing: selectors, looks: 0 };
  // A passing state is taken to hold, so the rest of the selector decides.
  const missing = search.missing.filter((text) => !firstMatch(text) && !firstMatch(text.replace(PASSING, ":is(*)")));
  const hasFoundMore = missing.length < search.missing.length;
  search = { ...search, missing, looks: search.looks + 1 };
  if (search.looks === LOOKS || (search.looks > LOOKS && hasFoundMore)) tellPage({ unmatched: missing });
}

export function reportErrors() {
  const report = (/** @type {unknown} */ thrown, /** @type {string} */ place) => {
    const stack = thrown instanceof Error && thrown.stack?.includes("://") ? thrown.stack : place;
    // A mock-up's address has its question's key in it.
    const [own, name] = isMockUp ? [location.href.split("#")[0], "mock-up.html"] : [location.origin, ""];
    tellPage({ error: { message: String(thrown), stack: stack.replaceAll(own, name) } });
  };
  addEventListener("error", ({ error, message, filename, lineno, colno }) => {
    // A browser reports this by itself, and it is harmless.
    if (!message?.startsWith("ResizeObserver loop")) report(error ?? message, `at ${filename}:${lineno}:${colno}`);
  });
  addEventListener("unhandledrejection", ({ reason }) => report(reason, ""));
}
