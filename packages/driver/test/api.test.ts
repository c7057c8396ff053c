import { IrError } from "@wyrm/ir-core";
import { testReadme, testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { formatReport, graphsOf, loadModule, optimize, upgrade } from "../src/index.ts";
import { archiveOf, OLD, UPGRADED_LINE } from "./command.ts";

testReadme(new URL("../README.md", import.meta.url));

function errorFrom(input: string | Uint8Array): IrError {
  try {
    loadModule(input, { fileName: "in" });
  } catch (error) {
    if (error instanceof IrError) return error;
    throw error;
  }
  throw new Error("the input was accepted");
}

test("a string, its bytes and its bitcode all give the same text", () => {
  const { output, warnings } = upgrade(OLD);
  expect(output).toContain(UPGRADED_LINE);
  expect(warnings).toEqual([]);
  expect(upgrade(Buffer.from(OLD)).output).toBe(output);
  expect(upgrade(upgrade(OLD, { emit: "bc" }).output).output).toBe(output);
});

testWithTools("llvm-as-14", "llvm-dis-22")("LLVM 14's bitcode becomes bitcode that LLVM 22 reads", () => {
  const old = toolBytes("llvm-as-14", [], OLD.replace("load ", "load i32, "));
  const { output, report } = upgrade(old, { emit: "bc" });
  expect(toolText("llvm-dis-22", [], output)).toContain(UPGRADED_LINE);
  expect(report).toMatchObject({ format: "bitcode", producer: expect.stringContaining("14") });
});

test("likeLlvm keeps the casts that would otherwise go", () => {
  const cast = "define i8* @f(i32* %p) {\n  %q = bitcast i32* %p to i8*\n  ret i8* %q\n}";
  expect(upgrade(cast).output).toContain("ret ptr %p");
  expect(upgrade(cast, { likeLlvm: true }).output).toContain("%q = bitcast ptr %p to ptr");
});

test("the report dates the input, counts rules and survives JSON", () => {
  const { report } = upgrade(OLD, { fileName: "old.ll" });
  expect(report).toMatchObject({ format: "text", earliest: 2.9, latest: 3.6, dropped: [] });
  expect(report.clues).toContainEqual(
    expect.objectContaining({ until: 3.6, at: expect.objectContaining({ line: 2 }) }),
  );
  expect(JSON.parse(JSON.stringify(report))).toEqual(report);
  const total = (text: string) => upgrade(text).report.rules.reduce((sum, { count }) => sum + count, 0);
  expect(total(OLD + OLD.replace("first", "second"))).toBeGreaterThan(total(OLD));
  expect(total(upgrade(OLD).output)).toBe(0);
});

test("what is dropped harmlessly is reported without a warning", () => {
  const { report, warnings } = upgrade(`deplibs = ["m"]\n${OLD}`);
  expect(report.dropped).toMatchObject([{ at: { line: 1 } }]);
  expect(warnings).toHaveLength(report.dropped[0]!.matters ? 1 : 0);
});

test("every fault of the verifier is in the error", () => {
  const selfUse = (name: string) => `define void @${name}() {\n  %x = add i32 %x, 1\n  ret void\n}\n`;
  const error = errorFrom(selfUse("a") + selfUse("b"));
  expect([error, ...error.others]).toMatchObject([
    { severity: "error", at: { file: "in", line: 2 } },
    { severity: "error", at: { file: "in", line: 6 } },
  ]);
});

const BROKEN_DEBUG_INFO = `define void @f() !dbg !3 {
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !1, unit: !1, spFlags: DISPFlagDefinition)
`;

test("broken debug info is stripped with warnings", () => {
  const { output, warnings, report } = upgrade(BROKEN_DEBUG_INFO);
  expect(output).toContain("define void @f() {");
  expect(output).not.toContain("!DI");
  expect(warnings[0]).toMatchObject({ severity: "warning", at: { line: 9 } });
  expect(report.dropped).toMatchObject([{ what: expect.stringContaining("all debug info"), matters: true }]);
});

test("broken debug info that stripping cannot remove is an error", () => {
  const error = errorFrom(`${BROKEN_DEBUG_INFO}!keep = !{!3}`);
  expect([error, ...error.others]).toContainEqual(
    expect.objectContaining({ severity: "error", at: expect.objectContaining({ line: 9 }) }),
  );
});

test("a container must hold one module", () => {
  const bitcode = upgrade(OLD, { emit: "bc" }).output;
  expect(upgrade(archiveOf([["a.o", bitcode]])).output).toContain(UPGRADED_LINE);
  expect(
    errorFrom(
      archiveOf([
        ["a.o", bitcode],
        ["b.o", bitcode],
      ]),
    ).problem,
  ).toContain("found 2");
  expect(errorFrom(archiveOf([["notes", Buffer.from("hello")]])).problem).toContain("an archive with no bitcode");
});

test.each([
  ["C or C++ source", "/* Greets. */\n#include <stdio.h>\n"],
  ["C or C++ source", "int main(void) { return 0; }"],
  ["C or C++ source", Buffer.from("\ufeff#include <vector>\r\n", "utf16le")],
  ["Rust source", 'fn main() { println!("hi"); }'],
  ["assembly code", "\t.text\n\t.globl main\nmain:\n\tret\n"],
  ["MLIR", "module {\n  func.func @f() {\n    %0 = arith.constant 1 : i32\n  }\n}"],
  ["an HTML or XML page", "\n<!DOCTYPE html>\n<html>"],
  ["a Git LFS pointer", "version https://git-lfs.github.com/spec/v1\n"],
  ["compressed data", Buffer.from("1f8b0800", "hex")],
  ["a SPIR-V module", Buffer.from("0302230700000100", "hex")],
  ["binary data", Buffer.from("89504e470d0a1a0a0000000d", "hex")],
])("%s is named as such", (name, input) => {
  expect(errorFrom(input).problem).toContain(`expected LLVM IR, found ${name}`);
});

test("IR with a stray line of C keeps the reader's own message", () => {
  const error = errorFrom(`${OLD}#include <stdio.h>\n`);
  expect(error.problem).not.toContain("source");
  expect(error.at).toMatchObject({ line: 5, column: 1 });
});

test("formatReport gives the report as text", () => {
  expect(formatReport(upgrade("declare void @f(i8*)").report, "a.ll")).toMatch(
    /^a\.ll: text from LLVM 2\.9 to 16\n.*opaque-pointers.*\n {2}Dropped: none$/s,
  );
});

test("level picks the pipeline of optimize, unless passes are given", () => {
  const source = "define i32 @f() {\n  %a = add i32 1, 2\n  ret i32 %a\n}";
  expect(optimize(source, { level: 0 }).output).toContain("ret i32 %a");
  expect(optimize(source, { level: 1 }).output).toContain("ret i32 3");
  expect(optimize(source, { level: 0, passes: "instcombine" }).output).toContain("ret i32 3");
});

test("graphsOf gives plain data, also for what only Wyrm reads", () => {
  const { module } = loadModule(`define ptr @f(i64 %a) {
  %p = inttoptr nonnull i64 %a to ptr
  br label %end
end:
  ret ptr %p
}`);
  expect(graphsOf(module, "cfg")).toEqual([
    {
      title: "@f",
      nodes: [
        ["0:", "  %p = inttoptr nonnull i64 %a to ptr", "  br label %end"],
        ["end:", "  ret ptr %p"],
      ],
      edges: [{ from: 0, to: 1, label: "" }],
    },
  ]);
  expect(graphsOf(module, "cfg", [])).toEqual([]);
});
