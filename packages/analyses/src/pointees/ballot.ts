/**
 * One vote on one slot's pointee. A pointer to a struct or an array becomes one to its first member without a cast, by
 * a `getelementptr` of zeros. So a source agrees with each type that it starts with, and a use with each type that
 * starts with what it needs.
 */
import type { Shape, Slots } from "./slots.ts";

/** How many levels of first members are looked at. */
export const DEEPEST_MEMBER = 12;

class Candidate {
  readonly shape: Shape;
  readonly inner: number;
  /** Votes that name this very shape: by the slot's own uses, by where it flows to, and by where it comes from. */
  uses = 0;
  sinks = 0;
  sources = 0;
  /** The uses that agree with it, and the votes of all three kinds that do. */
  agreedUses = 0;
  agreed = 0;

  constructor(shape: Shape, inner: number) {
    this.shape = shape;
    this.inner = inner;
  }
}

export class Ballot {
  private readonly slots: Slots;
  /** A list is quicker while it is short, as nearly all are. */
  private readonly candidates: Candidate[] = [];
  private index: Map<Shape, Candidate> | null = null;
  /** The votes cast, known once `winner` has counted them. */
  uses = 0;
  total = 0;

  constructor(slots: Slots) {
    this.slots = slots;
  }

  private find(shape: Shape): Candidate | undefined {
    if (this.index !== null) return this.index.get(shape);
    for (const candidate of this.candidates) if (candidate.shape === shape) return candidate;
    return undefined;
  }

  candidate(shape: Shape, inner: number): Candidate {
    let candidate = this.find(shape);
    if (candidate === undefined) {
      candidate = new Candidate(shape, inner);
      if (this.candidates.push(candidate) === 16) this.index = new Map(this.candidates.map((it) => [it.shape, it]));
      this.index?.set(shape, candidate);
    }
    return candidate;
  }

  /** The candidate that the most uses agree with, then the most votes. Null if nobody voted. */
  winner(): Candidate | null {
    const { candidates, slots } = this;
    for (let i = 0, named = candidates.length; i < named; i++) this.nominateMembers(candidates[i]!);
    for (const outer of candidates) {
      this.uses += outer.uses;
      this.total += outer.uses + outer.sinks + outer.sources;
      let shape: Shape | null = outer.shape;
      for (let depth = 0; shape !== null && depth <= DEEPEST_MEMBER; depth++, shape = slots.firstOf(shape)) {
        const member = this.find(shape);
        if (member === undefined) continue;
        // What is used as several derived structs is best a pointer to their base, though that takes casts.
        member.agreed += outer.sources + (depth > 0 && shape.type.kind === "struct" ? outer.sinks : 0);
        outer.agreed += member.uses + member.sinks;
        outer.agreedUses += member.uses;
      }
    }
    let best: Candidate | null = null;
    for (const candidate of candidates) if (best === null || compare(candidate, best) > 0) best = candidate;
    return best;
  }

  /** As in C, an array may be passed as its element, and a struct as the struct that it starts with. */
  private nominateMembers({ shape, inner, sources, sinks }: Candidate): void {
    if (sources + sinks === 0) return;
    for (let outer = shape, slot = inner, depth = 0; depth < DEEPEST_MEMBER; depth++) {
      const member = this.slots.firstOf(outer);
      if (member === null) return;
      slot = this.slots.innerOfFirst(outer, slot);
      if (member.type.kind === "struct" || (depth === 0 && outer.type.kind === "array")) this.candidate(member, slot);
      outer = member;
    }
  }
}

function compare(a: Candidate, b: Candidate): number {
  return a.agreedUses - b.agreedUses || a.agreed - b.agreed || rankOf(a) - rankOf(b) || a.sinks - b.sinks;
}

/** Among equals: an aggregate that is used as such, then a struct, and last an array that only serves as a source. */
function rankOf({ shape: { type }, uses, sinks, sources }: Candidate): number {
  if (type.kind !== "struct" && type.kind !== "array") return 1;
  if (uses > 0) return 5;
  if (sinks > 0) return 4;
  return type.kind === "array" ? 0 : sources > 0 ? 3 : 2;
}
