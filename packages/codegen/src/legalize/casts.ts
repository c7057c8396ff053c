import type { Opcode, Type, Value } from "@wyrm/ir-core";
import type { LowValue } from "../low/function.ts";
import { Op } from "../low/opcodes.ts";
import { type LowType, Ty } from "../low/types.ts";
import type { Parts } from "./builder.ts";
import { integerToReal, realToInteger } from "./conversions.ts";
import type { Int } from "./int.ts";
import { fromBits, type LaneOperation, mapLanes, maskIn, maskOfLowBits, toBits } from "./lanes.ts";
import type { Lowering } from "./lowering.ts";
import { inPairs, resizeLanes, shiftBy } from "./packed-arithmetic.ts";
import type { Real } from "./real.ts";
import type { Shape } from "./shapes.ts";
import { laneBitsOf, type Simd, shuffleOrder } from "./simd.ts";

export function lowerCast(cx: Lowering, opcode: Opcode, type: Type, operand: Value): Parts {
  const from = cx.shapeOf(operand);
  const to = cx.shapes.of(type);
  if (opcode === "bitcast") {
    const parts = cx.parts(operand);
    return from === to || (from.kind === "packed" && to.kind === "packed")
      ? parts
      : fromBits(cx, to, toBits(cx, from, parts));
  }
  const inPieces = ({ kind }: Shape): boolean => kind === "packed" || kind === "mask";
  const whole =
    inPieces(from) && inPieces(to) ? cx.simd.attempt(() => packedCast(cx, opcode, from, to, cx.parts(operand))) : null;
  return whole ?? mapLanes(cx, type, [operand], laneCast(opcode, to.scalar));
}

function laneCast(opcode: Opcode, { bits, format }: Shape): LaneOperation {
  switch (opcode) {
    case "fptrunc":
    case "fpext":
      return (x: Real) => x.convert(format!);
    case "fptoui":
    case "fptosi":
      return (x: Real) => realToInteger(x, bits, opcode === "fptosi");
    case "uitofp":
    case "sitofp":
      return (x: Int) => integerToReal(x, format!, opcode === "sitofp");
    default:
      return (x: Int) => x.resize(bits, opcode === "sext");
  }
}

function packedCast(cx: Lowering, opcode: Opcode, from: Shape, to: Shape, parts: Parts): Parts | null {
  const s = cx.simd;
  const [source, result] = [from.parts[0]!, to.parts[0]!];
  const { length } = from;
  const integersIn = (type: LowType, isSigned: boolean): Parts => {
    if (from.kind !== "mask") return resizeLanes(s, { type: source, parts }, length, type, isSigned ? "sign" : "zero");
    return maskIn(cx, from, parts, type).map((x) => (isSigned ? x : s.withConstant(Op.And, type, x, 1)));
  };
  /** Each piece of four narrow lanes becomes two of two wide ones. */
  const widen = (pieces: Parts, op: number): Parts => {
    const halves = pieces.flatMap((x) => [x, s.op(Op.Shuffle, Ty.I32x4, x, x, shuffleOrder(2, 3, 2, 3))]);
    return halves.slice(0, to.parts.length).map((x) => s.op(op, result, x));
  };
  const narrow = (op: number, type: LowType): Parts => {
    const halves = parts.map((x) => s.op(op, type, x, 0, op === Op.FToS ? source : 0));
    return inPairs(halves, (x, y) => (x === y ? x : s.op(Op.InterleaveLow, s.inLanes(type, 64), x, y)));
  };
  switch (opcode) {
    case "fpext":
      return widen(parts, Op.FConvert);
    case "fptrunc":
      return narrow(Op.FConvert, result);
    case "uitofp":
    case "sitofp": {
      const { bits } = from.scalar;
      if (bits > 32) return null;
      const words = integersIn(Ty.I32x4, opcode === "sitofp");
      if (bits === 32 && opcode === "uitofp")
        return result === Ty.F32x4 ? words.map((x) => unsignedToFloats(s, x)) : null;
      return result === Ty.F32x4 ? words.map((x) => s.op(Op.SToF, result, x)) : widen(words, Op.SToF);
    }
    case "fptoui":
    case "fptosi": {
      if (to.kind === "mask" || laneBitsOf(result) > (opcode === "fptosi" ? 32 : 16)) return null;
      const words =
        source === Ty.F32x4 ? parts.map((x) => s.op(Op.FToS, Ty.I32x4, x, 0, source)) : narrow(Op.FToS, Ty.I32x4);
      return resizeLanes(s, { type: Ty.I32x4, parts: words }, length, result, "zero");
    }
    default:
      return to.kind === "mask"
        ? maskOfLowBits(cx, to, { type: source, parts })
        : integersIn(result, opcode === "sext");
  }
}

/** Both halves convert exactly, so only their sum rounds. */
function unsignedToFloats(s: Simd, x: LowValue): LowValue {
  const low = s.op(Op.SToF, Ty.F32x4, s.withConstant(Op.And, Ty.I32x4, x, 0xffff));
  const high = s.op(Op.SToF, Ty.F32x4, shiftBy(s, Op.LShr, Ty.I32x4, x, 16));
  const twoToThe16 = 0x47800000;
  return s.op(Op.FAdd, Ty.F32x4, s.withConstant(Op.FMul, Ty.F32x4, high, twoToThe16), low);
}
