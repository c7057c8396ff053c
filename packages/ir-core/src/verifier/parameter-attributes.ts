/** The rules of the attributes of one parameter or result. */
import { type AttributeName, attributeTable, pointerAttributes } from "../attributes/attribute-table.ts";
import type { Attribute, AttributeSet } from "../attributes/attributes.ts";
import { floatClassBits } from "../attributes/packed.ts";
import type { DataLayout } from "../data-layout.ts";
import { scalarTypeOf } from "../types/type-queries.ts";
import type { Type } from "../types/types.ts";
import { alignmentFlaw } from "./alignments.ts";
import type { Problem } from "./faults.ts";
import { isFloatingPointData, isSized, NOT_LOCAL, traitsOf } from "./type-traits.ts";
import { firstProblem } from "./verdicts.ts";
import { outdated, quoted, typeName } from "./wording.ts";

const placeNames = { f: "a function", p: "a parameter", r: "a result", v: "a load or an inttoptr" } as const;
type AttributePlace = keyof typeof placeNames;

/** Whether every keyword attribute of the set may stand at `place`. */
export function placementProblem(set: AttributeSet, place: AttributePlace): Problem {
  return firstProblem(set.items, ({ kind, name }) => {
    if (kind === "string") return place === "v" ? `${quoted(name)} is not an attribute of ${placeNames.v}` : null;
    const places = attributeTable[name][1];
    if (places.includes(place)) return null;
    const wasMemoryEffect = place === "f" && (name === "readnone" || name === "readonly" || name === "writeonly");
    if (places === "" || wasMemoryEffect) return outdated(`'${name}' on ${placeNames[place]}`);
    return `'${name}' is not an attribute of ${placeNames[place]}`;
  });
}

/** A set may have at most one attribute from each group. */
export function conflictProblem(set: AttributeSet, groups: readonly (readonly AttributeName[])[]): Problem {
  if (set.items.length < 2) return null;
  return firstProblem(groups, (group) => {
    const [first, second] = group.filter((name) => set.has(name));
    return second === undefined ? null : `'${first}' and '${second}' exclude each other`;
  });
}

const conflicts: readonly (readonly AttributeName[])[] = [
  ["byval", "inalloca", "preallocated", "nest", "byref", "sret"],
  ["byval", "inalloca", "preallocated", "nest", "byref", "inreg"],
  ["inalloca", "readonly"],
  ["sret", "returned"],
  ["zeroext", "signext"],
  ["readnone", "readonly", "writeonly"],
  ["readnone", "readonly", "writable"],
];

/** What is wrong with a parameter's or result's attributes whatever its type. */
export function valueAttributesProblem(set: AttributeSet, place: "p" | "r" | "v", layout: DataLayout): Problem {
  if (set.has("immarg") && set.items.length > (set.has("range") ? 2 : 1)) {
    return "'immarg' goes with no attribute but 'range'";
  }
  return (
    placementProblem(set, place) ??
    conflictProblem(set, conflicts) ??
    firstProblem(set.items, (item) => contentProblem(item, layout))
  );
}

const BOOLEAN_NAMES: readonly string[] =
  `allow_direct_access_in_hot_patch_function less-precise-fpmad loader-replaceable
  marked_for_windows_hot_patching no-infs-fp-math no-inline-line-tables no-jump-tables no-nans-fp-math
  no-signed-zeros-fp-math profile-sample-accurate use-sample-profile`.split(/\s+/);

/** What is wrong with the value that an attribute carries. */
export function contentProblem(item: Attribute, layout: DataLayout): Problem {
  switch (item.kind) {
    case "type":
      if (item.type === null) return outdated(`'${item.name}' without a type`);
      return item.name === "sret" || item.name === "elementtype" ? null : pointeeProblem(item.name, item.type, layout);
    case "string":
      if (!BOOLEAN_NAMES.includes(item.name) || /^(true|false)?$/.test(item.value)) return null;
      return `"${item.name}" must be "", "true" or "false", not ${quoted(item.value)}`;
    case "integer":
      return integerProblem(item.name, item.value);
    case "range": {
      const { lower, upper } = item.range;
      return lower === upper && lower !== 0n ? "'range' may have equal bounds only if both are 0" : null;
    }
    case "ranges": {
      const { ranges } = item;
      const isOrdered = ranges.every(
        ({ lower, upper }, i) => lower < upper && (i === 0 || ranges[i - 1]!.upper < lower),
      );
      return isOrdered && ranges.length > 0 ? null : "'initializes' needs ascending ranges with gaps between them";
    }
    default:
      return null;
  }
}

function pointeeProblem(name: AttributeName, type: Type, layout: DataLayout): Problem {
  if (!isSized(type)) return `'${name}' needs a type with a size, not ${typeName(type)}`;
  if (name === "byval" && traitsOf(type) & NOT_LOCAL) return `'byval' cannot copy ${typeName(type)} to the stack`;
  return layout.allocSize(type) >= 2 ** 32 ? `'${name}' needs a type smaller than 4 GiB, not ${typeName(type)}` : null;
}

function integerProblem(name: AttributeName, value: bigint): Problem {
  switch (name) {
    case "align":
    case "alignstack": {
      const flaw = alignmentFlaw(value);
      return flaw && `'${name}' ${flaw}`;
    }
    case "dereferenceable":
    case "dereferenceable_or_null":
      return value > 0n ? null : `'${name}' needs at least one byte`;
    case "nofpclass":
      return value > 0n && value <= floatClassBits.all! ? null : `'nofpclass' cannot have the mask ${value}`;
    default:
      return null;
  }
}

/** Whether every attribute of the set suits a value of `type`. */
export function fitProblem(set: AttributeSet, type: Type): Problem {
  return firstProblem(set.items, (item) => {
    const wanted = unmetNeed(item, type);
    return wanted === null ? null : `'${item.name}' is for ${wanted}, not for ${typeName(type)}`;
  });
}

function unmetNeed(item: Attribute, type: Type): string | null {
  if (item.kind === "string") return null;
  switch (item.name) {
    case "allocalign":
    case "signext":
    case "zeroext":
      return type.kind === "integer" ? null : "an integer";
    case "range":
      return scalarTypeOf(type) === item.type ? null : typeName(item.type);
    case "align":
      return scalarTypeOf(type).kind === "pointer" ? null : "a pointer";
    case "nofpclass":
      return isFloatingPointData(type) ? null : "a floating-point value";
    case "noundef":
      return type.kind === "void" ? "a value" : null;
    default:
      return type.kind !== "pointer" && pointerAttributes.includes(item.name) ? "a pointer" : null;
  }
}
