/**
 * The record of each debug-info node. The first operand is a header: bit 0 says `distinct`, and higher bits hold
 * small fields and marks that tell versions of the record apart. The other operands are listed here with the release
 * that added each. Releases mostly append, so a shorter record is an older one whose last fields take their
 * defaults. Where a release moved or removed a field, the note on the layout says so and `older-layouts.ts` has it.
 */
import type { DIFields, DIKind, Release } from "@wyrm/ir-core";
import { MetadataCode } from "./codes.ts";

/** How an operand stands for a field. */
export type FieldCodec =
  /** A metadata id plus one, which leaves 0 for null. A `size` or `bound` that is a number is an `i64` constant. */
  | "ref"
  /** A metadata id as it is. */
  | "id"
  /** As `ref`, for a string. The empty string is 0, unless the field is nullable. */
  | "string"
  /** An unsigned number or a boolean. */
  | "uint"
  /** A signed number, as its 64-bit two's complement. */
  | "int"
  /** A signed number whose lowest bit says that the others are inverted. */
  | "rotated"
  /** One part of `spFlags`: the two bits of virtuality, or a boolean for the flag. */
  | ("virtuality" | "DISPFlagLocalToUnit" | "DISPFlagDefinition" | "DISPFlagOptimized")
  /** A `ref` when the header has the layout's `sizeRefsBit`, before 21 a `uint`. */
  | "size"
  /** The number plus one, which leaves 0 for null. */
  | "plusOne"
  /** A number, or for null all of 32 bits set. */
  | "orMax32"
  /** A number, or for null all of 64 bits set. */
  | "orMax64"
  /** Irregular: `language`, or with `VERSIONED_LANGUAGE_BIT` set `sourceLanguageName`. */
  | "language"
  /** Irregular: all of the `ptrAuth` fields, laid out as in `pointerAuthFields`. */
  | "pointerAuth"
  /** Irregular: several operands. A width, with the count of words in the high 32 bits, then the signed words. */
  | "wide";

type FieldName<Kind extends DIKind> = keyof DIFields<Kind> & string;

/** A null name stands for an operand that is always 0. `since` defaults to that of the record. */
export type FieldLayout<Name = string> = readonly [name: Name | null, codec: FieldCodec, since?: Release];

export interface NodeLayout<Name = string> {
  readonly code: number;
  readonly since: Release;
  /** The header bits that are always set, each with the first release and perhaps the last that does so. */
  readonly marks?: readonly (readonly [bits: number, since: Release, until?: Release])[];
  readonly sizeRefsBit?: number;
  /** Boolean fields that live in the header, with their masks. */
  readonly headerFields?: readonly (readonly [name: Name, mask: number, since: Release])[];
  readonly fields: readonly FieldLayout<Name>[];
}

export const VERSIONED_LANGUAGE_BIT = 1n << 63n;

/** Field, shift and width within a `pointerAuth` operand. */
export const pointerAuthFields = [
  ["ptrAuthKey", 0, 4],
  ["ptrAuthIsAddressDiscriminated", 4, 1],
  ["ptrAuthExtraDiscriminator", 5, 16],
  ["ptrAuthIsaPointer", 21, 1],
  ["ptrAuthAuthenticatesNullValues", 22, 1],
] as const;

/** The header of a `DIExpression` holds this above its `distinct` bit. 1 came with 4; 2 and 3 with 5. */
export const EXPRESSION_VERSION = 3;

const tag = ["tag", "uint"] as const;
const name = ["name", "string"] as const;
const scope = ["scope", "ref"] as const;
const file = ["file", "ref"] as const;
const line = ["line", "uint"] as const;
const type = ["type", "ref"] as const;
const size = ["size", "size"] as const;
const align = ["align", "uint"] as const;
const flags = ["flags", "uint"] as const;
const encoding = ["encoding", "uint"] as const;
const annotations = ["annotations", "ref", 14] as const;
const typeFields = [tag, name, file, line, scope, ["baseType", "ref"], size, align, ["offset", "size"], flags] as const;
const bounds = [
  ["count", "ref"],
  ["lowerBound", "ref"],
  ["upperBound", "ref", 11],
  ["stride", "ref", 11],
] as const;
const numbersAsRefs = { marks: [[2, 21]], sizeRefsBit: 2 } as const;

export const nodeLayouts: { readonly [Kind in DIKind]: NodeLayout<FieldName<Kind>> } = {
  DILocation: {
    code: MetadataCode.LOCATION,
    since: 3.6,
    fields: [
      line,
      ["column", "uint"],
      ["scope", "id"],
      ["inlinedAt", "ref"],
      ["isImplicitCode", "uint", 8],
      ["atomGroup", "uint", 21],
      ["atomRank", "uint", 21],
    ],
  },
  DIAssignID: { code: MetadataCode.ASSIGN_ID, since: 16, fields: [] },
  // Its other operands follow, each a `ref`.
  GenericDINode: { code: MetadataCode.GENERIC_DEBUG, since: 3.7, fields: [tag, [null, "uint"], ["header", "string"]] },
  // The header holds a version. 0: `count` is an `int` and `lowerBound` has its sign in bit 0. 1, since 7: `count` is a `ref`.
  DISubrange: {
    code: MetadataCode.SUBRANGE,
    since: 3.7,
    marks: [
      [2, 7, 10],
      [4, 11],
    ],
    fields: bounds,
  },
  DIGenericSubrange: { code: MetadataCode.GENERIC_SUBRANGE, since: 12, fields: bounds },
  // Irregular. With the mark: a width, the name, then signed words. Without: one signed value, then the name.
  DIEnumerator: {
    code: MetadataCode.ENUMERATOR,
    since: 3.7,
    marks: [[4, 11]],
    headerFields: [["isUnsigned", 2, 7]],
    fields: [],
  },
  DIBasicType: {
    code: MetadataCode.BASIC_TYPE,
    since: 3.7,
    ...numbersAsRefs,
    fields: [
      tag,
      name,
      size,
      align,
      encoding,
      ["flags", "uint", 8],
      ["num_extra_inhabitants", "uint", 20],
      ["dataSize", "uint", 22],
    ],
  },
  DIFixedPointType: {
    code: MetadataCode.FIXED_POINT_TYPE,
    since: 21,
    ...numbersAsRefs,
    fields: [
      tag,
      name,
      size,
      align,
      encoding,
      flags,
      ["kind", "uint"],
      ["factor", "int"],
      ["numerator", "wide"],
      ["denominator", "wide"],
    ],
  },
  // Before 14 it had eight operands: `stringLocationExpression` went into the middle.
  DIStringType: {
    code: MetadataCode.STRING_TYPE,
    since: 12,
    ...numbersAsRefs,
    fields: [
      tag,
      name,
      ["stringLength", "ref"],
      ["stringLengthExpression", "ref"],
      ["stringLocationExpression", "ref", 14],
      size,
      align,
      encoding,
    ],
  },
  DIDerivedType: {
    code: MetadataCode.DERIVED_TYPE,
    since: 3.7,
    ...numbersAsRefs,
    fields: [
      ...typeFields,
      ["extraData", "ref"],
      ["dwarfAddressSpace", "plusOne", 5],
      annotations,
      ["ptrAuthKey", "pointerAuth", 19],
    ],
  },
  DISubrangeType: {
    code: MetadataCode.SUBRANGE_TYPE,
    since: 21,
    ...numbersAsRefs,
    fields: [
      name,
      file,
      line,
      scope,
      size,
      align,
      flags,
      ["baseType", "ref"],
      ["lowerBound", "ref"],
      ["upperBound", "ref"],
      ["stride", "ref"],
      ["bias", "ref"],
    ],
  },
  // Mark 2 says that nothing refers to the type by its identifier.
  DICompositeType: {
    code: MetadataCode.COMPOSITE_TYPE,
    since: 3.7,
    marks: [
      [2, 3.9],
      [4, 21],
    ],
    sizeRefsBit: 4,
    fields: [
      ...typeFields,
      ["elements", "ref"],
      ["runtimeLang", "uint"],
      ["vtableHolder", "ref"],
      ["templateParams", "ref"],
      ["identifier", "string"],
      ["discriminator", "ref", 7],
      ["dataLocation", "ref", 11],
      ["associated", "ref", 12],
      ["allocated", "ref", 12],
      ["rank", "ref", 12],
      annotations,
      ["num_extra_inhabitants", "uint", 20],
      ["specification", "ref", 20],
      ["enumKind", "orMax32", 21],
      ["bitStride", "ref", 21],
    ],
  },
  // The mark says that `types` holds no identifiers.
  DISubroutineType: {
    code: MetadataCode.SUBROUTINE_TYPE,
    since: 3.7,
    marks: [[2, 3.9]],
    fields: [flags, ["types", "ref"], ["cc", "uint", 3.9]],
  },
  // `source` is left out when it is null.
  DIFile: {
    code: MetadataCode.FILE,
    since: 3.7,
    fields: [
      ["filename", "string"],
      ["directory", "string"],
      ["checksumkind", "uint", 4],
      ["checksum", "string", 4],
      ["source", "string", 7],
    ],
  },
  DICompileUnit: {
    code: MetadataCode.COMPILE_UNIT,
    since: 3.7,
    fields: [
      ["language", "language"],
      file,
      ["producer", "string"],
      ["isOptimized", "uint"],
      ["flags", "string"],
      ["runtimeVersion", "uint"],
      ["splitDebugFilename", "string"],
      ["emissionKind", "uint"],
      ["enums", "ref"],
      ["retainedTypes", "ref"],
      ["subprograms", "ref"],
      ["globals", "ref"],
      ["imports", "ref"],
      ["dwoId", "uint"],
      ["macros", "ref", 3.8],
      ["splitDebugInlining", "uint", 4],
      ["debugInfoForProfiling", "uint", 5],
      ["nameTableKind", "uint", 6],
      ["rangesBaseAddress", "uint", 11],
      ["sysroot", "string", 11],
      ["sdk", "string", 11],
      ["sourceLanguageVersion", "uint", 22],
    ],
  },
  // Without mark 4, `spFlags` is spread over other operands. Without mark 2 there is no `unit`, and 3.7 has `function` there.
  DISubprogram: {
    code: MetadataCode.SUBPROGRAM,
    since: 3.7,
    marks: [
      [2, 3.9],
      [4, 8],
    ],
    fields: [
      scope,
      name,
      ["linkageName", "string"],
      file,
      line,
      type,
      ["scopeLine", "uint"],
      ["containingType", "ref"],
      ["spFlags", "uint", 8],
      ["virtualIndex", "uint"],
      flags,
      ["unit", "ref", 3.9],
      ["templateParams", "ref"],
      ["declaration", "ref"],
      ["retainedNodes", "ref"],
      ["thisAdjustment", "int", 3.9],
      ["thrownTypes", "ref", 5],
      annotations,
      ["targetFuncName", "string", 15],
      ["keyInstructions", "uint", 21],
    ],
  },
  DILexicalBlock: { code: MetadataCode.LEXICAL_BLOCK, since: 3.7, fields: [scope, file, line, ["column", "uint"]] },
  DILexicalBlockFile: {
    code: MetadataCode.LEXICAL_BLOCK_FILE,
    since: 3.7,
    fields: [scope, file, ["discriminator", "uint"]],
  },
  // Before 5: scope, file, name, line.
  DINamespace: {
    code: MetadataCode.NAMESPACE,
    since: 3.7,
    headerFields: [["exportSymbols", 2, 4]],
    fields: [scope, name],
  },
  DICommonBlock: {
    code: MetadataCode.COMMON_BLOCK,
    since: 9,
    fields: [scope, ["declaration", "ref"], name, file, line],
  },
  DIMacro: { code: MetadataCode.MACRO, since: 3.8, fields: [["type", "uint"], line, name, ["value", "string"]] },
  DIMacroFile: { code: MetadataCode.MACRO_FILE, since: 3.8, fields: [["type", "uint"], line, file, ["nodes", "ref"]] },
  // Before 11 it started at `scope`, and had `isysroot` in the place of `apinotes`.
  DIModule: {
    code: MetadataCode.MODULE,
    since: 3.7,
    fields: [
      ["file", "ref", 11],
      scope,
      name,
      ["configMacros", "string"],
      ["includePath", "string"],
      ["apinotes", "string", 11],
      ["line", "uint", 11],
      ["isDecl", "uint", 12],
    ],
  },
  DITemplateTypeParameter: {
    code: MetadataCode.TEMPLATE_TYPE,
    since: 3.7,
    fields: [name, type, ["defaulted", "uint", 11]],
  },
  // Before 11 it had five operands: `defaulted` went into the middle.
  DITemplateValueParameter: {
    code: MetadataCode.TEMPLATE_VALUE,
    since: 3.7,
    fields: [tag, name, type, ["defaulted", "uint", 11], ["value", "ref"]],
  },
  // The header holds a version. 0 and 1 have the variable or its expression before `declaration`, and `align` after it.
  DIGlobalVariable: {
    code: MetadataCode.GLOBAL_VAR,
    since: 3.7,
    marks: [
      [2, 4, 7],
      [4, 8],
    ],
    fields: [
      scope,
      name,
      ["linkageName", "string"],
      file,
      line,
      type,
      ["isLocal", "uint"],
      ["isDefinition", "uint"],
      ["declaration", "ref"],
      ["templateParams", "ref", 8],
      ["align", "uint", 4],
      annotations,
    ],
  },
  // Without the mark, a record of more than eight operands starts with a tag.
  DILocalVariable: {
    code: MetadataCode.LOCAL_VAR,
    since: 3.7,
    marks: [[2, 4]],
    fields: [scope, name, file, line, type, ["arg", "uint"], flags, ["align", "uint", 4], annotations],
  },
  DILabel: {
    code: MetadataCode.LABEL,
    since: 7,
    headerFields: [["isArtificial", 2, 21]],
    fields: [scope, name, file, line, ["column", "uint", 21], ["coroSuspendIdx", "orMax64", 21]],
  },
  DIGlobalVariableExpression: {
    code: MetadataCode.GLOBAL_VAR_EXPR,
    since: 4,
    fields: [
      ["var", "ref"],
      ["expr", "ref"],
    ],
  },
  DIObjCProperty: {
    code: MetadataCode.OBJC_PROPERTY,
    since: 3.7,
    fields: [name, file, line, ["setter", "string"], ["getter", "string"], ["attributes", "uint"], type],
  },
  DIImportedEntity: {
    code: MetadataCode.IMPORTED_ENTITY,
    since: 3.7,
    fields: [tag, scope, ["entity", "ref"], line, name, ["file", "ref", 5], ["elements", "ref", 14]],
  },
};
