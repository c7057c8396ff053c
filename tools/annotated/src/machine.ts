/** Runs a generated program, and notes at each place in it what was true every time. */

/** A heap's path in each root that has the bytes. Stack memory may be in none. */
export type Leaves = readonly string[];

export interface Region {
  readonly leaves: Leaves;
  readonly cells: (number | Pointer)[];
  readonly cellSize: number;
  /** For stack memory: how many calls and functions were under way when it was made. Otherwise 0. */
  readonly birth: number;
}

export interface Pointer {
  readonly region: Region | null;
  readonly offset: number;
  readonly basedOn: readonly Window[];
}

/** Thrown when a program does what is undefined, so that another is tried. */
export class Undefined extends Error {}

/** The memory that an access, a call or a function has touched. */
export class Footprint {
  readonly reads = new Set<Leaves>();
  readonly writes = new Set<Leaves>();
}

/** What has held of a value each time. One that was never made has every property. */
export class Observed {
  wasMade = false;
  wasNull = false;
  wasNaN = false;
  wasAliased = false;
  align = 64;
  readableBytes = 4096;
  least = Number.POSITIVE_INFINITY;
  greatest = Number.NEGATIVE_INFINITY;

  noteNumber(value: number): void {
    this.wasMade = true;
    this.wasNaN ||= isNaNBits(value);
    this.least = Math.min(this.least, value);
    this.greatest = Math.max(this.greatest, value);
  }

  notePointer({ region, offset }: Pointer): void {
    this.wasMade = true;
    this.wasNull ||= region === null;
    if (region === null) return;
    while ((offset * region.cellSize) % this.align !== 0) this.align /= 2;
    this.readableBytes = Math.min(this.readableBytes, (region.cells.length - offset) * region.cellSize);
  }
}

export function isNaNBits(bits: number): boolean {
  return (bits & 0x7fffffff) > 0x7f800000;
}

const [WRITTEN, THROUGH_IT, THROUGH_ANOTHER] = [1, 2, 4];

/** The time for which one execution's `noalias` would have to hold. */
class Window {
  private readonly observed: Observed;
  private readonly marks = new Map<Region, number[]>();

  constructor(observed: Observed) {
    this.observed = observed;
  }

  note(region: Region, cell: number, isWrite: boolean, isBased: boolean): void {
    const marks = this.marks.get(region) ?? [];
    this.marks.set(region, marks);
    marks[cell] = (marks[cell] ?? 0) | (isWrite ? WRITTEN : 0) | (isBased ? THROUGH_IT : THROUGH_ANOTHER);
    if (marks[cell] === (WRITTEN | THROUGH_IT | THROUGH_ANOTHER)) this.observed.wasAliased = true;
  }
}

/** One activation of a function. */
export class Frame {
  readonly numbers = new Map<string, number>();
  readonly pointers = new Map<string, Pointer>();
  readonly windows = new Map<Observed, Window>();
  sum = 0;

  /** Gives a name to a pointer, which closes the window that the same place opened last. */
  definePointer(name: string, pointer: Pointer, observed: Observed): void {
    const window = new Window(observed);
    observed.notePointer(pointer);
    this.windows.set(observed, window);
    this.pointers.set(name, { ...pointer, basedOn: [...pointer.basedOn, window] });
  }

  mix(value: number): void {
    this.sum = (Math.imul(this.sum, 31) + value) | 0;
  }
}

const MAX_ACCESSES = 5000;

export class Machine {
  readonly frames: Frame[] = [];
  /** Of the calls and functions under way, outermost first. */
  readonly footprints: Footprint[] = [];
  private accessCount = 0;

  read(pointer: Pointer, index: number, footprint: Footprint): number | Pointer {
    return this.touch(pointer, index, "reads", footprint).cells[pointer.offset + index]!;
  }

  write(pointer: Pointer, index: number, value: number | Pointer, footprint: Footprint): void {
    if (typeof value !== "number" && value.region?.birth) throw new Undefined("a stack address may come to dangle");
    this.touch(pointer, index, "writes", footprint).cells[pointer.offset + index] = value;
  }

  private touch({ region, offset, basedOn }: Pointer, index: number, kind: keyof Footprint, own: Footprint): Region {
    const cell = offset + index;
    if (region === null || cell >= region.cells.length) throw new Undefined("an access is out of bounds");
    if (++this.accessCount > MAX_ACCESSES) throw new Undefined("the program runs too long");
    // Lists need not cover a function's own stack memory unless accesses to it are tagged.
    const concerned = this.footprints.slice(region.leaves.length === 0 ? region.birth : 0);
    for (const footprint of [own, ...concerned]) footprint[kind].add(region.leaves);
    for (const { windows } of this.frames) {
      for (const window of windows.values()) window.note(region, cell, kind === "writes", basedOn.includes(window));
    }
    return region;
  }
}
