/** The life of output files: each is written under a temporary name, then renamed or removed. */
import {
  accessSync,
  constants,
  lstatSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
} from "node:fs";
import { dirname } from "node:path";
import { IrError } from "@wyrm/ir-core";
import type { Input } from "./inputs.ts";
import { attempt } from "./outcome.ts";
import { followLinks, realPathOf, within } from "./paths.ts";
import { STDOUT } from "./streams.ts";
import type { Target, TemporaryFile } from "./target.ts";

const DESCRIPTOR_PATH = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/;

export class Outputs {
  private readonly inputs: readonly Input[];
  private readonly pending = new Set<TemporaryFile>();
  /** By real path, the module that each file was written for. Real paths see through links and letter case. */
  private readonly authors = new Map<string, string>();
  private inputPaths: Set<string> | undefined;
  /** Others who can write to the folder should not be able to guess a temporary name and take it first. */
  private readonly prefix = `.wyrm-${Math.random().toString(36).slice(2)}`;
  private count = 0;

  constructor(inputs: readonly Input[]) {
    this.inputs = inputs;
  }

  /** The target for `-o`. Links are followed, and what is not a regular file is written directly. */
  named(path: string): Target {
    if (path === "-" || path === "/dev/stdout") return { name: path, descriptor: STDOUT };
    const descriptor = path === "/dev/stderr" ? "2" : DESCRIPTOR_PATH.exec(path)?.[1];
    if (descriptor !== undefined) return { name: path, descriptor: Number(descriptor) };
    return attempt(path, "write this file", () => {
      const existing = statSync(path, { throwIfNoEntry: false });
      if (existing?.isFile() === false) return { name: path, descriptor: openSync(path, "w") };
      return this.temporaryFor(path, followLinks(path), existing, false);
    });
  }

  /** The target for a file under `--out-dir`. A link there is replaced, as it might lead out of the folder. */
  mirrored(path: string, input: Input, module: string): Target {
    return attempt(module, `write ${path}`, () => {
      const entry = lstatSync(path, { throwIfNoEntry: false });
      if (entry !== undefined && this.isAnotherInput(path, input)) {
        throw new IrError("invalid", { file: module }, `cannot write ${path}: it is another of the inputs`);
      }
      return this.temporaryFor(path, path, entry?.isFile() ? entry : undefined, true);
    });
  }

  /** Gives a finished file its name, unless an earlier module has it. */
  commit(target: Target, module: string): void {
    if ("descriptor" in target) return;
    const { name, temporaryPath, finalPath } = target;
    attempt(module, `write ${name}`, () => {
      const isTaken = lstatSync(finalPath, { throwIfNoEntry: false })?.isFile();
      const author = isTaken ? this.authors.get(realpathSync.native(finalPath)) : undefined;
      if (author !== undefined) {
        throw new IrError("invalid", { file: module }, `cannot write ${name}: it is already the output for ${author}`);
      }
      renameSync(temporaryPath, finalPath);
      this.pending.delete(target);
      this.authors.set(realpathSync.native(finalPath), module);
    });
  }

  /** Removes what was written for a target, unless it has been committed. */
  discard(target: Target): void {
    if ("descriptor" in target || !this.pending.delete(target)) return;
    try {
      rmSync(target.temporaryPath);
    } catch {
      // Most jobs that fail do so before they make the file.
    }
  }

  discardAll(): void {
    for (const target of this.pending) this.discard(target);
  }

  private temporaryFor(name: string, finalPath: string, existing: Stats | undefined, makesFolder: boolean): Target {
    // Renaming would replace even a file that the user has made read-only.
    if (existing !== undefined) accessSync(finalPath, constants.W_OK);
    const inherits = existing === undefined ? null : { mode: existing.mode, uid: existing.uid, gid: existing.gid };
    const temporaryPath = within(dirname(finalPath), `${this.prefix}-${this.count++}.tmp`);
    const target = { name, temporaryPath, finalPath, makesFolder, inherits };
    this.pending.add(target);
    return target;
  }

  private isAnotherInput(path: string, own: Input): boolean {
    this.inputPaths ??= new Set(this.inputs.flatMap((input) => realPathOf(input.path) ?? []));
    const real = realPathOf(path);
    return real !== null && this.inputPaths.has(real) && real !== realPathOf(own.path);
  }
}
