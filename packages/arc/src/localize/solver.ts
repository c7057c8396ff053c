/**
 * Solves inclusion constraints between sets of pointers (Andersen, 1994), field by field, and finds what escapes.
 *
 * Two things keep it near-linear. All memory that has escaped is one region, `outside`, so it fills no set. And a set
 * is bounded: once it is full, a region that arrives is merged with one that is there (as Steensgaard, 1996, does
 * always). Merging waits until all else is solved, so that regions which escape anyway spoil no others.
 */
import { header } from "../model/layout.ts";
import { type Escape, escapeAt, indirectly } from "./escapes.ts";
import {
  type Cell,
  cellOf,
  LINKED,
  type Pointer,
  PointerSet,
  RESULT,
  Region,
  type RegionKind,
  TYPE_WORD,
} from "./regions.ts";
import { isStart, type Offsets, overlap, repeated, type Shape, START, sameOffsets, shapeOf, sumOf } from "./shapes.ts";

const FULL_SET = 24;

export class Solver {
  readonly regions: Region[] = [];
  private readonly outside = this.addRegion("outside");
  private readonly typeWord: Shape;
  private queue: PointerSet[] = [];
  private readonly escaped: Region[] = [];
  private overflow: [PointerSet, Pointer][] = [];
  /** For what the solver gives up on. */
  readonly untracked: Escape;

  /** `typeWord` is where an object's header has it. */
  constructor(typeWord: Shape, untracked: Escape) {
    this.typeWord = typeWord;
    this.untracked = untracked;
  }

  addRegion(kind: RegionKind): Region {
    this.regions.push(new Region(this.regions.length, kind));
    return this.regions.at(-1)!;
  }

  add(set: PointerSet, pointer: Pointer, witness: Escape | null = null): void {
    const region = pointer.region.leader;
    if (region.escape !== null && (region.kind === "object" || region.kind === "memory")) {
      this.addOutside(set, region.escape, pointer.isCast);
      return;
    }
    if (set.covers(pointer)) return;
    const member = region === pointer.region ? pointer : region.pointer(pointer.at, pointer.isCast);
    if (member !== pointer && set.covers(member)) return;
    if (region === this.outside) set.witness ??= witness;
    if (region === this.outside || set.members.length < FULL_SET) this.admit(set, member);
    else this.overflow.push([set, member]);
  }

  addOutside(set: PointerSet, witness: Escape, isCast = false): void {
    this.add(set, this.outside.pointer(START, isCast), witness);
  }

  /** All that `from` may hold, `to` may. */
  copy(from: PointerSet, to: PointerSet): void {
    if (from === to) return;
    from.supersets.push(to);
    for (let i = 0; i < from.done; i++) this.add(to, from.members[i]!, from.witness);
  }

  /** Runs `rule` on each member that `set` comes to have. All rules are given before `solve`. */
  each(set: PointerSet, rule: (member: Pointer) => void): void {
    set.rules.push(rule);
  }

  shifted(from: PointerSet, by: Offsets): PointerSet {
    if (isStart(by)) return from;
    const to = new PointerSet();
    this.each(from, ({ region, at, isCast }) => {
      this.add(to, region.pointer(isStart(at) ? by : repeated(at, by), isCast), from.witness);
    });
    return to;
  }

  cast(from: PointerSet): PointerSet {
    const to = new PointerSet();
    this.each(from, ({ region, at }) => this.add(to, region.pointer(at, true), from.witness));
    return to;
  }

  load(address: PointerSet, shape: Shape): PointerSet {
    const result = new PointerSet();
    this.each(address, ({ region, at }) => {
      if (region === this.outside) this.addOutside(result, indirectly(address.witness!));
      else if (region.kind === "data" || region.kind === "function") return;
      else this.copy(this.read(region, shapeOf(sumOf(at, shape), shape.size)), result);
    });
    return result;
  }

  /** `exit` says how the value escapes if the memory is not private. */
  store(address: PointerSet, shape: Shape, value: PointerSet, exit: Escape): void {
    if (shape !== LINKED && shape.stride === 0 && shape.offset < header.size) this.retype(address, shape, value);
    this.each(address, ({ region, at }) => {
      const { kind } = region;
      if (kind === "outside" || kind === "variable") this.leak(value, exit);
      if (kind !== "object" && kind !== "memory" && kind !== "variable") return;
      this.copy(value, this.written(region, shape === LINKED ? shape : shapeOf(sumOf(at, shape), shape.size)));
    });
  }

  /** Makes all that a set may hold escape. */
  leak(set: PointerSet, exit: Escape): void {
    if (set.exit !== null) return;
    set.exit = exit;
    for (let i = 0; i < set.done; i++) this.leakRegion(set.members[i]!.region, exit);
  }

  leakRegion({ leader }: Region, cause: Escape): void {
    if (leader.escape !== null || leader.kind === "outside" || leader.kind === "data") return;
    leader.escape = cause;
    this.escaped.push(leader);
  }

  /** What is written to a shape of a region. */
  written({ leader }: Region, wanted: Shape): PointerSet {
    const count = leader.writes.length;
    const cell = cellOf(leader.writes, wanted);
    if (leader.writes.length === count) return cell.set;
    for (const { shape, set } of leader.reads) if (this.feeds(cell.shape, shape)) this.copy(cell.set, set);
    if (leader.escape !== null) this.exposeWrite(leader, cell);
    return cell.set;
  }

  /** What is read from a shape of a region. */
  read({ leader }: Region, wanted: Shape): PointerSet {
    const count = leader.reads.length;
    const cell = cellOf(leader.reads, wanted);
    if (leader.reads.length === count) return cell.set;
    for (const { shape, set } of leader.writes) if (this.feeds(shape, cell.shape)) this.copy(set, cell.set);
    if (leader.escape !== null) this.exposeRead(leader, cell);
    return cell.set;
  }

  solve(): void {
    while (this.queue.length + this.escaped.length + this.overflow.length > 0) {
      for (let region = this.escaped.pop(); region !== undefined; region = this.escaped.pop()) {
        for (const cell of region.writes) this.exposeWrite(region, cell);
        for (const cell of region.reads) this.exposeRead(region, cell);
      }
      const { queue, overflow } = this;
      this.queue = [];
      for (const set of queue) this.passOn(set);
      if (queue.length > 0) continue;
      this.overflow = [];
      for (const [set, pointer] of overflow) this.squeezeIn(set, pointer);
    }
  }

  /** An object whose type word the program writes, as a pool does, has hooks that its `rc.alloc` does not show. */
  private retype(address: PointerSet, shape: Shape, value: PointerSet): void {
    const written: Region[] = [];
    const settle = (): void => {
      for (const { leader } of written.splice(0)) {
        leader.isRetyped = true;
        this.leakRegion(leader, escapeAt("retyped", null));
      }
    };
    this.each(address, ({ region, at }) => {
      const isExact = region.kind === "object" && at.stride === 0;
      if (isExact && overlap(this.typeWord, shapeOf(sumOf(at, shape), shape.size))) written.push(region);
      if (value.members.length > 0) settle();
    });
    this.each(value, settle);
  }

  private admit(set: PointerSet, member: Pointer): void {
    set.members.push(member);
    if (!set.isQueued) this.queue.push(set);
    set.isQueued = true;
  }

  private passOn(set: PointerSet): void {
    while (set.done < set.members.length) {
      const member = set.members[set.done++]!;
      if (set.exit !== null) this.leakRegion(member.region, set.exit);
      for (const superset of set.supersets) this.add(superset, member, set.witness);
      for (const rule of set.rules) rule(member);
    }
    set.isQueued = false;
  }

  private feeds(written: Shape, read: Shape): boolean {
    if (written !== TYPE_WORD) return written !== LINKED && overlap(written, read);
    // An element of an array is never the header.
    return read.stride <= 1 && read.size >= this.typeWord.size && overlap(this.typeWord, read);
  }

  /** Other code can read a field of a region that has escaped. Of a function it sees only the result. */
  private exposeWrite({ kind, escape: cause }: Region, { shape, set }: Cell): void {
    if (kind !== "function") this.leak(set, indirectly(cause!));
    else if (overlap(shape, RESULT)) this.leak(set, cause!.kind === "boundary" ? cause! : indirectly(cause!));
  }

  private exposeRead({ kind, escape: cause }: Region, { shape, set }: Cell): void {
    if (kind === "constant" || (kind === "function" && shape === RESULT)) return;
    this.addOutside(set, cause!.kind === "boundary" ? cause! : indirectly(cause!));
  }

  /** Adds a pointer to a full set. */
  private squeezeIn(set: PointerSet, pointer: Pointer): void {
    const { at, isCast } = pointer;
    const region = pointer.region.leader;
    const { kind } = region;
    if (region.escape !== null && (kind === "object" || kind === "memory")) {
      this.add(set, pointer);
      return;
    }
    if (set.covers(pointer)) return;
    const partner = set.members.findLast((member) => {
      const other = member.region.leader;
      const isAlike = other.kind === kind && (other.escape === null) === (region.escape === null);
      return isAlike && member.isCast === isCast && sameOffsets(member.at, at);
    })?.region.leader;
    if (partner !== undefined) {
      this.merge(region, partner);
    } else if (set.members.length < 2 * FULL_SET) {
      this.admit(set, region.pointer(at, isCast));
    } else {
      this.leakRegion(region, this.untracked);
      this.addOutside(set, this.untracked);
    }
  }

  private merge(one: Region, other: Region): void {
    // The smaller joins the larger, which keeps the chains of leaders short.
    const [a, b] = one.weight <= other.weight ? [one, other] : [other, one];
    a.mergedInto = b;
    b.weight += a.weight;
    b.isRetyped ||= a.isRetyped;
    if (a.traced !== b.traced) b.traced = null;
    const added = a.types?.filter(({ variable }) => !b.types?.some((type) => type.variable === variable));
    b.types = added && b.types && b.types.length < FULL_SET ? [...b.types, ...added] : null;
    for (const { shape, set } of a.writes) this.copy(set, this.written(b, shape));
    for (const { shape, set } of a.reads) this.copy(this.read(b, shape), set);
  }
}
