/** `icmp`, `fcmp` and `select`. */
import type { Constant } from "../constants/constants.ts";
import { constantInt, isUndefined, isZero, poisonOf, undefOf, uniform } from "../constants/create.ts";
import { unpackFloat } from "../constants/floats.ts";
import { type GlobalValue, isGlobal } from "../globals.ts";
import { type FloatPredicate, floatPredicates, type Predicate } from "../instructions/opcodes.ts";
import { scalarTypeOf } from "../types/type-queries.ts";
import type { Type } from "../types/types.ts";
import { compareFloats } from "./float-arithmetic.ts";
import { mapLanes, uniformValueOf } from "./lanes.ts";

// A set of outcomes, in the bits that number the predicates of `fcmp`.
const EQUAL = 1;
const GREATER = 2;
const LESS = 4;
const UNORDERED = 8;
const DIFFERENT = GREATER | LESS;

const integerOutcomes: Readonly<Record<string, number>> = {
  ...{ eq: EQUAL, ne: DIFFERENT },
  ...{ gt: GREATER, ge: GREATER | EQUAL, lt: LESS, le: LESS | EQUAL },
};

/** `type` is the result's. */
export function foldCompare(predicate: Predicate, type: Type, left: Constant, right: Constant): Constant | null {
  const isFloat = scalarTypeOf(left.type).kind === "float";
  const accepted = isFloat
    ? floatPredicates.indexOf(predicate as FloatPredicate)
    : integerOutcomes[predicate.slice(-2)]!;
  const answer = (isTrue: boolean): Constant => uniform(type, constantInt(type.context.i1, isTrue ? 1 : 0));
  if (predicate === "false" || predicate === "true") return answer(predicate === "true");
  if (left.kind === "poison" || right.kind === "poison") return poisonOf(type);
  if (left.kind === "undef" || right.kind === "undef") {
    if (!isFloat && (predicate === "eq" || predicate === "ne" || left === right)) return undefOf(type);
    // It may as well be a NaN, or the other integer.
    return answer((accepted & (isFloat ? UNORDERED : EQUAL)) !== 0);
  }
  if (type.kind === "vector") {
    return mapLanes(type, [left, right], ([a, b]) => foldCompare(predicate, type.element, a!, b!));
  }
  const possible = isFloat ? floatOutcomes(left, right) : outcomes(left, right, predicate.startsWith("s"));
  return (possible & accepted) === 0 ? answer(false) : (possible & ~accepted) === 0 ? answer(true) : null;
}

function floatOutcomes(left: Constant, right: Constant): number {
  if (left.kind !== "float" || right.kind !== "float") return EQUAL | UNORDERED | (left === right ? 0 : DIFFERENT);
  const { format } = left.type;
  const sign = compareFloats(unpackFloat(format, left.bits), unpackFloat(format, right.bits));
  return sign === null ? UNORDERED : sign === 0 ? EQUAL : sign < 0 ? LESS : GREATER;
}

function outcomes(left: Constant, right: Constant, isSigned: boolean): number {
  if (left === right) return EQUAL;
  if (left.kind === "int" && right.kind === "int") {
    return (isSigned ? left.signed < right.signed : left.unsigned < right.unsigned) ? LESS : GREATER;
  }
  const order = isSigned ? DIFFERENT : isZero(right) ? GREATER : isZero(left) ? LESS : DIFFERENT;
  return areDifferent(left, right) || areDifferent(right, left) ? order : order | EQUAL;
}

function areDifferent(left: Constant, right: Constant): boolean {
  if (isZero(right)) return isNeverNull(left);
  if (left.kind === "blockaddress") {
    // Empty blocks of one function may share an address.
    return right.kind === "blockaddress" ? left.operands[0] !== right.operands[0] : isGlobal(right);
  }
  return isGlobal(left) && isGlobal(right) && hasOwnAddress(left) && hasOwnAddress(right);
}

function isNeverNull(pointer: Constant): boolean {
  if (pointer.type.kind !== "pointer" || pointer.type.addressSpace !== 0) return false;
  if (pointer.kind === "expression") return pointer.flags.includes("inbounds") && isNeverNull(pointer.operands[0]!);
  if (pointer.kind === "variable" || pointer.kind === "function") return pointer.linkage !== "extern_weak";
  return pointer.kind === "blockaddress";
}

/** Whether no other global can be at the same address, whatever the linker does. */
function hasOwnAddress(global: GlobalValue): boolean {
  const canBeReplaced = ["weak", "linkonce", "common", "extern_weak"].includes(global.linkage);
  if (canBeReplaced || global.unnamedAddress === "unnamed_addr") return false;
  return global.kind === "function" || (global.kind === "variable" && takesSpace(global.valueType));
}

function takesSpace(type: Type): boolean {
  const parts = new Set([type]);
  for (const part of parts) {
    if (part.kind === "struct") for (const field of part.fields) parts.add(field);
    else if (part.kind !== "array") return part.kind !== "target";
    else if (part.length > 0) parts.add(part.element);
  }
  return false;
}

export function foldSelect(condition: Constant, ifTrue: Constant, ifFalse: Constant): Constant | null {
  const { type } = ifTrue;
  const choice = uniformValueOf(condition);
  if (choice?.kind === "int") return isZero(choice) ? ifFalse : ifTrue;
  if (condition.kind === "aggregate" && type.kind === "vector") {
    const lanes = mapLanes(type, [condition, ifTrue, ifFalse], ([c, a, b]) => foldSelect(c!, a!, b!));
    if (lanes !== null) return lanes;
  }
  if (condition.kind === "poison") return poisonOf(type);
  if (condition.kind === "undef") return isUndefined(ifTrue) ? ifTrue : ifFalse;
  if (ifTrue === ifFalse || ifFalse.kind === "poison") return ifTrue;
  if (ifTrue.kind === "poison" || (ifTrue.kind === "undef" && isWellDefined(ifFalse))) return ifFalse;
  return ifFalse.kind === "undef" && isWellDefined(ifTrue) ? ifTrue : null;
}

/** Whether a scalar or vector certainly has no `undef` or `poison` in it. */
export function isWellDefined(constant: Constant): boolean {
  if (constant.type.kind === "vector" && constant.kind !== "expression" && !constant.operands.every(isWellDefined))
    return false;
  const isNested = constant.kind === "aggregate" && constant.type.kind !== "vector";
  return !isNested && !isUndefined(constant) && constant.kind !== "expression";
}
