/** From the paths on the command line to the files to read. */
import { closeSync, type Dirent, openSync, readdirSync, readSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { fileKindOf } from "@wyrm/bitcode";
import { IrError } from "@wyrm/ir-core";
import { attempt } from "./outcome.ts";
import { realPathOf, within } from "./paths.ts";
import { readAll, STDIN } from "./streams.ts";

export interface Input {
  /** The path, or `<stdin>`. */
  readonly path: string;
  /** The path under `--out-dir`, with the input's own ending. */
  readonly relativePath: string;
  readonly size: number;
  /** True if only its first bytes picked it out of a folder. Having no bitcode is then no fault. */
  readonly isOptional: boolean;
  /** Throws an `IrError` if the file cannot be read. */
  read(): Uint8Array;
}

const IR_ENDING = /\.(?:ll|bc)$/i;
const BITCODE_ENDING = /\.bc$/i;
const MAGIC_LENGTH = 64;

/** Finds the files that one path stands for. Trouble with any of them waits for its `read`, so the rest can go on. */
export class InputFinder {
  readonly inputs: Input[] = [];
  /** The first folder among the paths that has inputs in it. */
  folder: string | null = null;
  private readonly outDir: string | null;
  private readonly wantedEnding: RegExp;

  constructor(outDir: string | undefined, wantsText: boolean) {
    this.outDir = outDir === undefined ? null : realPathOf(outDir);
    this.wantedEnding = wantsText ? IR_ENDING : BITCODE_ENDING;
  }

  add(path: string): void {
    if (path === "-") {
      this.guarded("<stdin>", "read this file", () => this.addRead("<stdin>", "stdin", readAll(STDIN, "<stdin>")));
      return;
    }
    this.guarded(path, "read this file", () => {
      const stats = statSync(path);
      if (stats.isDirectory()) this.addFolder(path);
      else if (stats.isFile()) this.addFile(path, basename(path), stats.size, false);
      else this.addRead(path, basename(path), readFile(path));
    });
  }

  private addFolder(folder: string): void {
    const before = this.inputs.length;
    this.walk(folder, "");
    if (this.inputs.length > before) {
      this.folder ??= folder;
      return;
    }
    const wanted = this.wantedEnding === IR_ENDING ? ".ll files or bitcode" : "bitcode";
    const problem = readdirSync(folder).length === 0 ? "this folder is empty" : `this folder has no ${wanted} in it`;
    throw new IrError("invalid", { file: folder }, problem);
  }

  private walk(folder: string, relativeFolder: string): void {
    this.guarded(folder, "read this folder", () => {
      for (const entry of readdirSync(folder, { withFileTypes: true }).sort(byName)) {
        const [path, relativePath] = [within(folder, entry.name), join(relativeFolder, entry.name)];
        if (!entry.isDirectory()) this.consider(path, relativePath);
        else if (this.outDir === null || realPathOf(path) !== this.outDir) this.walk(path, relativePath);
      }
    });
  }

  private consider(path: string, relativePath: string): void {
    const isWanted = this.wantedEnding.test(path);
    if (!isWanted && !startsLikeContainer(path)) return;
    this.guarded(path, "read this file", () => {
      const stats = statSync(path);
      if (stats.isFile()) this.addFile(path, relativePath, stats.size, !isWanted);
    });
  }

  private addFile(path: string, relativePath: string, size: number, isOptional: boolean): void {
    const read = (): Uint8Array => attempt(path, "read this file", () => readFile(path));
    this.inputs.push({ path, relativePath, size, isOptional, read });
  }

  /** Pipes are read at once: their size is not known otherwise, and an interrupt must still end the wait. */
  private addRead(path: string, relativePath: string, bytes: Uint8Array): void {
    this.inputs.push({ path, relativePath, size: bytes.length, isOptional: false, read: () => bytes });
  }

  private guarded(path: string, what: string, action: () => void): void {
    try {
      attempt(path, what, action);
    } catch (error) {
      const read = (): never => {
        throw error;
      };
      this.inputs.push({ path, relativePath: "", size: 0, isOptional: false, read });
    }
  }
}

function byName(a: Dirent, b: Dirent): number {
  return a.name < b.name ? -1 : 1;
}

function withFile<T>(path: string, use: (descriptor: number) => T): T {
  const descriptor = openSync(path, "r");
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function readFile(path: string): Uint8Array {
  return withFile(path, (descriptor) => readAll(descriptor, path));
}

/** False too for what cannot be read: nothing says that it was meant as input. */
function startsLikeContainer(path: string): boolean {
  try {
    if (!statSync(path).isFile()) return false;
    const head = new Uint8Array(MAGIC_LENGTH);
    const length = withFile(path, (descriptor) => readSync(descriptor, head));
    return fileKindOf(head.subarray(0, length)) !== null;
  } catch {
    return false;
  }
}
