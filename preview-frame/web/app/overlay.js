// What we draw over the app: the outline of the element that is pointed at, and a number on each that has a note.
import { nameOf } from "./describe.js";

const OVERLAY_CSS = `
  :host { all: initial !important; position: fixed !important; inset: 0 !important; pointer-events: none !important }
  :host::backdrop { display: none !important }
  div { position: fixed; box-sizing: border-box; font: 600 12px/20px system-ui, sans-serif; color: white }
  div::before { content: attr(data-label); position: absolute; background: #4a5bd9; white-space: nowrap }
  .aim { outline: 2px solid #4a5bd9; background: #4a5bd91f }
  .aim::before { bottom: calc(100% + 4px); left: -2px; padding: 0 6px; border-radius: 4px }
  .aim.high::before { top: 2px; bottom: auto; left: 2px }
  .mark::before { top: -15px; left: -15px; width: 20px; border-radius: 50%; text-align: center; outline: 2px solid }`;

/** @type {{aimed: Element | null, marked: {element: Element, number: number}[], isHidden: boolean}} */
const shown = { aimed: null, marked: [], isHidden: false };
const overlay = document.createElement("agentui-overlay");
const drawing = overlay.attachShadow({ mode: "open" });
let nextFrame = 0;

/** @param {Partial<typeof shown>} change */
export function setOverlay(change) {
  Object.assign(shown, change);
  cancelAnimationFrame(nextFrame);
  draw();
}

/** On every frame while there is anything to show, since the app moves its elements and does not say so. */
function draw() {
  const boxes = shown.marked.map(({ element, number }) => ({ element, kind: "mark", label: `${number}` }));
  if (shown.aimed) boxes.push({ element: shown.aimed, kind: "aim", label: nameOf(shown.aimed) });
  if (shown.isHidden || (shown.marked.length === 0 && !shown.aimed)) return overlay.remove();
  nextFrame = requestAnimationFrame(draw);
  // An element that the server did not send would upset a framework that is still taking over the page.
  if (!overlay.isConnected && (shown.aimed || document.readyState === "complete")) mount();
  while (drawing.children.length > boxes.length) drawing.lastElementChild?.remove();
  for (const [index, { element, kind, label }] of boxes.entries()) {
    const box = /** @type {HTMLElement} */ (
      drawing.children[index] ?? drawing.appendChild(document.createElement("div"))
    );
    const { x, y, width, height } = element.getBoundingClientRect();
    box.hidden = width + height === 0 || x + width < 0 || y + height < 0;
    box.className = y < 24 ? `${kind} high` : kind;
    // A number stays inside the window.
    const [left, top] = [x, y].map((edge) => (kind === "mark" ? Math.max(edge, 17) : edge));
    box.dataset.label = kind === "aim" ? `${label}  ${Math.round(width)} × ${Math.round(height)}` : label;
    Object.assign(box.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  }
}

function mount() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(OVERLAY_CSS);
  drawing.adoptedStyleSheets = [sheet];
  overlay.ariaHidden = "true";
  // As a popover it lies above the app's dialogs too.
  overlay.popover = "manual";
  document.documentElement.append(overlay);
  overlay.showPopover();
}
