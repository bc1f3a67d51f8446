// A preview that stays blank is reported.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { authored, stage } from "../preview/stage.mjs";
import { closeBrowser } from "../support/browser.mjs";

after(closeBrowser);

const SHADER = `const gl = document.createElement("canvas").getContext("webgl");
  const shader = gl.createShader(gl.FRAGMENT_SHADER);
  gl.shaderSource(shader, "void main() { gl_FragColor = missing; }");
  gl.compileShader(shader);`;

for (const [name, setup, message] of [
  ["a shader that does not compile", SHADER, /shader does not compile.*missing/s],
  ["a setup that never ends", "return new Promise(() => {})", /setup has not finished/],
  [
    "a blocked frame",
    "container.innerHTML = `<iframe src='${location.origin}/none'></iframe>`",
    /cannot show.*embed no page/,
  ],
  ["a canvas that is never painted", "container.append(document.createElement('canvas'))", /The preview is blank/],
  ["a module that draws nothing", "container.append(document.createElement('div'))", /The preview is blank/],
]) {
  test(`${name} is reported`, async (t) => {
    const { page, failure } = await stage(t, authored(`export default { setup({ container }) { ${setup} } }`), {
      allow: /^/,
    });
    assert.match((await failure()).message, message);
    assert.match(await page.getByRole("alert").textContent(), message);
  });
}

test("a canvas that is painted once, by the GPU or not, is not reported", async (t) => {
  const paintings = ["getContext('2d').fillRect(0, 0, 9, 9)", "getContext('webgl').clear(0x4000)", "width"];
  const module = (painting) =>
    `export default { setup({ container }) { container.appendChild(document.createElement('canvas')).${painting} } }`;
  const stages = [];
  for (const painting of paintings) stages.push(await stage(t, authored(module(painting)), { allow: /^/ }));
  // The last is not painted, and started last, so its report shows that the others' time is up.
  await stages.pop().failure();
  for (const { events } of stages) assert.deepEqual(await events("preview_error"), []);
});
