/**
 * Atomic operations. An aligned one of up to 8 bytes is an instruction or a compare-and-swap loop. Any other goes
 * through the `__atomic_*` functions that take a size. On a target with one thread, all are plain loads and stores.
 */
import type {
  AtomicOperation,
  AtomicOrdering,
  AtomicUpdateInstruction,
  CompareExchangeInstruction,
  LoadInstruction,
  MemoryAccessBase,
  StoreInstruction,
} from "@wyrm/ir-core";
import type { LowValue } from "../low/function.ts";
import { Access, IntCondition, type LowOp, Op } from "../low/opcodes.ts";
import { integerHolding, Ty } from "../low/types.ts";
import type { Parts } from "./builder.ts";
import { Int, limbCountOf } from "./int.ts";
import { fromBits, fromLanes, type LaneOperation, lanesOf, range, type Scalar, toBits } from "./lanes.ts";
import type { Lowering } from "./lowering.ts";
import { extremum } from "./maths.ts";
import { loadParts, storeParts } from "./memory.ts";
import { arithmetic } from "./operations.ts";
import { saturatingSum } from "./overflow.ts";
import type { Real } from "./real.ts";
import type { Shape } from "./shapes.ts";

/** C's `memory_order`. */
const orderNumbers: Record<AtomicOrdering, number> = {
  unordered: 0,
  monotonic: 0,
  acquire: 2,
  release: 3,
  acq_rel: 4,
  seq_cst: 5,
};

const floatExtremum =
  (isMaximum: boolean, prefersNumbers: boolean): LaneOperation =>
  (x: Real, y: Real) =>
    extremum(x, y, { isMaximum, prefersNumbers, ordersZeros: !prefersNumbers });

/** The new value, from the old one and the operand. */
const updates: Record<AtomicOperation, LaneOperation> = {
  xchg: (_: Scalar, y: Scalar) => y,
  add: arithmetic.add[0],
  sub: arithmetic.sub[0],
  and: arithmetic.and[0],
  or: arithmetic.or[0],
  xor: arithmetic.xor[0],
  nand: (x: Int, y: Int) => x.and(y).not(),
  max: (x: Int, y: Int) => x.extreme(IntCondition.Sgt, y),
  min: (x: Int, y: Int) => x.extreme(IntCondition.Slt, y),
  umax: (x: Int, y: Int) => x.extreme(IntCondition.Ugt, y),
  umin: (x: Int, y: Int) => x.extreme(IntCondition.Ult, y),
  uinc_wrap: (x: Int, y: Int) => x.isBelow(y).pick(x.add(1), x.like(0)),
  udec_wrap: (x: Int, y: Int) => x.equals(0).or(y.isBelow(x)).pick(y, x.sub(1)),
  usub_cond: (x: Int, y: Int) => x.isBelow(y).pick(x, x.sub(y)),
  usub_sat: (x: Int, y: Int) => saturatingSum(x, y, false, true),
  fadd: arithmetic.fadd[0],
  fsub: arithmetic.fsub[0],
  fmax: floatExtremum(true, true),
  fmin: floatExtremum(false, true),
  fmaximum: floatExtremum(true, false),
  fminimum: floatExtremum(false, false),
};

const fetching: Partial<Record<AtomicOperation, LowOp>> = { xchg: Op.AtomicSwap, add: Op.AtomicAdd, sub: Op.AtomicAdd };
const blind: Partial<Record<AtomicOperation, LowOp>> = { and: Op.AtomicAnd, or: Op.AtomicOr, xor: Op.AtomicXor };

/** The memory that an atomic instruction works on, seen as an integer. */
class Cell {
  readonly address: LowValue;
  readonly isNative: boolean;
  private readonly cx: Lowering;
  private readonly bits: number;

  constructor(cx: Lowering, { pointer, align }: MemoryAccessBase, { memoryBits }: Shape) {
    this.cx = cx;
    this.address = cx.value(pointer);
    this.bits = memoryBits;
    // An atomic operation that states no alignment has that of its size.
    this.isNative = memoryBits <= 64 && (align === 0 || align * 8 >= memoryBits);
  }

  load(ordering: AtomicOrdering): Int {
    const { b } = this.cx;
    if (this.isNative) return Int.of(b, b.load(integerHolding(this.bits), this.address, 0, accessOf(ordering)));
    const result = this.buffer();
    this.call("__atomic_load", [result], [ordering]);
    return this.read(result);
  }

  store(value: Int, ordering: AtomicOrdering): void {
    if (this.isNative) this.cx.b.store(value.value, this.address, 0, accessOf(ordering));
    else this.call("__atomic_store", [this.buffer(value)], [ordering]);
  }

  compareSwap(
    expected: Int,
    replacement: Int,
    success: AtomicOrdering,
    failure: AtomicOrdering,
  ): [old: Int, succeeded: Int] {
    const { b } = this.cx;
    if (this.isNative) {
      const old = Int.of(b, b.emit(Op.CompareSwap, expected.type, this.address, expected.value, replacement.value));
      return [old, old.equals(expected)];
    }
    const old = this.buffer(expected);
    const [status] = this.call(
      "__atomic_compare_exchange",
      [old, this.buffer(replacement)],
      [success, failure],
      [Ty.I32],
    );
    return [this.read(old), Int.of(b, status!).resize(1)];
  }

  private buffer(contents?: Int): LowValue {
    const { b } = this.cx;
    const slot = b.slot(limbCountOf(this.bits) * 8, 16);
    for (const [i, limb] of contents?.parts.entries() ?? []) b.store(limb, slot, i * 8);
    return slot;
  }

  private read(slot: LowValue): Int {
    const { b } = this.cx;
    return Int.wrapping(
      b,
      this.bits,
      range(limbCountOf(this.bits)).map((i) => b.load(integerHolding(this.bits), slot, i * 8)),
    );
  }

  private call(
    name: string,
    buffers: Parts,
    orderings: readonly AtomicOrdering[],
    results: readonly number[] = [],
  ): Parts {
    const { b } = this.cx;
    const orders = orderings.map((ordering) => b.constant(Ty.I32, orderNumbers[ordering]));
    return b.callLibrary(
      name,
      [b.constant(b.pointerType, this.bits / 8), this.address, ...buffers, ...orders],
      results,
    );
  }
}

function accessOf(ordering: AtomicOrdering): number {
  return Access.Atomic | (ordering === "seq_cst" ? Access.Sequential : 0);
}

export function atomicLoad(cx: Lowering, load: LoadInstruction): Parts {
  const shape = cx.shapeOf(load);
  if (cx.b.target.isSingleThreaded) return loadParts(cx, shape, cx.value(load.pointer), 0, Access.Volatile);
  return fromBits(cx, shape, new Cell(cx, load, shape).load(load.ordering!));
}

export function atomicStore(cx: Lowering, store: StoreInstruction): void {
  const shape = cx.shapeOf(store.value);
  if (cx.b.target.isSingleThreaded) storeParts(cx, shape, cx.parts(store.value), cx.value(store.pointer));
  else new Cell(cx, store, shape).store(toBits(cx, shape, cx.parts(store.value)), store.ordering!);
}

export function compareExchange(cx: Lowering, instruction: CompareExchangeInstruction): Parts {
  const shape = cx.shapeOf(instruction.value);
  const [expected, replacement] = [instruction.expected, instruction.value].map((value) =>
    toBits(cx, shape, cx.parts(value)),
  );
  const cell = new Cell(cx, instruction, shape);
  if (cx.b.target.isSingleThreaded) {
    const found = loadParts(cx, shape, cell.address);
    const matches = toBits(cx, shape, found).equals(expected!).value;
    const write = (): Parts => {
      storeParts(cx, shape, cx.parts(instruction.value), cell.address);
      return [];
    };
    cx.b.choose(matches, write, () => []);
    return [...found, matches];
  }
  const [old, succeeded] = cell.compareSwap(
    expected!,
    replacement!,
    instruction.ordering,
    instruction.failureOrdering!,
  );
  return [...fromBits(cx, shape, old), succeeded.value];
}

export function atomicUpdate(cx: Lowering, instruction: AtomicUpdateInstruction): Parts {
  const { b } = cx;
  const { operation, ordering } = instruction;
  const shape = cx.shapeOf(instruction);
  const cell = new Cell(cx, instruction, shape);
  const operand = cx.parts(instruction.value);
  const op = fetching[operation] ?? (operation in blind && instruction.useCount === 0 ? blind[operation] : undefined);
  if (cell.isNative && op !== undefined && b.has(op, integerHolding(shape.memoryBits))) {
    const bits = toBits(cx, shape, operand);
    const { value } = operation === "sub" ? bits.negate() : bits;
    if (operation in fetching) return fromBits(cx, shape, Int.of(b, b.emit(op, bits.type, cell.address, value)));
    b.emit(op, Ty.Void, cell.address, value);
    return [];
  }
  const lanes = lanesOf(cx, shape, operand);
  const update = (old: Parts): Parts =>
    fromLanes(
      cx,
      shape,
      lanesOf(cx, shape, old).map((lane, i) => updates[operation](...([lane, lanes[i]] as never[])) as Scalar),
    );
  if (b.target.isSingleThreaded) {
    const old = loadParts(cx, shape, cell.address);
    storeParts(cx, shape, update(old), cell.address);
    return old;
  }
  const first = cell.load("monotonic");
  const last = b.loop(first.parts, (state) => {
    const expected = first.with(state);
    const replacement = toBits(cx, shape, update(fromBits(cx, shape, expected)));
    const [old, succeeded] = cell.compareSwap(expected, replacement, ordering, "monotonic");
    return [old.parts, succeeded.not().value];
  });
  return fromBits(cx, shape, first.with(last));
}
