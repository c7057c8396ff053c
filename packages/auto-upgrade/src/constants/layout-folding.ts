/** The folding that needs a data layout: sizes, offsets, distances and comparisons within one object, and lanes. */
import {
  type Constant,
  type ConstantExpression,
  constantAggregate,
  constantFloatBits,
  constantInt,
  type DataLayout,
  type IntegerType,
  isZero,
  memberOf,
  scalarTypeOf,
  type Type,
  zeroOf,
} from "@wyrm/ir-core";
import { foldOperation } from "@wyrm/ir-core/internal";
import { offsetOf } from "./offsets.ts";

/** A pointer or an integer as an address plus bytes. A null `base` is address zero. */
interface Displacement {
  readonly base: Constant | null;
  readonly offset: bigint;
  /** Whether it stays inside the object at `base`, so that the sum does not wrap. */
  readonly isInBounds: boolean;
}

const MAX_REINTERPRETED_BITS = 1 << 13;

/** The width of a plain number that a pointer or an integer is, or null. */
export function widthOf(type: Type, layout: DataLayout): number | null {
  if (type.kind !== "pointer") return type.kind === "integer" ? type.bits : null;
  const bits = layout.pointerBits(type.addressSpace);
  return layout.isNonIntegral(type.addressSpace) || bits !== layout.indexBits(type.addressSpace) ? null : bits;
}

/** The sum holds in the width of the constant's own type. */
function displacementOf(constant: Constant, layout: DataLayout): Displacement {
  const itself = { base: constant, offset: 0n, isInBounds: true };
  const width = widthOf(constant.type, layout);
  if (width === null) return itself;
  if (constant.kind === "int" || isZero(constant)) {
    return { base: null, offset: constant.kind === "int" ? constant.unsigned : 0n, isInBounds: true };
  }
  if (constant.kind !== "expression") return itself;
  const [first, ...rest] = constant.operands as [Constant, ...Constant[]];
  const moved = (bytes: bigint | null, isInBounds: boolean): Displacement => {
    if (bytes === null) return itself;
    const inner = displacementOf(first, layout);
    return { base: inner.base, offset: inner.offset + bytes, isInBounds: isInBounds && inner.isInBounds };
  };
  switch (constant.opcode) {
    case "getelementptr":
      return moved(offsetOf(constant.sourceType!, rest, layout), constant.flags.includes("inbounds"));
    case "add":
    case "sub":
      return rest[0]?.kind === "int" ? moved(rest[0].signed * (constant.opcode === "add" ? 1n : -1n), false) : itself;
    case "trunc":
    case "ptrtoint":
    case "inttoptr": {
      const from = widthOf(first.type, layout);
      if (from === null) return itself;
      if (from >= width) return moved(0n, from === width);
      const inner = displacementOf(first, layout);
      return inner.base === null ? { ...inner, offset: BigInt.asUintN(from, inner.offset) } : itself;
    }
    default:
      return itself;
  }
}

/** The low bits of an integer that the alignment of a global settles: how many, and their value. */
export function knownLowBits(constant: Constant, layout: DataLayout): { mask: bigint; value: bigint } {
  const { base, offset } = displacementOf(constant, layout);
  // The low bits of a function's address may select an instruction set.
  const mask = base?.kind === "variable" && base.align > 0 ? BigInt(base.align) - 1n : 0n;
  return { mask, value: offset & mask };
}

/** The number or the truth value that a well-typed expression has under `layout`, or null. */
export function foldWithLayout(expression: ConstantExpression, layout: DataLayout): Constant | null {
  const { opcode, type } = expression;
  if (opcode === "bitcast") return reinterpret(expression.operands[0]!, type, layout);
  if (type.kind !== "integer") return null;
  if (opcode === "icmp") return compare(expression, layout);
  const { base, offset } = displacementOf(expression, layout);
  if (base === null) return constantInt(type, offset);
  if (opcode !== "sub") return null;
  const [left, right] = expression.operands.map((operand) => displacementOf(operand, layout));
  return left!.base === right!.base ? constantInt(type, left!.offset - right!.offset) : null;
}

function compare({ type, operands, predicate }: ConstantExpression, layout: DataLayout): Constant | null {
  const width = widthOf(operands[0]!.type, layout);
  if (width === null) return null;
  const [left, right] = operands.map((operand) => displacementOf(operand, layout)) as [Displacement, Displacement];
  const isEquality = predicate === "eq" || predicate === "ne";
  const keepsOrder = left.isInBounds && right.isInBounds && predicate!.startsWith("u");
  if (left.base === right.base && (left.base === null || isEquality || keepsOrder)) {
    const number = type.context.integerType(width);
    // Offsets from an object are signed, so a bias puts them in unsigned order.
    const bias = left.base === null ? 0n : 1n << BigInt(width - 1);
    const offsets = [left, right].map(({ offset }) => constantInt(number, offset + bias));
    return foldOperation("icmp", type, offsets, { predicate });
  }
  // Two whole addresses, or one and zero, compare as the pointers do.
  const pointer = (left.base ?? right.base)!.type;
  const isWhole = ({ base, offset, isInBounds }: Displacement): boolean =>
    offset === 0n && isInBounds && (base === null || base.type === pointer);
  if (pointer.kind !== "pointer" || !isWhole(left) || !isWhole(right)) return null;
  return foldOperation("icmp", type, [left.base ?? zeroOf(pointer), right.base ?? zeroOf(pointer)], { predicate });
}

function reinterpret(value: Constant, type: Type, layout: DataLayout): Constant | null {
  const isPlain = (each: Type): boolean =>
    ["integer", "float"].includes(scalarTypeOf(each).kind) &&
    scalarTypeOf(each) !== each.context.ppc_fp128 &&
    !(each.kind === "vector" && each.isScalable);
  if (!isPlain(value.type) || !isPlain(type) || layout.sizeInBits(type) > MAX_REINTERPRETED_BITS) return null;
  const laneShifts = (each: Type): bigint[] => {
    const length = each.kind === "vector" ? each.length : 1;
    const { bits } = scalarTypeOf(each) as IntegerType;
    return Array.from({ length }, (_, lane) => BigInt(bits * (layout.isBigEndian ? length - 1 - lane : lane)));
  };
  let pattern = 0n;
  for (const [index, shift] of laneShifts(value.type).entries()) {
    const lane = value.type.kind === "vector" ? memberOf(value, index) : value;
    if (lane?.kind !== "int" && lane?.kind !== "float") return null;
    pattern |= (lane.kind === "int" ? lane.unsigned : lane.bits) << shift;
  }
  const scalar = scalarTypeOf(type);
  const lanes = laneShifts(type).map((shift) =>
    scalar.kind === "float"
      ? constantFloatBits(scalar, pattern >> shift)
      : constantInt(scalar as IntegerType, pattern >> shift),
  );
  return type.kind === "vector" ? constantAggregate(type, lanes) : lanes[0]!;
}
