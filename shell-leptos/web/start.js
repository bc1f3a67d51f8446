// WebKit uses the preloaded wasm only for a request with these options, and would otherwise download it again.
const wasm = fetch("/static/agentui-shell_bg.wasm", { mode: "no-cors", credentials: "include" });
// It is compiled while its bindings load, and not after them.
const compiling = WebAssembly.compileStreaming(wasm);
const { default: init, startShell } = await import("../agentui-shell.js");
await init({ module_or_path: compiling });
startShell();

export {};
