/** Promises about the result of a `load` or an `inttoptr`, which are attributes here and metadata in LLVM. */
import { factsOf, type ValueFacts, type ValueRange } from "@wyrm/analyses";
import { uniteRanges } from "@wyrm/analyses/internal";
import {
  type Attribute,
  AttributeList,
  type AttributeName,
  AttributeSet,
  attribute,
  type CastInstruction,
  constantInt,
  type Instruction,
  type LoadInstruction,
  scalarTypeOf,
  type Type,
} from "@wyrm/ir-core";
import { takesValueAttributes } from "@wyrm/ir-core/internal";

export type AttributedValue = LoadInstruction | CastInstruction;

/** The attributes that are metadata of the same name too. */
export const VALUE_FACTS = [
  ...["noundef", "nonnull", "align", "range", "nofpclass"],
  ...["dereferenceable", "dereferenceable_or_null"],
] as const satisfies readonly AttributeName[];

export type FactName = (typeof VALUE_FACTS)[number];

export const DEREFERENCEABLE: readonly FactName[] = ["dereferenceable", "dereferenceable_or_null"];

/** One of the facts as an attribute for a value of this type; null if it says nothing. */
export function attributeFor(name: FactName, facts: ValueFacts, type: Type): Attribute | null {
  switch (name) {
    case "noundef":
      return facts.isNoUndef ? { kind: "flag", name } : null;
    case "nonnull":
      return facts.isNonNull ? { kind: "flag", name } : null;
    case "align":
      return facts.align > 1 ? attribute(name, facts.align) : null;
    case "range":
      return facts.range && rangeAttribute(facts.range, scalarTypeOf(type));
    case "nofpclass":
      return facts.noFloatClasses === 0 ? null : attribute(name, facts.noFloatClasses);
    case "dereferenceable":
      return facts.dereferenceable === 0 ? null : attribute(name, facts.dereferenceable);
    case "dereferenceable_or_null":
      return facts.dereferenceableOrNull === 0 ? null : attribute(name, facts.dereferenceableOrNull);
  }
}

function rangeAttribute(range: ValueRange, type: Type): Attribute | null {
  const { bits, unsignedMin, unsignedMax, signedMin, signedMax } = range;
  const isUnsigned = unsignedMax - unsignedMin <= signedMax - signedMin;
  const lower = BigInt.asIntN(bits, isUnsigned ? unsignedMin : signedMin);
  const upper = BigInt.asIntN(bits, (isUnsigned ? unsignedMax : signedMax) + 1n);
  return lower === upper || type.kind !== "integer"
    ? null
    : { kind: "range", name: "range", type, range: { lower, upper } };
}

/** States a fact in LLVM's own metadata, in place of any of its kind. False if LLVM would not take or use that. */
export function stateAsMetadata(value: AttributedValue, item: Attribute): boolean {
  const { module } = value.function!;
  const name = item.name as FactName;
  if (value.opcode !== "load" && !DEREFERENCEABLE.includes(name)) return false;
  if (name === "nofpclass" || (name === "align" && value.type.kind !== "pointer")) return false;
  if (item.kind === "range") {
    const { lower, upper } = item.range;
    value.setMetadata(name, module.tuple([constantInt(item.type, lower), constantInt(item.type, upper)]));
  } else {
    value.setMetadata(name, module.tuple(item.kind === "integer" ? [constantInt(module.context.i64, item.value)] : []));
  }
  return true;
}

export function setValueAttributes(value: AttributedValue, set: AttributeSet): void {
  value.attributes = set.isEmpty ? AttributeList.empty : AttributeList.empty.withSet("result", set);
}

export function dropValueAttributes(value: Instruction, ...names: readonly AttributeName[]): void {
  if (!takesValueAttributes(value) || value.attributes.isEmpty) return;
  setValueAttributes(value, value.attributes.result.without(...names));
}

/**
 * What both of two equal values promise, in either spelling. Never `noalias`: the two have different windows, and
 * what was based on one was not based on the other.
 */
export function sharedValueAttributes(kept: AttributedValue, replaced: AttributedValue): AttributeSet {
  const [a, b] = [factsOf(kept), factsOf(replaced)];
  const shared: ValueFacts = {
    isNonNull: a.isNonNull && b.isNonNull,
    isNoUndef: a.isNoUndef && b.isNoUndef,
    isNoAlias: false,
    align: Math.min(a.align, b.align),
    dereferenceable: Math.min(a.dereferenceable, b.dereferenceable),
    dereferenceableOrNull: Math.min(a.dereferenceableOrNull, b.dereferenceableOrNull),
    range: a.range && b.range && uniteRanges(a.range, b.range),
    noFloatClasses: a.noFloatClasses & b.noFloatClasses,
  };
  const isStated = (name: FactName): boolean =>
    [kept, replaced].some((value) => value.attributes.result.has(name) || value.getMetadata(name) !== null);
  return AttributeSet.of(VALUE_FACTS.filter(isStated).flatMap((name) => attributeFor(name, shared, kept.type) ?? []));
}
