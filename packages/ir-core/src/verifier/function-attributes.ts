/** The rules of the attributes of a function or a call as a whole. */
import type { AttributeName } from "../attributes/attribute-table.ts";
import type { AttributeSet } from "../attributes/attributes.ts";
import { allocKinds, NO_ALLOC_COUNT, unpackPair } from "../attributes/packed.ts";
import type { Module } from "../module.ts";
import type { FunctionType } from "../types/types.ts";
import { isPowerOfTwo } from "./alignments.ts";
import type { Problem } from "./faults.ts";
import { conflictProblem, contentProblem, placementProblem } from "./parameter-attributes.ts";
import { firstProblem } from "./verdicts.ts";
import { oneOf, quoted, valueName } from "./wording.ts";

const conflicts: readonly (readonly AttributeName[])[] = [
  ["noinline", "alwaysinline"],
  ["optnone", "optdebug", "optsize"],
  ["optnone", "optdebug", "minsize"],
  ["sanitize_realtime", "sanitize_realtime_blocking"],
];

/** What is wrong with a function's attributes whatever its signature. */
export function functionAttributesProblem(set: AttributeSet, { dataLayout }: Module): Problem {
  if (set.has("optnone") && !set.has("noinline")) return "'optnone' needs 'noinline' beside it";
  if (set.getString("sign-return-address-key") !== undefined && set.getString("sign-return-address") === undefined) {
    return `"sign-return-address-key" needs "sign-return-address" beside it`;
  }
  return (
    placementProblem(set, "f") ??
    conflictProblem(set, conflicts) ??
    streamingConflictProblem(set) ??
    allocKindProblem(set) ??
    vscaleProblem(set) ??
    firstProblem(set.items, (item) => {
      if (item.kind === "type") return null;
      return contentProblem(item, dataLayout) ?? (item.kind === "string" ? stringProblem(item.name, item.value) : null);
    })
  );
}

const streamingGroups = [
  /^aarch64_pstate_sm_(enabled|compatible)$/,
  /^aarch64_((new|in|out|inout|preserves)_za|za_state_agnostic)$/,
  /^aarch64_((new|in|out|inout|preserves)_zt0|za_state_agnostic)$/,
];

function streamingConflictProblem({ items }: AttributeSet): Problem {
  const names = items.map(({ name }) => name).filter((name) => name.startsWith("aarch64_"));
  return firstProblem(streamingGroups, (group) => {
    const [first, second] = names.filter((name) => group.test(name));
    return second === undefined ? null : `"${first}" and "${second}" exclude each other`;
  });
}

function allocKindsOf(set: AttributeSet): string[] {
  const bits = set.get("allockind")?.value ?? 0n;
  return allocKinds.filter((_, i) => (bits >> BigInt(i)) & 1n);
}

function allocKindProblem(set: AttributeSet): Problem {
  if (!set.has("allockind")) return null;
  const kinds = allocKindsOf(set);
  if (kinds.filter((kind) => kind === "alloc" || kind === "realloc" || kind === "free").length !== 1) {
    return "'allockind' needs just one of alloc, realloc and free";
  }
  if (kinds.includes("free") && kinds.length > 1) return `'allockind' cannot combine free with ${kinds[1]}`;
  const isBoth = kinds.includes("zeroed") && kinds.includes("uninitialized");
  return isBoth ? "'allockind' cannot combine zeroed with uninitialized" : null;
}

function vscaleProblem(set: AttributeSet): Problem {
  const range = set.get("vscale_range");
  if (range === undefined || range.value === 0n) return null;
  const [least, most] = unpackPair(range.value);
  if (!isPowerOfTwo(least) || (most !== 0 && !isPowerOfTwo(most))) {
    return `the bounds of 'vscale_range' must be powers of two, not ${least} and ${most}`;
  }
  return most !== 0 && least > most ? `the bounds of 'vscale_range' must ascend, not ${least} and ${most}` : null;
}

const DENORMAL_MODES = /^(ieee|preserve-sign|positive-zero|dynamic)?(,(ieee|preserve-sign|positive-zero|dynamic)?)?$/;

function stringProblem(name: string, value: string): Problem {
  const wanted = unmetForm(name, value);
  return wanted === null ? null : `${quoted(name)} must be ${wanted}, not ${quoted(value)}`;
}

function unmetForm(name: string, value: string): string | null {
  const choice = (choices: readonly string[]): string | null =>
    choices.includes(value) ? null : oneOf(choices.map(quoted));
  switch (name) {
    case "frame-pointer":
      return choice(["all", "non-leaf", "non-leaf-no-reserve", "reserved", "none"]);
    case "sign-return-address":
      return choice(["all", "non-leaf", "none"]);
    case "sign-return-address-key":
      return choice(["a_key", "b_key"]);
    case "branch-target-enforcement":
    case "branch-protection-pauth-lr":
    case "guarded-control-stack":
      return choice(["", "true", "false"]);
    case "patchable-function-prefix":
    case "patchable-function-entry":
    case "warn-stack-size":
      return isUnsigned(value) ? null : "an unsigned 32-bit number";
    case "patchable-function-entry-section":
    case "alloc-variant-zeroed":
      return value === "" ? "a name" : null;
    case "denormal-fp-math":
    case "denormal-fp-math-f32":
      return DENORMAL_MODES.test(value) ? null : "one or two of ieee, preserve-sign, positive-zero and dynamic";
    case "target-features": {
      const isList = value === "" || value.split(",").every((feature) => feature[0] === "+" || feature[0] === "-");
      return isList ? null : "a list of features that each start with + or -";
    }
    default:
      return null;
  }
}

function isUnsigned(text: string): boolean {
  return /^\d+$/.test(text) && Number(text) < 2 ** 32;
}

/** The attributes that `signatureAttributesProblem` looks at. */
export const SIGNATURE_ATTRIBUTES = [
  "allocsize",
  "alloc-variant-zeroed",
  "modular-format",
  "vector-function-abi-variant",
];

/** What is wrong with those attributes of a function that speak of its parameters. */
export function signatureAttributesProblem(set: AttributeSet, type: FunctionType, module: Module): Problem {
  return (
    allocSizeProblem(set, type) ??
    zeroedVariantProblem(set, type, module) ??
    modularFormatProblem(set.getString("modular-format"), type) ??
    vectorVariantProblem(set.getString("vector-function-abi-variant"), type)
  );
}

function allocSizeProblem(set: AttributeSet, { parameters }: FunctionType): Problem {
  const size = set.get("allocsize");
  if (size === undefined) return null;
  const [element, count] = unpackPair(size.value);
  if (element === count) return `'allocsize' names parameter ${count} twice`;
  return firstProblem(count === NO_ALLOC_COUNT ? [element] : [element, count], (index) =>
    parameters[index]?.kind === "integer" ? null : `'allocsize' needs an integer parameter at index ${index}`,
  );
}

function zeroedVariantProblem(set: AttributeSet, type: FunctionType, module: Module): Problem {
  const variant = module.getFunction(set.getString("alloc-variant-zeroed") ?? "");
  if (variant === null) return null;
  const subject = `${valueName(variant)}, the "alloc-variant-zeroed",`;
  const family = set.getString("alloc-family");
  if (family !== undefined && variant.attributes.fn.getString("alloc-family") !== family) {
    return `${subject} must have the "alloc-family" ${quoted(family)}`;
  }
  if (!allocKindsOf(variant.attributes.fn).includes("zeroed")) return `${subject} must have the 'allockind' zeroed`;
  return variant.valueType === type ? null : `${subject} must have the same signature`;
}

function modularFormatProblem(value: string | undefined, type: FunctionType): Problem {
  if (value === undefined) return null;
  const parts = value.split(",");
  if (parts.length < 5) return `"modular-format" needs at least 5 parts, not ${parts.length}`;
  const last = type.parameters.length + (type.isVariadic ? 1 : 0);
  const first = parts[2]!;
  const fits = isUnsigned(first) && Number(first) > 0 && Number(first) <= last;
  return fits ? null : `the first argument in "modular-format" must be from 1 to ${last}, not ${quoted(first)}`;
}

/** `_ZGV`, the instruction set, the mask, the lanes, the parameters, the scalar name and perhaps the vector name. */
const VECTOR_VARIANT = /^_ZGV(_LLVM_|.)[MN](x|\d+)([^_]*)_[^(]+(\(.+\))?$/s;
const VECTOR_PARAMETER = /(?:[vu]|[lRLU](?:s\d+|n?\d*))(?:a\d+)?/g;

function vectorVariantProblem(value: string | undefined, type: FunctionType): Problem {
  if (value === undefined) return null;
  const [, instructionSet, lanes, parameters = "", vectorName] = VECTOR_VARIANT.exec(value) ?? [];
  const listed = parameters.match(VECTOR_PARAMETER) ?? [];
  const isSound =
    listed.length > 0 &&
    listed.length === type.parameters.length &&
    listed.join("") === parameters &&
    (lanes === "x" ? instructionSet === "s" || instructionSet === "r" : Number(lanes) > 0) &&
    (instructionSet !== "_LLVM_" || vectorName !== undefined);
  return isSound ? null : `${quoted(value)} is not the mangled name of a vector variant of this function`;
}
