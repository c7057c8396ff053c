/** The fields of every debug-info node, in the order of IR text. Readers, writers and the node types all follow it. */
import type { enumerations } from "./dwarf.ts";
import type { Metadata } from "./nodes.ts";

/** What a field of each type holds. An integer that may need 64 bits is a number whenever it is a safe one. */
export type DIFieldValues = {
  /** A node, or null. In legacy IR a type may be named by its identifier string. */
  node: Metadata | null;
  /** Empty when absent. */
  string: string;
  boolean: boolean;
  uint32: number;
  int32: number;
  uint64: number | bigint;
  /** Of any width. */
  integer: number | bigint;
  /** Unsigned, or a node that computes it. */
  size: number | bigint | Metadata;
  /** Signed, or a node that computes it. */
  bound: number | bigint | Metadata | null;
} & { [Name in Exclude<keyof typeof enumerations, "operation">]: number };

/** The types that a field of a debug-info node can have. */
export type DIFieldType = keyof DIFieldValues;

/**
 * A field's type, then any of these words. `required`: text must give it. `shown`: it is printed even at its
 * default. `nullable`: it is null when absent. `legacy`: LLVM 22 does not have it. `=value`: its default, where
 * that is not zero, empty or false.
 */
type FieldRow = DIFieldType | `${DIFieldType} ${string}`;

const file = "node";
const line = "uint32";
const name = "string";
const scope = "node";
const bounds = { count: "bound", lowerBound: "bound", upperBound: "bound", stride: "bound" } as const;

/** The fields of each kind of debug-info node. */
export const diTable = {
  DILocation: {
    line: "uint32 shown",
    column: "uint32",
    scope: "node required shown",
    inlinedAt: "node",
    isImplicitCode: "boolean",
    atomGroup: "uint64",
    atomRank: "uint32",
  },
  DIAssignID: {},
  GenericDINode: { tag: "tag required shown", header: "string" },
  DISubrange: bounds,
  DIGenericSubrange: bounds,
  DIEnumerator: { name: "string required shown", value: "integer required shown", isUnsigned: "boolean" },
  DIBasicType: {
    tag: "tag =0x24",
    name,
    size: "size",
    align: "uint32",
    dataSize: "uint32",
    encoding: "encoding",
    num_extra_inhabitants: "uint32",
    flags: "flags",
  },
  DIFixedPointType: {
    tag: "tag =0x24",
    name,
    size: "size",
    align: "uint32",
    encoding: "encoding",
    flags: "flags",
    kind: "fixedPointKind shown",
    factor: "int32",
    numerator: "integer",
    denominator: "integer",
  },
  DIStringType: {
    tag: "tag =0x12",
    name,
    stringLength: "node",
    stringLengthExpression: "node",
    stringLocationExpression: "node",
    size: "size",
    align: "uint32",
    encoding: "encoding",
  },
  DIDerivedType: {
    tag: "tag required shown",
    name,
    scope,
    file,
    line,
    baseType: "node required shown",
    size: "size",
    align: "uint32",
    offset: "size",
    flags: "flags",
    extraData: "node",
    dwarfAddressSpace: "uint32 nullable",
    annotations: "node",
    ptrAuthKey: "uint32",
    ptrAuthIsAddressDiscriminated: "boolean",
    ptrAuthExtraDiscriminator: "uint32",
    ptrAuthIsaPointer: "boolean",
    ptrAuthAuthenticatesNullValues: "boolean",
  },
  DISubrangeType: {
    name,
    scope,
    file,
    line,
    size: "size",
    align: "uint32",
    flags: "flags",
    baseType: "node",
    lowerBound: "bound",
    upperBound: "bound",
    stride: "bound",
    bias: "bound",
  },
  DICompositeType: {
    tag: "tag required shown",
    name,
    scope,
    file,
    line,
    baseType: "node",
    size: "size",
    align: "uint32",
    offset: "size",
    num_extra_inhabitants: "uint32",
    flags: "flags",
    elements: "node",
    runtimeLang: "language",
    vtableHolder: "node",
    templateParams: "node",
    identifier: "string",
    discriminator: "node",
    dataLocation: "node",
    associated: "node",
    allocated: "node",
    rank: "bound",
    annotations: "node",
    specification: "node",
    enumKind: "enumKind nullable",
    bitStride: "node",
  },
  DISubroutineType: { flags: "flags", cc: "convention", types: "node required shown" },
  DIFile: {
    filename: "string required shown",
    directory: "string required shown",
    checksumkind: "checksumKind",
    checksum: "string",
    source: "string nullable",
  },
  DICompileUnit: {
    language: "language",
    sourceLanguageName: "languageName",
    sourceLanguageVersion: "uint32",
    file: "node required shown",
    producer: "string",
    isOptimized: "boolean shown",
    flags: "string",
    runtimeVersion: "uint32 shown",
    splitDebugFilename: "string",
    emissionKind: "emissionKind shown",
    enums: "node",
    retainedTypes: "node",
    subprograms: "node legacy",
    globals: "node",
    imports: "node",
    macros: "node",
    dwoId: "uint64",
    splitDebugInlining: "boolean =true",
    debugInfoForProfiling: "boolean",
    nameTableKind: "nameTableKind",
    rangesBaseAddress: "boolean",
    sysroot: "string",
    sdk: "string",
  },
  DISubprogram: {
    name,
    linkageName: "string",
    scope: "node shown",
    file,
    line,
    type: "node",
    scopeLine: "uint32",
    containingType: "node",
    virtualIndex: "uint32",
    thisAdjustment: "int32",
    flags: "flags",
    spFlags: "subprogramFlags shown",
    unit: "node",
    function: "node legacy",
    templateParams: "node",
    declaration: "node",
    retainedNodes: "node",
    thrownTypes: "node",
    annotations: "node",
    targetFuncName: "string",
    keyInstructions: "boolean",
  },
  DILexicalBlock: { scope: "node required shown", file, line, column: "uint32" },
  DILexicalBlockFile: { scope: "node required shown", file, discriminator: "uint32 required shown" },
  DINamespace: {
    name,
    scope: "node required shown",
    file: "node legacy",
    line: "uint32 legacy",
    exportSymbols: "boolean",
  },
  DICommonBlock: { scope: "node required shown", declaration: "node shown", name, file, line },
  DIMacro: { type: "macroKind required shown", line, name: "string required", value: "string" },
  DIMacroFile: { type: "macroKind =3", line, file: "node required shown", nodes: "node" },
  DIModule: {
    scope: "node required shown",
    name: "string required",
    configMacros: "string",
    includePath: "string",
    isysroot: "string legacy",
    apinotes: "string",
    file,
    line,
    isDecl: "boolean",
  },
  DITemplateTypeParameter: { name, type: "node required shown", defaulted: "boolean" },
  DITemplateValueParameter: {
    tag: "tag =0x30",
    name,
    type: "node",
    defaulted: "boolean",
    value: "node required shown",
  },
  DIGlobalVariable: {
    name,
    linkageName: "string",
    scope: "node shown",
    file,
    line,
    type: "node",
    isLocal: "boolean shown",
    isDefinition: "boolean shown =true",
    variable: "node legacy",
    expr: "node legacy",
    declaration: "node",
    templateParams: "node",
    align: "uint32",
    annotations: "node",
  },
  DILocalVariable: {
    name,
    arg: "uint32",
    scope: "node required shown",
    file,
    line,
    type: "node",
    flags: "flags",
    align: "uint32",
    annotations: "node",
  },
  DILabel: {
    scope: "node required shown",
    name: "string required",
    file: "node required",
    line: "uint32 required",
    column: "uint32",
    isArtificial: "boolean",
    coroSuspendIdx: "uint32 nullable",
  },
  DIGlobalVariableExpression: { var: "node required", expr: "node" },
  DIObjCProperty: { name, file, line, setter: "string", getter: "string", attributes: "uint32", type: "node" },
  DIImportedEntity: {
    tag: "tag required shown",
    name,
    scope: "node required shown",
    entity: "node",
    file,
    line,
    elements: "node",
  },
} as const satisfies Record<string, Record<string, FieldRow>>;

/** The kinds of debug-info node that have named fields: all but `DIExpression`. */
export type DIKind = keyof typeof diTable;

/** What a field holds, given its row in the table. */
export type DIFieldValue<Row> = Row extends `${infer Type extends DIFieldType} ${infer Words}`
  ? DIFieldValues[Type] | (Words extends `${string}nullable${string}` ? null : never)
  : DIFieldValues[Row & DIFieldType];

/** The fields of one kind of node, by their names in IR text. */
export type DIFields<Kind extends DIKind> = {
  -readonly [Name in keyof (typeof diTable)[Kind]]: DIFieldValue<(typeof diTable)[Kind][Name]>;
};

/** The greatest number that may stand for a name of each enumeration, where it is not that of 32 bits. */
export const greatestDINumbers: Partial<Record<DIFieldType, number>> = {
  tag: 0xffff,
  encoding: 0xff,
  language: 0xffff,
  languageName: 0xffff,
  convention: 0xff,
  macroKind: 0xff,
  emissionKind: 3,
  nameTableKind: 3,
  checksumKind: 3,
  fixedPointKind: 2,
  enumKind: 1,
};

/** Anything that a node can hold. */
export type NodeValue = DIFieldValues[DIFieldType];

export interface DIField {
  readonly name: string;
  readonly index: number;
  readonly type: DIFieldType;
  readonly fallback: NodeValue;
  readonly isRequired: boolean;
  readonly isShown: boolean;
  readonly isLegacy: boolean;
}

/** One kind's row of the table, decoded. */
export interface DILayout {
  readonly fields: readonly DIField[];
  readonly byName: ReadonlyMap<string, DIField>;
  /** The values of a node with no field given. Copy it before use. */
  readonly fallbacks: readonly NodeValue[];
}

function decodeField([fieldName, row]: [string, string], index: number): DIField {
  const [type, ...words] = row.split(" ") as [DIFieldType, ...string[]];
  const stated = words.find((word) => word.startsWith("="))?.slice(1);
  let fallback: NodeValue = Number(stated ?? 0);
  if (type === "node" || type === "bound" || words.includes("nullable")) fallback = null;
  else if (type === "string") fallback = "";
  else if (type === "boolean") fallback = stated === "true";
  const [isRequired, isShown, isLegacy] = [
    words.includes("required"),
    words.includes("shown"),
    words.includes("legacy"),
  ];
  return { name: fieldName, index, type, fallback, isRequired, isShown, isLegacy };
}

const layouts = new Map<DIKind, DILayout>();

export function diLayout(kind: DIKind): DILayout {
  let layout = layouts.get(kind);
  if (layout === undefined) {
    const fields = Object.entries<string>(diTable[kind]).map(decodeField);
    const byName = new Map(fields.map((field) => [field.name, field]));
    layout = { fields, byName, fallbacks: fields.map((field) => field.fallback) };
    layouts.set(kind, layout);
  }
  return layout;
}
