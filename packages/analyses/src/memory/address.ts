/**
 * A pointer as `base + offset + scale * index + ...`, in bytes and modulo the width of an index. The types that a
 * `getelementptr` names only give the scales, so all the ways to spell one address come out alike.
 */
import type { DataLayout, Instruction, IntegerType, Value } from "@wyrm/ir-core";
import { type Gep, gepPartsOf, hasGepFlag, isGep } from "../values/addresses.ts";

const STEP_BUDGET = 12;
const INDEX_DEPTH = 6;
/** Offsets and scales are numbers. Below this, sums of them are exact. */
const GREATEST = 2 ** 44;

const POWERS_OF_TWO = Array.from({ length: 65 }, (_, exponent) => 2 ** exponent);

/** From a table, since `**` is slow enough to show in profiles. */
export function powerOfTwo(exponent: number): number {
  return POWERS_OF_TWO[exponent] ?? Number.POSITIVE_INFINITY;
}

/** How an index narrower than an address is widened. */
type Extension = "none" | "sext" | "zext";

export interface Term {
  readonly index: Value;
  readonly extension: Extension;
  readonly scale: number;
}

export interface Address {
  readonly base: Value;
  /** NaN if nothing is known but the base. */
  offset: number;
  readonly terms: Term[];
  /** Whether the sum is known not to wrap around. */
  isExact: boolean;
}

export function addressOf(pointer: Value, layout: DataLayout): Address {
  const steps: Gep[] = [];
  let base = pointer;
  while (steps.length < STEP_BUDGET && isGep(base)) {
    steps.push(base);
    base = base.operands[0]!;
  }
  const address: Address = { base, offset: 0, terms: [], isExact: true };
  for (const step of steps) addStep(address, step, layout);
  return address;
}

export function indexBitsOf({ type }: Value, layout: DataLayout): number {
  return layout.indexBits(type.kind === "pointer" ? type.addressSpace : 0);
}

function bounded(number: number): number {
  return Math.abs(number) < GREATEST ? number : Number.NaN;
}

function addStep(address: Address, step: Gep, layout: DataLayout): void {
  const parts = gepPartsOf(step, layout);
  const bits = indexBitsOf(step, layout);
  address.isExact &&= hasGepFlag(step, "nusw");
  address.offset += parts === null ? Number.NaN : bounded(Number(parts.offset));
  for (const { index, stride } of parts?.terms ?? []) {
    addIndex(address, index, layout.sizeInBits(index.type) < bits ? "sext" : "none", stride, INDEX_DEPTH);
  }
}

function numberIn(value: Value | undefined, extension: Extension): number | null {
  if (value?.kind !== "int") return null;
  return bounded(Number(extension === "zext" ? value.unsigned : value.compact));
}

function addIndex(address: Address, index: Value, extension: Extension, scale: number, depth: number): void {
  const constant = numberIn(index, extension);
  if (constant !== null) address.offset += bounded(constant * scale);
  else if (Number.isNaN(bounded(scale))) address.offset = Number.NaN;
  else if (depth === 0 || index.kind !== "instruction" || !addParts(address, index, extension, scale, depth - 1)) {
    address.terms.push({ index, extension, scale });
  }
}

/** Looks through an extension, or through arithmetic with a constant if the extension distributes over it. */
function addParts(address: Address, index: Instruction, extension: Extension, scale: number, depth: number): boolean {
  const { opcode } = index;
  const left = index.operands[0]!;
  if (opcode === "zext" || (opcode === "sext" && extension !== "zext")) {
    const isSigned = opcode === "sext" || (index.hasFlag("nneg") && extension !== "zext");
    addIndex(address, left, isSigned ? "sext" : "zext", scale, depth);
    return true;
  }
  const isSum = opcode === "add" || opcode === "sub" || (opcode === "or" && index.hasFlag("disjoint"));
  if (!isSum && opcode !== "mul" && opcode !== "shl") return false;
  const constant = numberIn(index.operands[1], opcode === "shl" ? "zext" : extension);
  const neverWraps = opcode === "or" || index.hasFlag(extension === "zext" ? "nuw" : "nsw");
  if (constant === null || Number.isNaN(constant) || (!neverWraps && extension !== "none")) return false;
  address.isExact &&= neverWraps;
  if (isSum) address.offset += bounded((opcode === "sub" ? -constant : constant) * scale);
  addIndex(
    address,
    left,
    extension,
    isSum ? scale : scale * (opcode === "mul" ? constant : powerOfTwo(constant)),
    depth,
  );
  return true;
}

/** How far `a` lies after `b`, were their bases the same. Only an index that `isStable` accepts cancels out. */
export function differenceOf(a: Address, b: Address, isStable: (index: Value) => boolean): Address {
  const terms: Term[] = [];
  const add = ({ index, extension }: Term, scale: number): void => {
    const at = isStable(index) ? terms.findIndex((term) => term.index === index && term.extension === extension) : -1;
    const sum = at < 0 ? scale : scale + terms.splice(at, 1)[0]!.scale;
    if (sum !== 0) terms.push({ index, extension, scale: sum });
  };
  for (const term of a.terms) add(term, term.scale);
  for (const term of b.terms) add(term, -term.scale);
  return { base: a.base, offset: a.offset - b.offset, terms, isExact: a.isExact && b.isExact };
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** The least and the greatest that a term's index may be. */
function boundsOf({ index, extension }: Term): [number, number] {
  const mask = index.kind === "instruction" && index.opcode === "and" ? numberIn(index.right, "none") : null;
  if (mask !== null && mask >= 0) return [0, mask];
  const count = powerOfTwo((index.type as IntegerType).bits);
  return extension === "zext" ? [0, count - 1] : [-count / 2, count / 2 - 1];
}

/** Whether `size` bytes at `difference` are sure to miss `otherSize` bytes at zero, with indices `bits` wide. */
export function staysClear(difference: Address, size: number, otherSize: number, bits: number): boolean {
  const { offset, terms, isExact } = difference;
  let least = offset;
  let greatest = offset;
  let period = isExact ? 0 : powerOfTwo(Math.min(bits, 52));
  for (const term of terms) {
    const [low, high] = boundsOf(term);
    least += term.scale * (term.scale > 0 ? low : high);
    greatest += term.scale * (term.scale > 0 ? high : low);
    period = greatestCommonDivisor(period, Math.abs(term.scale));
  }
  const mayWrap = !(Math.max(-least + otherSize, greatest + size) < powerOfTwo(Math.min(bits - 1, 50)));
  if (!mayWrap && (least >= otherSize || greatest + size <= 0)) return true;
  if (terms.length === 0) return false;
  const phase = ((offset % period) + period) % period;
  return phase >= otherSize && phase + size <= period;
}
