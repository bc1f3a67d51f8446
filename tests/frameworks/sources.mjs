// The same two cards in each framework. A card gets `data-ready` once its framework has taken it over.
import { freePortPair } from "../support/sandbox.mjs";

const STYLE = ".card { padding: 4px; border: 1px solid } button { border: 1px solid; border-radius: 0 }";

const REACT_CARD = `"use client";
import { useEffect, useState } from "react";

export default function Card({ name }) {
  const [count, setCount] = useState(0);
  const [isReady, setReady] = useState();
  useEffect(() => setReady(true), []);
  return (
    <section className="card" data-ready={isReady}>
      <h2>{name}</h2>
      <button onClick={() => setCount(count + 1)}>Bought {count}</button>
    </section>
  );
}`;

const onVite = async (plugin, entry, files) => ({
  command: ["vite", "--port", `${await freePortPair()}`],
  files: {
    "vite.config.js": `${plugin}; export default { plugins: [framework()], cacheDir: ".vite" };`,
    "index.html": `<!doctype html><title>Shop</title><style>${STYLE}</style><div id="app"></div>
      <script type="module" src="/${entry}"></script>`,
    ...files,
  },
});

export const APPS = {
  react: {
    card: "src/Card.jsx",
    tellsLine: true,
    ...(await onVite('import framework from "@vitejs/plugin-react"', "src/main.jsx", {
      "src/Card.jsx": REACT_CARD,
      "src/main.jsx": `import { createRoot } from "react-dom/client";
        import Card from "./Card.jsx";
        createRoot(document.querySelector("#app")).render(<><Card name="Basic" /><Card name="Pro" /></>);`,
    })),
  },
  vue: {
    card: "src/Card.vue",
    ...(await onVite('import framework from "@vitejs/plugin-vue"', "src/main.js", {
      "src/Card.vue": `<script setup>
        import { ref } from "vue";
        defineProps(["name"]);
        const count = ref(0);
        </script>
        <template>
          <section class="card" data-ready><h2>{{ name }}</h2><button @click="count++">Bought {{ count }}</button></section>
        </template>`,
      "src/main.js": `import { createApp, h } from "vue";
        import Card from "./Card.vue";
        createApp({ render: () => ["Basic", "Pro"].map((name) => h(Card, { name })) }).mount("#app");`,
    })),
  },
  svelte: {
    card: "src/Card.svelte",
    tellsLine: true,
    ...(await onVite('import { svelte as framework } from "@sveltejs/vite-plugin-svelte"', "src/main.js", {
      "src/Card.svelte": `<script>
          let { name } = $props();
          let count = $state(0);
        </script>
        <section class="card" data-ready>
          <h2>{name}</h2>
          <button onclick={() => count++}>Bought {count}</button>
        </section>`,
      "src/App.svelte": `<script>import Card from "./Card.svelte";</script><Card name="Basic" /><Card name="Pro" />`,
      "src/main.js": `import { mount } from "svelte";
        import App from "./App.svelte";
        mount(App, { target: document.querySelector("#app") });`,
    })),
  },
  next: {
    card: "app/Card.jsx",
    onServer: "app/page.jsx",
    tellsLine: true,
    command: ["next", "dev", "--hostname", "localhost", "--port", `${await freePortPair()}`],
    files: {
      "next.config.js": `export default { turbopack: { root: import.meta.dirname + "/.." } };`,
      "app/style.css": STYLE,
      "app/layout.jsx": `import "./style.css";
        export default function Layout({ children }) { return <html lang="en"><body>{children}</body></html>; }`,
      "app/page.jsx": `import Card from "./Card.jsx";

        export default function Page() {
          return (
            <main>
              <h1>Plans</h1>
              <Card name="Basic" />
              <Card name="Pro" />
            </main>
          );
        }`,
      "app/Card.jsx": REACT_CARD,
    },
  },
};
