/** Calling conventions for references: string attributes, on a function and on each of its call sites. */
import { type AttributeList, type AttributeSet, stringAttribute } from "@wyrm/ir-core";

/** Who holds the unit of an argument. An unowned pointer has null. */
export type ParameterConvention = "owned" | "borrowed" | null;

/** A result carries a unit, or is a scope lent by the borrowed argument of this index, or is unowned. */
export type ResultConvention = "owned" | { readonly lender: number } | null;

/** A function or a call. */
interface Holder {
  attributes: AttributeList;
}

export const OWNED = "rc.owned";
export const BORROWED = "rc.borrowed";

function conventionIn(set: AttributeSet): ParameterConvention {
  if (set.getString(OWNED) !== undefined) return "owned";
  return set.getString(BORROWED) === undefined ? null : "borrowed";
}

function withoutConvention(set: AttributeSet): AttributeSet {
  return set.filter(({ name }) => name !== OWNED && name !== BORROWED);
}

/** What the function or the call itself says. A call does not inherit its callee's. */
export function parameterConvention({ attributes }: Holder, index: number): ParameterConvention {
  return conventionIn(attributes.parameter(index));
}

/** The lender is -1 if the attribute does not hold a number, which import refuses. */
export function resultConvention({ attributes: { result } }: Holder): ResultConvention {
  const convention = conventionIn(result);
  if (convention !== "borrowed") return convention;
  const lender = result.getString(BORROWED)!;
  return { lender: /^\d+$/.test(lender) ? Number(lender) : -1 };
}

export function hasConventions({ attributes }: Holder): boolean {
  return conventionIn(attributes.result) !== null || attributes.parameters.some((set) => conventionIn(set) !== null);
}

export function setParameterConvention(holder: Holder, index: number, convention: ParameterConvention): void {
  const bare = withoutConvention(holder.attributes.parameter(index));
  const set = convention === null ? bare : bare.with(stringAttribute(convention === "owned" ? OWNED : BORROWED));
  holder.attributes = holder.attributes.withSet(index, set);
}

export function setResultConvention(holder: Holder, convention: ResultConvention): void {
  let set = withoutConvention(holder.attributes.result);
  if (convention === "owned") set = set.with(stringAttribute(OWNED));
  else if (convention !== null) set = set.with(stringAttribute(BORROWED, `${convention.lender}`));
  holder.attributes = holder.attributes.withSet("result", set);
}

export function stripConventions(holder: Holder): void {
  if (!hasConventions(holder)) return;
  setResultConvention(holder, null);
  for (const index of holder.attributes.parameters.keys()) setParameterConvention(holder, index, null);
}
