import { expect, test } from "vitest";
import { isMigratable, migrateFile } from "../src/index.ts";
import { expectDiff } from "./migrated.ts";

test("each part of a split file is a module of its own", () => {
  expectDiff(
    `# RUN: split-file %s %t && llvm-link -S %t/a.ll %t/b | FileCheck %s
-# CHECK: @g = global i8* null
+# CHECK: @g = global ptr null
 #--- a.ll
-@g = global i8* null
+@g = global ptr null
 #--- main.c
 float* g;
 #--- b
-@g = external global i8*
+@g = external global ptr`,
    { fileName: "link.test" },
  );
});

test("MIR", () => {
  expectDiff(
    `# RUN: llc -run-pass=none %s -o - | FileCheck %s
 --- |
   @g = global [2 x i8] zeroinitializer
-  define i64 @f(i32* %p) {
+  define i64 @f(ptr %p) {
-    %b = bitcast i32* %p to i8*
+    %b = bitcast ptr %p to ptr
-    ret i64 udiv (i64 ptrtoint ([2 x i8]* @g to i64), i64 3)
+    %constexpr = udiv i64 ptrtoint (ptr @g to i64), 3
+    ret i64 %constexpr
   }
 ...
 ---
 name: f
 body: |
   bb.0:
-    ; CHECK: (load (s8) from \`i8* getelementptr ([2 x i8], [2 x i8]* @g, i64 0, i64 0)\`)
+    ; CHECK: (load (s8) from @g)
-    $al = MOV8rm :: (load (s8) from \`i8* getelementptr ([2 x i8], [2 x i8]* @g, i64 0, i64 1)\`)
+    $al = MOV8rm :: (load (s8) from \`ptr getelementptr ([2 x i8], ptr @g, i64 0, i64 1)\`)
     $cl = MOV8rm :: (load (s8) from %ir.b)
 ...`,
    { fileName: "a.mir" },
  );
});

test("only the llvm blocks of a manual, whole or not", () => {
  const manual = (type: string) =>
    [
      "An `i32*`:",
      "```llvm",
      `%v = load i32, ${type} %p`,
      "...",
      "```",
      "````c",
      "```llvm",
      "float* p;",
      "````",
      "",
    ].join("\n");
  expect(migrateFile(manual("i32*"), { fileName: "a.md" })).toEqual({
    outcome: "migrated",
    content: manual("ptr"),
    findings: [],
  });
});

test("a test that the verifier must refuse is not repaired", () => {
  const text = "; RUN: not llvm-as %s\ndefine void @f(i8* %p, i32 align 4 %n) {\n  %a = add i8 %a, 1\n  ret void\n}\n";
  const { content, findings } = migrateFile(text);
  expect(content).toBe(text.replace("i8*", "ptr"));
  expect(findings).toHaveLength(1);
});

test("the kinds of file", () => {
  const names = ["a.ll", "a.mir", "a.cpp", "a.md", "a.bc", "a.ll.orig", "lit.cfg"];
  expect(names.filter(isMigratable)).toEqual(names.slice(0, 4));
});
