/** Blocks and records as `llvm-bcanalyzer` 22 labels them, gaps included, so that the two dumps can be compared. */
import { Block, ConstantCode, FunctionCode } from "../format/codes.ts";
import { blockName, recordName } from "../format/names.ts";

const SUFFIXED_WITH_ID: readonly number[] = [Block.PARAMATTR_GROUP, Block.IDENTIFICATION, Block.TYPE, Block.USELIST];

/** The codes that it has no name for. */
const unnamedCodes: Readonly<Record<number, readonly number[]>> = {
  [Block.MODULE]: [9, 10, 18],
  [Block.CONSTANTS]: [12, 18, 23, 24, 26, 28, 31, 34],
  [Block.FUNCTION]: [14, 24, 31, 37, 38, 39, 40, 42, 47, 51, 52, 58],
  [Block.METADATA]: [11, 40, 41, 44, 45, 47, 48, 49],
  [Block.TYPE]: [9, 24, 25, 26],
  [Block.SYNC_SCOPE_NAMES]: [1],
  [Block.VALUE_ATTRIBUTES]: [1],
};

const SUMMARY_RECORDS = `PERMODULE PERMODULE_PROFILE PERMODULE_GLOBALVAR_INIT_REFS COMBINED COMBINED_PROFILE
  COMBINED_GLOBALVAR_INIT_REFS ALIAS COMBINED_ALIAS COMBINED_ORIGINAL_NAME VERSION TYPE_TESTS TYPE_TEST_ASSUME_VCALLS
  TYPE_CHECKED_LOAD_VCALLS TYPE_TEST_ASSUME_CONST_VCALL TYPE_CHECKED_LOAD_CONST_VCALL VALUE_GUID CFI_FUNCTION_DEFS
  CFI_FUNCTION_DECLS PERMODULE_RELBF FLAGS TYPE_ID TYPE_ID_METADATA PERMODULE_VTABLE_GLOBALVAR_INIT_REFS BLOCK_COUNT
  PARAM_ACCESS PERMODULE_CALLSITE_INFO PERMODULE_ALLOC_INFO COMBINED_CALLSITE_INFO COMBINED_ALLOC_INFO STACK_IDS
  ALLOC_CONTEXT_IDS CONTEXT_RADIX_TREE_ARRAY COMBINED_ALLOC_INFO_NO_CONTEXT`;

/** The blocks whose labels are not our names for their records. Each lists them from code 1, with `-` for a gap. */
const listedLabels: Readonly<Record<number, string>> = {
  [Block.PARAMATTR]: "ENTRY ENTRY",
  [Block.PARAMATTR_GROUP]: "- - ENTRY",
  [Block.METADATA_KIND]: "- - - - - KIND",
  [Block.METADATA_ATTACHMENT]: "- - - - - - - - - - ATTACHMENT",
  [Block.USELIST]: "USELIST_CODE_DEFAULT USELIST_CODE_BB",
  [Block.MODULE_STRTAB]: "ENTRY HASH",
  [Block.GLOBALVAL_SUMMARY]: SUMMARY_RECORDS,
  [Block.FULL_LTO_GLOBALVAL_SUMMARY]: SUMMARY_RECORDS,
};

const NOT_INSTRUCTIONS: readonly number[] = [
  FunctionCode.DECLAREBLOCKS,
  FunctionCode.OPERAND_BUNDLE,
  FunctionCode.BLOCKADDR_USERS,
];

export function blockLabel(id: number): string {
  const name = id === Block.SYNC_SCOPE_NAMES || id === Block.VALUE_ATTRIBUTES ? undefined : blockName(id);
  if (name === undefined) return `UnknownBlock${id}`;
  if (id === Block.VALUE_SYMTAB) return name;
  return SUFFIXED_WITH_ID.includes(id) ? `${name}_BLOCK_ID` : `${name}_BLOCK`;
}

export function recordLabel(blockId: number, code: number): string {
  const listing = listedLabels[blockId];
  const name = listing === undefined ? recordName(blockId, code) : listing.split(/\s+/)[code - 1];
  if (name === undefined || name === "-" || unnamedCodes[blockId]?.includes(code)) return `UnknownCode${code}`;
  if (blockId === Block.CONSTANTS && code === ConstantCode.BLOCKADDRESS) return `CST_CODE_${name}`;
  const isInstruction = blockId === Block.FUNCTION && !NOT_INSTRUCTIONS.includes(code) && !name.startsWith("DEBUG_");
  return isInstruction ? `INST_${name}` : name;
}
