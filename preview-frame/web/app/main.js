// The script that goes into the person's app, or an agent's mock-up, before any of its own.
import { lookForMatches, reportErrors, startChecking } from "./checks.js";
import { computedStyles } from "./describe.js";
import { follow } from "./following.js";
import { currentPath, hearPage, isMockUp, tellPage } from "./link.js";
import { placeMarks, setMarks } from "./marks.js";
import { setOverlay } from "./overlay.js";
import { listenForPointing, setPointing } from "./pointing.js";
import { keepSheets, setAdjusted, setComparing, setTuned, unadjusted } from "./sheets.js";

/** The frame's name carries the latest tuning from one page of the app to the next. */
const NAME_PREFIX = "agentui:";
/** While it is held, the app shows without our rules. */
const COMPARE_KEY = "b";

/** What the app's own scripts can read. */
const agentui = { values: /** @type {import("./link.js").Values} */ ({}) };
let renaming = 0;

/** @param {import("./link.js").Tune} tuning */
function tune(tuning) {
  setTuned(tuning.css);
  if (JSON.stringify(tuning.values) !== JSON.stringify(agentui.values)) {
    agentui.values = tuning.values;
    // From the document, so that a listener there or on the window hears it.
    document.dispatchEvent(new CustomEvent("agentui:values", { detail: tuning.values, bubbles: true }));
  }
  clearTimeout(renaming);
  const rename = () => window.name.startsWith(NAME_PREFIX) && (window.name = NAME_PREFIX + JSON.stringify(tuning));
  renaming = setTimeout(rename, 100);
}

/** @param {boolean} isOn */
function compare(isOn) {
  setComparing(isOn);
  setOverlay({ isHidden: isOn });
}

function noticeAddress() {
  tellPage({ at: currentPath() });
  placeMarks();
}

/** @param {import("./link.js").ToApp} message */
function obey(message) {
  switch (message.type) {
    case "tune":
      return tune(message);
    case "check":
      return startChecking(message);
    case "adjust":
      return setMarks(message.elements);
    case "measure": {
      const element = follow(message.noted);
      const styles = element ? unadjusted(() => computedStyles(element, message.properties)) : {};
      return tellPage({ measured: { key: message.noted.key, styles } });
    }
    case "compare":
      return compare(message.on);
    case "point":
      return setPointing(message.on);
    case "reload":
      return location.reload();
    case "ping":
      keepSheets();
      noticeAddress();
      return lookForMatches();
  }
}

function listenForComparing() {
  const isOurs = (/** @type {KeyboardEvent} */ event) => {
    const target = event.composedPath()[0];
    const isTyping =
      target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea, select"));
    return event.key === COMPARE_KEY && !(isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  };
  let isHeld = false;
  const release = () => isHeld && compare((isHeld = false));
  addEventListener("keydown", (event) => isOurs(event) && compare((isHeld = true)), true);
  addEventListener("keyup", release, true);
  addEventListener("blur", release);
}

/** The frame may not leave the app, so a link to another site gets a tab. @param {MouseEvent} event */
function openElsewhere(event) {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (!link || event.defaultPrevented || !link.protocol.startsWith("http")) return;
  if (isMockUp) {
    // It is one page, and its links lead nowhere.
    if (link.href.split("#")[0] !== location.href.split("#")[0]) event.preventDefault();
  } else if (link.origin !== location.origin) {
    event.preventDefault();
    open(link.href, "_blank", "noopener");
  } else if (link.target === "_top" || link.target === "_parent") {
    event.preventDefault();
    location.assign(link.href);
  }
}

function start() {
  Object.assign(window, { agentui });
  keepSheets();
  setAdjusted([]);
  hearPage(obey);
  reportErrors();
  listenForComparing();
  listenForPointing();
  addEventListener("click", openElsewhere);
  addEventListener("load", keepSheets);
  addEventListener("pagehide", () => tellPage("leaving"));
  Reflect.get(window, "navigation")?.addEventListener("currententrychange", noticeAddress);
  noticeAddress();
  if (window.name.startsWith(NAME_PREFIX)) tune(JSON.parse(window.name.slice(NAME_PREFIX.length)));
}

// A framework that takes over the server's HTML expects to find only what the server sent.
document.currentScript?.remove();
// Not in a tab of its own, nor in a frame of the app's, nor again when the app loads a page into this one.
if (window !== window.top && !window.frameElement && !Object.hasOwn(window, "agentui")) start();
