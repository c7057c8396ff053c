import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseModule } from "@wyrm/ir-text";
import { runTool, toolText } from "@wyrm/testing";
import { expect, onTestFinished } from "vitest";
import { createAssembler } from "../../src/x86-64/encoding/create-assembler.ts";
import { form } from "../../src/x86-64/encoding/forms.ts";
import { RAX } from "../../src/x86-64/encoding/operands.ts";

export const TARGET = `
  target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
  target triple = "x86_64-pc-linux-gnu"
`;

/** Gives a function that names a file in a folder of the test's own, and writes it if given contents. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-emit-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return (name, contents) => {
    if (contents !== undefined) writeFileSync(join(folder, name), contents);
    return join(folder, name);
  };
}

/** A tool's output. A warning counts as a failure. */
export function quietly(tool, args) {
  const { status, stdout, stderr } = runTool(tool, args);
  expect({ tool, status, stderr }).toEqual({ tool, status: 0, stderr: "" });
  return stdout.toString();
}

/** The body of a function that starts with `ret i32 N`. */
export function returnConstant(asm, fn) {
  asm.emit(form("mov rm32, imm"), RAX, fn.entry.terminator.value.compact);
  asm.emit(form("ret"));
}

/** Assembles a module, with `body` writing each function's instructions. */
export function assemble(ir, output, body = returnConstant) {
  const module = parseModule(ir + TARGET, { fileName: "test.ll" });
  const asm = createAssembler(module, output);
  for (const fn of module.functions) {
    if (fn.isDeclaration || fn.linkage === "available_externally") continue;
    asm.beginFunction(fn);
    body(asm, fn);
    asm.endFunction();
  }
  return asm.finish();
}

export const routes = ["our encoder", "llvm-mc-22", "as"];

/** The path of an object file, made directly or through an assembler from what `make(output)` gives. */
export function objectBy(route, file, make, name = route) {
  if (route === "our encoder") return file(`${name}.o`, make("object"));
  const flags = route === "as" ? [] : ["-filetype=obj", "-triple=x86_64-linux-gnu"];
  quietly(route, [...flags, file(`${name}.s`, make("assembly")), "-o", file(`${name}.o`)]);
  return file(`${name}.o`);
}

/** The lines that show instructions and relocations. */
export const disassembly = (object, ...flags) =>
  toolText("llvm-objdump-22", ["-dr", ...flags, object])
    .split("\n")
    .filter((line) => /^\s/.test(line));
