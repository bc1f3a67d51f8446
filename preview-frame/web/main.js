// Starts the frame, and lends it the few things that wasm cannot do.
import init, { startFrame } from "../agentui-shell.js";
import "./canvases.js";
import "./shaders.js";

// WebRTC reaches other hosts whatever the content security policy says.
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) Reflect.deleteProperty(window, name);

/** @type {string[]} */
const blocked = [];
addEventListener("securitypolicyviolation", (event) => blocked.push(event.blockedURI));

/** A failed import does not say which file it lacked, so this asks for each again. */
async function unreachable() {
  const urls = new Set(performance.getEntriesByType("resource").map((entry) => entry.name));
  const three = [...urls].filter((url) => url.startsWith(`${location.origin}/static/three/`));
  if (three.length) three.push(import.meta.resolve("three"));
  const answers = await Promise.all(three.map((url) => fetch(url, { method: "HEAD" }).catch(() => undefined)));
  await new Promise((resume) => setTimeout(resume));
  return [...new Set([...blocked, ...three.filter((_, index) => answers[index]?.status === 404)])];
}

/** @typedef {{ container: HTMLElement, values: unknown }} Context */

/**
 * Takes a module that exports one function for one whose `setup` is that function. What it returns, a function or an
 * object with `update`, follows the values. If it returns neither it only draws, and so is run again for each change.
 * @param {Record<string, unknown>} exports
 */
function withUsualShape(exports) {
  if (!("default" in exports) && ("setup" in exports || "update" in exports)) return { default: { ...exports } };
  const [draw, ...others] = "default" in exports ? [exports.default] : Object.values(exports);
  if (typeof draw !== "function" || "setup" in draw || others.length > 0) return exports;
  /** @type {any} */
  let drawn;
  /** @type {Context} */
  let context;
  /** @type {string} */
  let drawnWith;
  const module = {
    async setup(/** @type {Context} */ first) {
      [context, drawnWith] = [first, JSON.stringify(first.values)];
      drawn = await draw(context);
    },
    update(/** @type {unknown} */ values, /** @type {unknown} */ meta) {
      if (typeof drawn === "function") return drawn(values, meta);
      if (typeof drawn?.update === "function") return drawn.update(values, meta);
      if (drawnWith === JSON.stringify(values)) return;
      drawnWith = JSON.stringify(values);
      context.container.replaceChildren();
      return draw({ ...context, values });
    },
    dispose: () => drawn?.dispose?.(),
  };
  return { default: module };
}

// WebKit uses the preloaded wasm only for a request with these options, and would otherwise download it again.
await init({ module_or_path: fetch("/static/agentui-shell_bg.wasm", { mode: "no-cors", credentials: "include" }) });
startFrame({
  address: (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" })),
  load: (url) => import(url).then(withUsualShape),
  unreachable,
});
