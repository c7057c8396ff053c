import { declareIntrinsic, IrError, Module } from "@wyrm/ir-core";
import { findIntrinsic, intrinsicNames, matchIntrinsic } from "@wyrm/ir-core/internal";
import { printModule } from "@wyrm/ir-text";
import { testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";

const withLlvm = testWithTools("llvm-as-22", "llvm-dis-22");

/** Gives LLVM the declarations without suffixes or attributes, and expects it to restore both as we have them. */
function expectLlvmToAgree(module: Module) {
  const body = (text: string) => text.split("\n").filter((line) => /^(declare|attributes)/.test(line));
  const spelledOut = (text: string) => {
    const groups = new Map(body(text).map((line) => [line.split(" ")[1], line.split(" = ")[1]]));
    const declarations = body(text).filter((line) => line.startsWith("declare"));
    return declarations.map((line) => line.replace(/#\d+$/, (group) => groups.get(group)!)).sort();
  };
  const structs = printModule(module).match(/^%.*/gm) ?? [];
  const bare = module.functions.map(({ name, valueType }, i) => {
    const intrinsic = findIntrinsic(name)!;
    const symbol = intrinsic.overloadCount > 0 ? `${intrinsic.name}.${i}` : name;
    const parameters = [...valueType.parameters, ...(valueType.isVariadic ? ["..."] : [])];
    return `declare ${valueType.result} @${symbol}(${parameters.join(", ")})`.replaceAll("%<unnamed>", "%0");
  });
  const theirs = toolText(
    "llvm-dis-22",
    [],
    toolBytes("llvm-as-22", ["-disable-verify"], [...structs, ...bare].join("\n")),
  );
  expect(spelledOut(printModule(module))).toEqual(spelledOut(theirs));
}

withLlvm.each([false, true])("every signature, name and attribute is LLVM's (vectors: %s)", (usesVectors) => {
  const module = new Module();
  const { context } = module;
  // 840 is a multiple of every interleaving factor.
  const vectorOf = (element: typeof context.i1 | typeof context.half | typeof context.ptr) =>
    context.vectorType(element, 840, usesVectors);
  for (const name of intrinsicNames()) {
    // LLVM's reader removes these.
    if (name.startsWith("llvm.dbg.")) continue;
    const { results, parameters } = findIntrinsic(name)!;
    const overloads = [...results, ...parameters].flatMap((pattern) => {
      if (pattern.kind !== "overload") return [];
      const [integer, pointer] = [context.integerType(16 << pattern.index), context.pointerType(pattern.index + 1)];
      return {
        any: usesVectors ? context.structType([integer, pointer]) : pointer,
        anyint: usesVectors ? vectorOf(integer) : integer,
        anyfloat: usesVectors ? vectorOf(context.half) : context.double,
        anyvector: vectorOf(integer),
        anyptr: pointer,
        anyptrs: vectorOf(pointer),
      }[pattern.accepts];
    });
    const fn = declareIntrinsic(module, name, overloads);
    expect(matchIntrinsic(findIntrinsic(fn.name)!, fn.valueType)).toEqual(overloads);
  }
  expect(module.functions).toHaveLength(516);
  expectLlvmToAgree(module);
});

withLlvm("every kind of type is mangled as LLVM mangles it", () => {
  const module = new Module();
  const { context } = module;
  const { half, bfloat, float, double, x86_fp80, fp128, ppc_fp128, x86_amx, i8, ptr } = context;
  const unnamed = module.createStruct("", [i8]);
  const types = [
    ...[half, bfloat, float, double, x86_fp80, fp128, ppc_fp128, x86_amx],
    context.arrayType(context.structType([i8, context.structType([], true), ptr]), 3),
    module.createStruct("struct.point", [double, double]),
    context.arrayType(unnamed, 2),
    context.targetType("spirv.Image", [context.void, float], [1, 0]),
  ];
  for (const type of types) declareIntrinsic(module, "llvm.ssa.copy", [type]);
  expectLlvmToAgree(module);
});

test("structs without a name are told apart by a number", () => {
  const module = new Module();
  const [first, second] = [module.createStruct("", []), module.createStruct("", [])];
  const names = [first, second, first].map((type) => declareIntrinsic(module, "llvm.ssa.copy", [type]).name);
  expect(names).toEqual(["llvm.ssa.copy.s_s.0", "llvm.ssa.copy.s_s.1", "llvm.ssa.copy.s_s.0"]);
});

test.each([
  ["llvm.memcpy.p0.p0.i64", "llvm.memcpy"],
  ["llvm.memcpy.inline.p0.p0.i64", "llvm.memcpy.inline"],
  ["llvm.experimental.patchpoint.i64", "llvm.experimental.patchpoint"],
  ["llvm.trap", "llvm.trap"],
  ["llvm.trap.i32", undefined],
  ["llvm.memcpy.element.atomic.p0.p0", undefined],
  ["llvm.memcpyx", undefined],
  ["llvm.vector", undefined],
  ["llvm.", undefined],
  ["llvm.x86.sse2.pause", undefined],
  ["memcpy", undefined],
])("%s is %s", (symbol, name) => {
  expect(findIntrinsic(symbol)?.name).toBe(name);
});

test("declareIntrinsic says what is wrong with a request", () => {
  const module = new Module();
  const { i32, float } = module.context;
  expect(() => declareIntrinsic(module, "llvm.nothing")).toThrow(IrError);
  expect(() => declareIntrinsic(module, "llvm.sqrt.f32", [float])).toThrow("pass llvm.sqrt and its types apart");
  expect(() => declareIntrinsic(module, "llvm.sqrt", [i32])).toThrow("anyfloat ($0), not [i32]");
  expect(() => declareIntrinsic(module, "llvm.sqrt")).toThrow("not []");
  module.addVariable("llvm.sqrt.f32", i32);
  expect(() => declareIntrinsic(module, "llvm.sqrt", [float])).toThrow("already defined");
});
