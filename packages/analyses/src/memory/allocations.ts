/** Aliasing from which allocations two pointers are derived from, and from their byte offsets. */
import {
  type BasicBlock,
  type DataLayout,
  type Instruction,
  type IrFunction,
  isGlobal,
  type Value,
} from "@wyrm/ir-core";
import { objectSizeOf } from "../values/addresses.ts";
import { type Address, addressOf, differenceOf, indexBitsOf, powerOfTwo, staysClear } from "./address.ts";
import { capturesOf } from "./captures.ts";
import type { Location } from "./location.ts";
import { greatestAccessTo, isIdentifiedObject, isLocalObject, objectsOf } from "./objects.ts";
import type { AliasResult, AliasRule } from "./rule.ts";
import type { Timeline } from "./timeline.ts";

/** How many inputs a phi may have, and how deep phis and selects may nest, for each case to be tried. */
const CHOICE_WIDTH = 4;
const CHOICE_DEPTH = 2;
/** An object with more captures than this counts as captured from the start. */
const CAPTURE_BUDGET = 16;

/** What is known of a pointer. */
interface Origin {
  readonly address: Address;
  readonly objects: readonly Value[] | null;
}

function isErased(value: Value): boolean {
  return value.kind === "instruction" && value.parent === null;
}

function isOutdated({ address, objects }: Origin): boolean {
  if (isErased(address.base) || objects?.some(isErased)) return true;
  for (const { index } of address.terms) if (isErased(index)) return true;
  return false;
}

/** The sizes of other accesses than loads and stores may be mere upper bounds. */
function hasExactSize({ size, access }: Location): boolean {
  return size !== null && (access?.opcode === "load" || access?.opcode === "store");
}

export class AllocationRule implements AliasRule {
  private readonly fn: IrFunction;
  private readonly layout: DataLayout;
  private readonly timeline: Timeline;
  private origins = new Map<Value, Origin>();
  private captures = new Map<Value, readonly Instruction[] | null>();

  constructor(fn: IrFunction, timeline: Timeline) {
    this.fn = fn;
    this.layout = fn.module.dataLayout;
    this.timeline = timeline;
  }

  forget(): void {
    this.origins = new Map();
    this.captures = new Map();
  }

  originOf(pointer: Value): Origin {
    let origin = this.origins.get(pointer);
    if (origin === undefined || isOutdated(origin)) {
      const address = addressOf(pointer, this.layout);
      origin = { address, objects: objectsOf(address.base) };
      this.origins.set(pointer, origin);
    }
    return origin;
  }

  /** Whether an object can be reached only by pointers derived from it, until `instruction` has run or (null) ever. */
  isPrivate(object: Value, instruction: Instruction | null): boolean {
    if (!isLocalObject(object)) return false;
    let captures = this.captures.get(object);
    if (captures === undefined) {
      captures = capturesOf(object, { returnCaptures: false, addressCaptures: false });
      this.captures.set(object, captures);
    }
    if (captures === null || captures.length > CAPTURE_BUDGET) return false;
    return captures.every((capture) => instruction !== null && !this.timeline.mayPrecede(capture, instruction));
  }

  offsetBetween(from: Value, to: Value, across: BasicBlock | null): number | null {
    if (from === to && this.timeline.isStable(from, across)) return 0;
    const difference = this.differenceOf(this.originOf(to).address, this.originOf(from).address, across);
    return difference === null ? null : this.constantOf(difference);
  }

  alias(a: Location, b: Location, across: BasicBlock | null): AliasResult {
    if (a.size === 0 || b.size === 0) return "no";
    if (a.pointer === b.pointer && this.timeline.isStable(a.pointer, across)) return "must";
    const first = this.originOf(a.pointer);
    const second = this.originOf(b.pointer);
    const difference = this.differenceOf(first.address, second.address, across);
    const overlap = difference === null ? "may" : this.overlapOf(difference, a.size, b.size);
    // Old front ends tag each member of a union with its own type, so this must be settled before `!tbaa` is asked.
    if (overlap === "may" && this.isWholeAndPart(a, first, b, second, across)) return "partial";
    if (difference !== null) return overlap;
    if (first.objects === null || second.objects === null) return "may";
    let sharesObject = false;
    for (const one of first.objects) {
      for (const other of second.objects) {
        if (one === other) sharesObject = true;
        else if (!this.areDistinct(one, other) && !this.exceeds(a, other) && !this.exceeds(b, one)) return "may";
      }
    }
    if (!sharesObject) return "no";
    if (a.size === null || b.size === null) return "may";
    return this.isClearInEveryCase(first.address, a.size, second.address, b.size, across, CHOICE_DEPTH) ? "no" : "may";
  }

  private differenceOf(a: Address, b: Address, across: BasicBlock | null): Address | null {
    if (a.base !== b.base || !this.timeline.isStable(a.base, across)) return null;
    if (a.terms.length === 0 && b.terms.length === 0) {
      return { base: a.base, offset: a.offset - b.offset, terms: [], isExact: a.isExact && b.isExact };
    }
    return differenceOf(a, b, (index) => this.timeline.isStable(index, across));
  }

  private constantOf({ base, offset, terms }: Address): number | null {
    return terms.length === 0 && Math.abs(offset) < powerOfTwo(indexBitsOf(base, this.layout) - 1) ? offset : null;
  }

  private overlapOf(difference: Address, size: number | null, otherSize: number | null): AliasResult {
    const offset = this.constantOf(difference);
    if (offset === 0) return "must";
    if (size === null || otherSize === null) return "may";
    if (staysClear(difference, size, otherSize, indexBitsOf(difference.base, this.layout))) return "no";
    return offset !== null && offset < otherSize && -offset < size ? "partial" : "may";
  }

  /** Whether two loads or stores are of one object, and one of them covers all of it. */
  private isWholeAndPart(a: Location, first: Origin, b: Location, second: Origin, across: BasicBlock | null): boolean {
    const object = first.objects?.length === 1 ? first.objects[0]! : null;
    if (object === null || second.objects?.length !== 1 || second.objects[0] !== object) return false;
    if (!hasExactSize(a) || !hasExactSize(b) || !this.timeline.isStable(object, across)) return false;
    const size = objectSizeOf(object, this.layout);
    return a.size === size || b.size === size;
  }

  private areDistinct(a: Value, b: Value): boolean {
    return (isIdentifiedObject(a) && isIdentifiedObject(b)) || this.isHiddenFrom(a, b) || this.isHiddenFrom(b, a);
  }

  /** Whether `other` was made with no way to know of `object`. */
  private isHiddenFrom(object: Value, other: Value): boolean {
    if (other.kind === "argument" || isGlobal(other)) return isLocalObject(object);
    // An integer may be turned into a pointer before the address that it equals is exposed.
    return this.isPrivate(object, other.kind === "instruction" && other.opcode !== "inttoptr" ? other : null);
  }

  /** Whether a load or store is too large to be of an object. */
  private exceeds(location: Location, object: Value): boolean {
    return hasExactSize(location) && location.size! > greatestAccessTo(object, this.layout);
  }

  /** Tries each input of a base that is a phi or a select. */
  private isClearInEveryCase(
    a: Address,
    size: number,
    b: Address,
    otherSize: number,
    across: BasicBlock | null,
    depth: number,
  ): boolean {
    const difference = this.differenceOf(a, b, across);
    if (difference !== null) return this.overlapOf(difference, size, otherSize) === "no";
    if (a.base !== b.base && isIdentifiedObject(a.base) && isIdentifiedObject(b.base)) return true;
    if (depth === 0) return false;
    const inputs = choicesOf(a.base);
    if (inputs === null) {
      return choicesOf(b.base) !== null && this.isClearInEveryCase(b, otherSize, a, size, across, depth);
    }
    // A phi's input may have been computed in an earlier iteration.
    const since = a.base.kind === "instruction" && a.base.opcode === "phi" ? this.fn.entry : across;
    return inputs.every((input) => {
      const { base, offset, terms, isExact } = this.originOf(input).address;
      const sum = { base, offset: offset + a.offset, terms: [...terms, ...a.terms], isExact: isExact && a.isExact };
      return this.isClearInEveryCase(sum, size, b, otherSize, since, depth - 1);
    });
  }
}

function choicesOf(base: Value): Value[] | null {
  if (base.kind !== "instruction" || (base.opcode !== "phi" && base.opcode !== "select")) return null;
  return base.operands.length > 2 * CHOICE_WIDTH ? null : base.operands.filter(({ type }) => type === base.type);
}
