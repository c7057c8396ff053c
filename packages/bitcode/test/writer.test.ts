import { type BasicBlock, constantInt, IrError, Module, type Type } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { runTool, testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { describe, expect, test } from "vitest";
import { readBitcode, writeBitcode } from "../src/index.ts";
import { assembled, disassembled, dumped, sample, samples, scratch } from "./llvm.ts";

const withLlvm = testWithTools("llvm-as-22", "llvm-dis-22");
const parse = (text: string | Uint8Array) => parseModule(text, { fileName: "<stdin>" });
const written = (text: string | Uint8Array) => writeBitcode(parse(text));

describe.each(samples)("%s.ll", (name) => {
  withLlvm("LLVM reads it as it reads its own bitcode, which is larger", () => {
    const [ours, theirs] = [written(sample(name)), assembled(sample(name))];
    expect(disassembled(ours)).toBe(disassembled(theirs));
    expect(ours.length).toBeLessThan(theirs.length);
  });

  test("a module that is read lazily gives the same bytes as one that is read at once", () => {
    const bitcode = written(sample(name));
    expect(writeBitcode(readBitcode(bitcode, { lazy: true }))).toEqual(writeBitcode(readBitcode(bitcode)));
  });

  test("it gives the same bytes each time, and is left as it was", () => {
    const module = parse(sample(name));
    const before = printModule(module);
    expect(writeBitcode(module)).toEqual(written(sample(name)));
    expect(writeBitcode(module)).toEqual(written(sample(name)));
    expect(printModule(module)).toBe(before);
  });
});

test.each(["instructions", "debug-info"])("%s.ll reads back as the same module", (name) => {
  const module = parse(sample(name));
  expect(printModule(readBitcode(writeBitcode(module), { fileName: "<stdin>" }))).toBe(printModule(module));
});

withLlvm.for([
  "x86_64-apple-macosx14.0.0",
  "i686-apple-darwin10",
  "thumbv7k-apple-watchos",
  "arm64-apple-ios",
  "powerpc-apple-darwin",
  "powerpc64-apple-darwin",
  "armebv7-apple-tvos",
  "thumbv7m-none-unknown-macho",
  "arm64-apple-xros",
  "x86_64-apple-driverkit",
  "x86_64-unknown-linux-gnu",
  "x86_64-darwin",
])("%s gets a wrapper if LLVM gives it one", (triple) => {
  const header = (bitcode: Uint8Array) => /^<BITCODE_WRAPPER.*/.exec(dumped(bitcode))?.[0].replace(/Size=\w+/, "");
  const text = `target triple = "${triple}"`;
  const ours = written(text);
  expect(header(ours)).toBe(header(assembled(text)));
  expect(ours.length % (header(ours) === undefined ? 4 : 16)).toBe(0);
});

withLlvm("local names that clash are made unique", () => {
  const module = parse("define i32 @f(i32 %x) {\n %y = add i32 %x, 1\n ret i32 %y\n}");
  module.getFunction("f")!.entry!.first!.name = "x";
  expect(disassembled(writeBitcode(module))).toContain("%x1 = add i32 %x, 1");
});

test("metadata that one function reaches is in its block, and what two reach is in the module's", () => {
  const dump = dumped(
    written(`
      define void @f() { ret void, !note !0 }
      define void @g() { ret void, !note !1 }
      !0 = !{!"only f", !2}
      !1 = !{!"only g", !2}
      !2 = !{!3}
      !3 = !{!"both"}`),
  );
  const strings = dump.split("<FUNCTION_BLOCK").map((part) => part.match(/(?<=^ +')[^']*/gm));
  expect(strings).toEqual([["both"], ["only f"], ["only g"]]);
});

test("a function lists the others that use its blocks, however deep in a constant", () => {
  const dump = dumped(
    written(`
      @table = global [1 x ptr] [ptr blockaddress(@target, %block)]
      define ptr @target() {
        br label %block
      block:
        ret ptr blockaddress(@target, %block)
      }
      define ptr @unrelated() { ret ptr @table }
      define [1 x ptr] @user() { ret [1 x ptr] [ptr blockaddress(@target, %block)] }`),
  );
  expect(dump.match(/<BLOCKADDR_USERS.*/g)).toEqual(["<BLOCKADDR_USERS op0=3/>"]);
});

test("long chains of structs and of metadata need no stack", () => {
  const module = new Module("chains");
  let type: Type = module.context.i8;
  let node = module.tuple([]);
  for (let i = 0; i < 30_000; i++) {
    type = module.createStruct(`s${i}`, [type]);
    node = module.tuple([node, constantInt(module.context.i32, i)], i % 10_000 === 0);
  }
  module.addVariable("deep", type).setMetadata("chain", node);
  const back = readBitcode(writeBitcode(module));
  expect([back.structs.length, back.metadataIdLimit]).toEqual([30_000, 30_001]);
});

test.each([
  ["the type i32*", "\n@p = external global i32*"],
  ["the type void (x86_mmx)", "\ndeclare void @f(x86_mmx)"],
  ["the attribute 'nocapture'", "\ndeclare void @f(ptr nocapture)"],
  ["the attribute 'readnone'", "\ndeclare void @f() readnone"],
  ["the attribute 'byval' without a type", "\ndeclare void @f(ptr byval)"],
  ["the linkage 'linker_private'", "\n@g = linker_private global i8 0"],
  ["the instruction 'unwind'", "define void @f() {\n unwind\n}"],
  ["a cmpxchg with one ordering", "define void @f(ptr %p) {\n cmpxchg ptr %p, i8 0, i8 1 seq_cst\n ret void\n}"],
  ["the constant expression 'mul'", "\ndefine i64 @f() { ret i64 mul (i64 ptrtoint (ptr @f to i64), i64 3) }"],
  ["the field 'line' of DINamespace", "!n = !{!0}\n!0 = !DINamespace(scope: null, line: 3)"],
])("legacy IR is refused: %s", (what, text) => {
  const module = parse(text);
  expect(() => writeBitcode(module)).toThrow(
    expect.objectContaining({
      kind: "unsupported",
      problem: `LLVM 22 bitcode cannot hold ${what}; upgrade the module first`,
      at: expect.objectContaining({ line: 2 }),
    }),
  );
});

test("an attribute that holds a zero byte is refused, since a zero ends it in bitcode", () => {
  expect(() => written('declare void @f() "key"="a\\00b"')).toThrow('the attribute "key" has a zero byte');
});

describe("a module that an edit has broken is refused", () => {
  const source = `
    @g = global i32 0
    define i32 @f(i32 %a) {
      %x = load i32, ptr @g
      ret i32 %x
    }
    define i32 @other(i32 %b) { ret i32 %b }`;
  test.each<[string, (module: Module, entry: BasicBlock) => void]>([
    ["@g is used but is not in the module", (module) => module.getGlobal("g")!.remove()],
    ["an instruction's result of the same function", (_, entry) => entry.first!.remove()],
    [
      "an argument of the same function",
      (m, entry) => entry.last!.setOperand(0, m.getFunction("other")!.arguments[0]!),
    ],
    ["does not end in a terminator", (_, entry) => entry.last!.erase()],
    ["metadata of another module", (_, entry) => entry.first!.setMetadata("note", new Module().tuple([]))],
  ])("%s", (problem, edit) => {
    const module = parse(source);
    edit(module, module.getFunction("f")!.entry!);
    expect(() => writeBitcode(module)).toThrow(IrError);
    expect(() => writeBitcode(module)).toThrow(problem);
  });
});

testWithTools(
  "clang-22",
  "ld.lld-22",
  "llvm-ar-22",
)("a program links with -flto, from an archive too, and runs", () => {
  const files = scratch();
  const compile = (name: string, source: string) => {
    const text = toolBytes("clang-22", ["-O1", "-g", "-S", "-emit-llvm", "-xc", "-", "-o", "-"], source);
    return files.write(name, written(text));
  };
  const main = compile("main.bc", "int jump(int); int main(int count, char **words) { return jump(count); }");
  const jump = compile(
    "jump.bc",
    "int jump(int i) { static void *to[] = {&&a, &&b}; goto *to[i]; a: return 1; b: return 42; }",
  );
  toolText("llvm-ar-22", ["rcs", files.path("lib.a"), jump]);
  toolText("clang-22", ["-flto", "-fuse-ld=lld", main, files.path("lib.a"), "-o", files.path("program")]);
  expect(runTool(files.path("program"), []).status).toBe(42);
});
