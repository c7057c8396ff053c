/** Rearranges the lanes of vectors: `shufflevector`, and indexing by a value that is not a constant. */
import type { Type, Value } from "@wyrm/ir-core";
import type { LowValue } from "../low/function.ts";
import { IntCondition, Op } from "../low/opcodes.ts";
import { type LowType, laneCountOf, laneTypeOf, Ty, typeBytes } from "../low/types.ts";
import type { Parts } from "./builder.ts";
import type { Int } from "./int.ts";
import { fromLanes, laneAt, lanesOf, maskIn, operandLanes, range, scalarOf, withLane } from "./lanes.ts";
import type { Lowering } from "./lowering.ts";
import { resizeLanes, rotateHalves, shiftBy } from "./packed-arithmetic.ts";
import { ANY, integerVector, laneBitsOf, type Simd, shuffleOrder } from "./simd.ts";

/** Where a lane comes from. Null if it does not matter. */
type Source = { readonly piece: LowValue; readonly lane: number } | null;

/** Picks lanes from the operands laid end to end. An index of -1 gives any value. */
export function shuffle(cx: Lowering, type: Type, operands: readonly Value[], indices: readonly number[]): Parts {
  const { simd } = cx;
  const shape = cx.shapes.of(type);
  const vector = shape.parts[0]!;
  const isHeldAlike = shape.kind !== "lanes" && operands.every((operand) => cx.shapeOf(operand).kind === shape.kind);
  const whole = isHeldAlike
    ? simd.attempt(() => {
        const count = laneCountOf(vector);
        const sources = operands.flatMap((operand) => {
          const from = cx.shapeOf(operand);
          const parts = from.kind === "mask" ? maskIn(cx, from, cx.parts(operand), vector) : cx.parts(operand);
          return range(from.length).map((i) => ({ piece: parts[Math.floor(i / count)]!, lane: i % count }));
        });
        return shape.parts.map((_, i) =>
          gather(
            simd,
            vector,
            range(count).map((at) => sources[indices[i * count + at] ?? -1] ?? null),
          ),
        );
      })
    : null;
  if (whole !== null) return whole;
  const lanes = operands.flatMap((operand) => operandLanes(cx, operand));
  return fromLanes(
    cx,
    shape,
    indices.map((index) => lanes[Math.max(index, 0)]!),
  );
}

/** One piece from the lanes of others. */
function gather(s: Simd, type: LowType, sources: readonly Source[]): LowValue {
  const isKnown = sources.every((source) => source === null || s.knownLanes(type, source.piece) !== null);
  const moved = isKnown ? null : s.attempt(() => moveLanes(s, type, laneBitsOf(type), sources));
  if (moved !== null) return moved;
  const scalars = new Map<number, LowValue>();
  const lanes = sources.map((source) => {
    if (source === null) return ANY;
    const key = source.piece * 16 + source.lane;
    if (!scalars.has(key)) scalars.set(key, s.extract(type, source.piece, [source.lane])[0]!);
    return scalars.get(key)!;
  });
  return s.build(type, lanes);
}

/**
 * Tests the sources against a pattern, which gives for each lane an operand, 0 or 1, and a lane of it. It gives the
 * pieces that the two operands must be.
 */
function match(
  sources: readonly Source[],
  pattern: (at: number) => readonly [number, number],
): [LowValue, LowValue] | null {
  const pieces: LowValue[] = [];
  for (const [at, source] of sources.entries()) {
    if (source === null) continue;
    const [operand, lane] = pattern(at);
    pieces[operand] ??= source.piece;
    if (lane !== source.lane || pieces[operand] !== source.piece) return null;
  }
  return [pieces[0] ?? pieces[1]!, pieces[1] ?? pieces[0]!];
}

/** The same movement in lanes of twice the width, if neighbours stay together. */
function doubled(sources: readonly Source[]): Source[] | null {
  const wide: Source[] = [];
  for (let at = 0; at < sources.length; at += 2) {
    const pair = sources.slice(at, at + 2);
    const some = pair[0] ?? pair[1] ?? null;
    if (some !== null && match(pair, (i) => [0, (some.lane & ~1) + i]) === null) return null;
    wide.push(some && { piece: some.piece, lane: some.lane >> 1 });
  }
  return wide;
}

function moveLanes(s: Simd, dataType: LowType, bits: number, sources: readonly Source[]): LowValue | null {
  const type = s.inLanes(dataType, bits);
  const count = sources.length;
  const half = count / 2;
  const same = match(sources, (at) => [0, at]);
  if (same !== null) return same[0];
  for (const [op, start] of [
    [Op.InterleaveLow, 0],
    [Op.InterleaveHigh, half],
  ] as const) {
    const pair = match(sources, (at) => [at & 1, start + (at >> 1)]);
    if (pair !== null) return s.op(op, type, ...pair);
  }
  if (bits === 64) {
    const halves = (source: Source): Source[] =>
      [0, 1].map((i) => source && { piece: source.piece, lane: source.lane * 2 + i });
    return moveWords(s, s.inLanes(dataType, 32), sources.flatMap(halves));
  }
  if (bits === 32) return moveWords(s, type, sources);
  const wide = doubled(sources);
  if (wide !== null) return moveLanes(s, dataType, bits * 2, wide);

  const wideType = integerVector(bits * 2);
  for (const odd of [0, 1]) {
    const pair = match(sources, (at) => [at < half ? 0 : 1, (at % half) * 2 + odd]);
    if (pair === null) continue;
    const parts = pair.map((x) => shiftBy(s, Op.LShr, wideType, x, odd * bits));
    return resizeLanes(s, { type: wideType, parts }, count, type, "zero")[0]!;
  }
  const first = sources.findIndex((source) => source !== null);
  const distance = (sources[first]!.lane - first + count) % count;
  const slid = match(sources, (at) => [at + distance < count ? 0 : 1, (at + distance) % count]);
  if (slid !== null) {
    const down = s.op(Op.BytesDown, Ty.I8x16, slid[0], 0, (distance * bits) / 8);
    if (sources.findLastIndex((source) => source !== null) + distance < count) return down;
    return s.op(Op.Or, type, down, s.op(Op.BytesUp, Ty.I8x16, slid[1], 0, 16 - (distance * bits) / 8));
  }
  // Reversals keep neighbours together, but the other way round.
  const mirrored = doubled(sources.map((_, at) => sources[at ^ 1]!));
  const pairs = mirrored && moveLanes(s, dataType, bits * 2, mirrored);
  return pairs === null ? null : rotateHalves(s, wideType, pairs);
}

/** Any four 32-bit lanes, in at most three shuffles. */
function moveWords(s: Simd, type: LowType, sources: readonly Source[]): LowValue {
  const fallback = sources.find((source) => source !== null)!;
  const [low, high] = [0, 2].map((at): [LowValue, number, number] => {
    const x = sources[at] ?? sources[at + 1] ?? fallback;
    const y = sources[at + 1] ?? x;
    if (x.piece === y.piece) return [x.piece, x.lane, y.lane];
    return [s.op(Op.Shuffle, type, x.piece, y.piece, shuffleOrder(x.lane, x.lane, y.lane, y.lane)), 0, 2];
  });
  return s.op(Op.Shuffle, type, low![0], high![0], shuffleOrder(low![1], low![2], high![1], high![2]));
}

/** Stores packed pieces in a frame slot. It gives the slot, and the address of a lane, which is always within it. */
function spill({ b }: Lowering, type: LowType, parts: Parts, index: Int): [slot: LowValue, lane: LowValue] {
  const slot = parts.length === 1 ? b.scratch() : b.slot(parts.length * 16, 16);
  for (const [i, piece] of parts.entries()) b.store(piece, slot, i * 16);
  const count = parts.length * laneCountOf(type);
  const wide = index.resize(32);
  const bounded = (count & (count - 1)) === 0 ? wide.and(count - 1) : wide.extreme(IntCondition.Ult, count - 1);
  return [
    slot,
    b.binary(Op.Add, slot, b.withConstant(Op.Mul, bounded.toMachine(b.pointerType), typeBytes[laneTypeOf(type)]!)),
  ];
}

export function extractElement(cx: Lowering, vector: Value, position: Value): Parts {
  const shape = cx.shapeOf(vector);
  const [parts, index] = [cx.parts(vector), cx.int(position)];
  const { known } = index;
  if (known !== null) return laneAt(cx, shape, parts, known < shape.length ? Number(known) : 0).parts;
  if (shape.kind === "packed") return [cx.b.load(shape.scalar.native, spill(cx, shape.parts[0]!, parts, index)[1])];
  const wide = index.resize(32);
  return lanesOf(cx, shape, parts).reduce((chosen, lane, i) => wide.equals(i).pick(lane, chosen)).parts;
}

export function insertElement(cx: Lowering, vector: Value, element: Value, position: Value): Parts {
  const { b } = cx;
  const shape = cx.shapeOf(vector);
  const [parts, lane, index] = [cx.parts(vector), scalarOf(cx, shape.scalar, cx.parts(element)), cx.int(position)];
  const { known } = index;
  if (known !== null) return known < shape.length ? withLane(cx, shape, parts, Number(known), lane) : parts;
  if (shape.kind === "packed") {
    const [slot, address] = spill(cx, shape.parts[0]!, parts, index);
    b.store(lane.value, address);
    return shape.parts.map((type, i) => b.load(type, slot, i * 16));
  }
  const wide = index.resize(32);
  return fromLanes(
    cx,
    shape,
    lanesOf(cx, shape, parts).map((old, i) => wide.equals(i).pick(lane, old)),
  );
}
