import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "dist/"] },
  js.configs.recommended,
  {
    files: ["*.mjs", "tests/**", "examples/app/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  { files: ["packaging/**"], languageOptions: { globals: globals.node } },
  { files: ["shell-leptos/**", "preview-frame/**", "core-wasm/**"], languageOptions: { globals: globals.browser } },
  { files: ["preview-frame/web/app/**"], languageOptions: { globals: { PAGE_ORIGIN: "readonly" } } },
];
