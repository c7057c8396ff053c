/** Where a job puts its bytes. `Outputs` chooses the place beforehand, and gives the file its name afterwards. */
import { closeSync, fchmodSync, fchownSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode, writeAll } from "./streams.ts";

export type Target = Stream | TemporaryFile;

/** Standard output, a device or a pipe, which is written directly. */
export interface Stream {
  readonly name: string;
  readonly descriptor: number;
}

export interface TemporaryFile {
  /** The output's path, as the user knows it. */
  readonly name: string;
  readonly temporaryPath: string;
  readonly finalPath: string;
  readonly makesFolder: boolean;
  /** The permissions and owner of the file that it will replace. */
  readonly inherits: { readonly mode: number; readonly uid: number; readonly gid: number } | null;
}

export function writeTo(target: Target, fill: (sink: (chunk: Uint8Array | string) => void) => void): void {
  const descriptor = "descriptor" in target ? target.descriptor : create(target);
  try {
    fill((chunk) => writeAll(descriptor, chunk));
  } catch (error) {
    // A reader that closes the pipe, as `head` does, has all that it wants.
    if (errorCode(error) !== "EPIPE") throw error;
  } finally {
    if ("temporaryPath" in target) closeSync(descriptor);
  }
}

function create({ temporaryPath, makesFolder, inherits }: TemporaryFile): number {
  if (makesFolder) mkdirSync(dirname(temporaryPath), { recursive: true });
  if (inherits === null) return openSync(temporaryPath, "wx");
  const descriptor = openSync(temporaryPath, "wx", 0o600);
  try {
    fchmodSync(descriptor, inherits.mode & 0o777);
    fchownSync(descriptor, inherits.uid, inherits.gid);
  } catch {
    // Only root may give a file away, and some file systems have no permissions at all.
  }
  return descriptor;
}
