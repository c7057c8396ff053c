/** The names of blocks and records, for dumps and error messages. */
import {
  AttributeCode,
  Block,
  ConstantCode,
  FunctionCode,
  IdentificationCode,
  MetadataCode,
  ModuleCode,
  SOLE_RECORD,
  SymbolCode,
  TypeCode,
} from "./codes.ts";

type Codes = Readonly<Record<string, number>>;

const codesByBlock: Readonly<Record<number, Codes>> = {
  [Block.MODULE]: ModuleCode,
  [Block.PARAMATTR]: AttributeCode,
  [Block.PARAMATTR_GROUP]: AttributeCode,
  [Block.CONSTANTS]: ConstantCode,
  [Block.FUNCTION]: FunctionCode,
  [Block.IDENTIFICATION]: IdentificationCode,
  [Block.VALUE_SYMTAB]: SymbolCode,
  [Block.METADATA]: MetadataCode,
  [Block.METADATA_ATTACHMENT]: MetadataCode,
  [Block.METADATA_KIND]: MetadataCode,
  [Block.TYPE]: TypeCode,
  [Block.OPERAND_BUNDLE_TAGS]: { OPERAND_BUNDLE_TAG: SOLE_RECORD },
  [Block.STRTAB]: { BLOB: SOLE_RECORD },
  [Block.SYMTAB]: { BLOB: SOLE_RECORD },
  [Block.SYNC_SCOPE_NAMES]: { SYNC_SCOPE_NAME: SOLE_RECORD },
  [Block.VALUE_ATTRIBUTES]: { ENTRY: SOLE_RECORD },
};

function nameIn(codes: Codes, code: number): string | undefined {
  return Object.keys(codes).find((name) => codes[name] === code);
}

export function blockName(blockId: number): string | undefined {
  return nameIn(Block, blockId);
}

export function recordName(blockId: number, code: number): string | undefined {
  return nameIn(codesByBlock[blockId] ?? {}, code);
}
