import { constantExpression, constantInt, Module } from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";
import { runTool, testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { upgradeModule } from "../../src/index.ts";
import { upgraded } from "./upgraded.ts";

const ADDRESS = "i64 ptrtoint (ptr @g to i64)";
/** Zero when the program runs, which only the linker can tell. */
const ABSENT = "i64 ptrtoint (ptr @absent to i64)";
const GLOBALS = "@g = global i64 0, align 8\n@absent = extern_weak global i8\n";

const exitCodeOf = (source: string) => runTool("lli-22", ["-O0", "-"], upgraded(GLOBALS + source).text).status;

test("an expression is computed once in a block, before its first user", () => {
  const { text, applied } = upgraded(`${GLOBALS}
    define i64 @f(i64 %x) {
      %a = add i64 %x, shl nuw (${ADDRESS}, i64 2)
      %b = add i64 %a, sub (i64 1, i64 shl nuw (${ADDRESS}, i64 2))
      ret i64 %b
    }`);
  expect(text).toContain(`
  %constexpr = shl nuw ${ADDRESS}, 2
  %a = add i64 %x, %constexpr
  %constexpr1 = sub i64 1, %constexpr
  %b = add i64 %a, %constexpr1
`);
  expect(applied).toContain("constant-comparisons-and-shl");
});

test("only the members that need it are inserted into an aggregate", () => {
  const { text } = upgraded(`${GLOBALS}
    define { i8, <2 x i64> } @f() {
      ret { i8, <2 x i64> } { i8 7, <2 x i64> <i64 1, i64 lshr (${ADDRESS}, i64 3)> }
    }`);
  expect(text).toContain("insertelement <2 x i64> <i64 1, i64 poison>, i64 %constexpr, i32 1");
  expect(text).toContain("insertvalue { i8, <2 x i64> } { i8 7, <2 x i64> poison }, <2 x i64> %constexpr.ins, 1");
});

testWithTools("lli-22")("a division on parallel edges runs only when one of them is taken", () => {
  const program = (selector: number) => `
    define i32 @main() {
    entry:
      switch i32 ${selector}, label %other [ i32 1, label %join  i32 2, label %join ]
    other:
      br label %join
    join:
      %v = phi i64 [ udiv (i64 8, ${ABSENT}), %entry ], [ 9, %other ], [ udiv (i64 8, ${ABSENT}), %entry ]
      %w = phi i64 [ 1, %entry ], [ 1, %entry ], [ 2, %other ]
      %sum = add i64 %v, %w
      %status = trunc i64 %sum to i32
      ret i32 %status
    }`;
  expect(exitCodeOf(program(0))).toBe(11);
  expect(upgraded(GLOBALS + program(1)).text).toContain("%w = phi i64 [ 1, %phi.constexpr1 ], [ 2, %other ]");
});

testWithTools("lli-22")("a division on an edge that cannot be split is made harmless", () => {
  const program = (target: string, divisor: string) => `
    define i32 @main() {
    entry:
      indirectbr ptr blockaddress(@main, %${target}), [ label %join, label %other ]
    other:
      br label %join
    join:
      %v = phi i64 [ sdiv (i64 84, ${divisor}), %entry ], [ 9, %other ]
      %status = trunc i64 %v to i32
      ret i32 %status
    }`;
  expect(exitCodeOf(program("other", ABSENT))).toBe(9);
  expect(exitCodeOf(program("join", `i64 add (${ABSENT}, i64 2)`))).toBe(42);
});

testWithTools("lli-22")("inputs from an invoke reach both its destinations", () => {
  const status = exitCodeOf(`
    declare i32 @__gcc_personality_v0(...)
    define i64 @five() { ret i64 5 }
    define i32 @main() personality ptr @__gcc_personality_v0 {
    entry:
      %r = invoke i64 @five() to label %next unwind label %pad
    next:
      %a = phi i64 [ %r, %entry ]
      %b = phi i64 [ udiv (i64 12, i64 add (${ABSENT}, i64 4)), %entry ]
      %sum = add i64 %a, %b
      %status = trunc i64 %sum to i32
      ret i32 %status
    pad:
      %c = phi i64 [ urem (i64 8, ${ABSENT}), %entry ]
      %caught = landingpad { ptr, i32 } cleanup
      ret i32 1
    }`);
  expect(status).toBe(8);
});

test("operands of pads, and inputs from a catchswitch, are computed on entry", () => {
  const { text } = upgraded(`${GLOBALS}
    declare i32 @__CxxFrameHandler3(...)
    define void @f() personality ptr @__CxxFrameHandler3 {
    entry:
      invoke void @f() to label %done unwind label %dispatch
    dispatch:
      %switch = catchswitch within none [label %handler] unwind to caller
    handler:
      %v = phi i64 [ and (${ADDRESS}, i64 48), %dispatch ]
      %pad = catchpad within %switch [i64 lshr (${ADDRESS}, i64 1)]
      catchret from %pad to label %done
    done:
      ret void
    }`);
  expect(text).toMatch(/entry:\n {2}%constexpr = and .*\n {2}%constexpr1 = lshr .*\n {2}invoke/);
});

test("a size stays a constant where that matters", () => {
  const size = "i32 mul (i32 ptrtoint (ptr getelementptr (ptr, ptr null, i32 1) to i32), i32 3)";
  const { text } = upgraded(`target datalayout = "e-p:32:32"
    declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
    define void @f() {
      %a = alloca i8, ${size}
      call void @llvm.prefetch.p0(ptr %a, i32 0, i32 udiv (${size}, i32 6), i32 1)
      switch i32 0, label %done [ ${size}, label %done ]
    done:
      ret void
    }`);
  expect(text).toContain("alloca i8, i32 12");
  expect(text).toContain("(ptr %a, i32 0, i32 2, i32 1)");
  expect(text).toContain("i32 12, label %done");
});

test("a size is left to the target when the module has no data layout", () => {
  const { text } = upgraded(`define void @f() {
    %a = alloca i8, i64 mul (i64 ptrtoint (ptr getelementptr (ptr, ptr null, i32 1) to i64), i64 300)
    ret void
  }`);
  expect(text).toContain("alloca i8, i64 %constexpr");
});

test("metadata never makes code", () => {
  const { text, warnings } = upgraded(
    `${GLOBALS}!named = !{!0}\n!0 = !{i64 lshr (${ADDRESS}, i64 1), i32 mul (i32 2, i32 3)}`,
  );
  expect(text).toContain("!{i64 poison, i32 6}");
  expect(warnings).toEqual(["a constant expression in metadata"]);
});

test("shared subexpressions are not expanded again for each use", () => {
  const module = new Module();
  const { i64, void: nothing } = module.context;
  let value = constantExpression("ptrtoint", i64, [module.addVariable("g", i64, constantInt(i64, 0))]);
  for (let i = 0; i < 300; i++) value = constantExpression(i % 2 ? "mul" : "lshr", i64, [value, value]);
  const fn = module.addFunction("f", module.context.functionType(i64, []));
  for (let i = 0; i < 50; i++) fn.addBlock().append(createInstruction("ret", nothing, [value]));
  upgradeModule(module);
  // Once for its first user, and once on entry for all the others.
  expect([...fn.instructions()].length).toBe(2 * 300 + 50);
});

test.each([
  ["add (float 1.0, float 2.0)", "float"],
  ["trunc (i8 0 to i32)", "i32"],
  ["mul (i32 0, i32 zext (i64 1 to i32))", "i32"],
])("%s is refused and not folded away", (expression, type) => {
  expect(() => upgraded(`\n@x = global ${type} ${expression}`)).toThrow(/old\.ll:2:\d+: error/);
});

testWithTools("llvm-as-14", "llvm-dis-22")("with likeLlvm, names and order are those of LLVM's bitcode reader", () => {
  const [shifted, masked] = ["lshr", "and"].map((opcode) => `${opcode} (i64 ptrtoint (i64* @g to i64), i64 48)`);
  const source = `@g = global i64 0
    define i64 @f(i1 %c) {
    entry:
      store i64 ${shifted}, i64* inttoptr (i64 ${masked} to i64*), align 8
      %s = select i1 %c, [2 x i64] [i64 1, i64 ${masked}], [2 x i64] zeroinitializer
      br i1 %c, label %left, label %join
    left:
      br label %join
    join:
      %v = phi i64 [ ${shifted}, %entry ], [ ${masked}, %left ]
      %w = phi i64 [ 0, %entry ], [ ${shifted}, %left ]
      ret i64 ${masked}
    }`;
  const body = (text: string) => /^define.*^\}/ms.exec(text.replace(/ *;.*/g, ""))![0];
  const llvms = toolText("llvm-dis-22", [], toolBytes("llvm-as-14", [], source));
  expect(body(upgraded(source, true).text)).toBe(body(toolText("llvm-dis-22", [], toolBytes("llvm-as-22", [], llvms))));
});
