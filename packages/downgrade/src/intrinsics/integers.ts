/** Integer intrinsics as instructions. Each works on vectors as it does on scalars. */
import type { StructType, Type, Value } from "@wyrm/ir-core";
import { bitsOf, type Emitter, range } from "../emitter.ts";
import { type Expansion, type Expansions, forAll, immediate } from "./expansion.ts";

const isSigned = (name: string): boolean => name[0] === "s";

function limitsOf(type: Type, signed: boolean): [least: bigint, most: bigint] {
  const count = 1n << BigInt(bitsOf(type));
  return signed ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}

function extreme(x: Emitter, name: string, a: Value, b: Value): Value {
  return x.select(x.icmp(`${isSigned(name) ? "s" : "u"}${name.endsWith("max") ? "gt" : "lt"}`, a, b), a, b);
}

/** The limit on the side of zero where `value` is. */
function limitToward(x: Emitter, value: Value): Value {
  const [least, most] = limitsOf(value.type, true);
  return x.select(x.icmp("slt", value, 0), x.int(value.type, least), x.int(value.type, most));
}

/** The wrapped result, and whether it is not the true one. */
function checked(x: Emitter, name: string, a: Value, b: Value): [Value, Value] {
  const signed = isSigned(name);
  const operation = name.slice(1, 4) as "add" | "sub" | "mul";
  const result = x.binary(operation, a, b);
  if (operation === "mul") {
    const wide = x.integersLike(a.type, 2 * bitsOf(a.type));
    const exact = x.mul(x.resize(a, wide, signed), x.resize(b, wide, signed));
    return [result, x.icmp("ne", exact, x.resize(result, wide, signed))];
  }
  if (!signed) return [result, operation === "add" ? x.icmp("ult", result, a) : x.icmp("ult", a, b)];
  const others = operation === "add" ? x.xor(b, result) : x.xor(a, b);
  return [result, x.icmp("slt", x.and(x.xor(a, result), others), 0)];
}

const saturatingSum =
  (name: string): Expansion =>
  (x, { type }, a, b) => {
    const [result, overflows] = checked(x, name, a, b);
    return x.select(overflows, isSigned(name) ? limitToward(x, a) : x.int(type, name === "uadd.sat" ? -1 : 0), result);
  };

const saturatingShift =
  (name: string): Expansion =>
  (x, { type }, a, amount) => {
    const shifted = x.shl(a, amount);
    const back = x.binary(isSigned(name) ? "ashr" : "lshr", shifted, amount);
    return x.select(x.icmp("eq", back, a), shifted, isSigned(name) ? limitToward(x, a) : x.int(type, -1));
  };

/** Computes exactly at a greater width, and rounds down as LLVM does. */
const fixedPoint =
  (name: string): Expansion =>
  (x, { type }, left, right, scale) => {
    const signed = isSigned(name);
    const wide = x.integersLike(type, 2 * bitsOf(type));
    const [a, b, shift] = [x.resize(left, wide, signed), x.resize(right, wide, signed), x.int(wide, immediate(scale))];
    let result: Value;
    if (name.includes("mul")) {
      result = x.binary(signed ? "ashr" : "lshr", x.mul(a, b), shift);
    } else {
      const scaled = x.shl(a, shift);
      result = x.binary(signed ? "sdiv" : "udiv", scaled, b);
      if (signed) {
        const wasRoundedUp = x.and(x.icmp("ne", x.mul(result, b), scaled), x.icmp("slt", x.xor(a, b), 0));
        result = x.sub(result, x.zext(wasRoundedUp, wide));
      }
    }
    if (name.endsWith(".sat")) {
      const [least, most] = limitsOf(type, signed);
      result = extreme(x, signed ? "smin" : "umin", result, x.int(wide, most));
      if (signed) result = extreme(x, "smax", result, x.int(wide, least));
    }
    return x.trunc(result, type);
  };

export const integerExpansions: Expansions = {
  abs: (x, _, a) => x.select(x.icmp("slt", a, 0), x.sub(0, a), a),
  ...forAll("smax smin umax umin", (name) => (x, _, a, b) => extreme(x, name, a, b)),
  ...forAll("scmp ucmp", (name) => (x, { type }, a, b) => {
    const sign = isSigned(name) ? "s" : "u";
    return x.sub(x.zext(x.icmp(`${sign}gt`, a, b), type), x.zext(x.icmp(`${sign}lt`, a, b), type));
  }),
  ...forAll("sadd.sat ssub.sat uadd.sat usub.sat", saturatingSum),
  ...forAll("sshl.sat ushl.sat", saturatingShift),
  ...forAll("smul.fix umul.fix sdiv.fix udiv.fix smul.fix.sat umul.fix.sat sdiv.fix.sat udiv.fix.sat", fixedPoint),
  ...forAll(
    "sadd.with.overflow ssub.with.overflow smul.with.overflow uadd.with.overflow usub.with.overflow umul.with.overflow",
    (name) => (x, call, a, b) => x.struct(call.type as StructType, checked(x, name, a, b)),
  ),
  ...forAll("fshl fshr", (name) => (x, { type }, high, low, count) => {
    const bits = bitsOf(type);
    if (bits === 1) return name === "fshl" ? high : low;
    // The other half moves in two steps, so that no shift is by the whole width.
    const amount = x.urem(count, x.int(type, bits));
    const rest = x.sub(x.int(type, bits - 1), amount);
    if (name === "fshl") return x.or(x.shl(high, amount), x.lshr(x.lshr(low, 1), rest));
    return x.or(x.shl(x.shl(high, 1), rest), x.lshr(low, amount));
  }),
  clmul: (x, { type }, a, b) =>
    range(bitsOf(type))
      .map((bit): Value => x.mul(a, x.and(b, x.int(type, 1n << BigInt(bit)))))
      .reduce((sum, term) => x.xor(sum, term)),
};
