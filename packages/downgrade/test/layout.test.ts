import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { upgradeModule } from "@wyrm/auto-upgrade";
import { parseModule, printModule } from "@wyrm/ir-text";
import { runTool, testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { downgradeModule } from "../src/index.ts";

const X86_64 = `target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
  target triple = "x86_64-pc-linux-gnu"
`;

function downgraded(text, release, listener = {}) {
  const module = parseModule(text);
  upgradeModule(module);
  downgradeModule(module, { release, listener });
  return printModule(module, { release });
}

/** Links what LLVM 22 makes of `current` with what LLVM 14 makes of `old`, and gives the program's exit status. */
function statusOfLinked(current, old) {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-layout-"));
  try {
    const objects = Object.entries({ "llc-22": current, "llc-14": old }).map(([tool, text]) => {
      writeFileSync(join(folder, `${tool}.o`), toolBytes(tool, ["-filetype=obj", "-relocation-model=pic"], text));
      return join(folder, `${tool}.o`);
    });
    toolText("clang-22", [...objects, "-o", join(folder, "program")]);
    return runTool(join(folder, "program"), []).status;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const linking = testWithTools("llc-22", "llc-14", "clang-22");

const STRUCTS = `${X86_64}
  %pair = type { i64, i128 }
  %outer = type { i8, [2 x %pair], i32 }`;

const STRUCT_CALLER = `${STRUCTS}
  @theirs = external global %outer
  declare i128 @sum(ptr, i64, i64, i64, i64, i64, i64, ptr byval(%pair), ptr)
  define i32 @main() {
    %mine = alloca %outer
    %copy = alloca %pair
    store %outer { i8 1, [2 x %pair] [%pair { i64 -1, i128 -1 }, %pair { i64 -1, i128 1 }], i32 2 }, ptr %mine
    store %pair { i64 -1, i128 4 }, ptr %copy
    %sum = call i128 @sum(ptr %mine, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, ptr byval(%pair) %copy, ptr %copy)
    %written = load i128, ptr getelementptr (%outer, ptr @theirs, i64 0, i32 1, i64 0, i32 1)
    %given = load i128, ptr getelementptr (%outer, ptr @theirs, i64 0, i32 1, i64 1, i32 1)
    %more = add i128 %sum, %written
    %all = add i128 %more, %given
    %status = trunc i128 %all to i32
    ret i32 %status
  }`;

const STRUCT_CALLEE = `${STRUCTS}
  @theirs = global %outer { i8 0, [2 x %pair] [%pair zeroinitializer, %pair { i64 -1, i128 16 }], i32 -1 }
  define i128 @sum(ptr %outer, i64, i64, i64, i64, i64, i64, ptr byval(%pair) %copy, ptr %unused) {
    %at = getelementptr %outer, ptr %outer, i64 0, i32 1, i64 1, i32 1
    %one = load i128, ptr %at
    %last = getelementptr %outer, ptr %outer, i64 0, i32 2
    %narrow = load i32, ptr %last
    %two = zext i32 %narrow to i128
    %whole = load %pair, ptr %copy
    %four = extractvalue %pair %whole, 1
    store %pair { i64 -1, i128 8 }, ptr getelementptr (%outer, ptr @theirs, i64 0, i32 1)
    %three = add i128 %one, %two
    %sum = add i128 %three, %four
    ret i128 %sum
  }`;

linking("a struct with an i128 keeps its offsets between code of LLVM 22 and of LLVM 14", () => {
  const callee = downgraded(STRUCT_CALLEE, 14);
  expect(callee).toContain("%pair = type <{ i64, [8 x i8], i128 }>");
  expect(statusOfLinked(STRUCT_CALLER, callee)).toBe(31);
  expect(statusOfLinked(STRUCT_CALLEE, downgraded(STRUCT_CALLER, 14))).toBe(31);
});

const ARGUMENT_CALLER = `${X86_64}
  declare i32 @check(i64, i64, i64, i64, i64, i128, i64, i64, i128) memory(none)
  define i32 @main() {
    %status = tail call i32 @check(i64 0, i64 0, i64 0, i64 0, i64 0, i128 u0x10000000000000002, i64 4, i64 8, i128 16)
    ret i32 %status
  }`;

const ARGUMENT_CALLEE = `${X86_64}
  define i32 @check(i64, i64, i64, i64, i64, i128 %split, i64 %register, i64 %odd, i128 %aligned) memory(none) {
    %a = icmp eq i128 %split, u0x10000000000000002
    %b = icmp eq i64 %register, 4
    %c = icmp eq i64 %odd, 8
    %d = icmp eq i128 %aligned, 16
    %ab = and i1 %a, %b
    %cd = and i1 %c, %d
    %all = and i1 %ab, %cd
    %status = select i1 %all, i32 42, i32 1
    ret i32 %status
  }`;

linking("an i128 argument keeps its place at the last register and on the stack", () => {
  expect(statusOfLinked(ARGUMENT_CALLER, downgraded(ARGUMENT_CALLEE, 14))).toBe(42);
  expect(statusOfLinked(ARGUMENT_CALLEE, downgraded(ARGUMENT_CALLER, 14))).toBe(42);
});

test("only the i128 arguments that a release would misplace go by value", () => {
  const text = `${X86_64} declare void @f(i128, i64, i64, i64, i128, i64, i128)`;
  const byValue = "ptr byval(i128) align 16";
  expect(downgraded(text, 20)).toContain("@f(i128, i64, i64, i64, i128, i64, i128)");
  expect(downgraded(text, 19)).toContain(`@f(i128, i64, i64, i64, ${byValue}, i64, i128)`);
  expect(downgraded(text, 17)).toContain(`@f(i128, i64, i64, i64, ${byValue}, i64, ${byValue})`);
  expect(downgraded('target triple = "i686-pc-linux" declare void @f(i128)', 20)).toContain(`@f(${byValue})`);
});

test("a wide argument that cannot keep its place is reported, or refused", () => {
  const lost = [];
  const listener = { dropped: (_, what, matters) => lost.push([what, matters]) };
  downgraded(`${X86_64} declare void @f(i64, [3 x i128])`, 17, listener);
  expect(lost).toEqual([["the way that LLVM 22 passes [3 x i128] for @f", true]]);
  const tail = `${X86_64} define void @f(i128 %a, i128 %b, i128 %c, i128 %d) {
    musttail call void @f(i128 %a, i128 %b, i128 %c, i128 %d)
    ret void }`;
  expect(() => downgraded(tail, 17)).toThrow(/:4:5: .*musttail call with an i128 on the stack, in @f.*LLVM 20/);
});

test("a variable states the alignment that its type no longer has", () => {
  expect(downgraded(`${X86_64} @n = global i128 1`, 17)).toContain("@n = global i128 1, align 16");
  expect(downgraded(`${X86_64} @n = global i128 1`, 18)).toContain("@n = global i128 1\n");
  const implied = downgraded('target triple = "x86_64-pc-linux" @s = global { i8, i128 } zeroinitializer', 17);
  expect(implied).toContain("@s = global <{ i8, [15 x i8], i128 }> zeroinitializer, align 16");
  expect(implied).not.toContain("datalayout");
});

test("a pointer whose width the older layout lacks is refused", () => {
  const text = `${X86_64} declare void @f(ptr addrspace(270))`;
  expect(() => downgraded(text, 9)).toThrow(/:3:.*32 bits in address space 270, in @f.*LLVM 10/);
});

const TRIPLES = [
  ...["x86_64-linux-gnu", "i686-pc-windows-msvc", "aarch64-linux-gnu", "armv7-linux-gnueabihf", "riscv64", "sparcv9"],
  ...["powerpc64le-linux-gnu", "powerpc64-ibm-aix", "s390x-linux-gnu", "mips64-linux-gnuabi64", "wasm32", "avr"],
  ...["nvptx64-nvidia-cuda", "amdgcn-amd-amdhsa"],
];

testWithTools("llc-22", "llc-14").for(TRIPLES)("the layout for %s is that of LLVM 14's back end", (triple) => {
  const layoutIn = (text) => /target datalayout = ".*"/.exec(text)[0];
  const args = [`-mtriple=${triple}`, "-O0", "-stop-after=pre-isel-intrinsic-lowering"];
  const current = `${layoutIn(toolText("llc-22", args))} target triple = "${triple}"`;
  expect(layoutIn(downgraded(current, 14))).toBe(layoutIn(toolText("llc-14", args)));
});
