import { readFileSync } from "node:fs";
import {
  Builder,
  type Constant,
  callingConventions,
  constantAggregate,
  constantFloat,
  constantFloatBits,
  constantInt,
  constantSplat,
  IrError,
  Module,
  type Type,
} from "@wyrm/ir-core";
import { Random } from "@wyrm/random-ir";
import { runTool, testWithTools, toolText } from "@wyrm/testing";
import { describe, expect, test } from "vitest";
import { parseModule, printModule, writeModule } from "../../src/index.ts";

const testWithLlvm = testWithTools("llvm-as-22", "llvm-dis-22");

function printedByLlvm(text: string) {
  const { stdout, stderr } = runTool("llvm-as-22", [], text);
  expect(stderr).toBe("");
  return toolText("llvm-dis-22", [], stdout);
}

const reprinted = (text: string) => printModule(parseModule(text, { fileName: "<stdin>" }));
const withoutHeader = (text: string) => text.replace(/^(; ModuleID|source_filename).*\n/gm, "").trim();

describe("the text is LLVM's", () => {
  for (const name of ["globals", "instructions", "debug-info"]) {
    testWithLlvm(name, () => {
      const text = readFileSync(new URL(`${name}.ll`, import.meta.url), "utf8");
      expect(reprinted(text)).toBe(printedByLlvm(text));
    });
  }

  testWithLlvm("calling conventions", () => {
    const numbers = Array.from({ length: 130 }, (_, number) => number);
    // One of them needs an `i1` first, and another a `byval` pointer.
    const first = (number: number) => (number === callingConventions.x86_intrcc ? "ptr byval(i8)" : "i1");
    const text = numbers.map((number) => `declare cc ${number} void @f${number}(${first(number)})\n`).join("");
    expect(reprinted(text)).toBe(printedByLlvm(text));
  });

  testWithLlvm("the choice between decimal and hexadecimal", () => {
    const module = new Module("<stdin>");
    const random = new Random(1, module);
    const { float, double } = module.context;
    for (let i = 0; i < 3000; i++) {
      const tens = random.oneIn(2) ? random.below(20) - 10 : random.below(640) - 330;
      const value = Number(`${random.below(10 ** (1 + random.below(7)))}e${tens}`);
      module.addVariable("", double, constantFloat(double, random.oneIn(2) ? value : -value));
      module.addVariable("", float, constantFloat(float, value));
    }
    for (let bits = 0n; bits < 50n; bits++) module.addVariable("", double, constantFloatBits(double, bits));
    const text = printModule(module);
    expect(text).toBe(printedByLlvm(text));
  });

  testWithLlvm("a struct that only a global's attachment uses is still defined", () => {
    const text = reprinted("%s = type { i8 }\n@g = global i8 0, !note !{%s zeroinitializer}");
    expect(text).toContain("%s = type { i8 }");
    expect(runTool("llvm-as-22", [], text).stderr).toBe("");
  });
});

test("legacy IR is printed as it is held", () => {
  const text = `%pair = type { i32, %pair* }

@table = global [2 x i8*] zeroinitializer
@slot = linker_private global i8** getelementptr inbounds ([2 x i8*], [2 x i8*]* @table, i32 0, inrange i32 1)
@test = global i32 select (i1 icmp ult (i8*** @slot, i8*** null), i32 udiv exact (i32 4, i32 2), i32 extractvalue ({ i32 } { i32 1 }, 0))

; Function Attrs: argmemonly readonly
define void @f(%pair addrspace(1)* nocapture byval %p, i32* %q, x86_mmx %m) #0 {
  %v = load i32, i32* %q
  %old = cmpxchg i32* %q, i32 0, i32 %v acquire
  unwind
}

attributes #0 = { argmemonly readonly }`;
  expect(withoutHeader(reprinted(text))).toBe(text);
});

function emptyFunction(module = new Module(), name = "f") {
  const { i32 } = module.context;
  const fn = module.addFunction(name, module.context.functionType(i32, [i32]));
  return { module, fn, argument: fn.arguments[0]!, builder: new Builder(module).moveTo(fn.addBlock()) };
}

test("a name that is taken gets a suffix that no other value has", () => {
  const { module, argument, builder } = emptyFunction();
  argument.name = "x";
  for (const name of ["x", "x1", "y", "y"]) builder.freeze(argument, name);
  expect(printModule(module).match(/%\w+(?= =)/g)).toEqual(["%x2", "%x1", "%y", "%y3"]);
});

testWithLlvm("local names that are too long for LLVM are cut", () => {
  const { module, argument, builder } = emptyFunction(new Module("<stdin>"));
  builder.ret(builder.freeze(builder.freeze(argument, "é".repeat(600)), "é".repeat(700)));
  const text = printModule(module);
  expect(text).toBe(printedByLlvm(text));
});

test("what an invalid module refers to in vain is marked", () => {
  const { module, fn, argument, builder } = emptyFunction();
  const removed = builder.freeze(argument);
  const variable = module.addVariable("", argument.type);
  const block = fn.addBlock();
  builder.add(removed, builder.load(variable)).setOperand(1, emptyFunction(module, "g").argument);
  builder.br(block);
  for (const each of [removed, variable, block]) each.remove();
  expect(printModule(module)).toContain(`
  %2 = load i32, ptr @<badref>, align 4
  %3 = add i32 %<badref>, %<badref>
  br label %<badref>
`);
});

test("chunks are about 64 KB, and the sink may keep them", () => {
  const { module, argument, builder } = emptyFunction();
  for (let i = 0; i < 10_000; i++) builder.add(argument, i, `sum.${i}`);
  module.namedMetadata.set("long", [module.tuple(["x".repeat(100_000)])]);
  const chunks: Uint8Array[] = [];
  writeModule(module, (chunk) => chunks.push(chunk));
  const lines = Array.from({ length: 10_000 }, (_, i) => `  %sum.${i} = add i32 %0, ${i}\n`).join("");
  const expected = `\ndefine i32 @f(i32 %0) {\n${lines}}\n\n!long = !{!0}\n\n!0 = !{!"${"x".repeat(100_000)}"}\n`;
  expect(Buffer.concat(chunks).toString()).toBe(expected);
  for (const { length } of chunks.slice(0, -1)) expect(Math.round(length / 1024)).toBe(64);
});

test("long chains of metadata and of structs need no stack", () => {
  const module = new Module();
  let node = module.tuple([]);
  let struct = module.createStruct("", []);
  for (let i = 0; i < 50_000; i++) [node, struct] = [module.tuple([node]), module.createStruct("", [struct])];
  module.addVariable("g", struct).setMetadata("chain", node);
  const text = printModule(module);
  expect(text).toContain("\n%49999 = type { %50000 }\n%50000 = type {}\n");
  expect(text).toContain("\n!49999 = !{!50000}\n!50000 = !{}\n");
});

describe("what would have no end as text", () => {
  test("a type that doubles at each level is refused", () => {
    const module = new Module();
    let type: Type = module.createStruct("long".repeat(100), []);
    for (let i = 0; i < 20; i++) type = module.context.structType([type, type]);
    module.addVariable("g", type);
    expect(() => printModule(module)).toThrow(IrError);
  });

  test("a constant that doubles at each level is refused", () => {
    const module = new Module();
    let constant: Constant = constantInt(module.context.i32, 1);
    for (let i = 0; i < 100; i++) {
      constant = constantAggregate(module.context.arrayType(constant.type, 2), [constant, constant]);
    }
    module.addVariable("g", constant.type, constant);
    expect(() => printModule(module)).toThrow(IrError);
  });

  test("a very long splat keeps its short form", () => {
    const module = new Module();
    const type = module.context.vectorType(module.context.ptr, 2 ** 31);
    module.addVariable("g", type, constantSplat(type, module.addVariable("h", module.context.i8)));
    expect(printModule(module)).toContain("@g = global <2147483648 x ptr> splat (ptr @h)");
  });
});
