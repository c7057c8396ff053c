/** Which bits of a value are sure to be clear or set. */
import { type DataLayout, type Instruction, scalarTypeOf, type Value } from "@wyrm/ir-core";
import { alignAt } from "./alignment.ts";
import {
  alternativesOf,
  depthBelow,
  MAX_DEPTH,
  maskOf,
  significantBits,
  trailingOnes,
  uniformIntOf,
} from "./integers.ts";
import type { ValueRange } from "./range.ts";
import { rangeAt, widthOf } from "./ranges.ts";
import { recurrenceOf } from "./recurrences.ts";
import { isWellDefined } from "./well-defined.ts";

/** Two masks that are not negative, fit the value's width and share no bit. */
export interface KnownBits {
  readonly zeros: bigint;
  readonly ones: bigint;
}

const UNKNOWN: KnownBits = { zeros: 0n, ones: 0n };

/**
 * The known bits of an integer or a pointer, or those common to the lanes of a vector of integers. They hold unless
 * the value is poison, and for whatever an `undef` in it turns out to be.
 */
export function knownBitsOf(value: Value, layout: DataLayout): KnownBits {
  return knownBitsAt(value, layout, 0);
}

export function knownBitsAt(value: Value, layout: DataLayout, depth: number): KnownBits {
  const constant = uniformIntOf(value);
  if (constant !== null) {
    const ones = constant.unsigned;
    return { zeros: maskOf(constant.type.bits) ^ ones, ones };
  }
  const { type } = value;
  if (type.kind === "pointer" && !layout.isNonIntegral(type.addressSpace)) {
    return { zeros: BigInt(alignAt(value, layout, depth) - 1) & maskOf(widthOf(type, layout)), ones: 0n };
  }
  const scalar = scalarTypeOf(type);
  if (scalar.kind !== "integer") return UNKNOWN;
  const known = depth < MAX_DEPTH ? bitsFromOperands(value, scalar.bits, layout, depth) : null;
  if (known === null) return bitsOfRange(rangeAt(value, layout, depth));
  // A contradiction means poison, of which anything may be said.
  return (known.zeros & known.ones) === 0n ? known : UNKNOWN;
}

/** All that lie between two bounds share the leading bits on which those agree. */
function bitsOfRange({ bits, unsignedMin, unsignedMax }: ValueRange): KnownBits {
  if (unsignedMin === 0n && unsignedMax === maskOf(bits)) return UNKNOWN;
  const shared = maskOf(bits) ^ maskOf(significantBits(unsignedMin ^ unsignedMax));
  return { zeros: shared & ~unsignedMin, ones: shared & unsignedMin };
}

/** Null where the range says all that is known. */
function bitsFromOperands(value: Value, bits: number, layout: DataLayout, depth: number): KnownBits | null {
  const recurrence = value.kind === "instruction" ? recurrenceOf(value) : null;
  if (recurrence !== null) {
    const { start, update, step } = recurrence;
    const { zeros, ones } = bitsOfRange(rangeAt(value, layout, depth));
    if (update.opcode !== "add" && update.opcode !== "sub") return { zeros, ones };
    const low = trailingOnes(knownBitsAt(start, layout, depth + 1).zeros & ~step.unsigned);
    return { zeros: zeros | maskOf(low), ones };
  }
  const alternatives = alternativesOf(value);
  if (alternatives === null) return value.kind === "instruction" ? bitsOfResult(value, bits, layout, depth) : null;
  let [zeros, ones] = [maskOf(bits), maskOf(bits)];
  for (const alternative of alternatives) {
    const known = knownBitsAt(alternative, layout, depthBelow(value, depth));
    zeros &= known.zeros;
    ones &= known.ones;
    if (zeros === 0n && ones === 0n) break;
  }
  return { zeros, ones };
}

function bitsOfResult(instruction: Instruction, bits: number, layout: DataLayout, depth: number): KnownBits | null {
  const { opcode, operands } = instruction;
  const operand = (index: number): KnownBits => knownBitsAt(operands[index]!, layout, depth + 1);
  const mask = maskOf(bits);
  switch (opcode) {
    case "and":
    case "or":
    case "xor":
      return bitsOfLogic(opcode, operand(0), operand(1));
    case "add":
    case "sub":
      return bitsOfSum(instruction, bits, operand(0), operand(1));
    case "mul":
      return bitsOfProduct(instruction, bits, operand(0), operand(1));
    case "shl":
    case "lshr":
    case "ashr":
      return bitsOfShift(opcode, bits, operand(0), operand(1));
    case "trunc":
    case "zext":
    case "ptrtoint": {
      const { zeros, ones } = operand(0);
      return { zeros: (zeros | ~maskOf(widthOf(operands[0]!.type, layout))) & mask, ones: ones & mask };
    }
    case "sext": {
      const { zeros, ones } = operand(0);
      const from = widthOf(operands[0]!.type, layout);
      return { zeros: BigInt.asIntN(from, zeros) & mask, ones: BigInt.asIntN(from, ones) & mask };
    }
    case "freeze":
      return isWellDefined(operands[0]!) ? operand(0) : UNKNOWN;
    default:
      return null;
  }
}

function bitsOfLogic(opcode: "and" | "or" | "xor", a: KnownBits, b: KnownBits): KnownBits {
  if (opcode === "and") return { zeros: a.zeros | b.zeros, ones: a.ones & b.ones };
  if (opcode === "or") return { zeros: a.zeros & b.zeros, ones: a.ones | b.ones };
  return { zeros: (a.zeros & b.zeros) | (a.ones & b.ones), ones: (a.zeros & b.ones) | (a.ones & b.zeros) };
}

/** A carry is known where the least and the greatest sum agree on it. `a - b` is `a + ~b + 1`. */
function bitsOfSum(instruction: Instruction, bits: number, a: KnownBits, right: KnownBits): KnownBits {
  if (a === UNKNOWN || right === UNKNOWN) return UNKNOWN;
  const isSub = instruction.opcode === "sub";
  const b = isSub ? { zeros: right.ones, ones: right.zeros } : right;
  const carry = isSub ? 1n : 0n;
  const [low, high] = [a.ones + b.ones + carry, ~a.zeros + ~b.zeros + carry];
  const unsureCarries = low ^ a.ones ^ b.ones ^ high ^ a.zeros ^ b.zeros;
  const sure = (a.zeros | a.ones) & (b.zeros | b.ones) & ~unsureCarries;
  const keptSign = instruction.hasFlag("nsw") ? maskOf(bits - 1) + 1n : 0n;
  return { zeros: (~low & sure) | (a.zeros & b.zeros & keptSign), ones: (low & sure) | (a.ones & b.ones & keptSign) };
}

function bitsOfProduct(instruction: Instruction, bits: number, a: KnownBits, b: KnownBits): KnownBits {
  const mask = maskOf(bits);
  const low = maskOf(Math.min(bits, trailingOnes(a.zeros) + trailingOnes(b.zeros)));
  const high = mask & ~maskOf(significantBits((mask ^ a.zeros) * (mask ^ b.zeros)));
  const sign = instruction.hasFlag("nsw") ? a.zeros & b.zeros & ~maskOf(bits - 1) : 0n;
  return { zeros: low | high | sign, ones: a.ones & b.ones & 1n };
}

function bitsOfShift(opcode: "shl" | "lshr" | "ashr", bits: number, value: KnownBits, amount: KnownBits): KnownBits {
  const mask = maskOf(bits);
  const by = amount.ones;
  if (by >= bits) return UNKNOWN;
  let { zeros, ones } = value;
  if ((amount.zeros | by) !== mask) {
    // The shift is by `by` or more, so only the run of equal bits at the end that it fills is sure to last.
    const leading = (known: bigint): bigint => mask ^ maskOf(significantBits(mask ^ known));
    zeros = opcode === "shl" ? maskOf(trailingOnes(zeros)) : leading(zeros);
    ones = opcode === "ashr" ? leading(ones) : 0n;
  }
  if (opcode === "shl") return { zeros: ~(~zeros << by) & mask, ones: (ones << by) & mask };
  if (opcode === "lshr") return { zeros: mask ^ ((mask ^ zeros) >> by), ones: ones >> by };
  return { zeros: (BigInt.asIntN(bits, zeros) >> by) & mask, ones: (BigInt.asIntN(bits, ones) >> by) & mask };
}
