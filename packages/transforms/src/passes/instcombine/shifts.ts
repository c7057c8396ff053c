/** Pairs of shifts become one shift, with a mask if bits were lost. */
import { maskOf } from "@wyrm/analyses/internal";
import { type BinaryInstruction, type BinaryOpcode, isBinary, type Value, zeroOf } from "@wyrm/ir-core";
import {
  bitsOf,
  hasOneUse,
  is,
  isInteger,
  isNonNegative,
  sharedFlags,
  shiftAmountOf,
  withConstant,
} from "../../simplify/patterns.ts";
import type { Family, Rewriter } from "./rewriter.ts";

const isShift = (opcode: BinaryOpcode): boolean => opcode === "shl" || opcode === "lshr" || opcode === "ashr";

function mergeShifts(outer: BinaryInstruction, edit: Rewriter): Value | null {
  const inner = outer.left;
  if (!isBinary(inner) || !isShift(inner.opcode)) return null;
  const [first, second] = [shiftAmountOf(inner), shiftAmountOf(outer)];
  if (first === null || second === null) return null;
  const { opcode, type } = outer;
  const bits = bitsOf(outer);
  const source = inner.left;
  if (inner.opcode === opcode) {
    if (first + second < bits) return edit.binary(opcode, source, first + second, sharedFlags(outer.flags, inner));
    return opcode === "ashr" ? edit.binary(opcode, source, BigInt(bits - 1)) : zeroOf(type);
  }
  if (opcode !== "shl" && inner.opcode !== "shl") return null;

  // The shifts go opposite ways, and the longer one decides.
  const net = (keepsFlags: boolean): Value => {
    if (first === second) return source;
    const [longer, amount] = first > second ? [inner, first - second] : [outer, second - first];
    return edit.binary(longer.opcode, source, amount, keepsFlags ? longer.flags : []);
  };
  if (inner.hasFlag(opcode === "shl" ? "exact" : opcode === "lshr" ? "nuw" : "nsw")) return net(true);
  if (opcode === "ashr") {
    const restoresSign = first === second && is(source, "zext") && BigInt(bits - bitsOf(source.value)) === first;
    return restoresSign ? edit.cast("sext", source.value, type) : null;
  }
  if (first !== second && !hasOneUse(inner)) return null;
  return edit.binary("and", net(false), opcode === "shl" ? -1n << second : maskOf(bits) >> second);
}

function shiftProduct(shift: BinaryInstruction, edit: Rewriter): Value | null {
  const product = withConstant(shift.left, "mul");
  const amount = shiftAmountOf(shift);
  if (product === null || amount === null || !hasOneUse(product)) return null;
  return edit.binary("mul", product.left, product.right.signed << amount);
}

function dropSign({ left, right, flags }: BinaryInstruction, edit: Rewriter): Value | null {
  return isNonNegative(left, edit.layout) ? edit.binary("lshr", left, right, flags) : null;
}

export const shifts: Family = {
  statistic: "shifts rewritten",
  accepts: isInteger,
  rules: { shl: [mergeShifts, shiftProduct], lshr: [mergeShifts], ashr: [mergeShifts, dropSign] },
};
