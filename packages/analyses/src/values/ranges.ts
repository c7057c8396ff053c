/** Bounds of integer values. Bitwise operations are left to `known-bits.ts`, which leaves the rest to this file. */
import {
  type BinaryInstruction,
  type DataLayout,
  type Instruction,
  isBinary,
  scalarTypeOf,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { intrinsicOf } from "../calls.ts";
import { factsOf } from "./facts.ts";
import { alternativesOf, depthBelow, greatest, least, MAX_DEPTH, maskOf, uniformIntOf } from "./integers.ts";
import { knownBitsAt } from "./known-bits.ts";
import {
  boundsOf,
  exactBounds,
  fullRange,
  intersectRanges,
  rangeBetween,
  uniteRanges,
  type ValueRange,
} from "./range.ts";
import { type Recurrence, recurrenceOf } from "./recurrences.ts";

/** The width of a scalar, or of a vector's lanes. */
export function widthOf(type: Type, layout: DataLayout): number {
  return type.kind === "integer" ? type.bits : layout.sizeInBits(scalarTypeOf(type));
}

/**
 * Bounds of an integer, or of every lane of a vector of them. They hold unless the value is poison, and for whatever
 * an `undef` in it turns out to be.
 */
export function rangeOf(value: Value, layout: DataLayout): ValueRange {
  return rangeAt(value, layout, 0);
}

export function rangeAt(value: Value, layout: DataLayout, depth: number): ValueRange {
  const bits = widthOf(value.type, layout);
  const constant = uniformIntOf(value);
  if (constant !== null) {
    const { signed, unsigned } = constant;
    return { bits, unsignedMin: unsigned, unsignedMax: unsigned, signedMin: signed, signedMax: signed };
  }
  const stated = factsOf(value).range ?? fullRange(bits);
  if (depth >= MAX_DEPTH || scalarTypeOf(value.type).kind !== "integer") return stated;
  const recurrence = value.kind === "instruction" ? recurrenceOf(value) : null;
  if (recurrence !== null) return rangeOfRecurrence(recurrence, rangeAt(recurrence.start, layout, depth + 1));
  const alternatives = alternativesOf(value);
  if (alternatives !== null) return rangeOfAny(alternatives, layout, depthBelow(value, depth));
  return value.kind === "instruction" ? intersectRanges(stated, rangeOfResult(value, bits, layout, depth)) : stated;
}

function rangeOfAny(values: readonly Value[], layout: DataLayout, depth: number): ValueRange {
  let united: ValueRange | null = null;
  for (const value of values) {
    const range = rangeAt(value, layout, depth);
    if (range === fullRange(range.bits)) return range;
    united = united === null ? range : uniteRanges(united, range);
  }
  return united!;
}

/** A value that moves one way and cannot wrap stays on that side of its start. */
function rangeOfRecurrence({ update, step }: Recurrence, start: ValueRange): ValueRange {
  const { bits } = start;
  const { opcode } = update;
  const full = fullRange(bits);
  if (opcode === "lshr" || opcode === "udiv" || opcode === "and") return rangeBetween(bits, 0n, start.unsignedMax);
  if (opcode !== "add" && opcode !== "sub") return full;
  const beyondStart = (isSigned: boolean, rises: boolean): ValueRange => {
    const [min, max] = boundsOf(start, isSigned);
    const [lowest, highest] = boundsOf(full, isSigned);
    return rises ? rangeBetween(bits, min, highest) : rangeBetween(bits, lowest, max);
  };
  return intersectRanges(
    update.hasFlag("nuw") ? beyondStart(false, opcode === "add") : full,
    update.hasFlag("nsw") ? beyondStart(true, (opcode === "add") === step.compact >= 0) : full,
  );
}

function rangeOfResult(instruction: Instruction, bits: number, layout: DataLayout, depth: number): ValueRange {
  const operand = (index: number): ValueRange => rangeAt(instruction.operands[index]!, layout, depth + 1);
  switch (instruction.opcode) {
    case "and":
    case "or":
    case "xor":
    case "shl":
    case "freeze": {
      const { zeros, ones } = knownBitsAt(instruction, layout, depth);
      return rangeOfBits(bits, zeros, ones);
    }
    case "zext":
      return resized(operand(0), bits, false);
    case "sext":
      return resized(operand(0), bits, true);
    case "trunc": {
      const wide = operand(0);
      return intersectRanges(resized(wide, bits, false), resized(wide, bits, true));
    }
    case "call":
      return rangeOfIntrinsic(intrinsicOf(instruction), bits, operand);
    default:
      return isBinary(instruction) ? rangeOfArithmetic(instruction, operand(0), operand(1)) : fullRange(bits);
  }
}

/** The bounds of a range under one reading, at another width. */
function resized(range: ValueRange, bits: number, isSigned: boolean): ValueRange {
  return isSigned
    ? rangeBetween(bits, range.signedMin, range.signedMax)
    : rangeBetween(bits, range.unsignedMin, range.unsignedMax);
}

function rangeOfBits(bits: number, zeros: bigint, ones: bigint): ValueRange {
  const unsignedMax = maskOf(bits) & ~zeros;
  const sign = maskOf(bits - 1) + 1n;
  if (((zeros | ones) & sign) !== 0n || (zeros | ones) === 0n) return rangeBetween(bits, ones, unsignedMax);
  return { bits, unsignedMin: ones, unsignedMax, signedMin: ones - sign, signedMax: unsignedMax - sign };
}

function rangeOfArithmetic(instruction: BinaryInstruction, a: ValueRange, b: ValueRange): ValueRange {
  const { bits } = a;
  const { opcode } = instruction;
  const full = fullRange(bits);
  switch (opcode) {
    case "add":
    case "sub":
    case "mul": {
      // With nothing known of either side, even a promise not to wrap leaves every result possible.
      if (a === full && b === full && bits > 1) return full;
      const under = (isSigned: boolean): ValueRange => {
        const [min, max] = exactBounds(opcode, a, b, isSigned);
        if (!instruction.hasFlag(isSigned ? "nsw" : "nuw")) return rangeBetween(bits, min, max);
        const [lowest, highest] = boundsOf(full, isSigned);
        return rangeBetween(bits, greatest(min, lowest), least(max, highest));
      };
      return intersectRanges(under(false), under(true));
    }
    case "udiv":
      if (b.unsignedMax === 0n) return full;
      return rangeBetween(bits, a.unsignedMin / b.unsignedMax, a.unsignedMax / greatest(b.unsignedMin, 1n));
    case "urem":
      return rangeBetween(bits, 0n, least(a.unsignedMax, b.unsignedMax - 1n));
    case "sdiv": {
      if (b.signedMin < 0n) return full;
      const divisor = greatest(b.signedMin, 1n);
      return rangeBetween(bits, least(a.signedMin / divisor, 0n), greatest(a.signedMax / divisor, 0n));
    }
    case "srem": {
      const limit = greatest(-b.signedMin, b.signedMax) - 1n;
      return rangeBetween(bits, greatest(least(a.signedMin, 0n), -limit), least(greatest(a.signedMax, 0n), limit));
    }
    case "lshr":
    case "ashr": {
      const [min, max] = boundsOf(a, opcode === "ashr");
      const [near, far] = [least(b.unsignedMin, BigInt(bits)), least(b.unsignedMax, BigInt(bits))];
      return rangeBetween(bits, least(min >> near, min >> far), greatest(max >> near, max >> far));
    }
    default:
      return full;
  }
}

function rangeOfIntrinsic(name: string | null, bits: number, operand: (index: number) => ValueRange): ValueRange {
  switch (name) {
    case "llvm.ctpop":
    case "llvm.ctlz":
    case "llvm.cttz":
      return rangeBetween(bits, 0n, BigInt(name !== "llvm.ctpop" && operand(1).unsignedMin === 1n ? bits - 1 : bits));
    case "llvm.abs": {
      const { signedMin, signedMax } = operand(0);
      const limit = maskOf(operand(1).unsignedMin === 1n ? bits - 1 : bits);
      return rangeBetween(bits, 0n, least(greatest(-signedMin, signedMax), limit));
    }
    case "llvm.smin":
    case "llvm.smax":
    case "llvm.umin":
    case "llvm.umax": {
      const isSigned = name.startsWith("llvm.s");
      const pick = name.endsWith("min") ? least : greatest;
      const [a, b] = [boundsOf(operand(0), isSigned), boundsOf(operand(1), isSigned)];
      return rangeBetween(bits, pick(a[0], b[0]), pick(a[1], b[1]));
    }
    case "llvm.usub.sat":
      return rangeBetween(bits, 0n, operand(0).unsignedMax);
    case "llvm.scmp":
    case "llvm.ucmp":
      return rangeBetween(bits, -1n, 1n);
    default:
      return fullRange(bits);
  }
}
