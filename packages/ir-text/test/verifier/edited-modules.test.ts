/** Faults that only the editing API can make, and inputs whose size would break a careless walk. */

import { constantInt, IrError, Module, type Value, verifyModule } from "@wyrm/ir-core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseModule } from "../../src/index.ts";
import { caseFiles } from "./cases.ts";

const problemsOf = (module: Module) => verifyModule(module).map(({ problem }) => problem);

function twoFunctions() {
  const module = parseModule(`
    @g = global i8 0
    define i8 @f(i8 %x) {
    start:
      %a = load i8, ptr @g
      %b = add i8 %a, %x
      ret i8 %b
    }
    define i8 @other(i8 %y) {
      %c = add i8 %y, 1
      ret i8 %c
    }`);
  const [f, other] = module.functions;
  const [a, b, ret] = f!.instructions();
  return { module, f: f!, other: other!, a: a!, b: b!, ret: ret! };
}

test("operands from another function", () => {
  const { module, other, b } = twoFunctions();
  b.setOperand(0, other.entry!.first!);
  b.setOperand(1, other.arguments[0]!);
  expect(problemsOf(module)).toEqual([
    "%y belongs to @other, but is used here",
    "%c belongs to @other, but is used here",
  ]);
});

test("a removed instruction and a removed global that are still used", () => {
  const { module, b } = twoFunctions();
  b.remove();
  module.variables[0]!.remove();
  expect(problemsOf(module)).toEqual([
    "@g has been removed from the module, but is still used",
    "%b is in no function, but is used here",
  ]);
});

test("a terminator in the middle of a block", () => {
  const { module, b, ret } = twoFunctions();
  ret.setOperand(0, constantInt(module.context.i8, 0));
  ret.insertBefore(b);
  expect(problemsOf(module)).toEqual([
    "%start must end in a terminator, such as ret or br",
    "ret ends a block, so nothing may follow it there",
  ]);
});

test("a global and a node of another module", () => {
  const { module, a } = twoFunctions();
  const stranger = new Module("", module.context);
  a.setOperand(0, stranger.addVariable("h", module.context.i8));
  a.setMetadata("range", stranger.tuple([]));
  expect(problemsOf(module)).toEqual([
    "@h belongs to another module",
    "a metadata node of another module is used here",
  ]);
});

test("without a position, a message names its function", () => {
  const module = new Module();
  module.addFunction("f", module.context.functionType(module.context.void, [])).addBlock("start");
  const problem = "in @f: %start must end in a terminator, such as ret or br";
  expect(verifyModule(module)).toEqual([{ severity: "error", problem, at: null, concernsDebugInfo: false }]);
});

test("each legacy form is reported once", () => {
  const module = parseModule(`
    @a = global i8* null
    @b = global i16* null
    declare void @f() readnone`);
  expect(problemsOf(module)).toEqual([
    "a typed pointer is legacy IR; the module needs upgrading",
    "'readnone' on a function is legacy IR; the module needs upgrading",
  ]);
});

test("a struct has a size once what it holds has a body", () => {
  const module = parseModule("%In = type opaque\n%Out = type { %In }\ndefine void @f() { alloca %Out ret void }");
  expect(problemsOf(module)).toEqual(["alloca needs a type with a size, not %Out"]);
  module.getStruct("In")!.setBody([module.context.i8]);
  expect(problemsOf(module)).toEqual([]);
});

test("long chains of structs, aliases and scopes", () => {
  const chain = (link: (i: number) => string) => Array.from({ length: 20_000 }, (_, i) => link(i)).join("\n");
  const module = parseModule(`
    ${chain((i) => `%T${i} = type { %T${i + 1} }`)}
    %T20000 = type { i8 }
    ${chain((i) => `@a${i} = alias i8, ptr @a${i + 1}`)}
    @a20000 = global %T0 zeroinitializer
    define void @f(ptr byval(%T0) %p) !dbg !20000 { ret void, !dbg !DILocation(scope: !0) }
    ${chain((i) => `!${i} = distinct !DILexicalBlock(scope: !${i + 1})`)}
    !20000 = distinct !DISubprogram(spFlags: DISPFlagDefinition)`);
  expect(problemsOf(module)).toEqual(["this DISubprogram is a definition, so it needs a 'unit'"]);
});

test("no edit makes the verifier throw", () => {
  const texts = caseFiles
    .flatMap(({ cases }) => cases.map(({ text }) => text))
    .filter((text) => /^define /m.test(text));
  const edits = fc.array(fc.tuple(fc.nat(5), fc.nat(999), fc.nat(999), fc.nat(999)), { minLength: 1, maxLength: 4 });
  const property = fc.property(fc.constantFrom(...texts), edits, (text, choices) => {
    const module = parseModule(text);
    const instructions = module.functions.flatMap((fn) => [...fn.instructions()]);
    const blocks = module.functions.flatMap((fn) => fn.blocks);
    const values: Value[] = [...instructions, ...blocks, ...instructions.flatMap(({ operands }) => operands)];
    for (const [kind, first, second, third] of choices) {
      const instruction = instructions[first % instructions.length]!;
      try {
        if (kind === 0) instruction.remove();
        else if (kind === 1) instruction.insertBefore(instructions[second % instructions.length]!);
        else if (kind === 2) blocks[second % blocks.length]!.remove();
        else instruction.setOperand(second % instruction.operands.length, values[third % values.length]!);
      } catch (error) {
        if (!(error instanceof IrError)) throw error;
      }
    }
    for (const problem of problemsOf(module)) expect(problem).not.toMatch(/undefined|\[object/);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
