import { formatDiagnostic, IrError, type Module } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { expect, test } from "vitest";
import { compileToAssembly, compileToObject } from "../../src/x86-64.ts";

function refusalsOf(text: string, compile: (module: Module) => unknown = compileToObject): string[] {
  try {
    compile(parseModule(text, { fileName: "a.ll" }));
  } catch (error) {
    if (!(error instanceof IrError) || error.kind !== "unsupported") throw error;
    for (const other of error.others) expect(Object.keys(other).sort()).toEqual(["at", "problem", "severity"]);
    return [error, ...error.others].map(formatDiagnostic);
  }
  return [];
}

test.each([
  "aarch64-linux-gnu",
  "i686-linux-gnu",
  "x86_64-apple-macosx",
  "x86_64-pc-windows-msvc",
  "x86_64-linux-gnux32",
])("a module for %s is refused", (triple) => {
  expect(refusalsOf(`target triple = "${triple}"`)).toEqual([
    `a.ll: error: a module for '${triple}' cannot be compiled to x86-64 ELF`,
  ]);
});

test.each(["E", "e-p:32:32"])("the data layout %s is refused", (layout) => {
  expect(refusalsOf(`\ntarget datalayout = "${layout}"`)).toEqual([
    expect.stringMatching(`^a.ll:2:\\d+: error: the data layout '${layout}' cannot be compiled`),
  ]);
});

test.each([
  ["the calling convention 'win64cc'", "define win64cc void @f() { ret void }"],
  ["the calling convention 'cc 500'", "define void @f(ptr %g) { call cc 500 void %g() ret void }"],
  ["a 'swiftself' or 'swiftasync' parameter", "define void @f(ptr swiftself %p) { ret void }"],
  ['the attribute "split-stack"', 'define void @f() "split-stack" { ret void }'],
  ["the attribute 'safestack'", "define void @f() safestack { ret void }"],
  ["the target feature '-sse'", 'define void @f() "target-features"="+cx8,-sse" { ret void }'],
  ["a vector passed in an AVX register", 'define void @f(<8 x float> %v) "target-features"="+avx" { ret void }'],
  [
    "musttail in a calling convention that preserves its argument registers",
    "define preserve_mostcc void @f() { musttail call preserve_mostcc void @f() ret void }",
  ],
  ["the metadata !kcfi_type", "define void @f() !kcfi_type !{i32 1} { ret void }"],
  ["a stack frame of 2 GiB or more", "define void @f() { alloca i8, align 4294967296 ret void }"],
  ["a stack frame of 2 GiB or more", "define void @f(ptr byval([3000000000 x i8]) %p) { ret void }"],
  ["a tailcc function with 64 KiB of parameters", "define tailcc void @f(ptr byval([65536 x i8]) %p) { ret void }"],
  [
    "a stack frame of 2 GiB or more",
    `define void @f(ptr %g) { ${[..."abc"].map((n) => `%${n} = alloca [800000000 x i8] call void %g(ptr %${n})`).join(" ")} ret void }`,
  ],
])("%s is refused at its function", (construct, text) => {
  expect(refusalsOf(`\n${text}`)).toEqual([
    `a.ll:2:1: error: ${construct} cannot be compiled for x86-64, in function @f`,
  ]);
});

test("every refused function is reported, and no other", () => {
  const text = `define void @a() {
  call void asm "nop", ""()
  ret void
}
define void @b() "patchable-function-entry"="0" "use-soft-float"="false" "target-features"="+avx,-sse4a" { ret void }
define ghccc void @c() { ret void }`;
  expect(refusalsOf(text)).toEqual([
    "a.ll:2:3: error: inline assembly with a body cannot be compiled for x86-64, in function @a",
    "a.ll:6:1: error: the calling convention 'ghccc' cannot be compiled for x86-64, in function @c",
  ]);
});

test.each([
  ['define void @f() section ".bss" { ret void }', "a.ll:1:1: error: the section .bss can hold only zeros, in @f"],
  [
    '@m = private constant i8 1, section "llvm.metadata" define ptr @f() { ret ptr @m }',
    "a.ll:1:1: error: a variable that only speaks to the compiler has no address, in @m",
  ],
  [
    '!llvm.module.flags = !{!0} !0 = !{i32 1, !"stack-protector-guard", !"global"}',
    'a.ll: error: the module flag "stack-protector-guard" cannot be compiled for x86-64',
  ],
  [
    '!llvm.module.flags = !{!0} !0 = !{i32 1, !"override-stack-alignment", i32 8}',
    'a.ll: error: the module flag "override-stack-alignment" cannot be compiled for x86-64',
  ],
])("%s is refused", (text, message) => {
  expect(refusalsOf(text)).toEqual([message]);
});

test("assembly is refused where one name would mean two symbols", () => {
  const text = "@fmod = internal global i8 0 define double @f(double %x) { %r = frem double %x, %x ret double %r }";
  expect(refusalsOf(text)).toEqual([]);
  expect(refusalsOf(text, compileToAssembly)).toEqual([expect.stringContaining('the local "fmod" from the library')]);
});
