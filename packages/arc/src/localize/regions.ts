/** What the points-to solver works on: regions of memory, pointers into them, and sets of those. */
import type { IrFunction } from "@wyrm/ir-core";
import type { Descriptor } from "../model/layout.ts";
import type { Escape } from "./escapes.ts";
import {
  ANYWHERE,
  EVERYTHING,
  exactly,
  isStart,
  type Offsets,
  type Shape,
  START,
  sameOffsets,
  shapeOf,
} from "./shapes.ts";

/** How many shapes of one region are told apart. */
const MAX_SHAPES = 48;

/**
 * - `object`: from `rc.alloc`. `memory`: from `alloca` or `malloc`.
 * - `variable`, `constant`: a global. `data` is every constant that holds no pointer.
 * - `function`: its arguments and its result are its fields, which makes an indirect call a store and a load.
 */
export type RegionKind = "object" | "memory" | "variable" | "constant" | "data" | "function" | "outside";

/** The pointers that are written to, or read from, one shape of a region. */
export interface Cell {
  readonly shape: Shape;
  readonly set: PointerSet;
}

/** All the memory that comes from one allocation site, or from several once they are merged. */
export class Region {
  /** Its index in the solver's list. */
  readonly id: number;
  readonly kind: RegionKind;
  readonly writes: Cell[] = [];
  readonly reads: Cell[] = [];
  readonly pointers: Pointer[] = [];
  escape: Escape | null = null;
  /** The fields that a shared cast follows; null for all. */
  traced: readonly Shape[] | null = null;
  /** Those of its objects; null if they are not known. */
  types: readonly Descriptor[] | null = [];
  /** The function that it is, if that has a known body. */
  function: IrFunction | null = null;
  /** Whether the program has been seen to write a type word in it. */
  isRetyped = false;
  mergedInto: Region | null = null;
  /** How many regions it stands for. */
  weight = 1;

  constructor(id: number, kind: RegionKind) {
    this.id = id;
    this.kind = kind;
  }

  /** The region that stands for it now. */
  get leader(): Region {
    let leader: Region = this;
    while (leader.mergedInto !== null) leader = leader.mergedInto;
    return leader;
  }

  /** Equal pointers are one object. */
  pointer(offsets: Offsets, isCast: boolean): Pointer {
    const hasOffsets = this.kind !== "outside" && this.kind !== "data" && this.kind !== "function";
    const at = !hasOffsets ? START : this.pointers.length < MAX_SHAPES || isStart(offsets) ? offsets : ANYWHERE;
    for (const known of this.pointers) if (known.isCast === isCast && sameOffsets(known.at, at)) return known;
    this.pointers.push({ region: this, at, isCast });
    return this.pointers.at(-1)!;
  }
}

export interface Pointer {
  readonly region: Region;
  readonly at: Offsets;
  /** Whether it came through a shared cast, or is to a static object. */
  readonly isCast: boolean;
}

/** What one value or one field may hold. */
export class PointerSet {
  readonly members: Pointer[] = [];
  /** Why it may point outside, if it may. */
  witness: Escape | null = null;
  /** Where its members escape, if they do. */
  exit: Escape | null = null;
  readonly supersets: PointerSet[] = [];
  readonly rules: ((member: Pointer) => void)[] = [];
  /** How many members have been passed on. */
  done = 0;
  isQueued = false;

  /** Whether it has the pointer, or one that has become the same by a merge. */
  covers(pointer: Pointer): boolean {
    if (this.members.includes(pointer)) return true;
    const { leader } = pointer.region;
    if (leader.weight === 1) return false;
    for (const { region, at, isCast } of this.members) {
      if (region.leader === leader && isCast === pointer.isCast && sameOffsets(at, pointer.at)) return true;
    }
    return false;
  }
}

/** A field that no program reads, for what `rc.link` ties to an object. */
export const LINKED: Shape = shapeOf(exactly(-1), -1);

/** The type word, as `rc.alloc` writes it. */
export const TYPE_WORD: Shape = shapeOf(exactly(-2), -1);

export const RESULT: Shape = shapeOf(exactly(-1), 1);

export function parameterShape(index: number): Shape {
  return shapeOf(exactly(index), 1);
}

export function cellOf(cells: Cell[], wanted: Shape): Cell {
  const find = (shape: Shape): Cell | undefined =>
    cells.find((cell) => cell.shape.size === shape.size && sameOffsets(cell.shape, shape));
  const isSpecial = wanted === LINKED || wanted === TYPE_WORD;
  const shape = cells.length < MAX_SHAPES || isSpecial || find(wanted) ? wanted : EVERYTHING;
  const known = find(shape);
  if (known === undefined) cells.push({ shape, set: new PointerSet() });
  return known ?? cells.at(-1)!;
}
