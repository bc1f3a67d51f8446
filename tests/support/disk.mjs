// What a data folder holds.
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** A file with two names counts once. */
export function bytesIn(folder) {
  const files = readdirSync(folder, { recursive: true }).flatMap(
    (name) => lstatSync(join(folder, name), { throwIfNoEntry: false }) ?? [],
  );
  return [...new Map(files.map(({ ino, size }) => [ino, size])).values()].reduce((sum, size) => sum + size, 0);
}

export const blobsOf = (box) => (existsSync(join(box.data, "blobs")) ? readdirSync(join(box.data, "blobs")) : []);
