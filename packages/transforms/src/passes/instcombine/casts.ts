/** Chains of conversions, and arithmetic that is wider than its result needs. */
import { intrinsicOf, knownBitsOf } from "@wyrm/analyses";
import { maskOf, signBitsOf } from "@wyrm/analyses/internal";
import {
  type CallInstruction,
  type CastInstruction,
  type DataLayout,
  type FloatCompareInstruction,
  isBinary,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { followsIeee } from "../../simplify/floats.ts";
import {
  bitsOf,
  hasOneUse,
  is,
  isCommonWidth,
  isExtension,
  isInteger,
  isNonNegative,
  shiftAmountOf,
  withConstant,
} from "../../simplify/patterns.ts";
import type { Family, Rewriter } from "./rewriter.ts";

/** Whether truncating a value to `bits` and extending it again gives it back. */
function survives(value: Value, bits: number, extension: "zext" | "sext", layout: DataLayout): boolean {
  if (extension === "sext") return signBitsOf(value, layout) > bitsOf(value) - bits;
  return (knownBitsOf(value, layout).zeros | maskOf(bits)) === maskOf(bitsOf(value));
}

function rewriteExtension({ opcode, value, type }: CastInstruction, edit: Rewriter): Value | null {
  const extension = opcode === "sext" ? "sext" : "zext";
  if (is(value, "zext")) return edit.cast("zext", value.value, type, value.flags);
  if (is(value, "sext") && opcode === "sext") return edit.cast("sext", value.value, type);
  if (is(value, "trunc") && isInteger(value.value)) {
    const source = value.value;
    if (value.hasFlag(opcode === "sext" ? "nsw" : "nuw") || survives(source, bitsOf(value), extension, edit.layout)) {
      return edit.resize(extension, source, type);
    }
    if (opcode === "zext" && source.type === type) return edit.binary("and", source, maskOf(bitsOf(value)));
  }
  if (opcode === "sext") return isNonNegative(value, edit.layout) ? edit.cast("zext", value, type, ["nneg"]) : null;
  const mask = withConstant(value, "and");
  if (mask === null || !hasOneUse(mask) || !is(mask.left, "trunc") || mask.left.value.type !== type) return null;
  return edit.binary("and", mask.left.value, mask.right.unsigned);
}

const MAX_DEPTH = 5;

/** The operands to narrow so that an operation gives its low `bits`; null if it must stay wide. */
function operandsToNarrow(value: Value, bits: number, layout: DataLayout): readonly Value[] | null {
  if (!hasOneUse(value)) return null;
  if (is(value, "select")) return [value.ifTrue, value.ifFalse];
  if (!isBinary(value)) return null;
  const { opcode, left, operands } = value;
  if (opcode === "shl" || opcode === "lshr" || opcode === "ashr") {
    if ((shiftAmountOf(value) ?? bits) >= bits) return null;
    return opcode === "shl" || survives(left, bits, opcode === "ashr" ? "sext" : "zext", layout) ? operands : null;
  }
  return ["add", "sub", "mul", "and", "or", "xor"].includes(opcode) ? operands : null;
}

/** Computes a truncated expression in the narrow type, if that takes at most the one `trunc` that there was. */
function narrow(truncation: CastInstruction, edit: Rewriter): Value | null {
  const { value: root, type } = truncation;
  const bits = bitsOf(truncation);
  if (isExtension(root) || is(root, "trunc")) return narrowed(root, type, new Set(), edit);
  if (!isCommonWidth(bits) && isCommonWidth(bitsOf(root))) return null;
  const interior = new Set<Value>();
  const truncationsFor = (value: Value, depth: number): number => {
    if (value.kind === "int" || (isExtension(value) && bitsOf(value.value) <= bits)) return 0;
    const operands = depth < MAX_DEPTH ? operandsToNarrow(value, bits, edit.layout) : null;
    const count = operands?.reduce((sum, operand) => sum + truncationsFor(operand, depth + 1), 0) ?? 2;
    if (count > 1) return 1;
    interior.add(value);
    return count;
  };
  truncationsFor(root, 0);
  return interior.has(root) ? narrowed(root, type, interior, edit) : null;
}

function narrowed(value: Value, type: Type, interior: ReadonlySet<Value>, edit: Rewriter): Value {
  const part = (operand: Value): Value => narrowed(operand, type, interior, edit);
  if (isExtension(value)) return edit.resize(value.opcode, value.value, type);
  if (is(value, "trunc")) return edit.cast("trunc", value.value, type);
  if (interior.has(value)) {
    if (is(value, "select")) return edit.selectLike(value, part(value.ifTrue), part(value.ifFalse));
    if (isBinary(value)) return edit.binary(value.opcode, part(value.left), part(value.right));
  }
  return edit.cast("trunc", value, type);
}

export const integerCasts: Family = {
  statistic: "integer conversions rewritten",
  accepts: (cast) => isInteger(cast) && isInteger(cast.operands[0]!),
  rules: { zext: [rewriteExtension], sext: [rewriteExtension], trunc: [narrow] },
};

function mergeBitcasts({ value, type }: CastInstruction, edit: Rewriter): Value | null {
  if (!is(value, "bitcast") || [value.value, value, { type }].some((each) => each.type.kind === "x86_amx")) return null;
  return edit.cast("bitcast", value.value, type);
}

/** The `x` of `fpext float x to double`, which C writes wherever a `float` meets a library function. */
function promotedIn(value: Value): Value | null {
  const { float, double } = value.type.context;
  const isPromotion = is(value, "fpext") && value.type === double && value.value.type === float;
  return isPromotion && followsIeee(value) ? value.value : null;
}

function convertUnpromoted({ opcode, value, type }: CastInstruction, edit: Rewriter): Value | null {
  const source = promotedIn(value);
  return source && edit.cast(opcode, source, type);
}

function compareUnpromoted({ predicate, left, right, flags }: FloatCompareInstruction, edit: Rewriter): Value | null {
  const [a, b] = [promotedIn(left), promotedIn(right)];
  return a && b && edit.fcmp(predicate, a, b, flags);
}

/** These give the same number in either precision. */
const exactIntrinsic = /^llvm\.(fabs|floor|ceil|trunc|round|roundeven)$/;

function roundUnpromoted(call: CallInstruction, edit: Rewriter): Value | null {
  const name = intrinsicOf(call);
  const argument = call.operands[0]!;
  const source = name !== null && hasOneUse(argument) ? promotedIn(argument) : null;
  if (source === null || !exactIntrinsic.test(name!) || call.bundles.length > 0) return null;
  // The narrow intrinsic may become a call of `floorf`, which must not happen within `floorf`.
  if (`llvm.${edit.fn.name}` === `${name}f`) return null;
  return edit.cast("fpext", edit.intrinsic(name!, [source]), call.type);
}

export const otherCasts: Family = {
  statistic: "other conversions rewritten",
  rules: {
    bitcast: [mergeBitcasts],
    fptrunc: [convertUnpromoted],
    fptosi: [convertUnpromoted],
    fptoui: [convertUnpromoted],
    fcmp: [compareUnpromoted],
    call: [roundUnpromoted],
  },
};
