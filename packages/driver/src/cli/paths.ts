import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, sep } from "node:path";

/** Like `join`, which would cancel a `..` against the name before it. That is wrong when the name is a link. */
export function within(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}

/** One spelling for each file, whatever links or letter case led to it. Null if nothing is there. */
export function realPathOf(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    return null;
  }
}

/** Where a chain of links ends, even if nothing is there yet. The caller must have ruled out a loop. */
export function followLinks(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  const next = readlinkSync(path);
  return followLinks(isAbsolute(next) ? next : within(dirname(path), next));
}
