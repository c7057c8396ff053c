import { formatDiagnostic, IrError } from "@wyrm/ir-core";
import { expect, test } from "vitest";
import { compileToObject, compileToWasm } from "../../../src/wasm32.ts";
import { moduleOf } from "./support.ts";

function refusalsOf(text: string, compile: typeof compileToObject): string[] {
  try {
    compile(moduleOf(text));
  } catch (error) {
    if (!(error instanceof IrError) || error.kind !== "unsupported") throw error;
    return [error, ...error.others].map(formatDiagnostic);
  }
  return [];
}

const one = (pattern: RegExp) => [expect.stringMatching(pattern)];
const distance = (a: string, b: string) => `sub (i32 ptrtoint (ptr @${a} to i32), i32 ptrtoint (ptr @${b} to i32))`;

test.each([
  ['target datalayout = "E-p:32:32"', /^a.ll:1:\d+: .*data layout 'E-p:32:32'/],
  ['target datalayout = "e-p:16:16"', /data layout 'e-p:16:16'/],
  ['!wasm.custom_sections = !{!0}\n!0 = !{!"\\FF", !""}', /custom section cannot be named "\\FF"/],
  ['!wasm.custom_sections = !{!0}\n!0 = !{!"wyrm.target", !""}', /custom section cannot be named "wyrm.target"/],
  ['module asm "nop"', /module-level assembly/],
  ["@i = ifunc void (), ptr @r\ndefine ptr @r() { ret ptr null }", /^a.ll:1:1: .*no ifunc, in @i$/],
  ["@a = alias i8, getelementptr (i8, ptr @f, i32 1)\ndefine void @f() { ret void }", /alias into a function, in @a$/],
  ["define void @f() prefix i32 1 { ret void }", /prefix data .* in function @f$/],
  ["define void @f() prologue i8 1 { ret void }", /prologue data .* in function @f$/],
  ["define void @f() safestack { ret void }", /'safestack' cannot be compiled for wasm32, in function @f$/],
  ["@v = appending global [1 x i8] zeroinitializer", /appending linkage, in @v$/],
  ['@v = global ptr null, section ".init_array.5"', /section .init_array.5.* in @v$/],
  ['target triple = "wasm32"\n@v = addrspace(1) global i32 0', /^a.ll:2:1: .*address space 1.* in @v$/],
  ["@v = global [4100000000 x i8] zeroinitializer", /variables .* in @v$/],
  [
    '@v = global [2 x ptr] [ptr @f, ptr @"\\01f"]\n@f = global i8 0\ndeclare void @"\\01f"()',
    /both a function and a variable/,
  ],
])("both outputs refuse %s", (text, pattern) => {
  expect(refusalsOf(text, compileToWasm)).toEqual(one(pattern));
  expect(refusalsOf(text, compileToObject)).toEqual(one(pattern));
});

test.each([
  ['target triple = "x86_64-linux-gnu"', /a module for 'x86_64-linux-gnu'/],
  ['target triple = "wasm32-wasip1-threads"', /a module with threads/],
  ['target datalayout = "e-p:64:64"', /pointers of 32 bits/],
  ["$v = comdat largest\n@v = global i8 0, comdat", /comdat of the kind 'largest', in @v$/],
  ['@v = global i8 1, section ".bss.v"', /only zeros, in @v$/],
  [`@a = global i8 0\n@b = global i8 0\n@v = global i32 ${distance("a", "b")}`, /^a.ll:3:1: .*distance.* in @v$/],
  ["@v = global i16 ptrtoint (ptr @v to i16)", /in 16 bits, in @v$/],
  ["@v = global ptr getelementptr (i8, ptr @f, i32 1)\ndeclare void @f()", /function's address, in @v$/],
  ["@v = global i8 0\n@a = alias i8, getelementptr (i8, ptr @v, i32 -1)", /outside its variable, in @a$/],
  ['define void @f(<4 x i32> %v) "target-features"="+simd128" { ret void }', /'\+simd128'.* @f$/],
])("only an object refuses %s", (text, pattern) => {
  expect(refusalsOf(text, compileToWasm)).toEqual([]);
  expect(refusalsOf(text, compileToObject)).toEqual(one(pattern));
});

test.each([
  ["@p = global ptr @stdout\n@stdout = external global ptr", /^a.ll:2:1: .*the variable @stdout is not defined/],
  ['@"\\FF" = global i8 0', /must be UTF-8/],
  ['@p = global ptr @"\\FF"\ndeclare void @"\\FF"()', /must be UTF-8/],
  ["@p = global ptr @memset\ndeclare ptr @memset(ptr, ...)", /variadic declaration .* in @memset$/],
  ["@p = global ptr @strlen\ndeclare double @strlen(ptr)", /floating-point .* in @strlen$/],
])("only a stand-alone module refuses %s", (text, pattern) => {
  expect(refusalsOf(text, compileToWasm)).toEqual(one(pattern));
  expect(refusalsOf(text, compileToObject)).toEqual([]);
});

test("one run reports everything", () => {
  const text = `
    @a = appending global [1 x i8] zeroinitializer
    @b = external global i32
    define void @c() safestack { ret void }
    define ptr @d() { ret ptr @b }
    define x86_fp80 @e(x86_fp80 %x) { ret x86_fp80 %x }`;
  const names = (compile: typeof compileToObject) => refusalsOf(text, compile).map((line) => /@(\w)/.exec(line)![1]);
  expect(names(compileToWasm).sort()).toEqual(["a", "b", "c", "e"]);
  expect(names(compileToObject).sort()).toEqual(["a", "c", "e"]);
});

test("two functions cannot ask for one export name", () => {
  const define = (name: string) => `define void @${name}() "wasm-export-name"="x" { ret void }\n`;
  expect(() => compileToWasm(moduleOf(define("f") + define("g")))).toThrow(
    'a.ll:2:1: error: the export name "x" is taken',
  );
});
