import { parseModule, printModule } from "@wyrm/ir-text";
import { testWithTools, toolText } from "@wyrm/testing";
import { expect } from "vitest";
import { upgradeModule } from "../../src/index.ts";
import { RandomConstants } from "./random-constants.ts";

const COUNT = 3000;

function upgraded(source: string) {
  const module = parseModule(source);
  upgradeModule(module, { likeLlvm: true });
  return printModule(module);
}

/** The cases whose line differs between two printed modules. */
function disagreements(cases: string[], ours: string, llvms: string, line: RegExp) {
  const [got, expected] = [ours, llvms].map((text) => text.match(line)!);
  expect([got!.length, expected!.length]).toEqual([cases.length, cases.length]);
  return cases.map((input, i) => ({ input, got: got![i], expected: expected![i] })).filter((c) => c.got !== c.expected);
}

testWithTools("opt-22")("operations on literals give what LLVM computes", () => {
  const random = new RandomConstants(1);
  const operations = Array.from({ length: COUNT }, () => random.operation());
  const functions = (body: (operation: (typeof operations)[0]) => string) =>
    operations.map((operation, i) => `define ${operation.type} @f${i}() {\n${body(operation)}\n}\n`).join("");
  const ours = upgraded(functions(({ type, expression }) => `ret ${type} ${expression}`));
  const instructions = functions(({ type, instruction }) => `%r = ${instruction}\nret ${type} %r`);
  const llvms = toolText("opt-22", ["-S", "-passes=instsimplify"], instructions);
  const cases = operations.map(({ expression }) => expression);
  expect(disagreements(cases, ours, llvms, /^ {2}ret .*/gm).slice(0, 5)).toEqual([]);
});

testWithTools("opt-22")("expressions that LLVM 22 has are folded exactly as far as its reader folds them", () => {
  const random = new RandomConstants(2);
  const scalars = ["i1", "i32", "i32", "i64", "float", "ptr", "ptr addrspace(1)"];
  const cases = Array.from({ length: COUNT }, (_, i) =>
    random.current(random.pick([0, 0, 2]), random.pick(scalars), 1 + (i % 4)),
  );
  const source = `@a = global i8 0\n@b = global i8 0\n${cases.map((constant, i) => `@c${i} = global ${constant}\n`).join("")}`;
  expect(disagreements(cases, upgraded(source), toolText("opt-22", ["-S"], source), /^@c.*/gm).slice(0, 5)).toEqual([]);
});

testWithTools("opt-22")("a scalable shuffle is printed as a splat just where LLVM prints one", () => {
  const type = "<vscale x 2 x i8>";
  const shuffle = (base, right) =>
    `shufflevector (${type} insertelement (${type} ${base}, i8 1, i32 0), ${type} ${right}, <vscale x 2 x i32> zeroinitializer)`;
  const cases = [shuffle("undef", "undef"), shuffle("zeroinitializer", "undef"), shuffle("poison", "zeroinitializer")];
  const source = cases.map((constant, i) => `define ${type} @f${i}() { ret ${type} ${constant} }`).join("\n");
  expect(disagreements(cases, upgraded(source), toolText("opt-22", ["-S"], source), /^ {2}ret .*/gm)).toEqual([]);
});
