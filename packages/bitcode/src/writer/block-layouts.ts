/** The abbreviations that we write. Type ids are of variable width, since bodies are written before types are counted. */
import type { Release } from "@wyrm/ir-core";
import { abbreviation, BlockLayout, blob, char6, fixed, literal, variable } from "../bitstream/writer.ts";
import {
  AttributeCode,
  Block,
  ConstantCode,
  FunctionCode,
  MetadataCode,
  ModuleCode,
  SOLE_RECORD,
  SymbolCode,
  TypeCode,
} from "../format/codes.ts";
import { CallBit } from "../format/encodings.ts";
import { planOf } from "./node-plans.ts";

const bit = fixed(1);
const byte = fixed(8);
const zero = literal(0);
const small = variable(4);
const usual = variable(6);
const large = variable(8);
const type = usual;
const value = usual;

const instructionAbbreviations = [
  abbreviation(FunctionCode.LOAD, [value, type, small, bit]),
  abbreviation(FunctionCode.STORE, [value, value, small, bit]),
  abbreviation(FunctionCode.GEP, [fixed(3), large], value),
  abbreviation(FunctionCode.CALL, [large, literal(CallBit.EXPLICIT_TYPE), large, large], value),
  abbreviation(FunctionCode.CALL, [large, literal(CallBit.EXPLICIT_TYPE | CallBit.TAIL), large, large], value),
  abbreviation(FunctionCode.CALL, [large, fixed(18), large, large], value),
  abbreviation(FunctionCode.BR, [usual]),
  abbreviation(FunctionCode.BR, [usual, usual, small]),
  abbreviation(FunctionCode.CMP2, [value, value, fixed(6)]),
  abbreviation(FunctionCode.CMP2, [value, value, fixed(6), small]),
  abbreviation(FunctionCode.BINOP, [value, value, fixed(4)]),
  abbreviation(FunctionCode.BINOP, [value, value, fixed(4), small]),
  abbreviation(FunctionCode.CAST, [value, type, fixed(4)]),
  abbreviation(FunctionCode.CAST, [value, type, fixed(4), small]),
  abbreviation(FunctionCode.UNOP, [value, zero]),
  abbreviation(FunctionCode.VSELECT, [value, value, value]),
  abbreviation(FunctionCode.PHI, [type], value),
  abbreviation(FunctionCode.ALLOCA, [type, type, large, byte]),
  abbreviation(FunctionCode.EXTRACTVAL, [value, small]),
  abbreviation(FunctionCode.RET, []),
  abbreviation(FunctionCode.RET, [value]),
  abbreviation(FunctionCode.UNREACHABLE, []),
];

const recordAbbreviations = [
  abbreviation(FunctionCode.DEBUG_LOC_AGAIN, []),
  abbreviation(FunctionCode.DEBUG_RECORD_VALUE_SIMPLE, [large, large, large, value]),
  abbreviation(FunctionCode.DEBUG_RECORD_VALUE, [large, large, large, large]),
  abbreviation(FunctionCode.DEBUG_RECORD_DECLARE, [large, large, large, large]),
];

/** The blocks that each function may have. Block info defines their abbreviations. */
export type RepeatedBlocks = Readonly<
  Record<"function" | "constants" | "metadata" | "names" | "attachments", BlockLayout>
>;

const blocksByRelease = new Map<Release, RepeatedBlocks>();

export function repeatedBlocksOf(release: Release): RepeatedBlocks {
  if (!blocksByRelease.has(release)) blocksByRelease.set(release, makeRepeatedBlocks(release));
  return blocksByRelease.get(release)!;
}

function makeRepeatedBlocks(release: Release): RepeatedBlocks {
  // A location ends with as many of these as the release has fields for.
  const endLength = planOf("DILocation", release).fields.length - 4;
  const usualEnd = [bit, zero, zero].slice(0, endLength);
  const ends = endLength === 3 ? [usualEnd, [bit, usual, small]] : [usualEnd];
  const locations = ends.map((end) => abbreviation(FunctionCode.DEBUG_LOC, [usual, large, large, usual, ...end]));
  return {
    function: new BlockLayout(Block.FUNCTION, [...instructionAbbreviations, ...locations, ...recordAbbreviations]),
    constants: new BlockLayout(Block.CONSTANTS, [
      abbreviation(ConstantCode.SETTYPE, [type]),
      abbreviation(ConstantCode.INTEGER, [large]),
      abbreviation(ConstantCode.NULL, []),
      abbreviation(ConstantCode.AGGREGATE, [], large),
      abbreviation(ConstantCode.CSTRING, [], char6),
      abbreviation(ConstantCode.CSTRING, [], fixed(7)),
      abbreviation(ConstantCode.CSTRING, [], byte),
      abbreviation(ConstantCode.STRING, [], byte),
      abbreviation(ConstantCode.CE_CAST, [fixed(4), type, large]),
    ]),
    metadata: new BlockLayout(Block.METADATA, [
      abbreviation(MetadataCode.STRINGS, [usual, usual], blob),
      abbreviation(MetadataCode.VALUE, [type, large]),
      abbreviation(MetadataCode.LOCATION, [bit, usual, large, usual, usual, ...usualEnd]),
      abbreviation(MetadataCode.NAME, [], byte),
    ]),
    names: new BlockLayout(Block.VALUE_SYMTAB, [
      abbreviation(SymbolCode.ENTRY, [large], char6),
      abbreviation(SymbolCode.ENTRY, [large], byte),
      abbreviation(SymbolCode.BBENTRY, [large], char6),
      abbreviation(SymbolCode.BBENTRY, [large], byte),
    ]),
    attachments: new BlockLayout(Block.METADATA_ATTACHMENT, [abbreviation(MetadataCode.ATTACHMENT, [], usual)]),
  };
}

export const singleBlocks = {
  identification: new BlockLayout(Block.IDENTIFICATION),
  module: new BlockLayout(Block.MODULE, [
    abbreviation(ModuleCode.GLOBALVAR, [large, usual, type, small, large], small),
    abbreviation(ModuleCode.FUNCTION, [large, usual, type, small, bit, small, large], small),
    abbreviation(ModuleCode.SOURCE_FILENAME, [], byte),
    abbreviation(ModuleCode.ASM, [], byte),
  ]),
  types: new BlockLayout(Block.TYPE, [
    abbreviation(TypeCode.FUNCTION, [bit], type),
    abbreviation(TypeCode.STRUCT_NAME, [], char6),
    abbreviation(TypeCode.STRUCT_NAME, [], byte),
    abbreviation(TypeCode.STRUCT_NAMED, [bit], type),
    abbreviation(TypeCode.STRUCT_ANON, [bit], type),
    abbreviation(TypeCode.ARRAY, [large, type]),
  ]),
  attributeGroups: new BlockLayout(Block.PARAMATTR_GROUP, [abbreviation(AttributeCode.GROUP_ENTRY, [], large)]),
  attributeLists: new BlockLayout(Block.PARAMATTR),
  metadataKinds: new BlockLayout(Block.METADATA_KIND),
  bundleTags: new BlockLayout(Block.OPERAND_BUNDLE_TAGS),
  syncScopes: new BlockLayout(Block.SYNC_SCOPE_NAMES),
  /** Not among the repeated blocks, so that a file without one does not mention it. */
  valueAttributes: new BlockLayout(Block.VALUE_ATTRIBUTES),
  strings: new BlockLayout(Block.STRTAB, [abbreviation(SOLE_RECORD, [], blob)]),
};
