import { parseModule } from "@wyrm/ir-text";
import { expect, test } from "vitest";
import { alwaysContinues, isRemovable, mayReadMemory, mayThrow, mayWriteMemory, willReturn } from "../src/index.ts";

const DECLARATIONS = `
declare void @unknown()
declare void @pure(...) memory(none) nounwind willreturn
declare void @reader() memory(read) nounwind willreturn
declare void @spinner() memory(none) nounwind
declare void @thrower() memory(none) willreturn
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1) memory(argmem: write) nounwind willreturn
declare void @llvm.assume(i1) memory(inaccessiblemem: write) nounwind willreturn`;

function describe(text) {
  const module = parseModule(`define void @f(ptr %p, i1 %c) {\n${text}\nret void\n}${DECLARATIONS}`);
  const instruction = module.functions[0].entry.first;
  const traits = {
    reads: mayReadMemory(instruction),
    writes: mayWriteMemory(instruction),
    throws: mayThrow(instruction),
    hangs: !willReturn(instruction),
    continues: alwaysContinues(instruction),
    removable: isRemovable(instruction),
  };
  return Object.keys(traits)
    .filter((name) => traits[name])
    .join(" ");
}

test.each([
  ["udiv i32 1, 0", "continues removable"],
  ["alloca i32", "continues removable"],
  ["load i32, ptr %p", "reads continues removable"],
  ["load atomic i32, ptr %p unordered, align 4", "reads continues removable"],
  ["load atomic i32, ptr %p acquire, align 4", "reads writes continues"],
  ["load volatile i32, ptr %p", "reads writes continues"],
  ["store i32 0, ptr %p", "writes continues"],
  ["store volatile i32 0, ptr %p", "reads writes hangs"],
  ["atomicrmw volatile add ptr %p, i32 1 monotonic", "reads writes hangs"],
  ["cmpxchg volatile ptr %p, i32 0, i32 1 monotonic monotonic", "reads writes hangs"],
  ["call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)", "writes hangs"],
  ["call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)", "writes continues"],
  ["fence release", "reads writes continues"],
  ["atomicrmw add ptr %p, i32 1 monotonic", "reads writes continues"],
  ["va_arg ptr %p, i32", "reads writes continues"],
  ["call void @unknown()", "reads writes throws hangs"],
  ["call void @unknown() memory(read) nounwind willreturn", "reads continues removable"],
  ["call void @reader()", "reads continues removable"],
  ["call void @reader() memory(write)", "continues removable"],
  ["call void @spinner()", "hangs"],
  ["call void @thrower()", "throws"],
  ["call void (...) @pure()", "continues removable"],
  ["call void (...) @pure(ptr byval(i32) %p)", "reads continues removable"],
  ['call void (...) @pure() [ "deopt"() ]', "reads continues removable"],
  ['call void (...) @pure() [ "other"() ]', "reads writes continues"],
  ["call void @pure(i32 1)", "reads writes throws hangs"],
  ['call void asm sideeffect "", ""() memory(none) nounwind willreturn', "reads writes continues"],
  ["call void @llvm.assume(i1 true)", "writes continues removable"],
  ["call void @llvm.assume(i1 %c)", "writes continues"],
  ["unreachable", ""],
  ["resume ptr %p", "throws"],
])("%s: %s", (text, expected) => {
  expect(describe(text)).toBe(expected);
});
