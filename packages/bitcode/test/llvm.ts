import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { toolBytes, toolText } from "@wyrm/testing";
import { onTestFinished } from "vitest";
import { dumpBitcode } from "../src/index.ts";

export const samples = ["globals", "instructions", "debug-info"];

export function sample(name: string): Uint8Array {
  return readFileSync(new URL(`written/${name}.ll`, import.meta.url));
}

export function assembled(text: string | Uint8Array): Uint8Array {
  return toolBytes("llvm-as-22", ["-o", "-"], text);
}

/** LLVM's text without the comments, which show the order of use lists. */
export function disassembled(bitcode: Uint8Array): string {
  return toolText("llvm-dis-22", ["-o", "-"], bitcode).replace(/ *; (preds|ModuleID) = .*/g, "");
}

export function dumped(bitcode: Uint8Array, chunks: string[] = []): string {
  dumpBitcode(bitcode, (chunk) => chunks.push(chunk), { fileName: "in.bc" });
  return chunks.join("");
}

/** A folder that lasts for the test. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-bitcode-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = (name: string) => join(folder, name);
  return {
    path,
    read: (name: string) => new Uint8Array(readFileSync(path(name))),
    write(name: string, contents: string | Uint8Array) {
      writeFileSync(path(name), contents);
      return path(name);
    },
  };
}
