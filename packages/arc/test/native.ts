/** Compiles C to modules, and modules to programs. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Module, verifyModule } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { runTool, toolText } from "@wyrm/testing";
import { expect } from "vitest";

let folder: string | null = null;
let files = 0;

export function scratchFile(ending: string): string {
  folder ??= mkdtempSync(join(tmpdir(), "wyrm-arc-"));
  return join(folder, `${files++}${ending}`);
}

export function removeScratchFiles(): void {
  if (folder !== null) rmSync(folder, { recursive: true });
  folder = null;
}

/** Unoptimised IR of a file in programs/. */
export function moduleOfC(name: string, ...flags: string[]): Module {
  const [source, include] = [`programs/${name}`, "../include"].map((path) =>
    fileURLToPath(new URL(path, import.meta.url)),
  );
  const front = ["-O1", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-Wall", "-Werror", `-I${include}`];
  return parseModule(toolText("clang-22", [...front, ...flags, source!, "-o", "-"]));
}

export function textFileOf(module: Module): string {
  expect(verifyModule(module)).toEqual([]);
  const file = scratchFile(".ll");
  writeFileSync(file, printModule(module));
  return file;
}

export type Program = (...args: string[]) => { status: number | null; out: string; err: string };

export function programOf(modules: readonly Module[], ...flags: string[]): Program {
  const executable = scratchFile("");
  toolText("clang-22", ["-pthread", ...flags, ...modules.map(textFileOf), "-o", executable]);
  return (...args) => {
    const { status, stdout, stderr } = runTool(executable, args);
    return { status, out: stdout.toString(), err: stderr };
  };
}
