/** Shifts and masks that only move bits around become a rotation or a byte swap. */
import { intrinsicOf } from "@wyrm/analyses";
import { type BinaryInstruction, isBinary, type Value } from "@wyrm/ir-core";
import { bitsOf, is, isInt, isInteger, negatedIn, shiftAmountOf, withConstant } from "../../simplify/patterns.ts";
import type { Family, Rewriter } from "./rewriter.ts";

/** How far `amount` rotates, if a shift the other way by `rest` brings in just the bits that it pushes out. */
function rotationBy(amount: Value, rest: Value): Value | null {
  const bits = bitsOf(amount);
  if (amount.kind === "int" && rest.kind === "int")
    return amount.unsigned + rest.unsigned === BigInt(bits) ? amount : null;
  if (is(rest, "sub")) return isInt(rest.left, bits) && rest.right === amount ? amount : null;
  const unmasked = (value: Value): Value | null => {
    const mask = withConstant(value, "and");
    return mask !== null && isInt(mask.right, bits - 1) ? mask.left : null;
  };
  const negation = (bits & (bits - 1)) === 0 ? unmasked(rest) : null;
  const distance = negation && negatedIn(negation);
  return distance === amount || distance === unmasked(amount) ? distance : null;
}

function findRotation({ left, right }: BinaryInstruction, edit: Rewriter): Value | null {
  const [up, down] = is(left, "shl") ? [left, right] : [right, left];
  if (!is(up, "shl") || !is(down, "lshr") || up.left !== down.left) return null;
  const leftward = rotationBy(up.right, down.right);
  const amount = leftward ?? rotationBy(down.right, up.right);
  return amount && edit.intrinsic(leftward ? "llvm.fshl" : "llvm.fshr", [up.left, up.left, amount]);
}

/** Where one byte of a result comes from: a byte of another value, or null for zero. */
type ByteSource = readonly [value: Value, index: number] | null;

/** How many steps the search for all the bytes of a result may take. */
const BUDGET = 400;
const MAX_DEPTH = 12;

/** Follows one byte back. It stops at a value that does more than move it, and when the budget is spent. */
function traceByte(value: Value, index: number, budget: { left: number }, depth: number): ByteSource {
  const size = bitsOf(value) / 8;
  if (index < 0 || index >= size) return null;
  const here: ByteSource = [value, index];
  if (value.kind !== "instruction" || depth > MAX_DEPTH || budget.left-- <= 0) return here;
  const from = (operand: Value, at: number): ByteSource => traceByte(operand, at, budget, depth + 1);
  if (value.opcode === "zext") return bitsOf(value.value) % 8 === 0 ? from(value.value, index) : here;
  if (intrinsicOf(value) === "llvm.bswap") return from(value.operands[0]!, size - 1 - index);
  if (!isBinary(value)) return here;
  const { opcode, left, right } = value;
  if (opcode === "or") {
    const [a, b] = [from(left, index), from(right, index)];
    return a !== null && b !== null ? here : (a ?? b);
  }
  if (opcode === "and" && right.kind === "int") {
    const mask = (right.unsigned >> BigInt(8 * index)) & 0xffn;
    return mask === 0n ? null : mask === 0xffn ? from(left, index) : here;
  }
  const amount = opcode === "shl" || opcode === "lshr" ? shiftAmountOf(value) : null;
  if (amount === null || amount % 8n !== 0n) return here;
  return from(left, index + Number(opcode === "shl" ? -amount : amount) / 8);
}

function findByteSwap(root: BinaryInstruction, edit: Rewriter): Value | null {
  const size = bitsOf(root) / 8;
  if (size !== 2 && size !== 4 && size !== 8) return null;
  const budget = { left: BUDGET };
  let source: Value | null = null;
  for (let index = 0; index < size; index++) {
    const byte = traceByte(root, index, budget, 0);
    if (byte === null || byte[1] !== size - 1 - index || byte[0] !== (source ?? byte[0])) return null;
    source = byte[0];
  }
  return edit.intrinsic("llvm.bswap", [source!]);
}

export const permutations: Family = {
  statistic: "rotations and byte swaps found",
  accepts: isInteger,
  rules: { or: [findByteSwap, findRotation] },
};
