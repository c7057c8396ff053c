import { IrError } from "@wyrm/ir-core";
import { testWithTools } from "@wyrm/testing";
import { expect, test } from "vitest";
import {
  AttributeCode,
  Block,
  ConstantCode as C,
  FunctionCode as I,
  IdentificationCode,
  MetadataCode as M,
  ModuleCode,
  TypeCode,
} from "../../src/format/codes.ts";
import { readBitcode } from "../../src/reader.ts";
import { block, F_PTR, fileOf, functionOf, I32, I64, type Item, moduleOf, typeTable } from "./records.ts";
import { assemble } from "./samples.ts";

function errorOf(action: () => unknown): IrError {
  try {
    action();
  } catch (error) {
    if (error instanceof IrError) return error;
    throw error;
  }
  throw new Error("it was accepted");
}

const constants = (...items: Item[]) => block(Block.CONSTANTS, ...items);
const HUGE = 4_000_000_000;

test.each<[string, Item[]]>([
  ["found 4000000000 (in block FUNCTION, record DECLAREBLOCKS)", functionOf(HUGE)],
  ["value 4000000000 is used but never defined (in block FUNCTION, record RET)", functionOf(1, [I.RET, HUGE, I32])],
  [
    "type i64, found one of type i32 (in block FUNCTION, record BINOP)",
    functionOf(1, [I.BINOP, 4, I64, 4, 0], [I.FREEZE, 2], [I.RET, 2]),
  ],
  ["expected more than the record's 1 operands (in block FUNCTION, record BINOP)", functionOf(1, [I.BINOP, 2])],
  ["expected 1 operands, found 2 (in block FUNCTION, record RET)", functionOf(1, [I.RET, 2, 2])],
  ["block ids defined so far, found 1", functionOf(1, [I.BR, 1])],
  ["before block 1 has a terminator", functionOf(2, [I.RET, 2])],
  ["after the end of the last block", functionOf(1, [I.RET, 2], [I.RET, 2])],
  ["far more switch cases", functionOf(1, [I.SWITCH, 0x4b5 << 16, I32, 2, 0, 1, 1, 0, 0, HUGE, 0])],
  ["a record with code 99", functionOf(1, [99])],
  ["expected 1 function bodies, found 0", [[ModuleCode.FUNCTION, F_PTR, 0, 0, 0, 0, 0, 0, 0]]],
  [
    "cannot be made of itself (in block CONSTANTS, record CE_BINOP)",
    [constants([C.CE_BINOP, 0, 1, 1], [C.CE_BINOP, 0, 0, 0])],
  ],
  ["has no block 7", [...functionOf(1, [I.RET, 3]), constants([C.SETTYPE, F_PTR], [C.BLOCKADDRESS, F_PTR, 0, 7])]],
  ["at most 65535 for the field 'tag'", [block(Block.METADATA, [M.BASIC_TYPE, 0, 70000, 0, 0, 0, 0])]],
  ["metadata 3999999999 is used but never defined", [block(Block.METADATA, [M.NODE, HUGE])]],
  [
    "at most 2 parameters, found some for number 4000000000 (in block MODULE, record FUNCTION)",
    [block(Block.PARAMATTR, [AttributeCode.ENTRY_OLD, HUGE, 1]), [ModuleCode.FUNCTION, F_PTR, 0, 1, 0, 1, 0, 0, 0]],
  ],
])("%s", (problem, items) => {
  const error = errorOf(() => readBitcode(moduleOf(...items), { fileName: "bad.bc" }));
  expect(error.message).toMatch(/^bad\.bc: bit \d+: error: /);
  expect(error.problem).toContain(problem);
});

test("a long chain of forward references ends at the nesting limit", () => {
  const chain = Array.from({ length: 50_000 }, (_, i): Item => [C.CE_BINOP, 0, i + 1, i + 1]);
  const bitcode = moduleOf({ id: Block.CONSTANTS, items: [...chain, [C.UNDEF]] });
  expect(errorOf(() => readBitcode(bitcode)).problem).toContain("nesting goes beyond the limit");
});

test("a type that doubles at each level is refused", () => {
  const doubling = Array.from({ length: 60 }, (_, i): Item => [TypeCode.STRUCT_ANON, 0, i, i]);
  const bitcode = fileOf(block(Block.MODULE, block(Block.TYPE, [TypeCode.FLOAT], ...doubling)));
  expect(errorOf(() => readBitcode(bitcode)).problem).toContain("a type goes beyond the limit");
});

test("a newer producer is named", () => {
  const identification = block(Block.IDENTIFICATION, [IdentificationCode.STRING, "LLVM31.1.0"]);
  const error = errorOf(() => readBitcode(fileOf(identification, block(Block.MODULE, block(Block.TYPE, [77])))));
  expect(error.kind).toBe("unsupported");
  expect(error.problem).toContain("written by LLVM31.1.0, which is newer than LLVM 22");
  expect(readBitcode(fileOf(identification, block(Block.MODULE, typeTable))).origin.producer).toBe("LLVM31.1.0");
});

test("bitcode from before LLVM 3.0 is named as such", () => {
  const oldTypes = block(Block.PARAMATTR_GROUP, [TypeCode.NUMENTRY, 1], [TypeCode.VOID]);
  expect(errorOf(() => readBitcode(fileOf(block(Block.MODULE, oldTypes)))).problem).toContain("older than LLVM 3.0");
  expect(errorOf(() => readBitcode(new TextEncoder().encode("llvc0000"))).problem).toContain("older than LLVM 3.0");
});

test("several modules are refused", () => {
  const module = block(Block.MODULE, typeTable);
  expect(errorOf(() => readBitcode(fileOf(module, module))).problem).toContain("expected one module");
});

test("unknown blocks are skipped", () => {
  const module = readBitcode(moduleOf(block(99, [1, 2]), ...functionOf(1, block(98), [I.RET, 2])));
  expect(module.functions[0]!.entry!.first!.opcode).toBe("ret");
  expect(module.origin.omissions).toMatchObject([{ what: "blocks of unknown kinds" }]);
});

test("a lazy body that is corrupt fails each time it is looked at", () => {
  const [fn] = readBitcode(moduleOf(...functionOf(1, [I.BR, 1])), { lazy: true }).functions;
  expect(fn!.name).toBe("f");
  expect(errorOf(() => fn!.entry)).toBe(errorOf(() => fn!.blocks));
});

testWithTools("llvm-as-22")("flipped bits end in a module or an error with a position", () => {
  const original = assemble(22, "current.ll");
  let refused = 0;
  for (let bit = 0; bit < original.length * 8; bit += 197) {
    const bytes = original.slice();
    bytes[bit >> 3]! ^= 1 << (bit & 7);
    try {
      readBitcode(bytes);
    } catch (error) {
      expect(error).toBeInstanceOf(IrError);
      expect(error).toHaveProperty("at.bit");
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(50);
  expect(errorOf(() => readBitcode(original.subarray(0, 1000))).problem).toContain("may have been cut short");
});
