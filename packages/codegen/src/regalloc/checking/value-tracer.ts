/**
 * Follows each use back through moves, spills and edges. A use claims that a place holds a value. A move hands the claim
 * to its source, and an edge turns a claim for a parameter into one for its argument. On every path the claim must end
 * at the value's definition in that place, before anything else writes there.
 */
import { InstructionFlag, Rule } from "../../machine/machine-function.ts";
import { firstSlot, isRegister } from "../../machine/registers.ts";
import { MoveKind } from "../allocation.ts";
import { fault, isAmong, nameOfPlace, type Subject } from "./subject.ts";

/** The first `size` bytes of `value` are needed. What a register holds on arrival is the value `-1 - register`. */
interface Claim {
  readonly value: number;
  readonly size: number;
}
type Claims = Map<number, Claim[]>;

export class ValueTracer {
  private readonly subject: Subject;
  private readonly incoming = new Map<number, number[]>();
  /** By block: the claims at its end that have yet to be followed. */
  private readonly pending = new Map<number, Claims>();
  /** By block: the claims at its head that have been handed on. */
  private readonly handedOn = new Map<number, Set<number>>();
  private readonly parameterIndexes = new Map<number, number>();
  private claims: Claims = new Map();

  constructor(subject: Subject) {
    this.subject = subject;
  }

  run(): void {
    const { fn, blocks } = this.subject;
    for (const block of blocks.toReversed()) {
      this.incoming.set(block, []);
      this.pending.set(block, new Map());
      for (let i = fn.parameterStarts[block]!; i < fn.parameterEnds[block]!; i++)
        this.parameterIndexes.set(fn.parameters[i]!, i);
    }
    for (const block of blocks) {
      for (let edge = fn.edgeStarts[block]!; edge < fn.edgeEnds[block]!; edge++)
        this.incoming.get(fn.edgeTargets[edge]!)!.push(edge);
    }
    for (const [block, claims] of this.pending) {
      this.pending.delete(block);
      this.claims = claims;
      this.followBlock(block);
    }
  }

  private followBlock(block: number): void {
    const { fn, allocation } = this.subject;
    const isFirstVisit = !this.handedOn.has(block);
    if (isFirstVisit) this.handedOn.set(block, new Set());
    for (let instruction = fn.blockEnds[block]! - 1; instruction >= fn.blockStarts[block]!; instruction--) {
      this.followInstruction(instruction, isFirstVisit);
      this.followMoves(allocation.moveStarts[instruction]!, allocation.moveEnds[instruction]!);
    }
    const known = this.handedOn.get(block)!;
    const fresh: [number, Claim][] = [];
    for (const [place, claims] of this.claims) {
      for (const claim of claims) {
        if (block === 0 && claim.value !== -1 - place) throw this.lost(claim, place, "the entry");
        const key = (place * (fn.valueCount + firstSlot) + claim.value + firstSlot) * 4 + (claim.size >> 3);
        if (!known.has(key)) fresh.push([place, claim]);
        known.add(key);
      }
    }
    if (fresh.length > 0) for (const edge of this.incoming.get(block)!) this.followEdge(edge, fresh);
  }

  private followEdge(edge: number, atTarget: readonly (readonly [number, Claim])[]): void {
    const { fn, allocation, registers } = this.subject;
    const source = fn.edgeSources[edge]!;
    const target = fn.edgeTargets[edge]!;
    this.claims = new Map();
    for (const [place, claim] of atTarget) {
      const index = this.parameterIndexes.get(claim.value) ?? -1;
      if (index < fn.parameterStarts[target]! || index >= fn.parameterEnds[target]!)
        addClaim(this.claims, place, claim);
      else {
        const value = fn.arguments[fn.argumentStarts[edge]! + index - fn.parameterStarts[target]!]!;
        addClaim(this.claims, place, { value, size: Math.min(claim.size, fn.valueSizes[value]!) });
      }
    }
    this.followMoves(allocation.edgeMoveStarts[edge]!, allocation.edgeMoveEnds[edge]!);
    const terminator = fn.blockEnds[source]! - 1;
    const isFirstEdge = edge === fn.edgeStarts[source];
    const unwinds = !isFirstEdge && (fn.flags[terminator]! & InstructionFlag.invoke) !== 0;
    if (!this.pending.has(source)) this.pending.set(source, new Map());
    for (const [place, claims] of this.claims) {
      for (const claim of claims) {
        if (unwinds && claim.value === -1 - place) continue;
        if (unwinds && isRegister(place) && !isAmong(registers.calleeSaved, place))
          throw this.lost(claim, place, `unwind edge ${edge}`);
        if (!isFirstEdge && this.defines(terminator, claim.value)) throw this.lost(claim, place, `edge ${edge}`);
        addClaim(this.pending.get(source)!, place, claim);
      }
    }
  }

  private defines(instruction: number, value: number): boolean {
    const { fn } = this.subject;
    for (let operand = fn.operandStarts[instruction]!; operand < fn.operandStarts[instruction + 1]!; operand++) {
      if (fn.operandValues[operand] === value && (fn.operandRules[operand]! & Rule.definition) !== 0) return true;
    }
    return false;
  }

  private followInstruction(instruction: number, makesClaims: boolean): void {
    const { fn, allocation, registers } = this.subject;
    const start = fn.operandStarts[instruction]!;
    const end = fn.operandStarts[instruction + 1]!;
    for (let operand = start; operand < end; operand++) {
      if ((fn.operandRules[operand]! & Rule.definition) === 0) continue;
      const value = fn.operandValues[operand]!;
      const place = allocation.places[operand]!;
      for (const claim of this.write(place, fn.valueSizes[value]!)) {
        if (claim.value !== value) throw this.lost(claim, place, `instruction ${instruction}`);
      }
    }
    const hasClobbers = (fn.clobbers[2 * instruction]! | fn.clobbers[2 * instruction + 1]!) !== 0;
    for (let register = 0; hasClobbers && register < firstSlot; register++) {
      if (isAmong(fn.clobbers, register, 2 * instruction)) this.destroy(register, instruction);
    }
    this.destroy(registers.scratch, instruction);
    for (let operand = start; makesClaims && operand < end; operand++) {
      const rule = fn.operandRules[operand]!;
      const value = fn.operandValues[operand]!;
      const place = allocation.places[operand]!;
      const size = fn.valueSizes[value]!;
      if ((fn.flags[instruction]! & InstructionFlag.arrival) !== 0)
        addClaim(this.claims, place, { value: -1 - place, size });
      if ((rule & Rule.definition) !== 0) continue;
      if ((rule & Rule.throughout) !== 0 && isAmong(fn.clobbers, place, 2 * instruction)) {
        throw this.lost({ value, size }, place, `instruction ${instruction}`);
      }
      addClaim(this.claims, place, { value, size });
    }
  }

  private destroy(register: number, instruction: number): void {
    const claim = this.claims.get(register)?.[0];
    if (claim !== undefined) throw this.lost(claim, register, `instruction ${instruction}`);
  }

  private followMoves(start: number, end: number): void {
    const { moveKinds, moveSources, moveTargets, moveSizes } = this.subject.allocation;
    for (let move = end - 1; move >= start; move--) {
      const from = moveSources[move]!;
      const to = moveTargets[move]!;
      const size = moveSizes[move]!;
      const claims = this.write(to, size);
      if (moveKinds[move] === MoveKind.swap)
        for (const claim of this.write(from, size)) addClaim(this.claims, to, claim);
      for (const claim of claims) {
        const isConstant = moveKinds[move] === MoveKind.constant;
        if (isConstant && claim.value !== from) throw this.lost(claim, to, `move ${move}`);
        if (!isConstant) addClaim(this.claims, from, claim);
        if (size < claim.size) throw this.lost(claim, to, `move ${move}, which is too narrow`);
      }
    }
  }

  /** Removes and gives the claims on a place. No other slot that is claimed may overlap it. */
  private write(place: number, size: number): readonly Claim[] {
    for (let other = Math.max(place - 12, firstSlot); !isRegister(place) && other < place + size; other += 4) {
      const claim = other === place ? undefined : this.claims.get(other)?.find((claim) => other + claim.size > place);
      if (claim !== undefined) throw this.lost(claim, other, `a write to ${nameOfPlace(place)}`);
    }
    const claims = this.claims.get(place) ?? [];
    this.claims.delete(place);
    return claims;
  }

  private lost({ value }: Claim, place: number, where: string): Error {
    const name = value < 0 ? `what arrives in ${nameOfPlace(-1 - value)}` : `v${value}`;
    return fault(`${name} is needed in ${nameOfPlace(place)}, but is not there after ${where}`);
  }
}

function addClaim(claims: Claims, place: number, claim: Claim): void {
  const known = claims.get(place);
  if (known === undefined) claims.set(place, [claim]);
  else if (!known.some(({ value, size }) => value === claim.value && size === claim.size)) known.push(claim);
}
