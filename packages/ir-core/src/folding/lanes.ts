/** Vectors, lane by lane, and the three vector operations. */
import type { Constant } from "../constants/constants.ts";
import {
  constantAggregate,
  constantExpression,
  constantInt,
  constantSplat,
  isUndefined,
  isZero,
  memberOf,
  poisonOf,
  undefOf,
} from "../constants/create.ts";
import { scalarTypeOf } from "../types/type-queries.ts";
import type { VectorType } from "../types/types.ts";
import { foldAddress } from "./addresses.ts";

/** A short spelling can stand for billions of members. Beyond this many, they are not listed in order to fold. */
export const MAX_LISTED_MEMBERS = 1 << 16;

/** What every lane of a vector holds, or a scalar itself; null if the lanes differ or are not known. */
export function uniformValueOf(constant: Constant): Constant | null {
  if (constant.type.kind !== "vector") return constant;
  return constant.kind === "aggregate" ? null : memberOf(constant, 0);
}

function isListable(type: VectorType): boolean {
  return !type.isScalable && type.length <= MAX_LISTED_MEMBERS;
}

function listLanes(type: VectorType, laneAt: (index: number) => Constant | null): Constant | null {
  if (!isListable(type)) return null;
  const lanes: Constant[] = [];
  for (let index = 0; index < type.length; index++) {
    const lane = laneAt(index);
    if (lane === null) return null;
    lanes.push(lane);
  }
  return constantAggregate(type, lanes);
}

/** Applies `fold` to each lane of vector operands. Null if it gives null for any. */
export function mapLanes(
  type: VectorType,
  operands: readonly Constant[],
  fold: (lanes: readonly Constant[]) => Constant | null,
): Constant | null {
  const shared = operands.map(uniformValueOf);
  if (shared.every((value) => value !== null)) {
    const lane = fold(shared);
    return lane && constantSplat(type, lane);
  }
  return listLanes(type, (index) => fold(operands.map((operand) => laneOf(operand, index))));
}

function laneOf(vector: Constant, index: number): Constant {
  return memberOf(vector, index) ?? extractElement(vector, constantInt(vector.type.context.i32, index));
}

function extractElement(vector: Constant, index: Constant): Constant {
  return (
    foldExtractElement(vector, index) ??
    constantExpression("extractelement", scalarTypeOf(vector.type), [vector, index])
  );
}

export function foldExtractElement(vector: Constant, index: Constant): Constant | null {
  const { element, length, isScalable } = vector.type as VectorType;
  if (vector.kind === "poison" || isUndefined(index)) return poisonOf(element);
  if (vector.kind === "undef") return undefOf(element);
  if (index.kind !== "int") return null;
  if (index.unsigned >= length) return isScalable ? null : poisonOf(element);
  if (vector.kind !== "expression") return memberOf(vector, Number(index.unsigned));

  if (vector.opcode === "getelementptr") {
    const operands = vector.operands.map((part) => (part.type.kind === "vector" ? extractElement(part, index) : part));
    return foldAddress(element, operands, vector);
  }
  const [original, inserted, position] = vector.operands;
  if (vector.opcode !== "insertelement" || position?.kind !== "int") return null;
  return position.unsigned === index.unsigned ? inserted! : extractElement(original!, index);
}

export function foldInsertElement(vector: Constant, value: Constant, index: Constant): Constant | null {
  const type = vector.type as VectorType;
  if (isUndefined(index)) return poisonOf(type);
  if (isZero(vector) && isZero(value)) return vector;
  if (index.kind !== "int" || type.isScalable) return null;
  if (index.unsigned >= type.length) return poisonOf(type);
  const position = Number(index.unsigned);
  return listLanes(type, (lane) => (lane === position ? value : laneOf(vector, lane)));
}

export function foldShuffle(type: VectorType, left: Constant, right: Constant, mask: Constant): Constant | null {
  if (mask.kind === "aggregate" ? mask.operands.every(isUndefined) : isUndefined(mask)) return poisonOf(type);
  if (isZero(mask)) {
    const first = laneOf(left, 0);
    // Of a scalable vector, IR text has `splat` only for a number put into an otherwise undefined vector.
    const isIdiom = isUndefined(right) && (left.kind !== "expression" || isUndefined(left.operands[0]!));
    const hasSpelling =
      isZero(first) || isUndefined(first) || (isIdiom && (first.kind === "int" || first.kind === "float"));
    return !type.isScalable || hasSpelling ? constantSplat(type, first) : null;
  }
  const { length } = left.type as VectorType;
  return listLanes(type, (lane) => {
    const choice = memberOf(mask, lane);
    if (choice?.kind !== "int") return choice && isUndefined(choice) ? undefOf(type.element) : null;
    const from = Number(choice.unsigned);
    if (from >= 2 * length) return undefOf(type.element);
    return from < length ? laneOf(left, from) : laneOf(right, from - length);
  });
}
