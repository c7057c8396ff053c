/** Makes constants. Each value has one form: an aggregate of zeros is the type's zero, and so on. Nothing is folded. */
import type { BasicBlock } from "../block.ts";
import type { Context } from "../context.ts";
import { invalid } from "../errors.ts";
import { bitsOfFlags, type Opcode, opcodes } from "../instructions/opcodes.ts";
import { poolOf } from "../pool.ts";
import { bytesOfText, textOfBytes } from "../text-bytes.ts";
import { memberTypeOf } from "../types/type-queries.ts";
import type { ArrayType, FloatType, IntegerType, PointerType, StructType, Type, VectorType } from "../types/types.ts";
import type { Value } from "../values.ts";
import {
  BlockAddress,
  type Constant,
  ConstantAggregate,
  ConstantBytes,
  ConstantExpression,
  ConstantFloat,
  ConstantInt,
  ConstantSplat,
  ConstantWrapper,
  type ExpressionDetails,
  SimpleConstant,
} from "./constants.ts";
import { floatBitsOfNumber } from "./floats.ts";

/** The number if it is a safe integer, otherwise the bigint. */
export function compactInteger(value: bigint): number | bigint {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : value;
}

/** An integer constant. The value may be signed or unsigned, and wraps to the type's width. */
export function constantInt(type: IntegerType, value: number | bigint): ConstantInt {
  const isSmall = typeof value === "number" && (value & 0xff) === value;
  if (!isSmall) return internInt(type, value);
  const { smallConstants } = type;
  while (smallConstants.length <= value) smallConstants.push(null);
  smallConstants[value] ??= internInt(type, value);
  return smallConstants[value];
}

function internInt(type: IntegerType, value: number | bigint): ConstantInt {
  // A number found as a key is already in range.
  const known = typeof value === "number" ? type.constants.get(value) : undefined;
  if (known !== undefined) return known;
  if (typeof value === "number" && !Number.isSafeInteger(value)) {
    throw invalid(`${value} is not a safe integer; pass a bigint`);
  }
  // Most values fit as they are, and need no trip through a bigint.
  const fits = typeof value === "number" && Math.abs(value) < 2 ** (type.bits - 1);
  const compact = fits ? value || 0 : compactInteger(BigInt.asIntN(type.bits, BigInt(value)));
  const key = typeof compact === "number" ? compact : compact.toString(16);
  let constant = type.constants.get(key);
  if (constant === undefined) {
    constant = new ConstantInt(type, compact);
    type.constants.set(key, constant);
  }
  return constant;
}

/** The floating-point constant nearest to `value`. */
export function constantFloat(type: FloatType, value: number): ConstantFloat {
  return constantFloatBits(type, floatBitsOfNumber(type.format, value));
}

/** The floating-point constant with this bit pattern. */
export function constantFloatBits(type: FloatType, bits: bigint): ConstantFloat {
  const pattern = BigInt.asUintN(type.bits, bits);
  const key = pattern.toString(16);
  let constant = type.constants.get(key);
  if (constant === undefined) {
    constant = new ConstantFloat(type, pattern);
    type.constants.set(key, constant);
  }
  return constant;
}

function simpleConstant(type: Type, kind: SimpleConstant["kind"]): SimpleConstant {
  const known = type.simpleConstants[kind];
  if (known !== null) return known;
  if (type.kind === "void" || type.kind === "label" || type.kind === "metadata" || type.kind === "function") {
    throw invalid(`there are no constants of type ${type}`);
  }
  const constant = new SimpleConstant(type, kind);
  type.simpleConstants[kind] = constant;
  return constant;
}

/** The all-zero value of a type: `0`, `0.0`, `null`, `none` or `zeroinitializer`. */
export function zeroOf(type: Type): Constant {
  if (type.kind === "integer") return constantInt(type, 0);
  return type.kind === "float" ? constantFloatBits(type, 0n) : simpleConstant(type, "zero");
}

/** `undef` of a type. */
export function undefOf(type: Type): SimpleConstant {
  return simpleConstant(type, "undef");
}

/** `poison` of a type. */
export function poisonOf(type: Type): SimpleConstant {
  return simpleConstant(type, "poison");
}

/** Whether a constant is its type's all-zero value. Negative zero is not. */
export function isZero(constant: Constant): boolean {
  if (constant.kind === "int") return constant.compact === 0;
  return constant.kind === "float" ? constant.bits === 0n : constant.kind === "zero";
}

/** Whether a value is `undef` or `poison`. */
export function isUndefined({ kind }: Value): boolean {
  return kind === "undef" || kind === "poison";
}

/** An array of `i8` holding a copy of `bytes`. */
export function constantBytes(context: Context, bytes: Uint8Array): Constant {
  const type = context.arrayType(context.i8, bytes.length);
  if (bytes.every((byte) => byte === 0)) return zeroOf(type);
  const { byteStrings } = type.pool;
  const key = textOfBytes(bytes);
  const constant = byteStrings.get(key) ?? new ConstantBytes(type, new Uint8Array(bytes));
  byteStrings.set(key, constant);
  return constant;
}

/** An array of `i8` holding `text` as UTF-8 and a terminating zero. */
export function constantString(context: Context, text: string): Constant {
  return constantBytes(context, bytesOfText(`${text}\0`));
}

/** A vector with `element` in every lane. */
export function constantSplat(type: VectorType, element: Constant): Constant {
  if (isZero(element)) return zeroOf(type);
  if (element.kind === "undef" || element.kind === "poison") return simpleConstant(type, element.kind);
  const pool = poolOf(type.pool, [element]);
  return pool.constants.intern("splat", [type, element], () => new ConstantSplat(type, pool, [element]));
}

/** `scalar` itself, or in every lane if `type` is a vector. */
export function uniform(type: Type, scalar: Constant): Constant {
  return type.kind === "vector" ? constantSplat(type, scalar) : scalar;
}

/** A struct, array or vector. The members' types are the verifier's to check. */
export function constantAggregate(type: StructType | ArrayType | VectorType, members: readonly Constant[]): Constant {
  const length = type.kind === "struct" ? type.fields.length : type.length;
  if (members.length !== length) throw invalid(`${type} has ${length} members, but ${members.length} are given`);
  if (members.every(isZero)) return zeroOf(type);
  const first = members[0]!;
  if ((first.kind === "undef" || first.kind === "poison") && members.every(({ kind }) => kind === first.kind)) {
    return simpleConstant(type, first.kind);
  }
  if (type.kind === "vector") {
    if (type.isScalable) throw invalid("a scalable vector cannot list its elements");
    if (members.every((member) => member === first)) return constantSplat(type, first);
  }
  const { context } = type;
  if (type.kind === "array" && members.every((member) => member.kind === "int" && member.type === context.i8)) {
    const bytes = Uint8Array.from(members, (member) => (member as ConstantInt).compact as number);
    if (type.element === context.i8) return constantBytes(context, bytes);
  }
  const pool = poolOf(type.pool, members);
  const operands = members.slice();
  return pool.constants.intern(type.serial, operands, () => new ConstantAggregate(type, pool, operands));
}

/** The member at `index` of a constant struct, array or vector in any form; null if it is not known. */
export function memberOf(constant: Constant, index: number): Constant | null {
  const type = memberTypeOf(constant.type, index);
  if (type === null) return null;
  switch (constant.kind) {
    case "aggregate":
      return constant.operands[index]!;
    case "splat":
      return constant.element;
    case "bytes":
      return constantInt(type.context.i8, constant.bytes[index]!);
    case "zero":
      return zeroOf(type);
    case "undef":
    case "poison":
      return simpleConstant(type, constant.kind);
    default:
      return null;
  }
}

/** The expression exactly as given, with result type `type`. */
export function constantExpression(
  opcode: Opcode,
  type: Type,
  operands: readonly Constant[],
  details: ExpressionDetails = {},
): ConstantExpression {
  const { sourceType, inRange, inRangeIndex, predicate, indices } = details;
  const flagBits = bitsOfFlags(details.flags ?? []);
  const parts = [type, sourceType ?? type, ...operands];
  const pool = poolOf(type.pool, parts);
  const isRare = inRange || predicate || indices || typeof inRangeIndex === "number";
  const rare = isRare
    ? `${inRange?.start}:${inRange?.end}:${inRangeIndex ?? ""}:${predicate ?? ""}:${indices ?? ""}`
    : "";
  // Negative, since an aggregate's label is its type's serial number.
  const label = isRare ? `${opcode}:${flagBits}:${rare}` : -1 - (flagBits * 128 + opcodes[opcode].index);
  const make = (): ConstantExpression =>
    new ConstantExpression(opcode, type, pool, operands.slice(), flagBits, details);
  return pool.constants.intern(label, parts, make);
}

/** `dso_local_equivalent`, `no_cfi` or `ptrauth`, with the operands that `ConstantWrapper` describes. */
export function constantWrapper(kind: ConstantWrapper["kind"], operands: readonly Constant[]): ConstantWrapper {
  const needed = kind === "ptrauth" ? 5 : 1;
  if (operands.length !== needed) throw invalid(`${kind} takes ${needed} operands, not ${operands.length}`);
  const { type } = operands[0]!;
  const pool = poolOf(type.pool, operands);
  const parts = operands.slice();
  return pool.constants.intern(`${kind}${type.serial}`, parts, () => new ConstantWrapper(kind, pool, parts));
}

/** The address of a block, for `indirectbr`. */
export function blockAddress(block: BasicBlock): BlockAddress {
  const fn = block.parent;
  if (fn === null) throw invalid("a block outside any function has no address");
  return blockAddressIn(fn.type.context.pointerType(fn.type.addressSpace), fn, block);
}

/** As `blockAddress`, for readers, which may meet it before the block and the function. */
export function blockAddressIn(type: PointerType, fn: Constant, block: BasicBlock): BlockAddress {
  let address = fn.pool.blockAddresses.get(block);
  if (address === undefined || address.type !== type || address.operands[0] !== fn) {
    address = new BlockAddress(type, fn, block);
    fn.pool.blockAddresses.set(block, address);
  }
  return address;
}
