/** What attributes and metadata promise of a value. */
import {
  type AnyCallInstruction,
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
import { floatClassBits, takesValueAttributes } from "@wyrm/ir-core/internal";
import { fixedSizeOf } from "./addresses.ts";
import { intersectRanges, rangeBetween, uniteRanges, type ValueRange } from "./range.ts";

/** A value that breaks `isNonNull`, `align`, `range` or `noFloatClasses` is poison; the rest, undefined behaviour. */
export interface ValueFacts {
  readonly isNonNull: boolean;
  /** It is neither undef nor poison. */
  readonly isNoUndef: boolean;
  /** Of a `load` or an `inttoptr`, this holds from there until the function ends or the instruction runs again. */
  readonly isNoAlias: boolean;
  /** In bytes, at least 1. */
  readonly align: number;
  /** How many bytes can be read where the value is defined. They may be freed later. */
  readonly dereferenceable: number;
  /** The same, unless the value is null. */
  readonly dereferenceableOrNull: number;
  readonly range: ValueRange | null;
  /** The classes of floating-point value that it is not in, as the mask of `nofpclass`. */
  readonly noFloatClasses: number;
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
  noFloatClasses: 0,
};

/** Intervals of a `!range` beyond these make it too long to read at each query. */
const MAX_INTERVALS = 16;

/**
 * What is promised of an argument or of the result of a call, a `load` or an `inttoptr`, by attributes and by LLVM's
 * metadata alike. Of other values, nothing is.
 */
export function factsOf(value: Value): ValueFacts {
  if (value.kind === "argument") return value.attributes.isEmpty ? NO_FACTS : gather(value, [value.attributes]);
  if (isCall(value)) {
    const own = value.attributes.result;
    return gather(value, value.calledFunction === null ? [own] : [own, value.calledFunction.attributes.result]);
  }
  if (value.kind !== "instruction" || !takesValueAttributes(value)) return NO_FACTS;
  const { result } = value.attributes;
  // Most loads have a `!tbaa` tag and nothing else.
  return result.isEmpty && value.attachments.every(({ kind }) => kind === "tbaa") ? NO_FACTS : gather(value, [result]);
}

/** What a call and its callee promise of one argument, as the callee gets it. */
export function factsOfParameter(call: AnyCallInstruction, index: number): ValueFacts {
  const facts = { ...NO_FACTS };
  for (const holder of [call, call.calledFunction]) {
    const set = holder?.attributes.parameter(index);
    // These describe the callee's own copy.
    if (set?.has("byval")) return NO_FACTS;
    if (set !== undefined) addAttributes(facts, set, call);
  }
  return withImplied(facts, call.operands[index]!.type, call.calledFunction);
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
      // LLVM keeps other kinds on an `inttoptr` that takes over the uses of one without them.
      const applies =
        value.opcode === "load" ||
        (value.opcode === "inttoptr" ? kind.startsWith("dereferenceable") : kind === "range");
      if (applies && node.kind === "tuple") addMetadata(facts, kind, node);
    }
  }
  return withImplied(facts, value.type, value.function);
}

function withImplied(facts: Draft, type: Type, fn: IrFunction | null): ValueFacts {
  if (facts.isNonNull) facts.dereferenceable = Math.max(facts.dereferenceable, facts.dereferenceableOrNull);
  if (facts.dereferenceable > 0 && !isNullValid(type, fn)) facts.isNonNull = true;
  facts.dereferenceableOrNull = Math.max(facts.dereferenceable, facts.dereferenceableOrNull);
  if (facts.dereferenceableOrNull > 0) facts.isNoUndef = true;
  return facts;
}

function addAttributes(facts: Draft, set: AttributeSet, value: Argument | Instruction): void {
  for (const item of set.items) {
    if (item.kind === "flag") {
      addFlag(facts, item.name);
    } else if (item.kind === "integer") {
      addNumber(facts, item.name, item.value);
    } else if (item.kind === "range") {
      addRange(facts, halfOpenRange(item.type.bits, item.range.lower, item.range.upper));
    } else if (item.kind === "type" && item.type !== null && item.name !== "elementtype" && value.kind === "argument") {
      addNumber(facts, "dereferenceable", fixedSizeOf(item.type, value.parent.module.dataLayout) ?? 0);
    }
  }
}

function addMetadata(facts: Draft, kind: string, { elements }: MetadataTuple): void {
  const [first] = elements;
  if (kind === "nonnull" || kind === "noundef") addFlag(facts, kind);
  if (typeof first !== "object" || first?.kind !== "int") return;
  if (kind !== "range") {
    addNumber(facts, kind, first.unsigned);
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

function addNumber(facts: Draft, name: string, number: bigint | number): void {
  if (name === "nofpclass") facts.noFloatClasses |= Number(number) & floatClassBits.all!;
  const field = name === "dereferenceable_or_null" ? "dereferenceableOrNull" : name;
  if (field !== "align" && field !== "dereferenceable" && field !== "dereferenceableOrNull") return;
  facts[field] = Math.max(facts[field], Math.min(Number(number), Number.MAX_SAFE_INTEGER));
}

function addRange(facts: Draft, range: ValueRange): void {
  facts.range = facts.range === null ? range : intersectRanges(facts.range, range);
}

function halfOpenRange(bits: number, lower: bigint, upper: bigint): ValueRange {
  return rangeBetween(bits, lower, lower + BigInt.asUintN(bits, upper - lower - 1n));
}
