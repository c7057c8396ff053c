/** What attributes and metadata promise of a value. */
import {
  type Argument,
  type AttributeSet,
  type ConstantInt,
  type Instruction,
  type IrFunction,
  isCall,
  type MetadataTuple,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { fixedSizeOf } from "./addresses.ts";
import { intersectRanges, rangeBetween, uniteRanges, type ValueRange } from "./range.ts";

/** A value that breaks `isNonNull`, `align` or `range` is poison. Breaking the others is undefined behaviour. */
export interface ValueFacts {
  readonly isNonNull: boolean;
  /** It is neither undef nor poison. */
  readonly isNoUndef: boolean;
  readonly isNoAlias: boolean;
  /** In bytes, at least 1. */
  readonly align: number;
  /** How many bytes can be read where the value is defined. They may be freed later. */
  readonly dereferenceable: number;
  /** The same, unless the value is null. */
  readonly dereferenceableOrNull: number;
  readonly range: ValueRange | null;
}

type Draft = { -readonly [Name in keyof ValueFacts]: ValueFacts[Name] };

const NO_FACTS: ValueFacts = {
  isNonNull: false,
  isNoUndef: false,
  isNoAlias: false,
  align: 1,
  dereferenceable: 0,
  dereferenceableOrNull: 0,
  range: null,
};

/** Intervals of a `!range` beyond these make it too long to read at each query. */
const MAX_INTERVALS = 16;

/** What is promised of an argument, the result of a call, or a load. Of other values, nothing is. */
export function factsOf(value: Value): ValueFacts {
  if (value.kind === "argument") return value.attributes.isEmpty ? NO_FACTS : gather(value, [value.attributes]);
  if (isCall(value)) {
    const own = value.attributes.result;
    return gather(value, value.calledFunction === null ? [own] : [own, value.calledFunction.attributes.result]);
  }
  const isLoad = value.kind === "instruction" && value.opcode === "load";
  return isLoad && value.attachments.length > 0 ? gather(value, []) : NO_FACTS;
}

/** Whether an object may lie at the null pointer of this type. */
export function isNullValid(type: Type, fn: IrFunction | null): boolean {
  if (type.kind !== "pointer" || type.addressSpace !== 0) return true;
  return fn === null || fn.attributes.fn.has("null_pointer_is_valid");
}

function gather(value: Argument | Instruction, sets: readonly AttributeSet[]): ValueFacts {
  const facts = { ...NO_FACTS };
  for (const set of sets) addAttributes(facts, set, value);
  if (value.kind === "instruction") {
    for (const { kind, node } of value.attachments) {
      const applies = value.opcode === "load" || kind === "range";
      if (applies && node.kind === "tuple") addMetadata(facts, kind, node);
    }
  }
  if (facts.isNonNull) facts.dereferenceable = Math.max(facts.dereferenceable, facts.dereferenceableOrNull);
  if (facts.dereferenceable > 0 && !isNullValid(value.type, value.function)) facts.isNonNull = true;
  facts.dereferenceableOrNull = Math.max(facts.dereferenceable, facts.dereferenceableOrNull);
  if (facts.dereferenceableOrNull > 0) facts.isNoUndef = true;
  return facts;
}

function addAttributes(facts: Draft, set: AttributeSet, value: Argument | Instruction): void {
  for (const item of set.items) {
    if (item.kind === "flag") {
      addFlag(facts, item.name);
    } else if (item.kind === "integer") {
      addBytes(facts, item.name, item.value);
    } else if (item.kind === "range") {
      addRange(facts, halfOpenRange(item.type.bits, item.range.lower, item.range.upper));
    } else if (item.kind === "type" && item.type !== null && item.name !== "elementtype" && value.kind === "argument") {
      addBytes(facts, "dereferenceable", fixedSizeOf(item.type, value.parent.module.dataLayout) ?? 0);
    }
  }
}

function addMetadata(facts: Draft, kind: string, { elements }: MetadataTuple): void {
  const [first] = elements;
  if (kind === "nonnull" || kind === "noundef") addFlag(facts, kind);
  if (typeof first !== "object" || first?.kind !== "int") return;
  if (kind !== "range") {
    addBytes(facts, kind, first.unsigned);
  } else if (elements.length <= 2 * MAX_INTERVALS) {
    const bound = (index: number): bigint => (elements[index] as ConstantInt).signed;
    const interval = (_: unknown, i: number): ValueRange =>
      halfOpenRange(first.type.bits, bound(2 * i), bound(2 * i + 1));
    addRange(facts, Array.from({ length: elements.length / 2 }, interval).reduce(uniteRanges));
  }
}

function addFlag(facts: Draft, name: string): void {
  if (name === "nonnull") facts.isNonNull = true;
  else if (name === "noundef") facts.isNoUndef = true;
  else if (name === "noalias") facts.isNoAlias = true;
}

function addBytes(facts: Draft, name: string, bytes: bigint | number): void {
  const field = name === "dereferenceable_or_null" ? "dereferenceableOrNull" : name;
  if (field !== "align" && field !== "dereferenceable" && field !== "dereferenceableOrNull") return;
  facts[field] = Math.max(facts[field], Math.min(Number(bytes), Number.MAX_SAFE_INTEGER));
}

function addRange(facts: Draft, range: ValueRange): void {
  facts.range = facts.range === null ? range : intersectRanges(facts.range, range);
}

function halfOpenRange(bits: number, lower: bigint, upper: bigint): ValueRange {
  return rangeBetween(bits, lower, lower + BigInt.asUintN(bits, upper - lower - 1n));
}
