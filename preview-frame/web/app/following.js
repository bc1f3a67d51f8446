// Finding a note's element again. A selector counts places, and those change when a list is sorted or filtered. An app
// may then move the nodes, make new ones, or move the words from node to node, so a list's item is known by its words.
import { firstMatch, isHere } from "./link.js";

/** In UTF-16 units, so that it is within the page's limit of 300 bytes. */
const LONGEST_ITEM = 100;
const COUNTED = /:nth-child\(\d+\)$/;
const STEP = " > ";

/** @typedef {Map<Element, string>} Peers The elements that a selector could mean, each with its item's words. */
/** @typedef {{element?: Element, words: string, level: number, peers: Peers}} Trail */

/** By the note's key: the element that was last found for it. @type {Map<string, Element>} */
const followed = new Map();
/** By the note's key: its list as it last was. @type {Map<string, Trail>} */
const trails = new Map();

/**
 * The words of the smallest item around an element that tell it from its peers.
 * @param {Element} element @param {string} selector
 */
export function itemOf(element, selector) {
  for (const level of countedLevels(selector)) {
    const peers = peersAt(selector, level);
    const own = peers.get(element);
    if (own && [...peers.values()].filter((words) => words === own).length === 1) return wordsAround(element, level);
  }
}

/** The note's element, if it is on the page. @param {import("./link.js").Noted} note */
export function follow(note) {
  if (!isHere(note)) return undefined;
  if (note.item) return followItem(note, comparable(note.item));
  const known = followed.get(note.key);
  const element = known?.isConnected ? known : firstMatch(note.selector);
  if (element) followed.set(note.key, element);
  return element ?? undefined;
}

/** @param {import("./link.js").Noted} note @param {string} picked The item's words when it was picked. */
function followItem({ key, selector }, picked) {
  const last = trails.get(key);
  // This runs on every change to the page, and reading a long list is slow.
  if (last?.element?.isConnected && comparable(wordsAround(last.element, last.level)) === last.words)
    return last.element;
  const hasItem = (/** @type {number} */ level) => [...peersAt(selector, level).values()].includes(picked);
  const hasEdited = (/** @type {number} */ level) => edited(selector, { words: picked, level, peers: new Map() });
  const level = last?.level ?? countedLevels(selector).find(hasItem) ?? countedLevels(selector).find(hasEdited);
  if (level === undefined) return undefined;
  const before = last ?? { words: picked, level, peers: new Map() };
  const peers = peersAt(selector, level);
  const element =
    successor(before, peers) ??
    [...peers.keys()].find((peer) => peers.get(peer) === picked) ??
    edited(selector, before, peers);
  trails.set(key, { element, words: (element && peers.get(element)) ?? before.words, level, peers });
  return element;
}

/** Which of the peers is now what `before.element` was. @param {Trail} before @param {Peers} peers */
function successor({ element, words, peers: earlier }, peers) {
  const now = element && peers.get(element);
  if (now === words) return element;
  const heir = [...peers.keys()].find((peer) => peers.get(peer) === words && earlier.get(peer) !== words);
  if (heir || now === undefined) return heir;
  // Its words have changed, as a counter's do. But if they have come from another node, so has the item.
  return [...earlier].some(([peer, had]) => had === now && peers.get(peer) !== had) ? undefined : element;
}

/**
 * The element in the item's own place, if it is that item with some words changed: it keeps a word that no peer has.
 * @param {string} selector @param {Trail} before
 */
function edited(selector, { words, level, peers: earlier }, peers = peersAt(selector, level)) {
  const element = firstMatch(selector);
  const now = element && peers.get(element);
  if (!now || peers.size < 2 || [...earlier.values()].includes(now)) return undefined;
  const isTelling = (/** @type {string} */ word) =>
    word.length > 2 && words.includes(word) && [...peers.values()].filter((its) => its.includes(word)).length === 1;
  return wordsAround(element, level).split(" ").map(comparable).some(isTelling) ? element : undefined;
}

/** How many parents up each step is that counts places, nearest first. @param {string} selector */
function countedLevels(selector) {
  const steps = selector.split(STEP).reverse();
  return steps.flatMap((step, level) => (COUNTED.test(step) ? [level] : []));
}

/** What the selector matches if places from `level` upwards do not count. @param {string} selector @param {number} level @returns {Peers} */
function peersAt(selector, level) {
  const steps = selector.split(STEP);
  const loose = steps
    .map((step, place) => (place < steps.length - level ? step.replace(COUNTED, "") : step))
    .join(STEP);
  const found = firstMatch(loose) ? [...document.querySelectorAll(loose)] : [];
  return new Map(found.map((peer) => [peer, comparable(wordsAround(peer, level))]));
}

/** The first words of the ancestor at `level`. It reads no layout, since it runs on every change. @param {Element} element @param {number} level */
function wordsAround(element, level) {
  for (; level > 0; level--) element = element.parentElement ?? element;
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let words = "";
  while (words.length < LONGEST_ITEM && texts.nextNode()) {
    const { parentElement, nodeValue } = texts.currentNode;
    if (!parentElement?.matches("script, style, textarea")) words = `${words} ${nodeValue}`.replace(/\s+/g, " ").trim();
  }
  return words.slice(0, LONGEST_ITEM);
}

/** The page clears an item of what cannot be seen. @param {string} words */
const comparable = (words) => words.replace(/[\s\p{C}\p{Default_Ignorable_Code_Point}]/gu, "");
