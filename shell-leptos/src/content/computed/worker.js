// Runs one computed block's function, away from the page so that a hang cannot freeze the form.
// The first message is the module. Each later one is a run, in a new instance, as on the host.

/** @typedef {[call: string, params: string[], inputs: Float64Array, count: number]} Run */

/** @type {WebAssembly.Module} */
let compiled;
let wasSlow = false;
const QUICK_MS = 3;

onmessage = (/** @type {MessageEvent<ArrayBuffer | Run>} */ { data }) => {
  let index;
  try {
    if (data instanceof ArrayBuffer) {
      compiled = new WebAssembly.Module(data);
      return postMessage({});
    }
    const [call, params, inputs, count] = data;
    const attempt = () => {
      const { exports } = new WebAssembly.Instance(compiled);
      const run = /** @type {Function} */ (exports[call]);
      const [results, start] = [new Float64Array(count), performance.now()];
      for (index = 0; index < count; index++) {
        const numbers = inputs.subarray(index * params.length);
        results[index] = Number(run(...params.map((type, at) => (type === "i64" ? BigInt(numbers[at]) : numbers[at]))));
      }
      const memory = Object.values(exports).find((exported) => exported instanceof WebAssembly.Memory);
      return { results, milliseconds: performance.now() - start, bytes: memory?.buffer.byteLength ?? 0 };
    };
    let outcome = attempt();
    // The time stands for the work, so the first slow run is timed again in case it was only interrupted.
    for (
      let tries = 0;
      tries < 2 && !wasSlow && outcome.milliseconds > QUICK_MS && outcome.milliseconds < 50;
      tries++
    ) {
      const again = attempt();
      if (again.milliseconds < outcome.milliseconds) outcome = again;
    }
    wasSlow = outcome.milliseconds > QUICK_MS;
    postMessage(outcome);
  } catch (error) {
    postMessage({ fault: /** @type {Error} */ (error).message, index });
  }
};
