/** Reads the records of debug-info nodes by the layouts that the writer uses too. */
import { type DIKind, dwarf, isConstant, isNode, type Metadata } from "@wyrm/ir-core";
import {
  compactInteger,
  type DIField,
  diLayout,
  enumerations,
  fieldIndex,
  greatestDINumbers,
  invalid,
  type NodeValue,
  OLD_MAIN_SUBPROGRAM_FLAG,
} from "@wyrm/ir-core/internal";
import {
  type FieldCodec,
  type FieldLayout,
  type NodeLayout,
  nodeLayouts,
  pointerAuthFields,
  VERSIONED_LANGUAGE_BIT,
} from "../format/metadata-layouts.ts";
import { olderFields } from "../format/older-layouts.ts";
import type { MetadataTable } from "./metadata-table.ts";
import { takeWidth } from "./ranges.ts";
import { type Source, unsupported } from "./source.ts";

/** A layout with its names looked up. */
interface Plan {
  readonly steps: readonly { readonly field: DIField | null; readonly codec: FieldCodec }[];
  /** How many operands after the header even the oldest record has. */
  readonly least: number;
}

const plans = new Map<readonly FieldLayout[], Plan>();
const kindsByCode = new Map<number, DIKind>();

function kindOf(code: number): DIKind | undefined {
  if (kindsByCode.size === 0) {
    for (const [kind, layout] of Object.entries(nodeLayouts)) kindsByCode.set(layout.code, kind as DIKind);
  }
  return kindsByCode.get(code);
}

function fieldOf(kind: DIKind, name: string): DIField {
  const field = diLayout(kind).byName.get(name)!;
  // The bounds of a subrange type keep the types of their constants.
  return kind === "DISubrangeType" && field.type === "bound" ? { ...field, type: "node" } : field;
}

function planOf(kind: DIKind, fields: readonly FieldLayout[]): Plan {
  let plan = plans.get(fields);
  if (plan === undefined) {
    const steps = fields.map(([name, codec]) => ({ field: name === null ? null : fieldOf(kind, name), codec }));
    plan = { steps, least: fields.findLastIndex(([, , since]) => since === undefined) + 1 };
    plans.set(fields, plan);
  }
  return plan;
}

export function readDebugNode(source: Source, table: MetadataTable): void {
  const { record } = source;
  const kind = kindOf(record.code);
  if (kind === undefined) throw source.unknownRecord();
  const layout: NodeLayout = nodeLayouts[kind];
  const header = source.take();
  const older = olderFields(kind, header, record.count);
  const { steps, least } = planOf(kind, older ?? layout.fields);
  if (source.remaining < least) throw source.tooShort();
  const values = diLayout(kind).fallbacks.slice();
  const hasSizeRefs = (header & (layout.sizeRefsBit ?? 0)) !== 0;
  for (let i = 0; i < steps.length && source.remaining > 0; i++) {
    const { field, codec } = steps[i]!;
    if (field === null) source.step();
    else takeField(source, table, codec === "size" ? (hasSizeRefs ? "ref" : "uint") : codec, field, values);
  }
  if (layout.headerFields !== undefined) {
    for (const [name, mask] of layout.headerFields) values[fieldIndex(kind, name)] = (header & mask) !== 0;
  }
  const mustBeDistinct = finishNode(source, table, kind, values);
  if (source.remaining > 0) {
    throw unsupported(`expected at most ${source.at} operands for a ${kind}, found ${record.count}`);
  }
  table.defineNode(kind, values, mustBeDistinct || (header & 1) !== 0);
}

function takeField(source: Source, table: MetadataTable, codec: FieldCodec, field: DIField, values: NodeValue[]): void {
  const { record } = source;
  const { index, type } = field;
  const at = source.step();
  const operand = record.low[at]!;
  switch (codec) {
    case "ref":
      values[index] = type === "node" ? table.optional(operand) : numberOrNode(table.optional(operand), field);
      break;
    case "id":
      values[index] = table.operand(operand);
      break;
    case "string":
      if (operand !== 0) values[index] = stringOf(table, operand);
      break;
    case "uint":
      if (type === "boolean") values[index] = operand !== 0;
      else values[index] = type === "size" || type === "uint64" ? record.exact(at) : inRange(record.number(at), field);
      break;
    case "int":
      values[index] = type === "int32" ? operand | 0 : compactInteger(BigInt.asIntN(64, record.bigint(at)));
      break;
    case "plusOne":
      if (operand !== 0) values[index] = operand - 1;
      break;
    case "orMax32":
    case "orMax64":
      if ((codec === "orMax32" ? operand : record.highWord(at)) !== 0xffffffff) values[index] = inRange(operand, field);
      break;
    case "language": {
      const isVersioned = (record.bigint(at) & VERSIONED_LANGUAGE_BIT) !== 0n;
      values[isVersioned ? fieldIndex("DICompileUnit", "sourceLanguageName") : index] = inRange(operand, field);
      break;
    }
    case "rotated":
      values[index] = compactInteger(unrotated(record.bigint(at)));
      break;
    case "virtuality":
      values[index] = (values[index] as number) | (operand & 3);
      break;
    case "DISPFlagLocalToUnit":
    case "DISPFlagDefinition":
    case "DISPFlagOptimized":
      if (operand !== 0) values[index] = (values[index] as number) | subprogramFlag(codec);
      break;
    case "pointerAuth":
      if (operand === 0) break;
      for (const [name, shift, width] of pointerAuthFields) {
        const bits = (operand >>> shift) & ((1 << width) - 1);
        values[fieldIndex("DIDerivedType", name)] = width === 1 ? bits === 1 : bits;
      }
      break;
    case "wide": {
      source.at = at;
      const isUnsigned = values[fieldIndex("DIFixedPointType", "encoding")] === dwarf("DW_ATE_unsigned_fixed");
      const width = takeWidth(source);
      values[index] = integerOf(source.takeWide(record.highWord(at)), width, isUnsigned);
    }
  }
}

/** Even in the oldest records, a string comes before the debug-info nodes that hold it. */
function stringOf(table: MetadataTable, reference: number): string {
  const entry = reference === 0 ? "" : table.get(reference - 1);
  if (typeof entry === "string") return entry;
  throw invalid(`expected metadata ${reference - 1} to be a string`);
}

function inRange(value: number, { name, type }: DIField): number {
  const most = greatestDINumbers[type] ?? (name === "arg" ? 0xffff : 0xffffffff);
  if (value > most) throw invalid(`expected at most ${most} for the field '${name}', found ${value}`);
  return value;
}

function numberOrNode(operand: Metadata | null, { type, fallback }: DIField): NodeValue {
  if (!isConstant(operand) || operand.kind !== "int" || operand.type.bits > 64) return operand ?? fallback;
  return type === "size" && operand.compact < 0 ? compactInteger(operand.unsigned) : operand.compact;
}

function integerOf(bits: bigint, width: number, isUnsigned: boolean): number | bigint {
  return compactInteger(isUnsigned ? BigInt.asUintN(width, bits) : BigInt.asIntN(width, bits));
}

/** The old form of a signed number in debug info: the lowest bit says that the others are inverted. */
function unrotated(operand: bigint): bigint {
  return (operand & 1n) === 0n ? operand >> 1n : ~(operand >> 1n);
}

/** Sees to what a layout cannot express. True if the node is distinct whatever its header says. */
function finishNode(source: Source, table: MetadataTable, kind: DIKind, values: NodeValue[]): boolean {
  switch (kind) {
    case "DISubprogram":
      return (settleSubprogramFlags(values) & subprogramFlag("DISPFlagDefinition")) !== 0;
    case "DICompileUnit":
      return true;
    case "DILocation":
    case "DILexicalBlock":
    case "DILabel": {
      const column = fieldIndex(kind, "column");
      values[column] = fittingColumn(values[column] as number);
      break;
    }
    case "DIEnumerator":
      readEnumerator(source, table, values);
      break;
    case "DIGlobalVariable": {
      // The operand that held the variable held its expression for a while.
      const variable = fieldIndex(kind, "variable");
      if (isNode(values[variable])) [values[fieldIndex(kind, "expr")], values[variable]] = [values[variable]!, null];
      break;
    }
    case "DIFile": {
      const [checksumKind, checksum] = [fieldIndex(kind, "checksumkind"), fieldIndex(kind, "checksum")];
      if (values[checksumKind] === 0 || values[checksum] === "") [values[checksumKind], values[checksum]] = [0, ""];
      break;
    }
    case "GenericDINode":
      while (source.remaining > 0) values.push(table.optional(source.take()));
  }
  return false;
}

/** A column that does not fit in 16 bits counts as unknown. */
export function fittingColumn(column: number): number {
  return column > 0xffff ? 0 : column;
}

function readEnumerator(source: Source, table: MetadataTable, values: NodeValue[]): void {
  const isUnsigned = values[fieldIndex("DIEnumerator", "isUnsigned")] === true;
  const hasWidth = (source.record.low[0]! & 4) !== 0;
  const width = hasWidth ? takeWidth(source) : 64;
  const oldValue = hasWidth ? null : unrotated(source.record.bigint(source.step()));
  values[fieldIndex("DIEnumerator", "name")] = stringOf(table, source.take());
  values[fieldIndex("DIEnumerator", "value")] = integerOf(
    oldValue ?? source.takeWide(source.remaining),
    width,
    isUnsigned,
  );
}

function subprogramFlag(name: string): number {
  return enumerations.subprogramFlags.numberOf(name)!;
}

/** Gives the flags of its own, which did not always hold that of the main function. */
function settleSubprogramFlags(values: NodeValue[]): number {
  const flagsIndex = fieldIndex("DISubprogram", "flags");
  const ownIndex = fieldIndex("DISubprogram", "spFlags");
  const flags = values[flagsIndex] as number;
  let own = values[ownIndex] as number;
  if ((flags & OLD_MAIN_SUBPROGRAM_FLAG) !== 0) {
    values[flagsIndex] = flags - OLD_MAIN_SUBPROGRAM_FLAG;
    own |= subprogramFlag("DISPFlagMainSubprogram");
  }
  values[ownIndex] = own;
  return own;
}
