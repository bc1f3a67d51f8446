// Keeping each note's number and adjustment on its own element while the app changes.
import { follow } from "./following.js";
import { setOverlay } from "./overlay.js";
import { setAdjusted } from "./sheets.js";

/** @type {import("./link.js").Adjusted[]} */
let marks = [];
/** The rules that are in force, as JSON. */
let applied = "[]";
/** It is called before the browser paints, so an adjustment is never seen on another element. */
const changes = new MutationObserver(placeMarks);

/** @param {import("./link.js").Adjusted[]} elements */
export function setMarks(elements) {
  marks = elements;
  if (marks.length > 0) changes.observe(document, { subtree: true, childList: true, characterData: true });
  else changes.disconnect();
  placeMarks();
}

export function placeMarks() {
  const marked = marks.flatMap((mark) => {
    const element = follow(mark.noted);
    return element ? [{ ...mark, element }] : [];
  });
  const rules = marked.map(({ element, styles }) => ({ selector: placeOf(element), styles }));
  if (JSON.stringify(rules) !== applied) setAdjusted(rules);
  applied = JSON.stringify(rules);
  setOverlay({ marked });
}

/** The key of the element's note, if it has one that is not sent. @param {Element} element */
export const heldNoteOn = (element) =>
  marks.find(({ noted, isHeld }) => isHeld && follow(noted) === element)?.noted.key;

/** A selector for exactly where it is now. An attribute of ours could upset a framework. @param {Element} element @returns {string} */
function placeOf(element) {
  const parent = element.parentElement;
  return parent ? `${placeOf(parent)} > :nth-child(${[...parent.children].indexOf(element) + 1})` : ":root";
}
