// Starts the frame, and lends it the few things that wasm cannot do.
import init, { startFrame } from "../agentui-shell.js";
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

await init();
startFrame({
  address: (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" })),
  load: (url) => import(url),
  unreachable,
});
