/** Loads and stores of some lanes of a vector, one lane at a time. */
import type { Type, Value } from "@wyrm/ir-core";
import { Access } from "../../low/opcodes.ts";
import type { Parts } from "../builder.ts";
import type { Int } from "../int.ts";
import { fromLanes, operandLanes, range, scalarOf } from "../lanes.ts";
import type { Lowering } from "../lowering.ts";
import { loadParts, storeParts } from "../memory.ts";
import { unsupported } from "../unsupported.ts";
import { type Expansion, type Expansions, immediateOf, NOTHING } from "./expansion.ts";

/** Where each lane of a vector of some type lies, given whether each is enabled. */
export type Addressing = (cx: Lowering, pointer: Value, type: Type, enabled: readonly Int[]) => Parts;

function strideOf(cx: Lowering, type: Type): number {
  const { memoryBits } = cx.shapes.of(type).scalar;
  return memoryBits % 8 === 0 ? memoryBits / 8 : unsupported(`a masked access of type ${type}`);
}

/** The enabled lanes lie next to each other. */
export function packedAddresses(base: Int, stride: number, enabled: readonly Int[]): Parts {
  let next = base;
  return enabled.map((isOn) => {
    const { value } = next;
    next = next.add(isOn.resize(next.bits).mul(stride));
    return value;
  });
}

export const consecutive: Addressing = (cx, pointer, type, enabled) => {
  const base = cx.int(pointer);
  return enabled.map((_, i) => base.add(i * strideOf(cx, type)).value);
};
export const scattered: Addressing = (cx, pointers) => operandLanes(cx, pointers).map(({ value }) => value);
const compressed: Addressing = (cx, pointer, type, enabled) =>
  packedAddresses(cx.int(pointer), strideOf(cx, type), enabled);

function ifEnabled(isOn: Int, access: () => Parts, otherwise: Parts): Parts {
  const { known } = isOn;
  return known === null ? isOn.b.choose(isOn.value, access, () => otherwise) : known === 0n ? otherwise : access();
}

/** The other lanes come from `fallback`. */
export function loadLanes(cx: Lowering, fallback: Value, addresses: Parts, enabled: readonly Int[]): Parts {
  const shape = cx.shapeOf(fallback);
  const lanes = operandLanes(cx, fallback).map((old, i) =>
    ifEnabled(enabled[i]!, () => loadParts(cx, shape.scalar, addresses[i]!), old.parts),
  );
  return fromLanes(
    cx,
    shape,
    lanes.map((parts) => scalarOf(cx, shape.scalar, parts)),
  );
}

export function storeLanes(cx: Lowering, vector: Value, addresses: Parts, enabled: readonly Int[]): Parts {
  for (const [i, { parts }] of operandLanes(cx, vector).entries()) {
    const store = (): Parts => {
      storeParts(cx, cx.shapeOf(vector).scalar, parts, addresses[i]!);
      return NOTHING;
    };
    ifEnabled(enabled[i]!, store, NOTHING);
  }
  return NOTHING;
}

function maskedLoad(addressing: Addressing): Expansion {
  return (cx, { type }, pointer, mask, fallback) => {
    const enabled = operandLanes<Int>(cx, mask);
    return loadLanes(cx, fallback, addressing(cx, pointer, type, enabled), enabled);
  };
}

function maskedStore(addressing: Addressing): Expansion {
  return (cx, _, vector, pointer, mask) => {
    const enabled = operandLanes<Int>(cx, mask);
    return storeLanes(cx, vector, addressing(cx, pointer, vector.type, enabled), enabled);
  };
}

/** Each entry of a matrix, whose columns start `stride` entries apart. */
function matrixAddresses(cx: Lowering, type: Type, pointer: Value, stride: Value, rows: number): Parts {
  const { scalar, length } = cx.shapes.of(type);
  const [base, size] = [cx.int(pointer), cx.shapes.sizeOf(scalar.type)];
  const step = cx.int(stride).resize(base.bits).mul(size);
  return range(length).map((i) => base.add(step.mul(Math.floor(i / rows))).add((i % rows) * size).value);
}

export const maskedIntrinsics: Expansions = {
  "masked.load": maskedLoad(consecutive),
  "masked.gather": maskedLoad(scattered),
  "masked.expandload": maskedLoad(compressed),
  "masked.store": maskedStore(consecutive),
  "masked.scatter": maskedStore(scattered),
  "masked.compressstore": maskedStore(compressed),
  "matrix.column.major.load": (cx, { type }, pointer, stride, isVolatile, rows) => {
    const shape = cx.shapes.of(type);
    const access = immediateOf(isVolatile) ? Access.Volatile : 0;
    const addresses = matrixAddresses(cx, type, pointer, stride, immediateOf(rows));
    return fromLanes(
      cx,
      shape,
      addresses.map((address) => scalarOf(cx, shape.scalar, loadParts(cx, shape.scalar, address, 0, access))),
    );
  },
  "matrix.column.major.store": (cx, _, matrix, pointer, stride, isVolatile, rows) => {
    const access = immediateOf(isVolatile) ? Access.Volatile : 0;
    const addresses = matrixAddresses(cx, matrix.type, pointer, stride, immediateOf(rows));
    for (const [i, { parts }] of operandLanes(cx, matrix).entries())
      storeParts(cx, cx.shapeOf(matrix).scalar, parts, addresses[i]!, 0, access);
    return NOTHING;
  },
};
