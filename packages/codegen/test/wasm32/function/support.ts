import { verifyModule } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { expect } from "vitest";
import { compileToWasm, dataLayout } from "../../../src/wasm32.ts";

export const WASM_HEADER = `target datalayout = "${dataLayout.text}"\ntarget triple = "wasm32-unknown-wasi"\n`;
export const LEVELS = [0, 2] as const;

export function compiled(text: string, level: 0 | 2 = 2): Uint8Array {
  const module = parseModule(text);
  // The tests leave the types out of the names of intrinsics.
  expect(verifyModule(module).filter(({ problem }) => !problem.includes("must be named"))).toEqual([]);
  return compileToWasm(module, { level });
}

/** The exports of a module. The engine validates all of it first. */
export function load(bytes: Uint8Array, env = {}) {
  return new WebAssembly.Instance(new WebAssembly.Module(bytes), { env }).exports as Record<string, CallableFunction>;
}
