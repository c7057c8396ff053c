/** Places inside an object, in bytes from its start. They tell one field from another without trusting any type. */
import { type Gep, gepPartsOf, hasGepFlag } from "@wyrm/analyses/internal";
import type { DataLayout } from "@wyrm/ir-core";

/** `offset` plus any multiple of `stride`, which is 0 for one exact place. */
export interface Offsets {
  readonly offset: number;
  readonly stride: number;
  /** Whether no multiple is negative, as for the elements of an array that follows some fields. */
  readonly isForward: boolean;
}

/** `size` bytes at each of some offsets. */
export interface Shape extends Offsets {
  readonly size: number;
}

export const START: Offsets = { offset: 0, stride: 0, isForward: true };
export const ANYWHERE: Offsets = { offset: 0, stride: 1, isForward: false };
export const EVERYTHING: Shape = shapeOf(ANYWHERE, Number.POSITIVE_INFINITY);

/** Below this, sums are exact and wrap around no address space. */
const GREATEST = 2 ** 30;

export function shapeOf({ offset, stride, isForward }: Offsets, size: number): Shape {
  return { offset, stride, isForward, size };
}

export function exactly(offset: number): Offsets {
  return { offset, stride: 0, isForward: true };
}

export function isStart({ offset, stride }: Offsets): boolean {
  return offset === 0 && stride === 0;
}

export function sameOffsets(a: Offsets, b: Offsets): boolean {
  return a.offset === b.offset && a.stride === b.stride && a.isForward === b.isForward;
}

function commonStride(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : commonStride(b, a % b);
}

function phaseOf(offset: number, stride: number): number {
  return ((offset % stride) + stride) % stride;
}

export function sumOf(a: Offsets, b: Offsets): Offsets {
  if (isStart(a)) return b;
  const offset = a.offset + b.offset;
  if (Math.abs(offset) >= GREATEST) return ANYWHERE;
  return { offset, stride: commonStride(a.stride, b.stride), isForward: a.isForward && b.isForward };
}

/** Covers taking `step` any number of times, so that a pointer that moves in a loop soon has all its offsets. */
export function repeated(from: Offsets, step: Offsets): Offsets {
  const stride = commonStride(from.stride, commonStride(step.stride, step.offset));
  const isForward = from.isForward && step.isForward && step.offset >= 0;
  return { offset: isForward ? from.offset : phaseOf(from.offset, stride), stride, isForward };
}

/** What a `getelementptr` adds to its pointer. */
export function offsetsOf(gep: Gep, layout: DataLayout): Offsets {
  const parts = gepPartsOf(gep, layout);
  if (parts === null || Math.abs(Number(parts.offset)) >= GREATEST) return ANYWHERE;
  const neverWraps = hasGepFlag(gep, "nusw");
  let stride = 0;
  let isForward = true;
  for (const term of parts.terms) {
    if (term.stride >= GREATEST) return ANYWHERE;
    // Only a power of two keeps its multiples when the sum wraps around.
    stride = commonStride(stride, neverWraps ? term.stride : term.stride & -term.stride);
    const isWidened = term.index.kind === "instruction" && term.index.opcode === "zext";
    isForward &&= neverWraps && (isWidened || hasGepFlag(gep, "nuw"));
  }
  return { offset: Number(parts.offset), stride, isForward };
}

function endsBefore(a: Shape, b: Shape): boolean {
  return a.stride === 0 && b.isForward && a.offset + a.size <= b.offset;
}

/** Whether two shapes may have a byte in common. */
export function overlap(a: Shape, b: Shape): boolean {
  if (endsBefore(a, b) || endsBefore(b, a)) return false;
  const stride = commonStride(a.stride, b.stride);
  if (stride === 0) return true;
  const phase = phaseOf(a.offset - b.offset, stride);
  return phase < b.size || phase + a.size > stride;
}
