// Which component drew an element, and in which file, from what each framework leaves on it in development.

/** @typedef {{component?: string, source?: string}} Origin */
/** @typedef {{sources: string[], mappings: string, sections?: {offset: {line: number}, map: SourceMap}[]}} SourceMap */

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const MAP_PATIENCE_MS = 3000;

/** @param {Element} element @returns {Promise<Origin>} */
export async function originOf(element) {
  for (let /** @type {any} */ node = element; node; node = node.parentElement) {
    const fiber = node[Object.keys(node).find((key) => key.startsWith("__reactFiber$")) ?? ""];
    if (fiber) return fromReact(fiber);
    const place = node.__svelte_meta?.loc;
    if (place) return { component: stemOf(place.file), source: `${place.file}:${place.line}` };
    const type = node.__vueParentComponent?.type;
    if (type) return { component: type.name ?? type.__name ?? stemOf(type.__file), source: type.__file };
  }
  return {};
}

const stemOf = (/** @type {string | undefined} */ file) => file?.match(/([^/\\]+)\.\w+$/)?.[1];

/** @param {any} fiber @returns {Promise<Origin>} */
async function fromReact(fiber) {
  // A server component has no fiber, and its owner is only a record with a name.
  const { type, name } = fiber._debugOwner ?? {};
  const component = type?.displayName || type?.name || type?.render?.name || name;
  const older = fiber._debugSource;
  if (older) return { component, source: `${older.fileName}:${older.lineNumber}` };
  // The stack is from where the element was made. Its first frame is in React, and the second is the JSX.
  const frames = [...String(fiber._debugStack?.stack).matchAll(/([a-z-]+:\/\/\S+?):(\d+):(\d+)\)?$/gm)];
  if (frames.length < 2) return { component };
  const [, address, line, column] = frames[1];
  const ownPath = address.startsWith(`${location.origin}/`) ? new URL(address).pathname.slice(1) : undefined;
  return { component, source: await written(address, Number(line), Number(column)).catch(() => ownPath) };
}

/** Where a place in a built script was written. @param {string} address @param {number} line @param {number} column */
async function written(address, line, column) {
  const signal = AbortSignal.timeout(MAP_PATIENCE_MS);
  const map = await sourceMapOf(address, signal);
  const section = map.sections?.findLast(({ offset }) => offset.line < line);
  const [source, sourceLine] = lookUp(section?.map ?? map, line - 1 - (section?.offset.line ?? 0), column - 1);
  const file = new URL(source, address.startsWith("http") ? address : "file:///");
  const path = decodeURIComponent(file.pathname);
  return `${file.protocol === "file:" ? path : path.replace(/^\/(@fs|\[project\]\/)?/, "")}:${sourceLine + 1}`;
}

/** @param {string} address @param {AbortSignal} signal @returns {Promise<SourceMap>} */
async function sourceMapOf(address, signal) {
  // Next keeps the maps of code that ran on the server, and serves them by the file's name.
  const onServer = address.match(/^(?:about|rsc):\/\/React\/\w+\/(.+?)(\?\d+)?$/)?.[1];
  if (onServer) {
    const filename = encodeURIComponent(decodeURI(onServer));
    return (await fetch(`/__nextjs_source-map?filename=${filename}`, { signal })).json();
  }
  const script = await (await fetch(address, { signal, mode: "same-origin" })).text();
  const [, link] = [...script.matchAll(/^\/\/# sourceMappingURL=(\S+)/gm)].at(-1) ?? [];
  if (!link.startsWith("data:")) return (await fetch(new URL(link, address), { signal, mode: "same-origin" })).json();
  const bytes = Uint8Array.from(atob(link.slice(link.indexOf(",") + 1)), (char) => char.charCodeAt(0));
  return JSON.parse(new TextDecoder().decode(bytes));
}

/**
 * The source and its line for a generated place, all counted from 0.
 * @param {SourceMap} map @param {number} line @param {number} column @returns {[string, number]}
 */
function lookUp(map, line, column) {
  let [source, sourceLine] = [0, 0];
  /** @type {[string, number] | undefined} */
  let found;
  for (const [index, segments] of map.mappings.split(";", line + 1).entries()) {
    let start = 0;
    for (const segment of segments.split(",").filter(Boolean)) {
      const [columnStep, sourceStep = 0, lineStep = 0] = numbersIn(segment);
      [start, source, sourceLine] = [start + columnStep, source + sourceStep, sourceLine + lineStep];
      if (index === line && (start <= column || !found)) found = [map.sources[source], sourceLine];
    }
  }
  if (!found) throw new Error("the map has nothing for this line");
  return found;
}

/** Each number is groups of five bits, lowest first, with its sign in the lowest bit. @param {string} segment */
function numbersIn(segment) {
  const numbers = [];
  let [bits, shift] = [0, 0];
  for (const digit of [...segment].map((char) => BASE64.indexOf(char))) {
    bits |= (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(bits & 1 ? -(bits >>> 1) : bits >>> 1);
    [bits, shift] = [0, 0];
  }
  return numbers;
}
