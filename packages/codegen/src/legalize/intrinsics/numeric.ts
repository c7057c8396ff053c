/** The intrinsics that compute on integers and floating-point numbers, lane by lane. */
import { IntCondition, type LowOp, Op } from "../../low/opcodes.ts";
import { carrylessProduct, countZeros, funnelShift, popcount, reverse } from "../bits.ts";
import { realToIntegerSaturating } from "../conversions.ts";
import type { Int } from "../int.ts";
import { mapLanes } from "../lanes.ts";
import * as maths from "../maths.ts";
import type { Forms } from "../operations.ts";
import { checkedProduct, checkedSum, clamp, fixedPoint, saturatingShift, saturatingSum } from "../overflow.ts";
import * as packed from "../packed-arithmetic.ts";
import { formats, Real } from "../real.ts";
import type { Shape } from "../shapes.ts";
import { type Expansion, type Expansions, forAll, immediateOf, laneWise } from "./expansion.ts";

const { Sgt, Slt, Ugt, Ult } = IntCondition;

const extreme = (op: LowOp, condition: number): Forms => [
  (x: Int, y: Int) => x.extreme(condition, y),
  packed.extreme(op, condition),
];

export const integerExtremes = {
  smax: extreme(Op.SMax, Sgt),
  smin: extreme(Op.SMin, Slt),
  umax: extreme(Op.UMax, Ugt),
  umin: extreme(Op.UMin, Ult),
};

/** For `minnum`, `maximum`, `minimumnum` and the like. */
export function floatExtreme(name: string, hasNoNaNs: boolean, ignoresZeros: boolean): Forms {
  const isMaximum = name.startsWith("max");
  const prefersNumbers = !name.endsWith("imum");
  const ordersZeros = name.includes("imum") && !ignoresZeros;
  const op = isMaximum ? Op.FGreater : Op.FLesser;
  const lane = (x: Real, y: Real): Real => maths.extremum(x, y, { isMaximum, prefersNumbers, ordersZeros }, hasNoNaNs);
  if (ordersZeros || !(prefersNumbers || hasNoNaNs)) return [lane];
  return [lane, hasNoNaNs ? packed.plain(op) : packed.preferringNumbers(op)];
}

/** For an operation that must know the scalar type of its result. */
function yielding(operationFor: (result: Shape) => Forms[0]): Expansion {
  return (cx, { type }, ...operands) => mapLanes(cx, type, operands, operationFor(cx.shapes.of(type)));
}

const isSigned = (name: string): boolean => name[0] === "s";
const saturating = (op: LowOp, signed: boolean, subtracts: boolean): Expansion =>
  laneWise((x: Int, y: Int) => saturatingSum(x, y, signed, subtracts), packed.plain(op));
const direct = (op: LowOp, name: string): Expansion =>
  laneWise((x: Real) => maths.instructionOrCall(x, op, name), packed.plain(op));
const sineAndCosine = (x: Real, suffix = ""): Real[] => [x.callLibrary(`sin${suffix}`), x.callLibrary(`cos${suffix}`)];

export const numericIntrinsics: Expansions = {
  abs: (cx, { type }, x) => mapLanes(cx, type, [x], (lane: Int) => lane.abs(), packed.absolute),
  ...forAll("smax smin umax umin", (name) => laneWise(...integerExtremes[name as "smax"])),
  ...forAll("scmp ucmp", (name) =>
    yielding(({ scalar }) => (x: Int, y: Int) => {
      const [greater, less] = (isSigned(name) ? [Sgt, Slt] : [Ugt, Ult]).map((condition) =>
        x.compare(condition, y).resize(8),
      );
      return greater!.sub(less!).resize(scalar.bits, true);
    }),
  ),
  ...forAll("ctlz cttz", (name) =>
    laneWise((x: Int, zeroIsPoison: Int) => countZeros(x, name === "ctlz", zeroIsPoison.known === 0n)),
  ),
  ctpop: laneWise(popcount, packed.popcounts),
  bswap: laneWise((x: Int) => reverse(x, 8), packed.byteSwaps),
  bitreverse: laneWise((x: Int) => reverse(x, 1)),
  clmul: laneWise(carrylessProduct),
  ...forAll("fshl fshr", (name) =>
    laneWise(
      (x: Int, y: Int, count: Int) => funnelShift(name === "fshl", x, y, count),
      packed.funnelShift(name === "fshl"),
    ),
  ),
  ...forAll("sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow", (name) =>
    laneWise((x: Int, y: Int) => checkedSum(x, y, isSigned(name), name.includes("sub"))),
  ),
  ...forAll("smul.with.overflow umul.with.overflow", (name) =>
    laneWise((x: Int, y: Int) => checkedProduct(x, y, isSigned(name))),
  ),
  "sadd.sat": saturating(Op.SAddSaturate, true, false),
  "uadd.sat": saturating(Op.UAddSaturate, false, false),
  "ssub.sat": saturating(Op.SSubSaturate, true, true),
  "usub.sat": saturating(Op.USubSaturate, false, true),
  ...forAll("sshl.sat ushl.sat", (name) => laneWise((x: Int, count: Int) => saturatingShift(x, count, isSigned(name)))),
  ...forAll("smul.fix umul.fix sdiv.fix udiv.fix smul.fix.sat umul.fix.sat sdiv.fix.sat udiv.fix.sat", (name) =>
    laneWise((x: Int, y: Int, scale: Int) => {
      const wide = fixedPoint(x, y, Number(scale.known), isSigned(name), name.includes("div"));
      return name.endsWith("sat") ? clamp(wide, x.bits, isSigned(name)) : wide.resize(x.bits);
    }),
  ),

  ...forAll("acos asin atan atan2 cos cosh exp exp10 exp2 log log10 log2 pow round sin sinh tan tanh", (name) =>
    laneWise((x: Real, ...others: Real[]) => x.callLibrary(name, ...others)),
  ),
  sqrt: direct(Op.FSqrt, "sqrt"),
  floor: direct(Op.FFloor, "floor"),
  ceil: direct(Op.FCeil, "ceil"),
  trunc: direct(Op.FTrunc, "trunc"),
  ...forAll("nearbyint rint roundeven", (name) => direct(Op.FNearest, name)),
  fabs: laneWise((x: Real) => x.abs(), packed.absoluteFloats),
  copysign: laneWise(maths.copySign, packed.copySigns),
  fma: laneWise(maths.fusedMultiplyAdd),
  fmuladd: laneWise((x: Real, y: Real, z: Real) => x.arithmetic(Op.FMul, y).arithmetic(Op.FAdd, z), packed.multiplyAdd),
  canonicalize: laneWise((x: Real) => x.arithmetic(Op.FMul, x.like(1))),
  ...forAll(
    "minnum maxnum minimum maximum minimumnum maximumnum",
    (name) =>
      (cx, call, ...operands) =>
        mapLanes(cx, call.type, operands, ...floatExtreme(name, call.hasFlag("nnan"), call.hasFlag("nsz"))),
  ),
  ldexp: laneWise(maths.scaleByPowerOfTwo),
  powi: laneWise(maths.integerPower),
  frexp: yielding(
    ({ fields }) =>
      (x: Real) =>
        maths.fractionAndExponent(x, fields[1]!.scalar.bits),
  ),
  modf: laneWise(maths.fractionAndWhole),
  sincos: laneWise((x: Real) => sineAndCosine(x)),
  sincospi: laneWise((x: Real) => sineAndCosine(x, "pi")),
  "is.fpclass": (cx, { type }, x, mask) =>
    mapLanes(cx, type, [x], (lane: Real) => maths.isInClass(lane, immediateOf(mask))),
  ...forAll("lround llround lrint llrint", (name) =>
    yielding(
      ({ scalar }) =>
        (x: Real) =>
          maths.roundToInteger(x, name.replace(/^l+/, "ll"), scalar.bits),
    ),
  ),
  ...forAll("fptosi.sat fptoui.sat", (name) =>
    yielding(
      ({ scalar }) =>
        (x: Real) =>
          realToIntegerSaturating(x, scalar.bits, name === "fptosi.sat"),
    ),
  ),
  "convert.from.fp16": yielding(
    ({ scalar }) =>
      (x: Int) =>
        Real.fromBits(formats.half, x).convert(scalar.format!),
  ),
  "convert.to.fp16": laneWise((x: Real) => x.convert(formats.half).toBits()),
};
