/** Unified diffs, byte for byte, as `git apply` and `patch -p1` take them. */
import { dirname, relative, sep } from "node:path";
import { createTwoFilesPatch, diffLines, FILE_HEADERS_ONLY } from "diff";
import { within } from "../paths.ts";

/** A character stands for a byte, so that any encoding survives. */
const textOf = (bytes: Uint8Array): string => Buffer.from(bytes).toString("latin1");

/** Where the diff applies: the working folder, or the nearest one above that holds every file. Git takes no `..`. */
export function baseOf(realPaths: Iterable<string>): string {
  let base = process.cwd();
  for (const path of realPaths) {
    while (!path.startsWith(within(base, "")) && dirname(base) !== base) base = dirname(base);
  }
  return base;
}

export function patchOf(base: string, realPath: string, before: Uint8Array, after: Uint8Array): Buffer {
  const name = relative(base, realPath).replaceAll(sep, "/");
  // `patch` ends a name at a space, unless a tab and a remark follow it.
  const remark = name.includes(" ") ? " " : undefined;
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(`a/${name}`, `b/${name}`, textOf(before), textOf(after), remark, remark, options);
  return Buffer.from(patch, "latin1");
}

/** For each line of the old file, from 1, the line of the new one that is in its place. */
export function newLineNumbers(before: Uint8Array, after: Uint8Array): number[] {
  const changes = diffLines(textOf(before), textOf(after));
  const numbers = [0];
  let passed = 0;
  for (const [at, { added, removed, count }] of changes.entries()) {
    const next = changes[at + 1];
    const room = !removed ? count : next?.added ? next.count : 0;
    if (!added) for (let i = 1; i <= count; i++) numbers.push(Math.max(1, passed + Math.min(i, room)));
    if (!removed) passed += count;
  }
  return numbers;
}
