// Our rules. They are adopted sheets, which no hot reload replaces, no framework sees, and no policy forbids.

const [tuned, adjusted, aiming] = [new CSSStyleSheet(), new CSSStyleSheet(), new CSSStyleSheet()];
const OURS = [adjusted, tuned, aiming];
/** A press in a frame of the app's own would go to that frame, and never be heard here. */
const AIMING =
  "@layer agentui { * { cursor: crosshair !important } iframe, embed, object { pointer-events: none !important } }";
/** Of two important declarations, the one in the earlier layer wins. */
const LAYER_ORDER = "@layer agentui-adjusted, agentui;";
/** @type {WeakSet<CSSStyleSheet>} */
const ordered = new WeakSet();
let tunedText = "";

/** @param {string} css */
export function setTuned(css) {
  if (css !== tunedText) atOnce(() => tuned.replaceSync((tunedText = css)));
}

/** @param {{selector: string, styles: [string, string][]}[]} elements */
export function setAdjusted(elements) {
  atOnce(() => {
    adjusted.replaceSync(`${LAYER_ORDER} @layer agentui-adjusted {}`);
    const layer = /** @type {CSSLayerBlockRule} */ (adjusted.cssRules[1]);
    for (const { selector, styles } of elements) {
      const rule = /** @type {CSSStyleRule} */ (layer.cssRules[layer.insertRule(":not(*) {}", layer.cssRules.length)]);
      rule.selectorText = selector;
      for (const [property, value] of styles) rule.style.setProperty(property, value, "important");
    }
  });
}

/** @param {boolean} isOn */
export function setAiming(isOn) {
  aiming.replaceSync(isOn ? AIMING : "");
}

/** @param {boolean} isOff */
export function setComparing(isOff) {
  atOnce(() => (tuned.disabled = adjusted.disabled = isOff));
}

/** Runs `read` on the app as it would be without the person's adjustments. @template T @param {() => T} read */
export function unadjusted(read) {
  const wasOff = adjusted.disabled;
  atOnce(() => (adjusted.disabled = true));
  const found = read();
  atOnce(() => (adjusted.disabled = wasOff));
  return found;
}

/** Call it now and then, since the app can replace the adopted sheets, and its own come and go. */
export function keepSheets() {
  const others = document.adoptedStyleSheets.filter((sheet) => !OURS.includes(sheet));
  if (document.adoptedStyleSheets.length !== others.length + OURS.length) {
    atOnce(() => (document.adoptedStyleSheets = [...others, ...OURS]));
  }
  // Adopted sheets come last, so our layers have to be named in the first sheet that has layers of its own.
  const first = [...document.styleSheets].find(hasLayers);
  if (first && !ordered.has(first)) {
    ordered.add(first);
    atOnce(() => first.insertRule(LAYER_ORDER));
  }
}

/** @param {CSSStyleSheet} sheet */
function hasLayers(sheet) {
  const isLayer = (/** @type {CSSRule} */ rule) =>
    rule instanceof CSSLayerBlockRule ||
    rule instanceof CSSLayerStatementRule ||
    (rule instanceof CSSImportRule && rule.layerName !== null);
  try {
    return Array.prototype.some.call(sheet.cssRules, isLayer);
  } catch {
    // A sheet from another origin cannot be read.
    return false;
  }
}

/** Makes a change with none of the app's transitions, which would trail behind a drag. @param {() => void} change */
function atOnce(change) {
  const running = new Set(document.getAnimations());
  change();
  for (const animation of document.getAnimations()) {
    if (animation instanceof CSSTransition && !running.has(animation)) animation.finish();
  }
}
