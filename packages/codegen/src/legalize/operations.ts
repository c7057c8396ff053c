/** The operations that touch neither memory nor control, on any type. Instructions and constant expressions share them. */
import { type Constant, type Flag, memberOf, type Opcode, type Predicate, type Type, type Value } from "@wyrm/ir-core";
import { floatPredicates, intPredicates, opcodes } from "@wyrm/ir-core/internal";
import { type LowOp, Op } from "../low/opcodes.ts";
import { elementAddress } from "./addresses.ts";
import type { Parts } from "./builder.ts";
import { lowerCast } from "./casts.ts";
import { divide } from "./division.ts";
import { Int } from "./int.ts";
import {
  holdMask,
  type LaneOperation,
  mapLanes,
  mapPieces,
  maskAsMade,
  maskIn,
  maskOfLowBits,
  range,
  type Scalar,
} from "./lanes.ts";
import type { Lowering } from "./lowering.ts";
import { extremeOf } from "./maths.ts";
import {
  compareFloats,
  compareIntegers,
  negateFloats,
  type PackedOperation,
  plain,
  product,
  shift,
} from "./packed-arithmetic.ts";
import { packedDivision } from "./packed-division.ts";
import type { Real } from "./real.ts";
import type { Shape } from "./shapes.ts";
import { extractElement, insertElement, shuffle } from "./shuffles.ts";
import { integerVector, laneBitsOf } from "./simd.ts";
import { unsupported } from "./unsupported.ts";

export interface Operation {
  readonly opcode: Opcode;
  readonly type: Type;
  readonly operands: readonly Value[];
  readonly flags?: readonly Flag[];
  readonly predicate?: Predicate | null;
  readonly sourceType?: Type | null;
  readonly path?: readonly number[];
}

/** An operation on one lane, and perhaps on a whole piece. */
export type Forms = readonly [lane: LaneOperation, packed?: PackedOperation];

const onFloats = (op: LowOp): Forms => [(x: Real, y: Real) => x.arithmetic(op, y), plain(op)];
const shifting = (op: LowOp): Forms => [(x: Int, y: Int) => x.shift(op, y), shift(op)];

export const arithmetic = {
  add: [(x: Int, y: Int) => x.add(y), plain(Op.Add)],
  sub: [(x: Int, y: Int) => x.sub(y), plain(Op.Sub)],
  mul: [(x: Int, y: Int) => x.mul(y), product],
  and: [(x: Int, y: Int) => x.and(y), plain(Op.And)],
  or: [(x: Int, y: Int) => x.or(y), plain(Op.Or)],
  xor: [(x: Int, y: Int) => x.xor(y), plain(Op.Xor)],
  shl: shifting(Op.Shl),
  lshr: shifting(Op.LShr),
  ashr: shifting(Op.AShr),
  fadd: onFloats(Op.FAdd),
  fsub: onFloats(Op.FSub),
  fmul: onFloats(Op.FMul),
  fdiv: onFloats(Op.FDiv),
  frem: [(x: Real, y: Real) => x.callLibrary("fmod", y)],
  fneg: [(x: Real) => x.negate(), negateFloats],
} satisfies Partial<Record<Opcode, Forms>>;

export function lowerOperation(cx: Lowering, operation: Operation): Parts {
  const { opcode, type, operands } = operation;
  const [first, second, third] = operands as readonly [Value, Value, Value];
  const shape = cx.shapes.of(type);
  switch (opcode) {
    case "extractvalue": {
      const start = startOfMember(cx.shapeOf(first), operation.path!);
      return cx.parts(first).slice(start, start + shape.parts.length);
    }
    case "insertvalue": {
      const start = startOfMember(shape, operation.path!);
      const [whole, member] = [cx.parts(first), cx.parts(second)];
      return whole.map((part, i) => (i < start ? part : (member[i - start] ?? part)));
    }
    case "select":
      return lowerSelect(cx, operation, shape);
    case "freeze":
      return freeze(cx, shape, cx.parts(first));
    case "icmp":
    case "fcmp":
      return lowerCompare(cx, operation, shape);
    case "udiv":
    case "sdiv":
    case "urem":
    case "srem": {
      const division = { isSigned: opcode[0] === "s", wantsRemainder: opcode.endsWith("rem") };
      return mapLanes(
        cx,
        type,
        operands,
        (x: Int, y: Int) => divide(x, y, division, operation.flags?.includes("exact")),
        packedDivision(division),
      );
    }
    case "getelementptr":
      if (!shape.isVector) return [elementAddress(cx, operation.sourceType!, operands, null)];
      return mapLanes(cx, type, operands, (...lanes: Int[]) =>
        Int.of(cx.b, elementAddress(cx, operation.sourceType!, operands, lanes)),
      );
    case "extractelement":
      return extractElement(cx, first, second);
    case "insertelement":
      return insertElement(cx, first, second, third);
    case "shufflevector": {
      const indices = range(shape.length).map((i) => memberOf(third as Constant, i));
      return shuffle(
        cx,
        type,
        [first, second],
        indices.map((index) => (index?.kind === "int" ? Number(index.compact) : -1)),
      );
    }
  }
  if (opcodes[opcode].form === "cast") return lowerCast(cx, opcode, type, first);
  const forms = (arithmetic as Partial<Record<Opcode, Forms>>)[opcode] ?? unsupported(`the instruction '${opcode}'`);
  const isBitwise = opcode === "and" || opcode === "or" || opcode === "xor";
  return (
    (shape.kind === "mask" && isBitwise ? combineMasks(cx, shape, operands, forms[1]!) : null) ??
    mapLanes(cx, type, operands, ...forms)
  );
}

function startOfMember(whole: Shape, path: readonly number[]): number {
  let start = 0;
  let shape = whole;
  for (const index of path) {
    start += shape.startOf(index);
    shape = shape.member(index);
  }
  return start;
}

/** A bitwise operation on masks, in the lanes that the first was made in. */
function combineMasks(
  cx: Lowering,
  shape: Shape,
  operands: readonly Value[],
  operation: PackedOperation,
): Parts | null {
  const held = operands.map((operand) => cx.parts(operand));
  const { type } = maskAsMade(cx, shape, held[0]!);
  return cx.simd.attempt(() => {
    const parts = mapPieces(
      cx,
      type,
      held.map((mask) => maskIn(cx, shape, mask, type)),
      operation,
    );
    return parts && holdMask(cx, shape, { type, parts });
  });
}

function lowerCompare(cx: Lowering, { opcode, type, operands, predicate }: Operation, shape: Shape): Parts {
  const isInteger = opcode === "icmp";
  const condition = (isInteger ? intPredicates : floatPredicates).indexOf(predicate as never);
  const {
    kind,
    parts: [vector],
  } = cx.shapeOf(operands[0]!);
  const whole =
    kind !== "packed"
      ? null
      : cx.simd.attempt(() => {
          const compare = isInteger ? compareIntegers : compareFloats;
          const parts = mapPieces(
            cx,
            vector!,
            operands.map((operand) => cx.parts(operand)),
            (s, type, x, y) => compare(s, type, condition, x, y),
          );
          return parts && holdMask(cx, shape, { type: integerVector(laneBitsOf(vector!)), parts });
        });
  return whole ?? mapLanes(cx, type, operands, (x: Scalar, y: never) => x.compare(condition, y));
}

function lowerSelect(cx: Lowering, { type, operands }: Operation, shape: Shape): Parts {
  const [condition, ifTrue, ifFalse] = operands as readonly [Value, Value, Value];
  const tests = cx.shapeOf(condition);
  if (!tests.isVector) return cx.b.select(cx.value(condition), cx.parts(ifTrue), cx.parts(ifFalse));
  const blend: PackedOperation = (s, type, mask, x, y) => {
    const op = s.b.typeOf(mask) === type && s.b.typeOf(x) === type ? extremeOf(s.b, mask, x, y) : null;
    return op === null ? s.blend(type, mask, x, y) : s.op(op, type, x, y);
  };
  let whole: Parts | null = null;
  if (shape.kind === "mask") {
    whole = combineMasks(cx, shape, operands, blend);
  } else if (shape.kind === "packed") {
    const vector = shape.parts[0]!;
    whole = cx.simd.attempt(() =>
      mapPieces(
        cx,
        vector,
        [maskIn(cx, tests, cx.parts(condition), vector), cx.parts(ifTrue), cx.parts(ifFalse)],
        blend,
      ),
    );
  }
  return whole ?? mapLanes(cx, type, operands, (test: Int, x: Scalar, y: Scalar) => test.pick(x, y));
}

/** A scalar always has some fixed value. Only vectors have lanes that are left open. */
function freeze(cx: Lowering, shape: Shape, parts: Parts): Parts {
  if (shape.kind === "packed") return parts.map((piece) => cx.simd.freeze(piece));
  if (shape.kind === "mask") return maskOfLowBits(cx, shape, maskAsMade(cx, shape, parts));
  if (shape.kind !== "aggregate") return parts;
  return range(shape.length).flatMap((i) => {
    const [member, start] = [shape.member(i), shape.startOf(i)];
    return freeze(cx, member, parts.slice(start, start + member.parts.length));
  });
}
