/** Identities of integer arithmetic. A commutative operation arrives with any constant on the right. */
import { constantOffsetOf, knownBitsOf, rangeOf } from "@wyrm/analyses";
import { maskOf, uniformIntOf } from "@wyrm/analyses/internal";
import {
  type BinaryInstruction,
  type ConstantInt,
  type DataLayout,
  type Flag,
  type Opcode,
  poisonOf,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { areComplements, integerOf, isAllOnes, isOne, isZeroInt, madeBy, otherOperand } from "./patterns.ts";

export function simplifyInteger(instruction: BinaryInstruction, a: Value, b: Value, layout: DataLayout): Value | null {
  const { opcode, type } = instruction;
  switch (opcode) {
    case "add":
      if (isZeroInt(b)) return a;
      if (b.kind === "undef") return b;
      return areComplements(a, b) ? integerOf(type, -1) : (leftOf(a, "sub", b) ?? leftOf(b, "sub", a));
    case "sub":
      return simplifySub(instruction, a, b, layout);
    case "mul":
      if (isZeroInt(b) || b.kind === "undef") return zeroOf(type);
      return isOne(b) ? a : (leftOf(a, "udiv", b, "exact") ?? leftOf(a, "sdiv", b, "exact"));
    case "udiv":
    case "sdiv":
    case "urem":
    case "srem":
      return simplifyDivision(opcode, a, b, layout);
    case "shl":
    case "lshr":
    case "ashr":
      return simplifyShift(opcode, a, b, layout);
    case "and":
    case "or":
      return simplifyLogic(opcode, a, b, layout);
    case "xor":
      if (isZeroInt(b)) return a;
      if (b.kind === "undef") return b;
      if (a === b) return zeroOf(type);
      return otherOperand(a, "xor", b) ?? otherOperand(b, "xor", a);
    default:
      return null;
  }
}

/** The `x` of `x OPCODE right`, if that has the flag. */
function leftOf(value: Value, opcode: Opcode, right: Value, flag?: Flag): Value | null {
  const operation = madeBy(value, opcode);
  if (operation === null || operation.operands[1] !== right) return null;
  return flag === undefined || operation.hasFlag(flag) ? operation.operands[0]! : null;
}

function simplifySub(sub: BinaryInstruction, a: Value, b: Value, layout: DataLayout): Value | null {
  if (isZeroInt(b) || a.kind === "undef") return a;
  if (b.kind === "undef") return b;
  if (a === b || (isZeroInt(a) && sub.hasFlag("nuw"))) return zeroOf(sub.type);
  const inner = madeBy(b, "sub");
  if (inner?.left === a) return inner.right;
  return otherOperand(a, "add", b) ?? distanceBetween(a, b, layout);
}

function pointerIn(value: Value): Value | null {
  const isOperation = value.kind === "instruction" || value.kind === "expression";
  return isOperation && value.opcode === "ptrtoint" ? value.operands[0]! : null;
}

/** The difference of two addresses that lie at constant offsets from one pointer. */
function distanceBetween(a: Value, b: Value, layout: DataLayout): Value | null {
  const [end, start] = [pointerIn(a), pointerIn(b)];
  if (end?.type.kind !== "pointer" || start === null || a.type.kind !== "integer") return null;
  const { addressSpace } = end.type;
  if (layout.isNonIntegral(addressSpace) || a.type.bits > layout.indexBits(addressSpace)) return null;
  const [to, from] = [constantOffsetOf(end, layout), constantOffsetOf(start, layout)];
  return to.base === from.base ? integerOf(a.type, to.offset - from.offset) : null;
}

function simplifyDivision(
  opcode: "udiv" | "sdiv" | "urem" | "srem",
  a: Value,
  b: Value,
  layout: DataLayout,
): Value | null {
  const { type } = a;
  const isSigned = opcode === "sdiv" || opcode === "srem";
  const isRemainder = opcode === "urem" || opcode === "srem";
  const exactly = (quotient: Value): Value => (isRemainder ? zeroOf(type) : quotient);
  if (isZeroInt(b) || b.kind === "undef") return poisonOf(type);
  if (isZeroInt(a) || a.kind === "undef" || (opcode === "srem" && isAllOnes(b))) return zeroOf(type);
  if (isOne(b)) return exactly(a);
  if (a === b) return exactly(integerOf(type, 1));
  const factor = madeBy(a, "mul")?.hasFlag(isSigned ? "nsw" : "nuw") ? otherOperand(a, "mul", b) : null;
  if (factor !== null) return exactly(factor);
  const divisor = rangeOf(b, layout);
  const limit = isSigned ? divisor.signedMin : divisor.unsignedMin;
  if (limit <= 0n) return null;
  const { signedMin, signedMax, unsignedMax } = rangeOf(a, layout);
  const isSmaller = isSigned ? -limit < signedMin && signedMax < limit : unsignedMax < limit;
  return isSmaller ? (isRemainder ? a : zeroOf(type)) : null;
}

function simplifyShift(opcode: "shl" | "lshr" | "ashr", a: Value, b: Value, layout: DataLayout): Value | null {
  const { type } = a;
  const amount = uniformIntOf(b);
  if (b.kind === "undef" || (amount !== null && amount.unsigned >= amount.type.bits)) return poisonOf(type);
  if (isZeroInt(a) || isZeroInt(b) || (opcode === "ashr" && isAllOnes(a))) return a;
  if (a.kind === "undef") return zeroOf(type);
  if (opcode === "shl") return leftOf(a, "lshr", b, "exact") ?? leftOf(a, "ashr", b, "exact");
  const unshifted = leftOf(a, "shl", b, opcode === "lshr" ? "nuw" : "nsw");
  if (unshifted !== null || amount === null) return unshifted;
  const { unsignedMax, signedMin, signedMax } = rangeOf(a, layout);
  if (unsignedMax >> amount.unsigned === 0n) return zeroOf(type);
  return opcode === "ashr" && signedMin >= -1n && signedMax <= 0n ? a : null;
}

function simplifyLogic(opcode: "and" | "or", a: Value, b: Value, layout: DataLayout): Value | null {
  const isAnd = opcode === "and";
  const dual = isAnd ? "or" : "and";
  if (a === b || (isAnd ? isAllOnes(b) : isZeroInt(b))) return a;
  if (isAnd ? isZeroInt(b) : isAllOnes(b)) return b;
  if (b.kind === "undef" || areComplements(a, b)) return integerOf(a.type, isAnd ? 0 : -1);
  if (otherOperand(a, opcode, b) !== null || otherOperand(b, dual, a) !== null) return a;
  if (otherOperand(b, opcode, a) !== null || otherOperand(a, dual, b) !== null) return b;
  const mask = uniformIntOf(b);
  return mask === null ? null : simplifyMask(isAnd, a, mask, layout);
}

function simplifyMask(isAnd: boolean, value: Value, mask: ConstantInt, layout: DataLayout): Value | null {
  const { zeros, ones } = knownBitsOf(value, layout);
  const [set, clear] = [mask.unsigned, maskOf(mask.type.bits) ^ mask.unsigned];
  const [forced, kept] = isAnd ? [clear, set] : [set, clear];
  if ((kept & ~(zeros | ones)) === 0n) return integerOf(value.type, isAnd ? ones & set : ones | set);
  return (forced & ~(isAnd ? zeros : ones)) === 0n ? value : null;
}
