/** Spells out bitcode record by record, for the forms that no LLVM at hand still writes. */
import { BitstreamWriter, BlockLayout } from "../../src/bitstream/writer.ts";
import { BITCODE_MAGIC, Block, FunctionCode, ModuleCode, SymbolCode, TypeCode } from "../../src/format/codes.ts";

/** A string stands for one operand for each byte. */
type RawRecord = [code: number, ...operands: (number | bigint | string)[]];
export type Item = RawRecord | { id: number; items: Item[] };

export const block = (id: number, ...items: Item[]): Item => ({ id, items });

function write(writer: BitstreamWriter, item: Item): void {
  if (Array.isArray(item)) {
    const [code, ...operands] = item;
    for (const operand of operands) {
      if (typeof operand === "string") writer.pushText(operand);
      else writer.push64(operand);
    }
    writer.emit(code);
  } else {
    writer.enterBlock(new BlockLayout(item.id));
    for (const inner of item.items) write(writer, inner);
    writer.leaveBlock();
  }
}

export function fileOf(...blocks: Item[]): Uint8Array {
  const writer = new BitstreamWriter();
  writer.writeMagic(BITCODE_MAGIC);
  for (const each of blocks) write(writer, each);
  return writer.finish();
}

/** The ids of the types in `moduleOf`. `F` is `i32 (i32*, i32)`. */
export const [VOID, I32, I32_PTR, F, F_PTR, METADATA, I1, I64] = [0, 1, 2, 3, 4, 5, 6, 7];

export const typeTable = block(
  Block.TYPE,
  [TypeCode.NUMENTRY, 8],
  [TypeCode.VOID],
  [TypeCode.INTEGER, 32],
  [TypeCode.POINTER, I32],
  [TypeCode.FUNCTION_OLD, 0, 0, I32, I32_PTR, I32],
  [TypeCode.POINTER, F, 0],
  [TypeCode.METADATA],
  [TypeCode.INTEGER, 1],
  [TypeCode.INTEGER, 64],
);

/** A module with absolute value ids, as LLVM 3.0 to 3.2 wrote. */
export function moduleOf(...items: Item[]): Uint8Array {
  return fileOf(block(Block.MODULE, typeTable, ...items));
}

export function names(...list: string[]): Item {
  return block(Block.VALUE_SYMTAB, ...list.map((name, id): Item => [SymbolCode.ENTRY, id, name]));
}

/** The items of a module with one function `@f`. It is value 0, and its arguments are 1 and 2. */
export function functionOf(blockCount: number, ...body: Item[]): Item[] {
  return [
    [ModuleCode.FUNCTION, F_PTR, 0, 0, 0, 0, 0, 0, 0],
    names("f"),
    block(Block.FUNCTION, [FunctionCode.DECLAREBLOCKS, blockCount], ...body),
  ];
}
