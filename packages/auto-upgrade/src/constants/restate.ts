/**
 * Says with the expressions that remain what a removed one said, for the places where no instruction can stand.
 *
 *   udiv (sizeof [6 x i32], 4)                  6
 *   or (ptrtoint @aligned, 1)                   add (ptrtoint @aligned, 1)
 *   zext (i32 ptrtoint @g to i64)               ptrtoint @g to i64, if pointers have 32 bits
 */
import {
  type Constant,
  type ConstantExpression,
  constantInt,
  type DataLayout,
  type IntegerType,
  type Opcode,
  type Type,
} from "@wyrm/ir-core";
import { bitLength, constantMapper, foldOperation, rebuildConstant } from "@wyrm/ir-core/internal";
import { foldWithLayout, knownLowBits, widthOf } from "./layout-folding.ts";
import { expressionSearch, isRemoved } from "./removed.ts";

/** Text spells a shared operand out each time, so a product is written as a sum only up to this many terms. */
const MAX_TERMS = 16;

/** A function that restates what it can of a well-typed constant. Parts that LLVM 22 has are left as they are. */
export function restater(layout: DataLayout): (constant: Constant) => Constant {
  const findRemoved = expressionSearch(isRemoved);
  const termCounts = new Map<Constant, number>();
  const termsIn = (constant: Constant): number => {
    const count = termCounts.get(constant) ?? (constant.operands.reduce((sum, part) => sum + termsIn(part), 0) || 1);
    termCounts.set(constant, count);
    return count;
  };
  const evaluate = constantMapper((constant, operands) => {
    if (constant.kind !== "expression") return rebuildConstant(constant, operands);
    const folded =
      foldOperation(constant.opcode, constant.type, operands, constant) ?? rebuildConstant(constant, operands);
    if (folded.kind !== "expression") return folded;
    const restated = foldWithLayout(folded, layout) ?? restateOperation(folded, layout);
    return restated !== null && termsIn(restated) <= termsIn(folded) + 4 * MAX_TERMS ? restated : folded;
  });
  return constantMapper((constant, operands) => {
    if (constant.kind !== "expression") return rebuildConstant(constant, operands);
    return findRemoved(constant) === null ? constant : evaluate(constant);
  });
}

/** For opcodes that LLVM 22 has, which always give a constant. */
function build(opcode: Opcode, type: Type, ...operands: Constant[]): Constant {
  return foldOperation(opcode, type, operands)!;
}

function restateOperation({ opcode, type, operands }: ConstantExpression, layout: DataLayout): Constant | null {
  if (type.kind !== "integer") return null;
  const [value, other] = operands as [Constant, Constant?];
  if (opcode === "zext") return zeroExtended(value, type, layout);
  if (opcode === "sext") {
    const extended = zeroExtended(value, type, layout);
    const sign = constantInt(type, 1n << BigInt((value.type as IntegerType).bits - 1));
    return extended && build("sub", type, build("xor", type, extended, sign), sign);
  }
  if (other?.kind !== "int") return null;
  const number = other.unsigned;
  switch (opcode) {
    case "mul":
      return product(value, other.signed);
    case "shl":
      return number < bitLength(BigInt(MAX_TERMS)) ? product(value, 1n << number) : null;
    case "urem":
      return (number & (number - 1n)) === 0n ? masked(value, number - 1n, layout) : null;
    case "and":
      return masked(value, number, layout);
    case "or": {
      const rest = masked(value, BigInt.asUintN(type.bits, ~number), layout);
      return rest && build("add", type, rest, other);
    }
    default:
      return null;
  }
}

function product(value: Constant, factor: bigint): Constant | null {
  if (factor < -MAX_TERMS || factor > MAX_TERMS) return null;
  let sum: Constant = constantInt(value.type as IntegerType, 0);
  for (let i = Math.abs(Number(factor)); i > 0; i--) sum = build(factor < 0n ? "sub" : "add", value.type, sum, value);
  return sum;
}

/** `ptrtoint` and `inttoptr` extend with zeros, and are the only casts left that do. */
function zeroExtended(value: Constant, type: IntegerType, layout: DataLayout): Constant | null {
  const { bits, context } = value.type as IntegerType;
  const pointer = value.kind === "expression" && value.opcode === "ptrtoint" ? value.operands[0]! : null;
  if (pointer !== null && bits >= layout.sizeInBits(pointer.type)) return build("ptrtoint", type, pointer);
  if (bits > (widthOf(context.ptr, layout) ?? 0)) return null;
  return build("ptrtoint", type, build("inttoptr", context.ptr, value));
}

/** `value & mask`, if the bits that alignment leaves open are kept or cleared in one run. */
function masked(value: Constant, mask: bigint, layout: DataLayout): Constant | null {
  const type = value.type as IntegerType;
  const known = knownLowBits(value, layout);
  const open = mask & ~known.mask;
  const keptKnown = constantInt(type, known.value & mask);
  if (open === 0n) return keptKnown;
  const lowest = open & -open;
  if (((open + lowest) & open) !== 0n) return null;
  const lowBits = (count: number): Constant | null => {
    if (count === type.bits) return value;
    if (count <= bitLength(known.mask)) return constantInt(type, BigInt.asUintN(count, known.value));
    return zeroExtended(build("trunc", type.context.integerType(count), value), type, layout);
  };
  const [upTo, below] = [lowBits(bitLength(open)), lowBits(bitLength(lowest) - 1)];
  return upTo && below && build("add", type, build("sub", type, upTo, below), keptKnown);
}
