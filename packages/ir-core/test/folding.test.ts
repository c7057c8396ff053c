import { expect, test } from "vitest";
import { constantAggregate, constantExpression, constantInt, Module, memberOf, undefOf, zeroOf } from "../src/index.ts";
import { constantMapper, expressionProblem, foldOperation, rebuildConstant } from "../src/internal.ts";

const module = new Module();
const { context } = module;
const { i1, i8, i32, i64, ptr } = context;
const global = module.addVariable("g", i8, constantInt(i8, 0));
const address = constantExpression("ptrtoint", i64, [global]);

/** Folds every expression in a constant, from the leaves up. One that is ill-typed or cannot be folded stays. */
function foldConstant(constant) {
  return constantMapper((part, operands) => {
    if (part.kind !== "expression") return rebuildConstant(part, operands);
    if (expressionProblem(part) !== null) return part;
    return foldOperation(part.opcode, part.type, operands, part) ?? rebuildConstant(part, operands);
  })(constant);
}

test("a constant is folded from the leaves up, and what cannot be folded stays", () => {
  const six = constantExpression("mul", i64, [constantInt(i64, 2), constantInt(i64, 3)]);
  const pair = context.arrayType(i64, 2);
  const folded = foldConstant(constantAggregate(pair, [six, constantExpression("udiv", i64, [address, six])]));
  expect(memberOf(folded, 0)).toBe(constantInt(i64, 6));
  expect(memberOf(folded, 1)).toBe(constantExpression("udiv", i64, [address, constantInt(i64, 6)]));
});

test("an ill-typed expression is left alone", () => {
  const widening = constantExpression("trunc", i64, [constantInt(i8, 0)]);
  expect(foldConstant(widening)).toBe(widening);
});

test("an operation gives null when LLVM 22 would need an instruction", () => {
  expect(foldOperation("mul", i64, [address, address])).toBeNull();
  expect(foldOperation("sub", i64, [address, address])).toBe(constantExpression("sub", i64, [address, address]));
  expect(foldOperation("freeze", i64, [undefOf(i64)])).toBeNull();
  expect(foldOperation("freeze", ptr, [global])).toBe(global);
});

test("addresses are known to differ only when no linker can make them equal", () => {
  const other = module.addVariable("h", i8, constantInt(i8, 0));
  const areEqual = (left = global, right = other) => foldOperation("icmp", i1, [left, right], { predicate: "eq" });
  expect(areEqual()).toBe(zeroOf(i1));
  expect(areEqual(global, module.addVariable("empty", context.arrayType(i8, 0)))).toBeNull();
  other.linkage = "weak";
  expect(areEqual()).toBeNull();
  expect(foldOperation("icmp", i1, [other, zeroOf(ptr)], { predicate: "eq" })).toBe(zeroOf(i1));
  other.linkage = "extern_weak";
  expect(foldOperation("icmp", i1, [other, zeroOf(ptr)], { predicate: "eq" })).toBeNull();
});

test("members are inserted and extracted along a path", () => {
  const type = context.structType([i8, context.arrayType(i32, 3)]);
  const filled = foldOperation("insertvalue", type, [undefOf(type), constantInt(i32, 7)], { indices: [1, 2] })!;
  expect(foldOperation("extractvalue", i32, [filled], { indices: [1, 2] })).toBe(constantInt(i32, 7));
  expect(foldOperation("extractvalue", i32, [filled], { indices: [1, 0] })).toBe(undefOf(i32));
});

test("billions of members are never listed", () => {
  const array = context.arrayType(i8, 4e9);
  expect(foldOperation("insertvalue", array, [zeroOf(array), constantInt(i8, 1)], { indices: [5] })).toBeNull();
  const vector = context.vectorType(i8, 4e9);
  const inserted = foldOperation("insertelement", vector, [zeroOf(vector), constantInt(i8, 1), constantInt(i32, 5)]);
  expect(inserted?.kind).toBe("expression");
});
