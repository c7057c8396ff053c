import { parseModule, printModule } from "@wyrm/ir-text";
import { testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { expect } from "vitest";
import { listSymbols, readBitcode } from "../../src/reader.ts";
import { assemble, linesOf } from "./samples.ts";

const test = testWithTools("llvm-as-14", "llvm-dis-14", "llvm-as-22", "llvm-dis-22");

test.each(["current.ll", "debug-info.ll"])("%s reads as LLVM 22 reads it", (name) => {
  const bitcode = assemble(22, name);
  expect(linesOf(printModule(readBitcode(bitcode)))).toEqual(linesOf(toolText("llvm-dis-22", [], bitcode)));
});

test("LLVM 14's bitcode gives the same legacy module as its text", () => {
  const bitcode = assemble(14, "typed.ll");
  const module = readBitcode(bitcode);
  expect(printModule(module)).toContain("getelementptr inbounds %list, %list* %node");
  expect(linesOf(printModule(module))).toEqual(linesOf(printModule(parseModule(toolText("llvm-dis-14", [], bitcode)))));
});

test("the origin names the producer, and gives positions as bits", () => {
  const module = readBitcode(assemble(14, "typed.ll"), { fileName: "typed.bc" });
  const { origin } = module;
  expect(origin.producer).toMatch(/^LLVM14\./);
  expect([origin.earliest, origin.latest]).toEqual([14, 14]);
  const [first, second] = module.getFunction("walk")!.instructions();
  expect(second!.sourceOffset).toBeGreaterThan(first!.sourceOffset);
  expect(origin.locate(first!.sourceOffset)).toEqual({ file: "typed.bc", bit: first!.sourceOffset });
});

test("use-list orders are dropped as an omission", () => {
  const text =
    "define void @f(i32 %x) {\n%a = add i32 %x, 1\n%b = add i32 %x, 2\nret void\nuselistorder i32 %x, {1, 0}\n}";
  const { omissions } = readBitcode(toolBytes("llvm-as-22", [], text)).origin;
  expect(omissions).toMatchObject([{ what: "use-list orders", matters: false }]);
});

test("the Darwin wrapper is taken off", () => {
  const bitcode = toolBytes("llvm-as-22", [], 'target triple = "arm64-apple-macosx"\n@g = global i8 1');
  expect([...bitcode.subarray(0, 4)]).toEqual([0xde, 0xc0, 0x17, 0x0b]);
  expect(printModule(readBitcode(bitcode))).toContain("@g = global i8 1");
});

test("memory that LLVM 22 tells apart survives", () => {
  const bitcode = toolBytes("llvm-as-22", [], "declare void @f() memory(read, target_mem1: write)");
  expect(printModule(readBitcode(bitcode))).toContain("memory(read, target_mem1: write)");
});

test.each(["current.ll", "debug-info.ll"])("a lazy %s becomes the same module, whatever is looked at first", (name) => {
  const bitcode = assemble(22, name);
  const eager = readBitcode(bitcode);
  const expected = printModule(eager);
  eager.globals.forEach((original, index) => {
    const module = readBitcode(bitcode, { lazy: true });
    const global = module.globals[index]!;
    expect(global.isDeclaration).toBe(original.isDeclaration);
    expect(module.metadataIdLimit).toBe(0);
    if (global.kind === "function" && index % 2 === 0)
      expect(global.entry?.name).toBe(eager.getFunction(global.name)!.entry?.name);
    expect(global.attachments.length).toBe(original.attachments.length);
    expect(printModule(module)).toBe(expected);
  });
});

test("a lazy module loads the function whose block a constant names", () => {
  const module = readBitcode(assemble(22, "current.ll"), { lazy: true });
  const address = module.getFunction("resolver")!.entry!.first!.operands[0]!;
  expect(address.kind === "blockaddress" && address.block.parent?.name).toBe("jumps");
});

test("listSymbols agrees with a full read", () => {
  const bitcode = assemble(22, "current.ll");
  const { globals } = readBitcode(bitcode);
  expect(listSymbols(bitcode)).toEqual(
    globals.map(({ name, kind, linkage, isDeclaration }) => ({ name, kind, linkage, isDeclaration })),
  );
});
