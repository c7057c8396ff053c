/**
 * Copies of a loop's iterations, made one after another beside it. Only blocks that an iteration can reach are copied.
 * Nothing leads to the copies until `commit`, so giving up is a matter of removing them.
 */
import type { Loop, LoopForest } from "@wyrm/analyses";
import { BasicBlock, type Incoming, type Instruction, type PhiInstruction, type Value } from "@wyrm/ir-core";
import { incomingValue, mergeIntoPredecessor, redirect, removeBlocks } from "../../edits/cfg.ts";
import { Copier, sizeOf } from "../../edits/copier.ts";
import { createPhi } from "../../edits/emit.ts";
import { eraseWithOperands, isDead } from "../../edits/erase.ts";
import { declareScope, renewScopes } from "../../edits/scopes.ts";

/** One copied iteration. */
class Trip {
  readonly copier = new Copier();
  readonly copies = new Map<BasicBlock, BasicBlock>();
  /** For each block, the source of each edge to it that this iteration may take. */
  readonly sources = new Map<BasicBlock, BasicBlock[]>();
  readonly instructions: Instruction[] = [];

  inputsOf(phi: PhiInstruction): Incoming[] {
    return this.sources.get(phi.parent!)!.map((source) => ({
      value: this.copier.counterpartOf(incomingValue(phi, source)),
      block: this.copies.get(source)!,
    }));
  }
}

export class Unrolling {
  /** The size of the copies. */
  size = 0;
  /** What it would be if nothing had folded. */
  unfoldedSize = 0;
  private readonly loop: Loop;
  private readonly forest: LoopForest;
  private readonly preheader: BasicBlock;
  private readonly trips: Trip[] = [];
  private readonly blocks: BasicBlock[] = [];
  /** Where the next iteration starts, and what the header's phis hold there. Null after the last. */
  private next: { readonly block: BasicBlock; readonly values: readonly Value[] } | null;

  /** The loop must be closed and reducible, with a preheader and one latch. */
  constructor(loop: Loop, forest: LoopForest) {
    const { header } = loop;
    this.loop = loop;
    this.forest = forest;
    this.preheader = loop.preheader!;
    this.next = { block: this.addBlock(header), values: header.phis.map((phi) => incomingValue(phi, this.preheader)) };
  }

  get tripCount(): number {
    return this.trips.length;
  }

  /** Whether the last iteration copied cannot go round again. */
  get isComplete(): boolean {
    return this.next === null;
  }

  /** Copies one more iteration, and says whether the outcome of any exit test was known in it. */
  addTrip(): boolean {
    const { loop, forest } = this;
    const { header } = loop;
    const { block: start, values } = this.next!;
    const trip = new Trip();
    this.trips.push(trip);
    this.next = null;
    trip.copies.set(header, start);
    for (const [index, phi] of header.phis.entries()) trip.copier.values.set(phi, values[index]!);
    const innerPhis: PhiInstruction[] = [];
    let hasDecided = false;
    for (const block of loop.blocks) {
      const copy = trip.copies.get(block);
      if (copy === undefined) continue;
      header.parent!.insertBlock(copy, header);
      const isInnerHeader = forest.loopOf(block)!.header === block;
      for (const phi of block === header ? [] : block.phis) {
        // The inputs from an inner loop's latch do not exist yet. Whatever is known of the original holds meanwhile.
        this.copyPhi(phi, isInnerHeader ? null : trip.inputsOf(phi), trip);
        if (isInnerHeader) innerPhis.push(phi);
      }
      for (let at = block.firstNonPhi; at !== null; at = at.next) this.copyInstruction(at, trip);
      const { successors } = block;
      hasDecided ||= copy.successors.length < successors.length && successors.some((to) => !loop.contains(to));
      this.followEdges(block, trip);
    }
    for (const phi of innerPhis) (trip.copier.counterpartOf(phi) as PhiInstruction).incoming = trip.inputsOf(phi);
    return hasDecided;
  }

  discard(): void {
    for (const block of this.blocks) block.remove();
  }

  /** Puts the complete copies in the loop's place. */
  commit(): void {
    const { loop, blocks, trips } = this;
    for (const trip of trips) {
      for (const exit of trip.sources.keys()) {
        if (loop.contains(exit)) continue;
        for (const phi of exit.phis) for (const { value, block } of trip.inputsOf(phi)) phi.addIncoming(value, block);
      }
    }
    // A scope that the loop declares holds within one iteration only. Accesses after an exit may still be in the old
    // one, which with no declaration would hold across the iterations of an outer loop.
    const oldScopes = new Set(trips.flatMap(({ instructions }) => renewScopes(instructions)));
    for (const scope of oldScopes) declareScope(scope, this.preheader.last!);
    redirect(this.preheader, loop.header, blocks[0]!);
    removeBlocks(loop.blocks);
    for (const { instructions } of trips) for (const copy of instructions) if (isDead(copy)) eraseWithOperands(copy);
    for (const block of blocks) mergeIntoPredecessor(block);
  }

  private addBlock({ type, name }: BasicBlock): BasicBlock {
    const block = new BasicBlock(type.context, name);
    this.loop.header.parent!.insertBlock(block, this.loop.header);
    this.blocks.push(block);
    return block;
  }

  private copyPhi(phi: PhiInstruction, inputs: readonly Incoming[] | null, trip: Trip): void {
    const block = phi.parent!;
    if (inputs?.every(({ value }) => value === inputs[0]!.value)) {
      trip.copier.values.set(phi, inputs[0]!.value);
      return;
    }
    const copy = createPhi(phi, phi.name, inputs ?? [{ value: phi, block }]);
    trip.copies.get(block)!.append(copy);
    trip.copier.values.set(phi, copy);
  }

  private copyInstruction(instruction: Instruction, trip: Trip): void {
    const copy = trip.copier.copy(instruction, trip.copies.get(instruction.parent!)!);
    this.unfoldedSize += sizeOf(instruction);
    if (copy === null) return;
    this.size += sizeOf(copy);
    trip.instructions.push(copy);
  }

  /** Points the copy of a block's terminator at copies. Its edges that leave the loop stay. */
  private followEdges(block: BasicBlock, trip: Trip): void {
    const { loop } = this;
    const terminator = trip.copies.get(block)!.last!;
    if (block === loop.latches[0]) terminator.setMetadata("llvm.loop", null);
    for (const [index, target] of terminator.operands.entries()) {
      if (target.kind !== "block") continue;
      if (!trip.sources.has(target)) trip.sources.set(target, []);
      trip.sources.get(target)!.push(block);
      if (target === loop.header) {
        const values = target.phis.map((phi) => trip.inputsOf(phi)[0]!.value);
        this.next ??= { block: this.addBlock(target), values };
        terminator.setOperand(index, this.next.block);
      } else if (loop.contains(target)) {
        if (!trip.copies.has(target)) trip.copies.set(target, this.addBlock(target));
        terminator.setOperand(index, trip.copies.get(target)!);
      }
    }
  }
}
