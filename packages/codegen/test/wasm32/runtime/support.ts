import { bytesOfText, type Module, verifyModule } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { expect } from "vitest";
import { dataLayout as wasmLayout } from "../../../src/wasm32.ts";
import { dataLayout as x86Layout } from "../../../src/x86-64.ts";

const header = (triple: string, layout: string): string =>
  `target triple = "${triple}"\ntarget datalayout = "${layout}"\n`;

export const headers = {
  wasm32: header("wasm32-unknown-wasi", wasmLayout.text),
  linux: header("x86_64-pc-linux-gnu", x86Layout.text),
  windows: header("x86_64-pc-windows-msvc", x86Layout.text),
  i386: header("i386-pc-linux-gnu", "e-m:e-p:32:32-i128:128-f64:32:64-f80:32-n8:16:32-S128"),
};

export function moduleOf(text: string): Module {
  const module = parseModule(text);
  expect(verifyModule(module)).toEqual([]);
  return module;
}

export function stringConstant(name: string, text: string): string {
  const bytes = [...bytesOfText(text), 0];
  return `@${name} = constant [${bytes.length} x i8] c"${bytes.map((byte) => `\\${byte.toString(16).padStart(2, "0")}`).join("")}"\n`;
}

/** A program that makes each call of `printf`. The arguments are IR, and may mention `@text`. */
export function printing(calls: readonly (readonly [format: string, ...args: string[]])[]): string {
  const lines = calls.map(([, ...args], i) => `  call i32 (ptr, ...) @printf(${[`ptr @f${i}`, ...args].join(", ")})\n`);
  return `${calls.map(([format], i) => stringConstant(`f${i}`, format)).join("")}${stringConstant("text", "wyrmling")}
declare i32 @printf(ptr, ...)
define i32 @main() {\n${lines.join("")}  ret i32 0\n}\n`;
}

export function doubleOf(value: number): string {
  return `0x${new BigUint64Array(Float64Array.of(value).buffer)[0]!.toString(16).padStart(16, "0")}`;
}
