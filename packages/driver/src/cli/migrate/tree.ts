/** Finds the files to migrate, and replaces them, without ever leaving the tree. */
import { accessSync, constants, lstatSync, readdirSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { IrError } from "@wyrm/ir-core";
import { isMigratable } from "@wyrm/migrate";
import { attempt } from "../outcome.ts";
import { realPathOf, within } from "../paths.ts";
import { errorCode } from "../streams.ts";
import { writeTo } from "../target.ts";

const VERSION_CONTROL = /^\.(?:git|hg|svn|jj)$/;
/** The number is that of the process, which tells what a killed run left from what another is writing. */
const TEMPORARY = /^\.wyrm-migrate-(\d+)-\w*\.tmp$/;

export class Tree {
  /** The path that the user knows each file by, under its real path. */
  readonly files = new Map<string, string>();
  readonly errors: { path: string; error: unknown }[] = [];
  private readonly links: string[] = [];
  private readonly roots: string[] = [];
  private readonly folders = new Set<string>();

  constructor(paths: readonly string[]) {
    for (const path of paths) this.guarded(path, "read this file", () => this.addNamed(path));
  }

  /** The links that lead to what is not migrated under a name of its own. */
  get linksOut(): string[] {
    return [...new Set(this.links)].filter((link) => {
      const real = realPathOf(link);
      const isInside = (root: string): boolean => within(real!, "").startsWith(within(root, ""));
      if (real === null || this.files.has(real) || this.roots.some(isInside)) return false;
      return isMigratable(link) || statSync(real).isDirectory();
    });
  }

  private addNamed(path: string): void {
    const [stats, real] = [statSync(path), realpathSync.native(path)];
    if (stats.isDirectory()) {
      this.roots.push(real);
      this.walk(path, real);
    } else if (lstatSync(path).isSymbolicLink()) {
      this.links.push(path);
    } else if (stats.isFile()) {
      this.files.set(real, path);
      this.folders.add(dirname(real));
    } else {
      throw new IrError("invalid", { file: path }, "only regular files and folders can be migrated");
    }
  }

  private walk(folder: string, realFolder: string): void {
    this.guarded(folder, "read this folder", () => {
      const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
      this.folders.add(realFolder);
      for (const entry of entries) {
        const [path, real] = [within(folder, entry.name), within(realFolder, entry.name)];
        if (entry.isSymbolicLink()) this.links.push(path);
        else if (entry.isDirectory() && !VERSION_CONTROL.test(entry.name)) this.walk(path, real);
        else if (entry.isFile() && isMigratable(entry.name)) this.files.set(real, path);
      }
    });
  }

  /** Removes the temporary files of runs that were killed. */
  sweep(): void {
    for (const folder of this.folders) {
      this.guarded(folder, "tidy this folder", () => {
        for (const name of readdirSync(folder)) {
          const owner = TEMPORARY.exec(name)?.[1];
          if (owner !== undefined && !isOtherProcess(Number(owner))) rmSync(within(folder, name), { force: true });
        }
      });
    }
  }

  private guarded(path: string, what: string, action: () => void): void {
    try {
      attempt(path, what, action);
    } catch (error) {
      this.errors.push({ path, error });
    }
  }
}

function isOtherProcess(id: number): boolean {
  try {
    return id !== process.pid && process.kill(id, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** At any moment the file is either the old one or the new one. */
export function replaceFile(finalPath: string, bytes: Uint8Array): void {
  // Renaming would replace even a file that the user has made read-only.
  accessSync(finalPath, constants.W_OK);
  const name = `.wyrm-migrate-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  const temporaryPath = within(dirname(finalPath), name);
  try {
    const target = { name, temporaryPath, finalPath, makesFolder: false, inherits: lstatSync(finalPath) };
    writeTo(target, (sink) => sink(bytes));
    renameSync(temporaryPath, finalPath);
  } catch (error) {
    rmSync(temporaryPath, { force: true });
    throw error;
  }
}
