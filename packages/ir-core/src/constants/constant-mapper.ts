import type { ArrayType, PointerType, StructType, Type, VectorType } from "../types/types.ts";
import type { Constant } from "./constants.ts";
import {
  blockAddressIn,
  constantAggregate,
  constantExpression,
  constantSplat,
  constantWrapper,
  poisonOf,
  undefOf,
  zeroOf,
} from "./create.ts";

/** A constant like `constant`, with other operands and, if `mapType` is given, other types. */
export function rebuildConstant(
  constant: Constant,
  operands: readonly Constant[],
  mapType?: (type: Type) => Type,
): Constant {
  if (mapType === undefined && operands === constant.operands) return constant;
  const type = mapType?.(constant.type) ?? constant.type;
  switch (constant.kind) {
    case "zero":
      return zeroOf(type);
    case "undef":
      return undefOf(type);
    case "poison":
      return poisonOf(type);
    case "aggregate":
      return constantAggregate(type as StructType | ArrayType | VectorType, operands);
    case "splat":
      return constantSplat(type as VectorType, operands[0]!);
    case "expression": {
      const { flags, inRange, inRangeIndex, predicate, indices } = constant;
      const sourceType = constant.sourceType && (mapType?.(constant.sourceType) ?? constant.sourceType);
      const details = { flags, sourceType, inRange, inRangeIndex, predicate, indices };
      return constantExpression(constant.opcode, type, operands, details);
    }
    case "blockaddress":
      return blockAddressIn(type as PointerType, operands[0]!, constant.block);
    case "dso_local_equivalent":
    case "no_cfi":
    case "ptrauth":
      return constantWrapper(constant.kind, operands);
    default:
      return constant;
  }
}

/**
 * A function that rewrites a constant from the leaves up, visiting each distinct part once. `rewrite` gets a part
 * with its rewritten operands, which are the very array `constant.operands` if none changed. Numbers and byte
 * strings are never rewritten.
 */
export function constantMapper(
  rewrite: (constant: Constant, operands: readonly Constant[]) => Constant,
): (constant: Constant) => Constant {
  const results = new Map<Constant, Constant>();
  return function map(constant: Constant): Constant {
    const { kind } = constant;
    if (kind === "int" || kind === "float" || kind === "bytes") return constant;
    let result = results.get(constant);
    if (result === undefined) {
      const before = constant.operands;
      const after = before.map(map);
      result = rewrite(constant, after.every((operand, i) => operand === before[i]) ? before : after);
      results.set(constant, result);
    }
    return result;
  };
}
