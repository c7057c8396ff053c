/**
 * Type-based alias analysis tags. A tag is a base type, an access type and an offset; following the offset down
 * from the base type must pass the access type. There are two layouts of a type:
 *
 *   classic: !{name, field, offset, field, offset, ...}       a scalar has its parent as its one field
 *   sized:   !{parent, size, name, field, offset, size, ...}
 *
 * Each flaw is worded to follow "!tbaa".
 */
import type { ConstantInt } from "../constants/constants.ts";
import type { NodeValue } from "../metadata/di-table.ts";
import { isNode, type MetadataNode } from "../metadata/nodes.ts";
import { isConstant } from "../values.ts";
import type { Problem } from "./faults.ts";
import { type Elements, elementsOf, integerIn, isInteger } from "./metadata-queries.ts";

/** A path is followed no further, or many tags on one long chain of types would take quadratic time. */
const LONGEST_PATH = 64;

export class TbaaChecker {
  private readonly scalars = new Map<MetadataNode, boolean>();
  private readonly classicTypes = new Map<MetadataNode, Problem>();
  private readonly sizedTypes = new Map<MetadataNode, Problem>();

  tagFlaw(tag: MetadataNode): Problem {
    const elements = elementsOf(tag);
    const [base, access, offset] = elements;
    if (!isNode(base) || !isNode(access) || !isInteger(offset)) {
      return "must start with a base type, an access type and an integer offset";
    }
    const isSized = elementsOf(access).length >= 3 && isNode(elementsOf(access)[0]);
    if (isSized && !isInteger(elements[3])) return "must give the size of the access after the offset";
    const [immutable, ...rest] = elements.slice(isSized ? 4 : 3);
    if (rest.length > 0) return "has too many elements";
    if (immutable !== undefined && !(isInteger(immutable) && immutable.unsigned <= 1n)) {
      return "must have 0 or 1 as its mark of constant memory";
    }
    if (!isSized && !this.isScalar(access)) return "must have a scalar type as its access type";
    return this.pathFlaw(base, access, offset, isSized);
  }

  private pathFlaw(base: MetadataNode, access: MetadataNode, start: ConstantInt, isSized: boolean): Problem {
    const { bits } = start.type;
    const [first, stride] = isSized ? [3, 3] : [1, 2];
    const passed = new Set<MetadataNode>();
    let offset = start.unsigned;
    for (let type = base, parts = elementsOf(type); parts.length >= 2; parts = elementsOf(type)) {
      if (passed.has(type)) return "has a type that holds itself";
      if (passed.add(type).size > LONGEST_PATH) return null;
      const isScalar = this.isScalar(type);
      // LLVM gives up without complaint on a two-element type that is not a scalar.
      if (parts.length === 2 && !isScalar) return null;
      const flaw = parts.length === 2 ? null : this.typeFlaw(type, first, stride);
      if (flaw !== null) return flaw;
      if ((isScalar || type === access) && offset !== 0n) return `reaches a scalar at offset ${offset}, not at 0`;
      const firstOffset = parts[first + 1];
      if (isInteger(firstOffset) && firstOffset.type.bits !== bits) return "has offsets of different widths";
      if (type === access) return null;

      const field = parts.length === 2 ? 1 : parts.length === first ? 0 : fieldAt(parts, first, stride, offset);
      const next = parts[field];
      if (!isNode(next)) return `finds no field at offset ${offset}`;
      if (parts.length > 2) offset = BigInt.asUintN(bits, offset - unsignedIn(parts[field + 1]));
      type = next;
    }
    return "has an access type that its base type does not have at that offset";
  }

  private typeFlaw(type: MetadataNode, first: number, stride: number): Problem {
    const known = first === 1 ? this.classicTypes : this.sizedTypes;
    if (!known.has(type)) known.set(type, fieldsFlaw(elementsOf(type), first, stride));
    return known.get(type) ?? null;
  }

  /** Whether a chain of classic scalar types leads from `type` to a root. */
  private isScalar(type: MetadataNode): boolean {
    const chain: MetadataNode[] = [];
    let answer = this.scalars.get(type);
    for (let at = type; answer === undefined; ) {
      // Until the end is known it counts as no scalar, which is the answer for a cycle.
      this.scalars.set(at, false);
      chain.push(at);
      const [name, parent, offset, ...rest] = elementsOf(at);
      const isLink = typeof name === "string" && rest.length === 0 && (offset === undefined || integerIn(offset) === 0);
      if (!isLink || !isNode(parent)) return false;
      answer = elementsOf(parent).length < 2 || this.scalars.get(parent);
      at = parent;
    }
    for (const link of chain) this.scalars.set(link, answer);
    return answer;
  }
}

function unsignedIn(value: NodeValue | undefined): bigint {
  return isInteger(value) ? value.unsigned : 0n;
}

function fieldsFlaw(parts: Elements, first: number, stride: number): Problem {
  if ((parts.length - first) % stride !== 0) return "has a type whose last field is incomplete";
  if (first === 1 && typeof parts[0] !== "string") return "has a type that does not start with its name";
  if (first !== 1 && !isConstant(parts[1])) return "has a type with no size";
  for (let at = first; at < parts.length; at += stride) {
    const offset = parts[at + 1];
    if (!isNode(parts[at]) || !isInteger(offset)) return "has a field that is not a type and an integer offset";
    if (stride === 3 && !isConstant(parts[at + 2])) return "has a field with no size";
    const previous = at === first ? offset : (parts[at + 1 - stride] as ConstantInt);
    if (previous.type !== offset.type) return "has offsets of different widths";
    if (previous.unsigned > offset.unsigned) return "has a type whose fields are not in ascending order";
  }
  return null;
}

/** The index in `parts` of the last field that starts at or before `offset`, or -1. */
function fieldAt(parts: Elements, first: number, stride: number, offset: bigint): number {
  let low = 0;
  for (let high = (parts.length - first) / stride; low < high; ) {
    const middle = (low + high) >> 1;
    if (unsignedIn(parts[first + middle * stride + 1]) <= offset) low = middle + 1;
    else high = middle;
  }
  return low === 0 ? -1 : first + (low - 1) * stride;
}
