import { expect, test } from "vitest";
import { linesOf, refusal, testChange, testProgram, upgrade } from "./upgrading.ts";

testChange("erases pointees everywhere and keeps address spaces", {
  rule: "opaque-pointers",
  before: `
    %Tree = type { %Tree*, [2 x i8 addrspace(3)*], void (i32*)* }
    @shared = addrspace(3) global i8 0
    @root = global %Tree { %Tree* @root, [2 x i8 addrspace(3)*] [i8 addrspace(3)* @shared, i8 addrspace(3)* null], void (i32*)* null }
    @other = alias i8, i8* bitcast (%Tree* @root to i8*)
    define <2 x i8*> @lanes({ i8*, i1 } %pair) {
      %p = extractvalue { i8*, i1 } %pair, 0
      %v = insertelement <2 x i8*> undef, i8* %p, i32 0
      ret <2 x i8*> %v
    }
    !named = !{!0, !1}
    !1 = !{i1* null, %Tree* @root}
    !0 = !{%Tree* null, i8* bitcast (%Tree* @root to i8*)}`,
  after: `
    %Tree = type { ptr, [2 x ptr addrspace(3)], ptr }
    @root = global %Tree { ptr @root, [2 x ptr addrspace(3)] [ptr addrspace(3) @shared, ptr addrspace(3) null], ptr null }
    @other = alias i8, ptr @root
    define <2 x ptr> @lanes({ ptr, i1 } %pair) {
    %v = insertelement <2 x ptr> undef, ptr %p, i32 0
    !named = !{!0, !0}
    !0 = !{ptr null, ptr @root}`,
});

testChange("a call through a cast keeps its own signature", {
  before: `
    declare i32 @log(i8*, ...)
    declare void @stop()
    define void @f(i8* %text) {
      call i32 (i8*, ...)* @log(i8* %text, double 1.0)
      call i64 bitcast (void ()* @stop to i64 (i8*)*)(i8* %text)
      ret void
    }`,
  after: `
    %1 = call i32 (ptr, ...) @log(ptr %text, double 1.000000e+00)
    %2 = call i64 @stop(ptr %text)`,
});

const casts = `
  %Box = type { i32, i32 }
  define i32 @f(i8* %raw, i1 %again) {
  entry:
    br label %loop
  loop:
    %at = phi i8* [ %raw, %entry ], [ %back, %loop ]
    %box = bitcast i8* %at to %Box*
    %first = getelementptr inbounds %Box, %Box* %box, i64 0, i32 0
    %second = getelementptr inbounds %Box, %Box* %box, i64 0, i32 1
    %back = bitcast i32* %second to i8*
    br i1 %again, label %loop, label %done
  done:
    %n = load i32, i32* %first, align 4
    ret i32 %n
  }`;

testChange("removes casts and zero GEPs, through chains and phis", {
  rule: "useless-casts",
  before: casts,
  after: `
    %at = phi ptr [ %raw, %entry ], [ %second, %loop ]
    %second = getelementptr inbounds %Box, ptr %at, i64 0, i32 1
    %n = load i32, ptr %at, align 4`,
});

test("likeLlvm keeps them", () => {
  expect(upgrade(casts).text).not.toMatch(/bitcast|%first/);
  expect(upgrade(casts, true).text.match(/bitcast|getelementptr/g)).toHaveLength(4);
});

test("keeps a zero GEP that makes a vector, and casts that were opaque already", () => {
  const splat =
    "define <2 x i8*> @f(i8* %p) {\n%v = getelementptr i8, i8* %p, <2 x i64> zeroinitializer\nret <2 x i8*> %v\n}";
  expect(upgrade(splat).text).toContain("%v = getelementptr i8, ptr %p, <2 x i64> zeroinitializer");
  const current =
    "define ptr @f(ptr %p) {\n%a = bitcast ptr %p to ptr\n%b = getelementptr i8, ptr %a, i64 0\nret ptr %b\n}";
  expect(upgrade(current).applied).toEqual([]);
});

test("keeps a cycle of casts in unreachable code", () => {
  const { text, faults } = upgrade(`
    define void @f() {
      ret void
    dead:
      %a = bitcast i16* %b to i8*
      %b = bitcast i8* %a to i16*
      store i8 0, i8* %a
      br label %dead
    }`);
  expect(faults).toEqual([]);
  expect(linesOf(text)).toContain("%a = bitcast ptr %b to ptr");
});

test.each([
  [
    "used where it is not available",
    "br i1 %c, label %a, label %b\na:\n%q = bitcast i8* %p to i1*\nbr label %b\nb:\nstore i1 0, i1* %q",
  ],
  ["used before it is made", "store i1 0, i1* %q\n%q = bitcast i8* %p to i1*"],
  ["made before its operand", "%q = bitcast i8* %r to i1*\n%r = alloca i8\nstore i1 0, i1* %q"],
  ["between phis", "br label %a\na:\n%q = bitcast i8* %p to i1*\n%x = phi i8 [ 0, %0 ]"],
])("the verifier still sees a cast that is %s", (_, body) => {
  expect(upgrade(`define void @f(i8* %p, i1 %c) {\n${body}\nret void\n}`).faults).toHaveLength(1);
});

testChange("debug records follow a removed cast", {
  before: `
    define void @f(i8* %p) !dbg !3 {
      %q = bitcast i8* %p to i32*
      call void @llvm.dbg.value(metadata i32* %q, metadata !4, metadata !DIExpression()), !dbg !5
      ret void
    }
    declare void @llvm.dbg.value(metadata, metadata, metadata)
    !llvm.module.flags = !{!0}
    !llvm.dbg.cu = !{!1}
    !0 = !{i32 2, !"Debug Info Version", i32 3}
    !1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
    !2 = !DIFile(filename: "f.c", directory: "/")
    !3 = distinct !DISubprogram(name: "f", file: !2, type: !6, spFlags: DISPFlagDefinition, unit: !1)
    !4 = !DILocalVariable(name: "q", scope: !3)
    !5 = !DILocation(line: 1, scope: !3)
    !6 = !DISubroutineType(types: !{})`,
  after: "#dbg_value(ptr %p, !6, !DIExpression(), !7)",
});

testChange("an old bitcast between address spaces keeps the bits", {
  rule: "address-space-bitcast",
  before: `
    @far = addrspace(1) global i8 0
    @near = global i8* bitcast (i8 addrspace(1)* @far to i8*)
    define i8 @f(i8 addrspace(1)* %p) {
      %q = bitcast i8 addrspace(1)* %p to i8*
      %n = load i8* %q
      ret i8 %n
    }`,
  after: `
    @near = global ptr inttoptr (i64 ptrtoint (ptr addrspace(1) @far to i64) to ptr)
    %1 = ptrtoint ptr addrspace(1) %p to i64
    %q = inttoptr i64 %1 to ptr`,
});

testChange("x86_mmx becomes a vector", {
  rule: "x86-mmx",
  before: `
    define internal i64 @f(x86_mmx* %p, <1 x i64> %v) {
      %m = bitcast <1 x i64> %v to x86_mmx
      store x86_mmx %m, x86_mmx* %p
      %n = bitcast x86_mmx %m to i64
      ret i64 %n
    }`,
  after: `
    store <1 x i64> %v, ptr %p, align 8
    %n = bitcast <1 x i64> %v to i64`,
});

test("warns when other modules can see an x86_mmx parameter", () => {
  expect(upgrade("declare void @f(x86_mmx)").warnings).toHaveLength(1);
  expect(upgrade("declare void @f(x86_mmx*)").warnings).toEqual([]);
});

test.each(["load atomic x86_mmx, x86_mmx* %p", "store atomic x86_mmx %m, x86_mmx* %p"])(
  "%s stays an error",
  (access) => {
    const source = `define void @f(x86_mmx* %p, x86_mmx %m) {\n${access} unordered, align 8\nret void\n}`;
    expect(refusal(source)).toMatchObject({ kind: "invalid", at: { line: 2 } });
  },
);

testChange("merges the structural types of 2.9", {
  rule: "structural-types",
  before: `
    %Point = type { i16, i16 }
    %Size = type { i16, i16 }
    %Corner = type { %Point, %Corner* }
    %Frame = type { %Size, %Frame* }
    %Other = type { i16, i32 }
    @other = global %Other zeroinitializer
    define %Corner @f(%Frame %frame, { i16, i16 } %raw) {
      %new = insertvalue %Corner %frame, %Size %raw, 0
      ret %Frame %new
    }`,
  after: `
    %Other = type { i16, i32 }
    %Corner = type { %Point, ptr }
    define %Corner @f(%Corner %frame, %Point %raw) {
    %new = insertvalue %Corner %frame, %Point %raw, 0`,
});

testProgram(
  "a list is walked through typed pointers and implicit types",
  `%Cell = type { %Cell*, i32 }
  @cells = global [2 x %Cell] [%Cell { %Cell* getelementptr ([2 x %Cell]* @cells, i32 0, i32 1), i32 2 }, %Cell { %Cell* null, i32 40 }]
  @reader = global i32 (%Cell*)* @read
  define i32 @read(%Cell* %cell) {
    %at = getelementptr %Cell* %cell, i32 0, i32 1
    %n = load i32* %at
    ret i32 %n
  }
  define i32 @main() {
    %f = load i32 (%Cell*)** @reader
    %first = bitcast [2 x %Cell]* @cells to %Cell*
    %link = getelementptr %Cell* %first, i32 0, i32 0
    %second = load %Cell** %link
    %a = call i32 %f(%Cell* %first)
    %b = call i32 %f(%Cell* %second)
    %sum = add i32 %a, %b
    ret i32 %sum
  }`,
);
