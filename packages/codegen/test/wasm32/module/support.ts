import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { WASI } from "node:wasi";
import { verifyModule } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { toolBytes } from "@wyrm/testing";
import { onTestFinished } from "vitest";
import { engine } from "../../../src/wasm32/host/engine.ts";

// biome-ignore lint/suspicious/noExplicitAny: the project's libraries of types do not have WebAssembly
export const Wasm = engine() as any;

export function moduleOf(text: string) {
  const module = parseModule(text, { fileName: "a.ll" });
  verifyModule(module);
  return module;
}

/** With the engine alone, as a user who has only the bytes would. */
export const exportsOf = (bytes: Uint8Array, imports = {}) =>
  new Wasm.Instance(new Wasm.Module(bytes), imports).exports;

export const clangObject = (source: string, language = "c"): Uint8Array =>
  toolBytes("clang-22", ["--target=wasm32-wasi", "-w", "-O1", "-c", `-x${language}`, "-", "-o", "-"], source);

function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function link(objects: readonly Uint8Array[], ...flags: string[]): Uint8Array {
  const folder = scratchFolder();
  const paths = objects.map((_, i) => join(folder, `${i}.o`));
  for (const [i, path] of paths.entries()) writeFileSync(path, objects[i]!);
  return toolBytes("wasm-ld-22", ["--fatal-warnings", ...paths, ...flags, "-o", "-"]);
}

/** Links with wasi-libc, and runs the program with two arguments. */
export function linkAndRun(...objects: Uint8Array[]): { status: number; output: string } {
  const program = link(objects, "/usr/lib/wasm32-wasi/crt1-command.o", "/usr/lib/wasm32-wasi/libc.a");
  const file = join(scratchFolder(), "output");
  const stdout = openSync(file, "w");
  const wasi = new WASI({ version: "preview1", args: ["program", "one", "two"], stdout, returnOnExit: true });
  const status = wasi.start({ exports: exportsOf(program, wasi.getImportObject()) });
  closeSync(stdout);
  return { status, output: readFileSync(file, "utf8") };
}
