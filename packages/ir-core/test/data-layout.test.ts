import { testWithTools, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { Context, DataLayout, Module } from "../src/index.ts";

const context = new Context();
const { i1, i8, i16, i32, i64, i128, half, float, double, x86_fp80, fp128, ppc_fp128, ptr } = context;
const scalars = [i1, i8, i16, i32, i64, i128, half, float, double, x86_fp80, fp128, ppc_fp128, ptr];
scalars.push(context.pointerType(270), ...[7, 24, 65, 300].map((bits) => context.integerType(bits)));
const types = scalars.flatMap((scalar) => [
  scalar,
  context.arrayType(scalar, 3),
  ...[1, 3, 8].map((length) => context.vectorType(scalar, length)),
  context.structType([i8, scalar, i8]),
  context.structType([i8, scalar], true),
  context.structType([context.structType([]), context.arrayType(scalar, 0)]),
]);

testWithTools("opt-22").for([
  "",
  "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
  "e-m:e-p:32:32-i128:128-f64:32:64-f80:32-n8:16:32-S128",
  "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
  "E-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64",
  "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8-a:8",
  "p270:160:256:256:32-v24:32-v96:128-a:64:128",
])("sizes and alignments are LLVM's under %j", (text) => {
  const functions = types.map(
    (type, i) => `define i16 @f${i}() {
      %slot = alloca ${type}
      %value = load volatile ${type}, ptr %slot
      ret i16 ptrtoint (ptr getelementptr (${type}, ptr null, i32 1) to i16) }`,
  );
  const input = `target datalayout = "${text}"\n${functions.join("\n")}`;
  const printed = toolText("opt-22", ["-S"], input);
  const sizes = toolText("opt-22", ["-S", "-passes=instcombine<no-verify-fixpoint>"], input).match(
    /(?<=ret i16 )\d+/g,
  )!;
  const aligns = printed.match(/(?<=align )\d+/g)!;
  const layout = DataLayout.parse(text);
  expect(
    types.map((type) => `${type}: ${layout.allocSize(type)} ${layout.preferredAlign(type)} ${layout.abiAlign(type)}`),
  ).toEqual(types.map((type, i) => `${type}: ${sizes[i]} ${aligns[2 * i]} ${aligns[2 * i + 1]}`));
});

test("offsets of fields", () => {
  const layout = DataLayout.parse("i64:64");
  expect(layout.structLayout(context.structType([i8, i64, i16]))).toEqual({ size: 24, align: 8, offsets: [0, 8, 16] });
  expect(layout.structLayout(context.structType([i8, i64], true))).toEqual({ size: 9, align: 1, offsets: [0, 1] });
});

test("address spaces and byte order", () => {
  const layout = DataLayout.parse("E-P1-A5-G2-p7:160:256:256:32-ni:7");
  const { isBigEndian, programAddressSpace, allocaAddressSpace, globalsAddressSpace } = layout;
  expect([isBigEndian, programAddressSpace, allocaAddressSpace, globalsAddressSpace]).toEqual([true, 1, 5, 2]);
  expect([layout.pointerBits(7), layout.indexBits(7), layout.pointerBits(9)]).toEqual([160, 32, 64]);
  expect([layout.isNonIntegral(7), layout.isNonIntegral(0)]).toEqual([true, false]);
});

test.each(["x", "i8", "i32:12", "p:0:8", "P16777216"])("%j is refused", (text) => {
  expect(() => DataLayout.parse(text)).toThrow("malformed");
});

test("a deep chain of structs has a size, and an opaque or recursive one has none", () => {
  const module = new Module("", context);
  let struct = module.createStruct("", [i32]);
  for (let i = 0; i < 20_000; i++) struct = module.createStruct("", [struct]);
  expect(module.dataLayout.allocSize(struct)).toBe(4);
  const open = module.createStruct("open");
  expect(() => module.dataLayout.allocSize(open)).toThrow("%open has no size");
  open.setBody([context.arrayType(open, 1)]);
  expect(() => module.dataLayout.allocSize(open)).toThrow("%open has no size");
});
