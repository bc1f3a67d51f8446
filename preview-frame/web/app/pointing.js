// Picking an element with a pointer or the keyboard, without the app hearing of it.
import { describe } from "./describe.js";
import { tellPage } from "./link.js";
import { heldNoteOn } from "./marks.js";
import { setOverlay } from "./overlay.js";
import { setAiming } from "./sheets.js";

const PRESSES = ["pointerdown", "pointerup", "mousedown", "mouseup", "touchstart", "touchend", "click", "dblclick"];
/** The click that ends a press comes after the pick, and so may the second half of a double click. */
const AFTERMATH_MS = 500;
/** @type {Record<string, (from: Element) => Element | null>} */
const STEPS = {
  ArrowUp: (from) => from.parentElement,
  ArrowDown: (from) => firstDrawn(from.firstElementChild, "nextElementSibling"),
  ArrowLeft: (from) => firstDrawn(from.previousElementSibling, "previousElementSibling"),
  ArrowRight: (from) => firstDrawn(from.nextElementSibling, "nextElementSibling"),
};

let isPointing = false;
let pickedAt = -Infinity;
/** @type {Element | null} */
let aimed = null;

/** @param {boolean} isOn */
export function setPointing(isOn) {
  setAiming((isPointing = isOn));
  aim(null);
}

/** Call it before the app's scripts run, so that these listeners come first. */
export function listenForPointing() {
  const first = { capture: true, passive: false };
  for (const name of [...PRESSES, "auxclick", "contextmenu", "dragstart"]) addEventListener(name, onPress, first);
  addEventListener("pointermove", (event) => isPointing && aim(under(event)), first);
  addEventListener("keydown", onKey, first);
  addEventListener("keyup", (event) => isBusy() && event.stopImmediatePropagation(), first);
}

const isBusy = () => isPointing || performance.now() - pickedAt < AFTERMATH_MS;

/** @param {Element | null} element */
function aim(element) {
  setOverlay({ aimed: (aimed = element) });
}

/** A disabled button gets no events of its own, and a part of an icon is never what is meant. @param {MouseEvent} at */
function under({ clientX, clientY }) {
  const element = document.elementFromPoint(clientX, clientY);
  const isHit = (/** @type {Element} */ frame) => {
    const { left, right, top, bottom } = frame.getBoundingClientRect();
    return left <= clientX && clientX < right && top <= clientY && clientY < bottom;
  };
  // A frame takes no presses while pointing, so the browser gives its parent.
  const frame = [...(element?.querySelectorAll(":scope > :is(iframe, embed, object)") ?? [])].find(isHit);
  if (frame) return frame;
  return element instanceof SVGElement ? (element.ownerSVGElement ?? element) : element;
}

/** @param {Event} event */
function onPress(event) {
  if (!isBusy() || !event.isTrusted) return;
  event.stopImmediatePropagation();
  // A finger can still scroll, and then its press is cancelled and never ends.
  if (event.type !== "touchstart" && event.cancelable) event.preventDefault();
  if (!isPointing || !(event instanceof PointerEvent) || event.type !== "pointerup" || event.button !== 0) return;
  // The arrow keys may have moved the aim off what is under a mouse.
  pick((event.pointerType === "mouse" && aimed) || under(event));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!isBusy() || event.ctrlKey || event.metaKey) return;
  event.stopImmediatePropagation();
  if (event.key === "Tab") return void setTimeout(() => isPointing && aim(document.activeElement));
  event.preventDefault();
  if (!isPointing) return;
  if (event.key === "Escape") {
    setPointing(false);
    tellPage("stoppedPointing");
  } else if (event.key === "Enter" || event.key === " ") {
    pick(aimed);
  } else if (event.key in STEPS) {
    aim(aimed ? (STEPS[event.key](aimed) ?? aimed) : document.body);
    aimed?.scrollIntoView({ block: "nearest" });
  }
}

/** @param {Element | null} element @param {"nextElementSibling" | "previousElementSibling"} onward */
function firstDrawn(element, onward) {
  const isDrawn = (/** @type {Element} */ node) =>
    node.localName !== "agentui-overlay" && (node.checkVisibility() || getComputedStyle(node).display === "contents");
  while (element && !isDrawn(element)) element = element[onward];
  return element;
}

/** @param {Element | null} element */
async function pick(element) {
  if (!element) return;
  pickedAt = performance.now();
  setPointing(false);
  const key = heldNoteOn(element);
  tellPage(key ? { pickedAgain: key } : { picked: await describe(element) });
}
