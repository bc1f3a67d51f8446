import { agent } from "../support/agent.mjs";
import { openPage } from "../support/browser.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { repository } from "../review/support.mjs";

/** A question about `content`, open in a page. `files` are written into the project, which is a repository. */
export async function shown(t, content, { files = {}, prepare, fields, options, ...browser } = {}) {
  const box = await sandbox(t);
  const project = repository(box);
  project.write(files);
  await prepare?.(box, project);
  const claude = await agent(box);
  const { sessionId, url, warnings } = await claude.call("ui_ask", { question: "Q", content, fields, options });
  return { box, claude, sessionId, warnings, page: await openPage(box, url, browser) };
}

export const fence = (language, text) => `\`\`\`${language}\n${text}\n\`\`\`\n\n`;

/** A plan of about this many bytes, with what plans usually have in them. */
export function planOf(bytes) {
  const step = (number) =>
    `## Step ${number}\n\nMove the **reader** for \`table_${number}\` behind the cache, and keep the old path for a release.\n\n` +
    `- [ ] Write the migration\n- [x] Measure it\n\n| Before | After |\n|---|---|\n| ${number} ms | 2 ms |\n\n` +
    fence("rust", `let rows = cache.get(${number})?;`);
  return `# The plan\n\n${Array.from({ length: Math.ceil(bytes / step(1000).length) }, (_, index) => step(index + 1)).join("")}`;
}

/** A diff of this many small files. */
export function manyFiles(count) {
  const file = (_, index) =>
    `--- a/src/file_${index}.rs\n+++ b/src/file_${index}.rs\n@@ -1,3 +1,3 @@\n fn limit() -> u32 {\n-    ${index}\n+    ${index} * 2\n }\n`;
  return Array.from({ length: count }, file).join("");
}

export const isOnScreen = (locator) =>
  locator.evaluate((element) => {
    const { top } = element.getBoundingClientRect();
    return top >= -1 && top < innerHeight;
  });
