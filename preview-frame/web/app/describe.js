// An element as an agent needs it, and the styles that its controls start from.
import { itemOf } from "./following.js";
import { currentPath } from "./link.js";
import { originOf } from "./sources.js";

/** The page cuts a selector that is longer. */
const LONGEST_SELECTOR = 500;
/** Names that a build tool or a framework made up, which the next hot reload may change. */
const MADE_UP = /^(svelte|s|css|sc|jsx|radix|headlessui)-|__[\w-]{5}|[:«»[\]/]|\d{3}|^_/;

/** Classes that an element has only for the moment, perhaps because it is being pointed at. */
const FOR_NOW = /(^|[-_])(hover(ed|ing)?|focus(ed)?|active|pressed|selected|open|loading)($|[-_])|^(is|has)-/i;

/** The core's `Element`. @param {Element} element */
export async function describe(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const selector = selectorOf(element);
  return {
    selector,
    text: textOf(element),
    item: itemOf(element, selector),
    box: { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) },
    url: currentPath(),
    viewport: { width: innerWidth, height: innerHeight },
    ...(await originOf(element).catch(() => ({}))),
  };
}

/** Never a field's value, which may be a password. @param {Element} element */
function textOf(element) {
  const shown = element instanceof HTMLElement ? element.innerText : element.textContent;
  const labels = ["aria-label", "alt", "placeholder", "title"].map((name) => element.getAttribute(name));
  return shown?.trim() || labels.find(Boolean) || "";
}

/** A short selector that matches only this element. @param {Element} element */
function selectorOf(element) {
  const shortest = (/** @type {(node: Element) => string} */ stepFor) => {
    let selector = stepFor(element);
    for (let node = element.parentElement; node && countOf(selector) > 1; node = node.parentElement) {
      selector = `${stepFor(node)} > ${selector}`;
    }
    return selector;
  };
  const named = shortest((node) => amongSiblings(node, nameOf(node)));
  const fits = new TextEncoder().encode(named).length <= LONGEST_SELECTOR && countOf(named) === 1;
  return fits ? named : shortest((node) => amongSiblings(node, "*"));
}

const countOf = (/** @type {string} */ selector) => document.querySelectorAll(selector).length;

/** @param {Element} element */
export function nameOf(element) {
  const tag = CSS.escape(element.localName);
  const [id, testId] = ["id", "data-testid"].map((name) => element.getAttribute(name));
  if (id && !MADE_UP.test(id)) return `#${CSS.escape(id)}`;
  if (testId && /^[\w-]+$/.test(testId)) return `${tag}[data-testid="${testId}"]`;
  const classes = [...element.classList].filter((name) => !MADE_UP.test(name) && !FOR_NOW.test(name)).slice(0, 2);
  return [tag, ...classes.map((name) => CSS.escape(name))].join(".");
}

/** @param {Element} element @param {string} name */
function amongSiblings(element, name) {
  if (!element.parentElement) return ":root";
  const siblings = [...element.parentElement.children];
  const isAlone = siblings.filter((sibling) => sibling.matches(name)).length === 1;
  return isAlone ? name : `${name}:nth-child(${siblings.indexOf(element) + 1})`;
}

/** @param {Element} element @param {string[]} properties */
export function computedStyles(element, properties) {
  const style = getComputedStyle(element);
  const read = (/** @type {string} */ name) => {
    const value = style.getPropertyValue(name);
    return name.endsWith("color") && CSS.supports("color", value) ? hexOf(value) : value;
  };
  return Object.fromEntries(properties.map((name) => [name, read(name)]));
}

/** A computed colour can be in any space, and the browser converts it when it paints. @param {string} color */
function hexOf(color) {
  const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(2, 1).getContext("2d"));
  // Once opaque, because a canvas keeps a translucent pixel's channels only roughly.
  for (const [x, paint] of [`rgb(from ${color} r g b / 1)`, color].entries()) {
    canvas.fillStyle = paint;
    canvas.fillRect(x, 0, 1, 1);
  }
  const [red, green, blue, , , , , alpha] = canvas.getImageData(0, 0, 2, 1).data;
  const channels = alpha === 255 ? [red, green, blue] : [red, green, blue, alpha];
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}
