/** What the making of a vector shows about the size of its integer lanes. Widened data often allows cheaper code. */
import { bitLength } from "@wyrm/ir-core/internal";
import type { LowValue } from "../low/function.ts";
import { Op } from "../low/opcodes.ts";
import { laneCountOf } from "../low/types.ts";
import type { Builder } from "./builder.ts";
import { integerVector, laneBitsOf } from "./simd.ts";

const MAX_DEPTH = 5;

function constantLanes(bits: bigint, width: number): bigint[] {
  return Array.from({ length: laneCountOf(integerVector(width)) }, (_, i) =>
    BigInt.asUintN(width, bits >> BigInt(i * width)),
  );
}

/** A number of bits that holds every `width`-bit lane, unsigned. */
export function unsignedBits(b: Builder, vector: LowValue, width: number, depth = 0): number {
  const { fn } = b;
  const known = b.knownBits(vector);
  if (known !== null) return Math.max(...constantLanes(known, width).map(bitLength));
  if (depth === MAX_DEPTH) return width;
  const [op, x, y] = [fn.op[vector], fn.a[vector]!, fn.b[vector]!];
  const own = laneBitsOf(b.typeOf(vector));
  const of = (operand: LowValue, lanes = width): number => unsignedBits(b, operand, lanes, depth + 1);
  if (op === Op.And) return Math.min(of(x), of(y));
  if (op === Op.Or || op === Op.Xor) return Math.max(of(x), of(y));
  if (op === Op.InterleaveLow || op === Op.InterleaveHigh)
    return own * 2 === width && b.knownBits(y) === 0n ? of(x, own) : width;
  if (own !== width) return width;
  if (op === Op.Add) return Math.min(width, Math.max(of(x), of(y)) + 1);
  return op === Op.LShr && b.isConstant(y) ? Math.max(0, of(x) - fn.imm[y]!) : width;
}

/** Whether every `width`-bit lane is a signed number of half that width. */
export function fitsSignedHalf(b: Builder, vector: LowValue, width: number): boolean {
  const { fn } = b;
  const half = width / 2;
  const known = b.knownBits(vector);
  if (known !== null)
    return constantLanes(known, width).every((lane) => BigInt.asIntN(width, lane) === BigInt.asIntN(half, lane));
  const shiftsSign = (value: LowValue, lanes: number, least: number): boolean =>
    fn.op[value] === Op.AShr &&
    laneBitsOf(b.typeOf(value)) === lanes &&
    b.isConstant(fn.b[value]!) &&
    fn.imm[fn.b[value]!]! >= least;
  if (shiftsSign(vector, width, half) || unsignedBits(b, vector, width) < half) return true;
  const isInterleave = fn.op[vector] === Op.InterleaveLow || fn.op[vector] === Op.InterleaveHigh;
  const high = fn.b[vector]!;
  return (
    isInterleave &&
    laneBitsOf(b.typeOf(vector)) === half &&
    shiftsSign(high, half, half - 1) &&
    fn.a[high] === fn.a[vector]
  );
}
