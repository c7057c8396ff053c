/**
 * Binds each slot once, by a vote among its own uses and the slots that it exchanges pointers with. The surest go
 * first: those used as a struct, an array or a function; then those used as a scalar; last those whose uses disagree.
 * After each, the news spreads breadth first. Any outcome is valid, since a disagreement only costs a cast.
 * Cost: each slot's facts are read a fixed number of times.
 */
import { Ballot, DEEPEST_MEMBER } from "./ballot.ts";
import { CHOSEN, doubled, GENERIC, type Shape, type Slots, UNBOUND } from "./slots.ts";

/** The kinds of fact about a slot. It is loaded from, stored to, or indexed or called, as a shape. */
export const LOADED = 0;
export const STORED = 1;
export const INDEXED = 2;
/** It takes pointers from, or gives them to, another slot. */
const FROM = 3;
const TO = 4;
/** It should have just the type of another slot. `ALIKE + n` follows from a fact about pointers n levels further out. */
const ALIKE = 5;
const DEEPEST_ALIKE = ALIKE + 2;

/** Signatures longer than this are not matched up parameter by parameter. */
const WIDEST_MATCH = 32;

/** A slot with no uses of its own needs more than this share of the votes to be anything but `i8*`. */
const QUORUM = 3 / 4;

export class Solver {
  private readonly slots: Slots;
  /** Facts are linked lists. Each has room for four numbers: the next, the kind, and the other slot or the first inner slot. */
  private facts: Int32Array = new Int32Array(256);
  private readonly factShapes: (Shape | null)[] = [null];
  /** By slot, its first and its last fact, or 0. */
  private ends: Int32Array = new Int32Array(128);
  /** By slot, what its own uses ask for: undefined if it has none, null if they disagree. */
  private wishes: (Shape | null | undefined)[] = [];
  private wishedInners: Int32Array = new Int32Array(0);
  /** Slots whose neighbours have been bound. */
  private readonly pending: number[] = [];
  /** Slots that have been bound without a vote, and whose neighbours have yet to hear of it. */
  private readonly unspread: number[] = [];

  constructor(slots: Slots) {
    this.slots = slots;
  }

  /** A pointer is used as one to `shape`, whose own pointers have the slots from `inner` on. */
  use(slot: number, kind: number, shape: Shape, inner: number): void {
    // Most uses are of a scalar through a `getelementptr`, and have nothing to tell.
    if (shape.width > 0 || this.slots.states[slot] === UNBOUND) this.note(slot, kind, inner, shape);
  }

  /** Pointers go from one slot to another. */
  flow(source: number, sink: number): void {
    this.relate(source, TO, sink, FROM);
  }

  /** Two pointers must be cast to one type. */
  liken(a: number, b: number): void {
    this.relate(a, ALIKE, b, ALIKE);
  }

  private relate(first: number, firstKind: number, second: number, secondKind: number): void {
    const { slots } = this;
    const a = slots.find(first);
    const b = slots.find(second);
    if (a === b || slots.states[a] === GENERIC || slots.states[b] === GENERIC) return;
    const isFirstBound = slots.states[a] !== UNBOUND;
    const isSecondBound = slots.states[b] !== UNBOUND;
    if (isFirstBound && isSecondBound) {
      this.match(a, firstKind, b);
      return;
    }
    if (!isFirstBound) this.note(a, firstKind, b, null);
    if (!isSecondBound) this.note(b, secondKind, a, null);
    if (isFirstBound || isSecondBound) this.pending.push(isFirstBound ? b : a);
  }

  private note(slot: number, kind: number, other: number, shape: Shape | null): void {
    const fact = this.factShapes.push(shape) - 1;
    if (fact * 4 === this.facts.length) this.facts = doubled(this.facts);
    this.facts[fact * 4 + 1] = kind;
    this.facts[fact * 4 + 2] = other;
    this.append(slot, fact, fact);
  }

  private append(slot: number, first: number, last: number): void {
    while (slot * 2 >= this.ends.length) this.ends = doubled(this.ends);
    const { ends } = this;
    if (ends[slot * 2] === 0) ends[slot * 2] = first;
    else this.facts[ends[slot * 2 + 1]! * 4] = first;
    ends[slot * 2 + 1] = last;
  }

  private firstFactOf(slot: number): number {
    return slot * 2 < this.ends.length ? this.ends[slot * 2]! : 0;
  }

  solve(): void {
    const { slots } = this;
    const { count } = slots;
    this.wishes = new Array(count);
    this.wishedInners = new Int32Array(count);
    const bound: number[] = [];
    for (let slot = 0; slot < count; slot++) {
      if (this.firstFactOf(slot) === 0) continue;
      if (slots.states[slot] === UNBOUND) this.findWish(slot);
      else bound.push(slot);
    }
    for (const slot of bound) this.spread(slot);
    for (let slot = 0; slot < count; slot++) if (isCompound(this.wishes[slot])) this.decide(slot);
    this.drain();
    for (const isLate of [false, true]) {
      for (let slot = 0; slot < count; slot++) {
        const wish = this.wishes[slot];
        if (wish === undefined || (wish === null) !== isLate) continue;
        this.decide(slot);
        this.drain();
      }
    }
  }

  private drain(): void {
    const { pending, unspread, slots } = this;
    for (let i = 0; i < pending.length || unspread.length > 0; ) {
      if (unspread.length > 0) {
        this.spread(unspread.pop()!);
      } else {
        const slot = slots.find(pending[i++]!);
        if (this.wishes[slot] !== null) this.decide(slot);
      }
    }
    if (pending.length > 0) pending.length = 0;
  }

  private findWish(slot: number): void {
    const { facts, factShapes } = this;
    let only = 0;
    let isMixed = false;
    for (let fact = this.firstFactOf(slot); fact !== 0; fact = facts[fact * 4]!) {
      if (factShapes[fact] === null) continue;
      only ||= fact;
      isMixed ||= factShapes[fact] !== factShapes[only];
    }
    if (only === 0) return;
    this.wishes[slot] = factShapes[only];
    this.wishedInners[slot] = facts[only * 4 + 2]!;
    if (!isMixed) return;
    const ballot = new Ballot(this.slots);
    this.castUses(slot, ballot);
    const winner = ballot.winner()!;
    this.wishes[slot] = winner.agreedUses === ballot.uses ? winner.shape : null;
    this.wishedInners[slot] = winner.inner;
  }

  /** Optimisers reach the fields of any struct by bytes, so that does not count against a use as a struct. */
  private castUses(slot: number, ballot: Ballot): void {
    const { facts, factShapes } = this;
    const { byte } = this.slots;
    let byteOffsets = 0;
    let hasCompound = false;
    for (let fact = this.firstFactOf(slot); fact !== 0; fact = facts[fact * 4]!) {
      const shape = factShapes[fact]!;
      if (shape === null) continue;
      hasCompound ||= isCompound(shape);
      if (shape === byte && facts[fact * 4 + 1] === INDEXED) byteOffsets++;
      else ballot.candidate(shape, facts[fact * 4 + 2]!).uses++;
    }
    if (byteOffsets > 0 && !hasCompound) ballot.candidate(byte, 0).uses += byteOffsets;
  }

  private decide(member: number): void {
    const { slots, wishes } = this;
    const slot = slots.find(member);
    if (slots.states[slot] !== UNBOUND) return;
    const wish = wishes[slot];
    if (wish && this.isUnopposed(slot, wish)) {
      slots.bind(slot, wish, this.wishedInners[slot]!, CHOSEN);
    } else {
      const ballot = new Ballot(slots);
      if (wish) ballot.candidate(wish, this.wishedInners[slot]!).uses++;
      this.castNeighbours(slot, ballot, wish === null);
      const winner = ballot.winner();
      if (winner === null || (!wish && winner.agreed <= ballot.total * QUORUM)) slots.makeGeneric(slot);
      else slots.bind(slot, winner.shape, winner.inner, CHOSEN);
    }
    this.spread(slot);
  }

  /** What a slot is, or else what it wishes to be; null if it has no say. */
  private voteOf(slot: number): Shape | null {
    const state = this.slots.states[slot];
    return state === GENERIC ? null : state === UNBOUND ? (this.wishes[slot] ?? null) : this.slots.shapes[slot]!;
  }

  /** Most slots need no ballot. */
  private isUnopposed(slot: number, wish: Shape): boolean {
    const { facts, slots } = this;
    for (let fact = this.firstFactOf(slot); fact !== 0; fact = facts[fact * 4]!) {
      if (facts[fact * 4 + 1]! >= FROM && (this.voteOf(slots.find(facts[fact * 4 + 2]!)) ?? wish) !== wish)
        return false;
    }
    return true;
  }

  /** A pointer whose uses disagree keeps the type that it comes with, and so hears `onlySources`. */
  private castNeighbours(slot: number, ballot: Ballot, onlySources: boolean): void {
    const { facts, slots } = this;
    for (let fact = this.firstFactOf(slot); fact !== 0; fact = facts[fact * 4]!) {
      const kind = facts[fact * 4 + 1]!;
      if (kind < FROM || (onlySources && kind !== FROM)) continue;
      const other = slots.find(facts[fact * 4 + 2]!);
      const shape = this.voteOf(other);
      if (shape === null || other === slot) continue;
      const isBound = slots.states[other] !== UNBOUND;
      const candidate = ballot.candidate(shape, (isBound ? slots.inners : this.wishedInners)[other]!);
      // A wish for a scalar may yet give way to a struct that starts with it.
      if (kind === FROM && isBound) candidate.sources++;
      else candidate.sinks++;
    }
  }

  /** Draws the conclusions from a slot's having been bound. */
  private spread(slot: number): void {
    const { slots } = this;
    if (slots.states[slot] === GENERIC) return;
    for (let fact = this.firstFactOf(slot); fact !== 0; fact = this.facts[fact * 4]!) {
      const kind = this.facts[fact * 4 + 1]!;
      const other = this.facts[fact * 4 + 2]!;
      if (kind < FROM) {
        this.matchUse(slot, kind, this.factShapes[fact]!, other);
      } else {
        const neighbour = slots.find(other);
        if (slots.states[neighbour] === UNBOUND) this.pending.push(neighbour);
        else this.match(slot, kind, neighbour);
      }
    }
  }

  /** The inner slot of `member` if the pointee of `slot` is or starts with it; otherwise -1. */
  private innerOf(slot: number, member: Shape): number {
    const { slots } = this;
    let shape = slots.shapes[slot]!;
    let inner = slots.inners[slot]!;
    for (let depth = 0; shape !== member; depth++) {
      const first = slots.firstOf(shape);
      if (first === null || depth === DEEPEST_MEMBER) return -1;
      inner = slots.innerOfFirst(shape, inner);
      shape = first;
    }
    return inner;
  }

  private matchUse(slot: number, kind: number, shape: Shape, used: number): void {
    const inner = shape.width === 0 ? -1 : this.innerOf(slot, shape);
    if (inner < 0 || inner === used) return;
    if (kind === LOADED) this.flow(inner, used);
    else if (kind === STORED) this.flow(used, inner);
    else for (let i = 0; i < shape.width; i++) this.tie(used + i, inner + i);
  }

  /** Relates the pointers inside the pointees of two bound slots. */
  private match(slot: number, kind: number, other: number): void {
    const { slots } = this;
    const source = kind === FROM ? other : slot;
    const sink = kind === FROM ? slot : other;
    const shape = slots.shapes[sink]!;
    if (shape.width === 0 || shape.width > WIDEST_MATCH || kind === DEEPEST_ALIKE) return;
    const inner = this.innerOf(source, shape);
    const alike = Math.max(ALIKE, kind + 1);
    for (let i = 0; inner >= 0 && i < shape.width; i++) this.relate(inner + i, alike, slots.inners[sink]! + i, alike);
  }

  /** Gives two slots one type, unless each has its own already. */
  private tie(first: number, second: number): void {
    const { slots, wishes } = this;
    const a = slots.find(first);
    const b = slots.find(second);
    if (a === b) return;
    if (slots.states[a] === UNBOUND && slots.states[b] === UNBOUND) {
      const [heir, slot] = wishes[b] === undefined && wishes[a] !== undefined ? [a, b] : [b, a];
      slots.merge(slot, heir);
      if (this.firstFactOf(slot) !== 0) this.append(heir, this.ends[slot * 2]!, this.ends[slot * 2 + 1]!);
    } else if (slots.states[a] === UNBOUND || slots.states[b] === UNBOUND) {
      const [model, slot] = slots.states[a] === UNBOUND ? [b, a] : [a, b];
      const state = slots.states[model] === GENERIC ? GENERIC : CHOSEN;
      slots.bind(slot, slots.shapes[model]!, slots.inners[model]!, state);
      this.unspread.push(slot);
    }
  }
}

function isCompound(shape: Shape | null | undefined): boolean {
  const kind = shape?.type.kind;
  return kind === "struct" || kind === "array" || kind === "function";
}
