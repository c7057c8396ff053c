import { expect, test } from "vitest";
import { migrateFile } from "../src/index.ts";
import { expectDiff, migrated } from "./migrated.ts";

const CLANG = "// RUN: %clang_cc1 -emit-llvm %s -o - | FileCheck %s";
const C = { fileName: "a.c" };

test.for([
  ["call void @f(i8** [[A:%.*]], i32 addrspace(1)* %b)", "call void @f(ptr [[A:%.*]], ptr addrspace(1) %b)"],
  ['store %"class.a*"* %x, {{.*}}** %y', "store ptr %x, {{.*}}ptr %y"],
  ["load i[[#BITS]], i[[#BITS]]*{{.*}} %p", "load i[[#BITS]], ptr{{.*}} %p"],
  ["load{{.*}}[2 x [2 x i{{32|64}}]]* %p", "load{{.*}}ptr %p"],
  ["ret {{i8\\*|null}}", "ret {{ptr|null}}"],
  ["load i32* %p", "load i32, ptr %p"],
  ['ret target("a", 0)* %p', "ret ptr %p"],
  ["@f([[T:%.*]]* byval([[T]]) %p)", "@f(ptr byval([[T:%.*]]) %p)"],
  ['@s = {{.*}} c"i8*", i8* bitcast (i32* @g to i8*)', '@s = {{.*}} c"i8*", ptr @g'],
  ["store i8 0, {{.*}}@g to i8*)", "store i8 0, {{.*}}@g"],
  ["@llvm.memcpy.p0i8.p1i8.i64(i8* nocapture readonly", "@llvm.memcpy.p0.p1.i64(ptr readonly captures(none)"],
  ["@llvm.lifetime.end.p0i8(i64 4, i8* %a)", "@llvm.lifetime.end.p0(ptr %a)"],
  [
    "call void @llvm.dbg.declare(metadata i8* %a, metadata !1, metadata !2), !dbg !3",
    "#dbg_declare(ptr %a, !1, !2, !3)",
  ],
  [
    "attributes #0 = { argmemonly nounwind readonly uwtable }",
    "attributes #0 = { nounwind memory(argmem: read) uwtable }",
  ],
])("the pattern %s", ([old, now]) => {
  expect(migrated(`${CLANG}\n// CHECK: ${old}\n`, C)).toBe(`${CLANG}\n// CHECK: ${now}\n`);
});

test("a cast's line goes, and chains, variables and numbers stay true", () => {
  expectDiff(
    `${CLANG}
 // CHECK-LABEL: define void @f(
-// CHECK: [[A:%.*]] = bitcast i32* [[P:%.*]] to i8*
-// CHECK-NEXT: %[[B:.*]] = bitcast i8* [[A]] to i64*
-// CHECK-NOT: store i64 1, i64* %[[B]]
-// CHECK-NEXT: store i64 0, i64* %[[B]]
-// CHECK-NEXT: %3 = bitcast i32* {{%.*}} to i8*
-// CHECK-NEXT: %4 = load i8, i8* %3
-// CHECK: br label %5
-// CHECK: 5:
+// CHECK-NOT: store i64 1, ptr [[P:%.*]]
+// CHECK: store i64 0, ptr [[P:%.*]]
+// CHECK-NEXT: %3 = load i8, ptr [[VALUE_3:[^ ,)]+]]
+// CHECK: br label %4
+// CHECK: 4:
 // CHECK-LABEL: define void @g(
-// CHECK: %4 = load i8, i8* %3
+// CHECK: %4 = load i8, ptr %3`,
    C,
  );
});

test("a phi that names a cast early names its operand", () => {
  expectDiff(
    `${CLANG}
-// CHECK: [[AT:%.*]] = phi i32* [ [[CAST:%.*]], %loop ]
-// CHECK: [[NEXT:%.*]] = getelementptr i8, i8* %p, i64 4
-// CHECK: [[CAST]] = bitcast i8* [[NEXT]] to i32*
+// CHECK: [[AT:%.*]] = phi ptr [ [[NEXT:%.*]], %loop ]
+// CHECK: [[NEXT]] = getelementptr i8, ptr %p, i64 4
`,
    C,
  );
});

const BODY = `
-define i8 @f([2 x i32]* %p) {
+define i8 @f(ptr %p) {`;

test("the code's casts stay in the output of a pass that keeps them, and those of the pass go", () => {
  expectDiff(`; RUN: opt -S -passes=asan %s | FileCheck %s --check-prefixes=ONE,TWO
-; ONE: %b = bitcast [2 x i32]* %p to i8*
+; ONE: %b = bitcast ptr %p to ptr
-; TWO-NEXT: %1 = bitcast i8* %b to i64*
-; TWO-NEXT: ptrtoint i64* %1
+; TWO-NEXT: ptrtoint ptr %b
 ; UNUSED: i8* %b${BODY}
-  %b = bitcast [2 x i32]* %p to i8*
+  %b = bitcast ptr %p to ptr
   ret i8 0
 }`);
});

test("a negative check follows a cast that leaves the code", () => {
  expectDiff(`; RUN: opt -S -passes=gvn %s \\
 ; RUN:   | FileCheck %s
 ; CHECK-LABEL: @f(
-; CHECK-NOT: store i32 0, i32* %first
+; CHECK-NOT: store i32 0, ptr %p${BODY}
-  %first = getelementptr [2 x i32], [2 x i32]* %p, i64 0, i64 0
-  store i32 0, i32* %first
+  store i32 0, ptr %p
   ret i8 0
 }`);
});

test("stars that tools still print stay", () => {
  expectDiff(`; RUN: opt -passes=aa-eval -disable-output %s 2>&1 | FileCheck %s
 ; RUN: llc %s -o - | FileCheck %s -check-prefix ASM
-; CHECK: NoAlias: i32* %a, i8** %b
+; CHECK: NoAlias: i32* %a, ptr* %b
-; CHECK: Just Ref: Ptr: i8* %a <-> call void @g(i8* %a)
+; CHECK: Just Ref: Ptr: i8* %a <-> call void @g(ptr %a)
 ; CHECK: (4 * %n)
 ; ASM: lea rax, [%rcx*4]${BODY}
   ret i8 0
 }`);
  const dump = "// RUN: %clang_cc1 -ast-dump %s | FileCheck %s\n// CHECK: float*\n";
  expect(migrateFile(dump, C).outcome).toBe("current");
});

test("RUN lines lose the flags that select a kind of pointer", () => {
  const old =
    "// RUN: %clang -Xclang -no-opaque-pointers -S %s && opt --opaque-pointers=0 -S && llc -opaque-pointers\n";
  expect(migrated(old, { ...C, release: 15 })).toBe("// RUN: %clang -S %s && opt -S && llc -opaque-pointers\n");
  expect(migrated(old, C)).toBe("// RUN: %clang -S %s && opt -S && llc\n");
});

test.for([
  ["CHECK-NOT: bitcast i8* %p to i32*", "nothing left to catch"],
  ["CHECK: call void bitcast", "without naming its types"],
  ["CHECK: %scevgep = getelementptr i32, i32* %p, i64 1", "in bytes"],
  ["CHECK: i64 }* %p", "a star is left"],
  ["CHECK: ret i64 zext (i32 ptrtoint (i8* @g to i32) to i64)", "no longer exists"],
])("%s needs a person", ([check, reason]) => {
  const text = `${CLANG}\n// CHECK: %c = bitcast i8* %p to i32*\n// CHECK: ret\n// ${check}\n`;
  expect(migrateFile(text, C).findings).toEqual([{ line: 4, reason: expect.stringContaining(reason!) }]);
});

test("a test is never left with no check", () => {
  const { content, findings } = migrateFile(`${CLANG}\n// CHECK: bitcast i8* %p to i32*\n`, C);
  expect(content).toContain("CHECK: bitcast ptr %p to ptr");
  expect(findings).toHaveLength(1);
});

test("a check that two runs share is listed if they now disagree", () => {
  const text = `; RUN: opt -S -passes=dce %s | FileCheck %s
; RUN: opt -S -passes=gvn %s | FileCheck %s
; CHECK: getelementptr i8, i8* %p, i64 0
; CHECK: ret`;
  const { content, findings } = migrateFile(text);
  expect(content).toContain("CHECK: getelementptr i8, ptr %p, i64 0");
  expect(findings).toEqual([{ line: 3, reason: expect.stringContaining("share") }]);
});
