import { testReadme, testWithTools } from "@wyrm/testing";
import { runTool } from "@wyrm/testing/commands";
import { expect, test } from "vitest";
import { migrateFile } from "../src/index.ts";
import { expectDiff, migrated } from "./migrated.ts";

testReadme(new URL("../README.md", import.meta.url));

test("only types change: comments, strings, spacing and casts stay", () => {
  expectDiff(`
-%"a*b" = type { i8 addrspace(1)**,   void (i32*)* } ; i32*
+%"a*b" = type { ptr,   ptr } ; i32*
 @s = constant [4 x i8] c"i32*"
-@p = global i8 *bitcast ([4 x i8]* @s to i8*)
+@p = global ptr @s
-@a = alias i8, bitcast ([4 x i8]* @s to i8*)
+@a = alias i8, ptr @s
-define i1 @f(<2 x i32 addrspace(3)*> %v, i8 *%q) {
+define i1 @f(<2 x ptr addrspace(3)> %v, ptr %q) {
-\t%r = bitcast i8* %q to double*
+\t%r = bitcast ptr %q to ptr
-\tstore double 1.0, double* %r
+\tstore double 1.0, ptr %r
-\t%c = icmp eq i8* %q, getelementptr ([4 x i8], [4 x i8]* @s, i64 0, i64 0)
+\t%c = icmp eq ptr %q, @s
 \tret i1 %c
 }`);
});

test("the grammar of LLVM 3.5", () => {
  expectDiff(`
 declare i32 @printf(...)
 declare i32 @personality(...)
-define void @f({ i8*, i32 }* byval %s) {
+define void @f(ptr byval({ ptr, i32 }) %s) personality ptr @personality {
-  %a = getelementptr inbounds { i8*, i32 }* %s, i32 0, i32 1
+  %a = getelementptr inbounds { ptr, i32 }, ptr %s, i32 0, i32 1
-  %v = load volatile i32* %a, !note !0
+  %v = load volatile i32, ptr %a, !note !0
-  %n = invoke i32 (...)* @printf(i32 %v) to label %ok unwind label %pad
+  %n = invoke i32 (...) @printf(i32 %v) to label %ok unwind label %pad
 ok:
   ret void
 pad:
-  %e = landingpad i32 personality i32 (...)* @personality cleanup
+  %e = landingpad i32
+          cleanup
   ret void
 }
-!0 = metadata !{metadata !"x"}
+!0 = !{!"x"}`);
});

const LATER = `
declare void @llvm.lifetime.start.p0i8(i64, i8* nocapture)
declare i8* @llvm.stacksave()
define i64 @f(i8* nocapture %p, x86_mmx %m) #0 {
  %slot = alloca i8
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %slot)
  %top = call i8* @llvm.stacksave()
  ret i64 mul (i64 ptrtoint (i8* ()* @other to i64), i64 3)
}
declare i8* @other()
attributes #0 = { nounwind readonly argmemonly }
`;

test.for([
  [15, "readonly argmemonly", "memory("],
  [16, "{ nounwind memory(argmem: read) }", "stacksave.p0"],
  [18, "@llvm.stacksave.p0()", "<1 x i64>"],
  [20, "(ptr nocapture %p, <1 x i64> %m)", "= mul"],
  [21, "@llvm.lifetime.start.p0(i64 1, ptr %slot)", "nocapture"],
  [22, "@llvm.lifetime.start.p0(ptr %slot)", "mul ("],
] as const)("release %i gets its rules and no later ones", ([release, has, lacks]) => {
  const text = migrated(LATER, { release });
  expect(text).toContain(has);
  expect(text).not.toContain(lacks);
});

testWithTools("llvm-as-22")("LLVM reads the result", () => {
  expect(runTool("llvm-as-22", ["-o", "/dev/null"], migrated(LATER))).toMatchObject({ status: 0, stderr: "" });
});

test("intrinsics that get one name are merged, and one that changes keeps its place", () => {
  expectDiff(`
-declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i32, i1) ; old
+declare void @llvm.memset.p0.i64(ptr, i8, i64, i1) ; old
-declare void @llvm.memset.p0i32.i64(i32*, i8, i64, i1)
-define void @f(i8* %p, i32* %q) {
+define void @f(ptr %p, ptr %q) {
-  call void @llvm.memset.p0i8.i64(i8* %p,  i8 0, i64 8, i32 4, i1 false)
+  call void @llvm.memset.p0.i64(ptr align 4 %p,  i8 0, i64 8, i1 false)
-  call void @llvm.memset.p0i32.i64(i32* %q, i8 0, i64 8, i1 false)
+  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 8, i1 false)
   ret void
 }`);
});

test("unnamed values and blocks are renumbered, in comments too", () => {
  expectDiff(`
-define i32 @f(i32* %p) {
+define i32 @f(ptr %p) {
-  %1 = cmpxchg i32* %p, i32 0, i32 1 seq_cst ; swap
+  %1 = cmpxchg ptr %p, i32 0, i32 1 seq_cst seq_cst, align 4 ; swap
-  br label %2
-; <label>:2   ; preds = %0
-  ret i32 %1
+  %2 = extractvalue { i32, i1 } %1, 0
+  br label %3
+; <label>:3   ; preds = %0
+  ret i32 %2
 }`);
});

test("metadata keeps its numbers", () => {
  expectDiff(`
-define void @f(i32* %p) {
+define void @f(ptr %p) {
-  store i32 0, i32* %p, !tbaa !7
+  store i32 0, ptr %p, !tbaa !10
   ret void
 }
 !9 = !{!"root"}
 !7 = !{!"int", !9}
+!10 = !{!7, !7, i64 0}`);
});

test("globals without a name, and a target that comes late", () => {
  expectDiff(`
+target triple = "riscv32"
-global i32 0
+@0 = global i32 0
-target triple = "riscv32"
-@p = global i32* @0
+@p = global ptr @0`);
});

test("a layout that the target now needs comes first", () => {
  expectDiff(`
+target datalayout = "G1"
 target triple = "spir"
-declare void @f(i8*)
+declare void @f(ptr)`);
});

test("a pattern that gives the start of an intrinsic's name still matches", () => {
  const text = `; CHECK: @llvm.stacksave{{.*}}()
declare ptr @llvm.stacksave()
define void @f() {
  call ptr @llvm.stacksave()
  ret void
}`;
  expect(migrateFile(text).outcome).toBe("current");
});

test("what LLVM upgrades as it reads is no reason to touch a file", () => {
  const content = "define void @f(ptr nocapture %p) readnone {\n  %v = load i32, ptr %p\n  ret void\n}\n";
  expect(migrateFile(content)).toEqual({ outcome: "current", content, findings: [] });
});

test("a file whose meaning cannot be kept stays whole", () => {
  const content = "@a = extern_weak global i32\n@b = global i1 icmp eq (i32* @a, i32* null)\n";
  const findings = [{ line: 2, reason: expect.stringContaining("'icmp'") }];
  expect(migrateFile(content)).toEqual({ outcome: "refused", content, findings });
  expect(migrated(content, { release: 18 })).toContain("icmp eq (ptr @a, ptr null)");
});

test("invalid IR is respelled and listed", () => {
  expect(migrateFile("define void @f(i8* %p) {\n  store i8 %none, i8* %p\n")).toEqual({
    outcome: "migrated",
    content: "define void @f(ptr %p) {\n  store i8 %none, ptr %p\n",
    findings: [{ line: 2, reason: expect.stringContaining("not valid") }],
  });
});

test("encodings and line ends survive", () => {
  const [old, now] = ["i8*", "ptr"].map((type) => `; \xe9\r\n@p = global ${type} null`) as [string, string];
  const encoders = [
    (text: string) => Buffer.from(text, "latin1"),
    (text: string) => Buffer.from(`\ufeff${text}`),
    (text: string) => Buffer.from(`\ufeff${text}`, "utf16le"),
    (text: string) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  ];
  for (const encode of encoders) expect(Buffer.from(migrateFile(encode(old)).content)).toEqual(encode(now));
  expect(migrateFile(Buffer.from(old, "utf16le")).outcome).toBe("refused");
  expect(migrated(LATER.replaceAll("\n", "\r\n"))).toBe(migrated(LATER).replaceAll("\n", "\r\n"));
});

test("a release that has no opaque pointers is an error", () => {
  expect(() => migrateFile("", { release: 14 })).toThrow(RangeError);
});
