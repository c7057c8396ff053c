/** Conversions, and pairs of them that one conversion can stand for. */
import type { Constant, ConstantExpression, ConstantFloat, ConstantInt } from "../constants/constants.ts";
import {
  constantExpression,
  constantFloatBits,
  constantInt,
  constantSplat,
  isZero,
  poisonOf,
  undefOf,
  uniform,
  zeroOf,
} from "../constants/create.ts";
import { packFloat, unpackFloat } from "../constants/floats.ts";
import { type CastOpcode, type Opcode, opcodes } from "../instructions/opcodes.ts";
import { scalarTypeOf } from "../types/type-queries.ts";
import type { FloatType, IntegerType, Type } from "../types/types.ts";
import { exactInteger, quieted, truncated } from "./float-arithmetic.ts";
import { mapLanes, uniformValueOf } from "./lanes.ts";

/** The result, which is an expression if LLVM 22 has one for the opcode. */
export function foldCast(opcode: CastOpcode, value: Constant, type: Type): Constant | null {
  const simpler = simplify(opcode, value, type);
  if (simpler !== null || opcodes[opcode].asConstant !== "current") return simpler;
  return constantExpression(opcode, type, [value]);
}

function simplify(opcode: CastOpcode, value: Constant, type: Type): Constant | null {
  if (opcode === "bitcast" && value.type === type) return value;
  if (value.kind === "poison") return poisonOf(type);
  if (value.kind === "undef") {
    // These cannot produce every value of their type, so their result is not `undef`.
    const isBounded = opcode === "zext" || opcode === "sext" || opcode === "uitofp" || opcode === "sitofp";
    return isBounded ? zeroOf(type) : undefOf(type);
  }
  if (isZero(value) && opcode !== "addrspacecast" && type.kind !== "x86_amx") return zeroOf(type);
  if (value.kind === "expression") {
    const single = singleCastFor(value, opcode, type);
    if (single !== null) return foldCast(single, value.operands[0]!, type);
  }
  if (type.kind === "vector" && value.type.kind === "vector" && type.length === value.type.length) {
    return mapLanes(type, [value], ([lane]) => foldCast(opcode, lane!, type.element));
  }
  if (opcode === "bitcast") return reinterpret(value, type);
  if (value.kind === "int") return convertInteger(opcode, value, type);
  return value.kind === "float" ? convertFloat(opcode, value, type) : null;
}

function convertInteger(opcode: CastOpcode, value: ConstantInt, type: Type): Constant | null {
  const number = opcode === "sext" || opcode === "sitofp" ? value.signed : value.unsigned;
  if (type.kind === "integer") return constantInt(type, number);
  return type.kind === "float" ? constantFloatBits(type, packFloat(type.format, exactInteger(number))) : null;
}

function convertFloat(opcode: CastOpcode, value: ConstantFloat, type: Type): Constant {
  const parts = unpackFloat(value.type.format, value.bits);
  if (type.kind === "float") return constantFloatBits(type, packFloat(type.format, quieted(parts)));
  const whole = truncated(parts);
  const wrap = opcode === "fptosi" ? BigInt.asIntN : BigInt.asUintN;
  const fits = whole !== null && wrap((type as IntegerType).bits, whole) === whole;
  return fits ? constantInt(type as IntegerType, whole) : poisonOf(type);
}

/**
 * Where lanes and the halves of a `ppc_fp128` lie depends on the byte order, so those stay expressions.
 * So does a cast between two floating-point formats, which LLVM leaves alone.
 */
function reinterpret(value: Constant, type: Type): Constant | null {
  const scalar = scalarTypeOf(type);
  if (scalar.kind !== "integer" && scalar.kind !== "float") return null;
  const withBits = (bits: bigint): Constant =>
    scalar.kind === "integer" ? constantInt(scalar, bits) : constantFloatBits(scalar, bits);
  const source = uniformValueOf(value);
  if (source?.kind !== "int" && source?.kind !== "float") return null;
  const bits = source.kind === "int" ? source.signed : BigInt.asIntN(source.type.bits, source.bits);
  if (bits === -1n) return uniform(type, withBits(bits));
  if (source !== value) return null;
  if (type.kind === "vector")
    return foldCast("bitcast", constantSplat(type.context.vectorType(value.type, 1), value), type);
  const { ppc_fp128 } = type.context;
  return type === ppc_fp128 || value.type === ppc_fp128 || type.kind === value.type.kind ? null : withBits(bits);
}

/** For a first cast and a second, the one cast that does both whatever the size of a pointer. */
const pairs: Partial<Record<Opcode, Partial<Record<CastOpcode, CastOpcode>>>> = {
  trunc: { trunc: "trunc" },
  zext: { zext: "zext", sext: "zext", uitofp: "uitofp", sitofp: "uitofp", inttoptr: "inttoptr" },
  sext: { sext: "sext", sitofp: "sitofp" },
  fpext: { fpext: "fpext", fptoui: "fptoui", fptosi: "fptosi" },
  ptrtoint: { trunc: "ptrtoint" },
  bitcast: { bitcast: "bitcast" },
  addrspacecast: { addrspacecast: "addrspacecast" },
};

function singleCastFor(first: ConstantExpression, second: CastOpcode, type: Type): CastOpcode | null {
  const source = first.operands[0]!.type;
  const undoesExtension =
    first.opcode === "fpext" ? second === "fptrunc" : second === "trunc" && ["zext", "sext"].includes(first.opcode);
  if (!undoesExtension) {
    const single = pairs[first.opcode]?.[second] ?? null;
    return single !== null && source === type ? "bitcast" : single;
  }
  if (source === type) return "bitcast";
  const [from, to] = [source, type].map((each) => (scalarTypeOf(each) as IntegerType | FloatType).bits);
  return from === to ? null : from! < to! ? (first.opcode as CastOpcode) : second;
}
