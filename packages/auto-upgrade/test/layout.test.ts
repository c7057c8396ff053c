import { DataLayout, Module, type Type } from "@wyrm/ir-core";
import { testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { upgradeModule } from "../src/index.ts";
import { linesOf, refusal, testChange, testProgram, upgrade } from "./upgrading.ts";

const header = (triple: string, layout: string) => `target datalayout = "${layout}"\ntarget triple = "${triple}"\n`;
const OLD_X86 = "e-m:e-i64:64-f80:128-n8:16:32:64-S128";
const x86 = header("x86_64-unknown-linux-gnu", OLD_X86);

testWithTools("llvm-as-22", "llvm-dis-22").each([
  ["x86_64-unknown-linux-gnu", OLD_X86],
  ["x86_64-apple-darwin10", "e-p:64:64:64-i1:8:8-i64:64:64-f80:128:128-a0:0:64-s0:64:64-n8:16:32:64"],
  ["x86_64-unknown-linux-gnu", "e-f80:128-i64:64"],
  ["x86_64-unknown-linux-gnu", ""],
  ["i686-pc-windows-msvc", "e-m:x-p:32:32-i64:64-f80:32-n8:16:32-a:0:32-S32"],
  ["i686-pc-windows-gnu", "e-m:x-p:32:32-i64:64-f80:32-n8:16:32-a:0:32-S32"],
  ["i386-pc-elfiamcu", "e-m:e-p:32:32-i64:32-f64:32-f128:32-n8:16:32-a:0:32-S32"],
  ["arm64-apple-ios", "e-m:o-i64:64-i128:128-n32:64-S128"],
  ["armv7-none-eabi", "e-m:e-p:32:32-i64:64-n32-S64"],
  ["amdgcn-amd-amdhsa", ""],
  ["amdgcn-amd-amdhsa", "e-p:64:64-p7:160:256:256:32-p8:128:128-A5-G1-ni:7:8"],
  ["r600--", "e-p:32:32"],
  ["spir64-unknown-unknown", "e-i64:64"],
  ["spirv-unknown-vulkan", "e-i64:64"],
  ["riscv64-unknown-elf", "e-m:e-p:64:64-i64:64-i128:128-n64-S128"],
  ["sparcv9-sun-solaris", "E-m:e-i64:64-n32:64-S128"],
  ["mips64el-linux-gnuabi64", "e-m:e-i8:8:32-i16:16:32-i64:64-n32:64-S128"],
  ["mips64-linux-gnu", "E-m:m-p:32:32-i64:64-n32-S64"],
  ["powerpc64-ibm-aix", "E-m:a-i64:64-n32:64-S128"],
  ["wasm32-unknown-wasi", "e-m:e-p:32:32-i64:64-n32:64-S128"],
])("upgrades the layout of %s %s as LLVM 22 does", (triple, layout) => {
  const source = header(triple, layout);
  const expected = toolText("llvm-dis-22", [], toolBytes("llvm-as-22", [], source));
  expect(linesOf(upgrade(source).text)).toEqual(linesOf(expected));
});

test.each([
  ["powerpc64-linux", "E-p:64:64:64-i64:64:64-n32:64", "E-p:64:64:64-i64:64:64-i128:128-n32:64"],
  ["amdgcn--", "e-A5-ni:7", "m:e-e-A5-ni:7:8:9-G1-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32"],
  ["", "e-i8:32:32-a:0:0-S0", "e-i8:8:32-a:0"],
])("upgrades the layout of %s %s, which LLVM 22 cannot", (triple, layout, expected) => {
  const { module, faults } = upgrade(header(triple, layout));
  expect([module.dataLayout.text, faults]).toEqual([expected, []]);
});

const record = `${x86}
  %Wide = type { i32, i128, i8 }
  %Steady = type { i128, i128 }
  @wide = global %Wide { i32 1, i128 2, i8 3 }
  @outside = external global %Steady
  @tail = global i8* getelementptr (%Wide, %Wide* @wide, i64 0, i32 2)
  declare void @take(%Wide* byval)
  define %Wide @f(%Wide* %p) {
    %slot = alloca %Wide
    %at = getelementptr %Wide, %Wide* %p, i64 1, i32 1
    %whole = load %Wide, %Wide* %p
    ret %Wide %whole
  }`;

testChange("a struct with an i128 keeps its offsets", {
  rule: "keep-layout",
  before: record,
  after: `
    %Wide = type <{ i32, [4 x i8], i128, i8, [7 x i8] }>
    %Steady = type { i128, i128 }
    %Wide.value = type { i32, i128, i8 }
    @wide = global %Wide <{ i32 1, [4 x i8] zeroinitializer, i128 2, i8 3, [7 x i8] zeroinitializer }>, align 16
    @outside = external global %Steady, align 8
    @tail = global ptr getelementptr (%Wide, ptr @wide, i64 0, i32 3)
    declare void @take(ptr byval(%Wide) align 8)
    define %Wide.value @f(ptr %p) {
    %slot = alloca %Wide, align 8
    %at = getelementptr %Wide, ptr %p, i64 1, i32 2
    %3 = getelementptr i8, ptr %p, i64 8
    %4 = load i128, ptr %3, align 8`,
});

testChange("under likeLlvm they move", { likeLlvm: true, before: record, after: "%Wide = type { i32, i128, i8 }" });

testProgram(
  "code that knows the old offsets still works",
  `${x86}
  %Inner = type { i8, i128 }
  %Outer = type { i16, [2 x %Inner], [2 x i192] }
  @data = global %Outer { i16 1, [2 x %Inner] [%Inner { i8 2, i128 3 }, %Inner { i8 4, i128 5 }], [2 x i192] [i192 6, i192 7] }
  declare { i128, i1 } @llvm.uadd.with.overflow.i128(i128, i128)
  define i32 @byte(i8* %base, i64 %offset) {
    %at = getelementptr i8, i8* %base, i64 %offset
    %n = load i8, i8* %at
    %wide = zext i8 %n to i32
    ret i32 %wide
  }
  define i32 @main() {
    %copy = alloca %Outer
    %whole = load %Outer, %Outer* @data
    store %Outer %whole, %Outer* %copy
    %base = bitcast %Outer* %copy to i8*
    %five = call i32 @byte(i8* %base, i64 40)
    %seven = call i32 @byte(i8* %base, i64 80)

    %pair = call { i128, i1 } @llvm.uadd.with.overflow.i128(i128 -1, i128 2)
    %pairs = alloca [2 x { i128, i1 }]
    %second = getelementptr [2 x { i128, i1 }], [2 x { i128, i1 }]* %pairs, i64 0, i64 1
    store { i128, i1 } %pair, { i128, i1 }* %second
    %raw = bitcast [2 x { i128, i1 }]* %pairs to i8*
    %one = call i32 @byte(i8* %raw, i64 24)

    %product = mul i32 %five, %seven
    %partial = add i32 %product, %one
    %six = sub i32 ptrtoint (%Outer* getelementptr (%Outer, %Outer* null, i64 1) to i32), 98
    %sum = add i32 %partial, %six
    ret i32 %sum
  }`,
);

testChange("an i8 that was aligned to four bytes is padded", {
  rule: "layout-refused-parts",
  before: `${header("dxil-ms-dx", "e-p:32:32-i8:32")}
    @flags = global { i8, i8 } { i8 1, i8 2 }
    define i8* @f(i8* %p) {
      %q = getelementptr i8, i8* %p, i32 1
      ret i8* %q
    }`,
  after: `
    target datalayout = "e-p:32:32-i8:8"
    @flags = global { <{ i8, [3 x i8] }>, <{ i8, [3 x i8] }> } { <{ i8, [3 x i8] }> <{ i8 1, [3 x i8] zeroinitializer }>, <{ i8, [3 x i8] }> <{ i8 2, [3 x i8] zeroinitializer }> }, align 8
    %q = getelementptr <{ i8, [3 x i8] }>, ptr %p, i32 1`,
});

test.each([
  ["a computed i192", `${x86}@a = global i192 ptrtoint (i192* @a to i192)`],
  ["a string", `${header("dxil-ms-dx", "e-i8:32")}@a = global [2 x i8] c"ab"`],
  [
    "an access to a whole",
    `${x86}define void @f([999 x { i8, i128 }]* %p) { store [999 x { i8, i128 }] undef, [999 x { i8, i128 }]* %p ret void }`,
  ],
  ["no longer has the size", `${header("amdgcn--", "e")}@a = global { i8, i8 addrspace(7)* } zeroinitializer`],
])("says why it cannot keep the layout: %s", (words, source) => {
  expect(refusal(source)).toMatchObject({
    kind: "unsupported",
    at: { line: 3 },
    problem: expect.stringContaining(words),
  });
});

test("random types keep their sizes and the offset of every leaf", () => {
  let seed = 1;
  const random = (limit: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const old = DataLayout.parse(OLD_X86);
  const module = new Module();
  const { context } = module;
  module.targetTriple = "x86_64-unknown-linux-gnu";
  module.dataLayout = old;
  const randomType = (depth: number): Type => {
    const choice = depth === 0 ? 0 : random(4);
    if (choice === 0) return context.integerType([16, 32, 64, 96, 128][random(5)]!);
    if (choice === 1) return context.arrayType(randomType(depth - 1), random(3));
    const fields = Array.from({ length: random(4) }, () => randomType(depth - 1));
    return choice === 2 ? context.structType(fields, random(4) === 0) : module.createStruct("S", fields);
  };
  // Padding is made of `i8`, which the random types never hold.
  const leaves = (layout: DataLayout, type: Type, start: number): string[] => {
    if (type.kind === "struct") {
      return type.fields.flatMap((field, i) => leaves(layout, field, start + layout.structLayout(type).offsets[i]!));
    }
    if (type.kind !== "array") return type === context.i8 ? [] : [`${type} at ${start}`];
    const stride = layout.allocSize(type.element);
    return Array.from({ length: type.length }, (_, i) => leaves(layout, type.element, start + i * stride)).flat();
  };
  const variables = Array.from({ length: 500 }, (_, i) => module.addVariable(`v${i}`, randomType(4)));
  const facts = () =>
    variables.map(({ valueType }) => [module.dataLayout.allocSize(valueType), leaves(module.dataLayout, valueType, 0)]);
  const before = facts();
  upgradeModule(module);
  expect(module.dataLayout.abiAlign(context.i128)).toBe(16);
  expect(facts()).toEqual(before);
});

test("a chain of 20,000 structs needs no recursion", () => {
  const chain = Array.from({ length: 20_000 }, (_, i) => `%S${i + 1} = type { %S${i} }`).join("\n");
  const { module } = upgrade(`${x86}%S0 = type { i8, i128 }\n${chain}\n@a = external global %S20000`);
  expect(module.dataLayout.allocSize(module.variables[0]!.valueType)).toBe(24);
});
