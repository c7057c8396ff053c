import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Context, verifyModule } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { runTool, testWithTools } from "@wyrm/testing";
import { expect, onTestFinished, test } from "vitest";
import { linkModules } from "../src/linker/link-modules.ts";

const testWithLlvm = testWithTools("llvm-link-22");

function link(sources, options) {
  const context = new Context();
  const modules = sources.map((source, index) => parseModule(source, { fileName: `${index}.ll`, context }));
  const result = linkModules(modules, options);
  expect(verifyModule(result)).toEqual([]);
  return printModule(result);
}

function llvmLink(sources) {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-link-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const paths = sources.map((_, index) => join(folder, `${index}.ll`));
  for (const [index, path] of paths.entries()) writeFileSync(path, sources[index]);
  return runTool("llvm-link-22", ["-S", ...paths], "");
}

/** The lines in any order, without comments, metadata numbers and the suffixes of renamed symbols. */
function linesOf(text) {
  const lines = `${text}`.replace(/\s*;.*|^source_filename.*|distinct |(?<=\w)\.\d+\b|(?<=[!#@])\d+/gm, "").split("\n");
  return lines.filter(Boolean).sort();
}

function expectSameAsLlvm(sources) {
  const { status, stdout, stderr } = llvmLink(sources);
  expect(status, stderr).toBe(0);
  expect(linesOf(link(sources))).toEqual(linesOf(stdout));
}

const flags = (...rows) => `!llvm.module.flags = !{${rows.map((_, i) => `!${i}`)}}
  ${rows.map((row, i) => `!${i} = !{${row}}`).join("\n")}`;

testWithLlvm("resolves every triple of linkages, mentioned or not", () => {
  const linkages = [
    "external",
    "extern_weak",
    "",
    "internal",
    "available_externally",
    "common",
    "weak",
    "linkonce_odr",
  ];
  const sources = ["", "", ""];
  for (let code = 0; code < 8 ** 3 * 4; code++) {
    const chosen = [0, 1, 2].map((place) => linkages[(code >> (3 * place)) & 7]);
    if (chosen.filter((linkage) => linkage === "").length > 1) continue;
    chosen.forEach((linkage, place) => {
      const initializer = linkage.startsWith("extern") ? "" : "zeroinitializer";
      sources[place] +=
        `@v${code} = ${linkage} global [${[2, 3, 1][place]} x i8] ${initializer}, align ${4 >> place}\n`;
      if (place === 2 || (code >> (9 + place)) & 1) sources[place] += `@use${code}_${place} = global ptr @v${code}\n`;
    });
  }
  expectSameAsLlvm(sources);
});

const cases = {
  "visibility, unnamed_addr and constness": [
    `@a = unnamed_addr global i8 0
     @b = external protected local_unnamed_addr constant i8
     @uses = global ptr @b`,
    `@a = external hidden global i8
     @b = external unnamed_addr global i8`,
  ],
  comdats: [
    `$any = comdat any
     $big = comdat largest
     $all = comdat nodeduplicate
     @any = global i8 1, comdat
     @lazy = linkonce_odr global i8 1, comdat($any)
     @big = global i8 1, comdat
     @with_big = global i8 1, comdat($big)
     @all = weak global i8 1, comdat`,
    `$any = comdat any
     $big = comdat largest
     $all = comdat nodeduplicate
     @any = global i8 2, comdat
     @extra = global i8 2, comdat($any)
     @own = private global i8 2, comdat($any)
     @big = global i64 2, comdat
     @all = weak global i8 2, comdat
     @uses = global [2 x ptr] [ptr @extra, ptr @own]`,
  ],
  "constructors, which follow the global that they are tied to": [1, 2].map(
    (n) => `@key = linkonce_odr global i8 ${n}
     @llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
       { i32, ptr, ptr } { i32 ${n}, ptr @always${n}, ptr null }, { i32, ptr, ptr } { i32 ${n}, ptr @tied${n}, ptr @key }]
     define internal void @always${n}() { ret void }
     define internal void @tied${n}() { ret void }`,
  ),
  "an alias of a definition that loses": [
    "define i32 @f() { ret i32 1 }",
    `@a = alias i32 (), ptr @f
     define weak i32 @f() { ret i32 2 }`,
  ],
  "address spaces and block addresses": [
    `@g = external addrspace(1) global i8
     @p = global ptr addrspace(1) @g`,
    `@g = global i8 0
     @target = global ptr blockaddress(@f, %b)
     define void @f(ptr %p) {
       indirectbr ptr %p, [label %b]
     b:
       ret void
     }`,
  ],
  "structs of one structure": [
    `%inner = type { i32, ptr }
     %outer = type { [2 x %inner] }
     %differs = type { i8 }
     @a = global %outer zeroinitializer
     @b = global %differs { i8 1 }`,
    `%twin = type { i32, ptr }
     %differs = type { i16 }
     @c = global %differs { i16 1 }
     define %twin @f(ptr byval(%twin) %p) {
       %q = getelementptr %twin, ptr %p, i64 1
       %v = call %twin @f(ptr byval(%twin) %q)
       ret %twin %v
     }`,
  ],
  "module flags": [
    flags(
      'i32 1, !"same", i32 1',
      'i32 7, !"max", i32 1',
      'i32 8, !"min", i32 2',
      'i32 8, !"lone", i32 1',
      'i32 1, !"over", i32 1',
      'i32 5, !"all", !{!"a"}',
      'i32 6, !"set", !{!"a"}',
    ),
    flags(
      'i32 1, !"same", i32 1',
      'i32 7, !"max", i32 3',
      'i32 8, !"min", i32 1',
      'i32 4, !"over", i32 2',
      'i32 5, !"all", !{!"a", !"b"}',
      'i32 6, !"set", !{!"c", !"a"}',
      'i32 3, !"needs", !{!"max", i32 3}',
    ),
  ],
  "named metadata, assembly and the target": [1, 2].map(
    (n) => `target triple = "arm64-apple-macosx1${n}"
     module asm "# ${n}"
     @unused = internal global i8 0
     @kept${n} = global i8 0
     !notes = !{!0, !1}
     !0 = !{!"shared"}
     !1 = !{ptr @unused, ptr @kept${n}}`,
  ),
  "debug info": [1, 2].map(
    (n) => `define void @f${n}(i32 %x) !dbg !3 {
         #dbg_value(i32 %x, !4, !DIExpression(), !5)
       ret void, !dbg !5
     }
     !llvm.dbg.cu = !{!1}
     ${flags('i32 2, !"Debug Info Version", i32 3')}
     !1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
     !2 = !DIFile(filename: "a.c", directory: "")
     !3 = distinct !DISubprogram(name: "f", file: !2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
     !4 = !DILocalVariable(name: "x", scope: !3, type: !DIBasicType(name: "int", size: 32))
     !5 = !DILocation(line: ${n}, scope: !3)`,
  ),
};

for (const [name, sources] of Object.entries(cases)) testWithLlvm(`links ${name}`, () => expectSameAsLlvm(sources));

const comdat = (selection, value) => `$c = comdat ${selection}\n@c = global ${value}, comdat`;
const conflicts = [
  [["@g = global i8 0", "\n@g = global i8 0"], /^1.ll:2:1: error: @g is already defined in 0.ll$/],
  [[comdat("any", "i8 0"), comdat("samesize", "i8 0")], /selects by samesize here and by any there/],
  [[comdat("samesize", "i8 0"), comdat("samesize", "i16 0")], /2 bytes here and 1 there/],
  [[comdat("exactmatch", "i8 0"), comdat("exactmatch", "i8 1")], /contents differ/],
  [["@a = appending global [1 x i8] [i8 1]", "@a = appending global [1 x i16] [i16 1]"], /type i16 cannot be appended/],
  [["@a = appending global [1 x i8] [i8 1]", "@a = global [1 x i8] [i8 1]"], /its linkage differs/],
  [[flags('i32 1, !"f", i32 1'), flags('i32 1, !"f", i32 2')], /"f" has another value in 0.ll/],
  [[flags('i32 1, !"f", i32 1'), flags('i32 7, !"f", i32 1')], /behavior max here, but error in 0.ll/],
];

testWithLlvm("refuses what llvm-link refuses", () => {
  for (const [sources, message] of conflicts) {
    expect(() => link(sources)).toThrow(message);
    expect(llvmLink(sources).status).not.toBe(0);
  }
});

test("warns of another target and of a flag that asks for it", () => {
  const warnings = [];
  const sources = ["x86_64", "aarch64"].map((arch) => `target triple = "${arch}"\n${flags(`i32 2, !"f", !"${arch}"`)}`);
  expect(link(sources, { onWarning: ({ problem }) => warnings.push(problem) })).toContain('!"f", !"x86_64"');
  expect(warnings).toEqual([
    'the target triple is "aarch64", but the linked module has "x86_64"',
    'the module flag "f" has another value in 0.ll',
  ]);
});

test("gives an opaque struct the body that another module has for it", () => {
  const text = link(["%s = type opaque\n@a = external global %s\n@p = global ptr @a", "%s = type { i8 }"]);
  expect(text).toContain("%s = type { i8 }");
});
