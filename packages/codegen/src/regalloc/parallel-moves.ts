/**
 * Orders moves that are meant to happen at once, in time linear in their number. A move goes as soon as nothing still
 * reads its target. What is left then are plain cycles, each broken by swaps or through a temporary. Constants go last.
 */
import { grown } from "../machine/arrays.ts";
import { ValueKind } from "../machine/machine-function.ts";
import { classOfRegister, firstSlot, isRegister, lowestOf, RegisterClass } from "../machine/registers.ts";
import { MoveKind } from "./allocation.ts";
import type { SpillSlots } from "./spill-slots.ts";
import type { Workspace } from "./workspace.ts";

const widestValue = 16;

export class ParallelMoves {
  private readonly workspace: Workspace;
  private readonly slots: SpillSlots;
  private count = 0;
  private sources = new Int32Array(64);
  /** -1 once the move is made. */
  private targets = new Int32Array(64);
  private sizes = new Uint8Array(64);
  /** Triples of a constant, its target and its size. */
  private readonly constants: number[] = [];
  /** By place, and all 0 between uses: how many moves have yet to read it, and 1 more than the move that writes it. */
  private readers = new Int32Array(256);
  private writers = new Int32Array(256);
  private temporary = -1;

  constructor(workspace: Workspace, slots: SpillSlots) {
    this.workspace = workspace;
    this.slots = slots;
  }

  /** Once slots are assigned. */
  reset(): void {
    const placeCount = firstSlot + this.workspace.allocation.spillBytes;
    this.readers = grown(this.readers, placeCount);
    this.writers = grown(this.writers, placeCount);
    this.temporary = -1;
  }

  add(from: number, to: number, size: number): void {
    if (from === to) return;
    const move = this.count++;
    if (move === this.sources.length) {
      this.sources = grown(this.sources, move * 2);
      this.targets = grown(this.targets, move * 2);
      this.sizes = grown(this.sizes, move * 2);
    }
    this.sources[move] = from;
    this.targets[move] = to;
    this.sizes[move] = size;
  }

  addConstant(value: number, to: number, size: number): void {
    this.constants.push(size, to, value);
  }

  flush(): void {
    if (this.count === 1) this.copy(this.sources[0]!, this.targets[0]!, this.sizes[0]!);
    else if (this.count > 1) this.orderCopies();
    this.count = 0;
    const { constants } = this;
    while (constants.length > 0) this.makeConstant(constants.pop()!, constants.pop()!, constants.pop()!);
  }

  private orderCopies(): void {
    const { count, sources, targets, sizes, readers, writers } = this;
    for (let move = 0; move < count; move++) {
      readers[sources[move]!]!++;
      writers[targets[move]!] = move + 1;
    }
    for (let first = 0; first < count; first++) {
      for (let move = first; move >= 0 && targets[move]! >= 0 && readers[targets[move]!] === 0; ) {
        this.copy(sources[move]!, targets[move]!, sizes[move]!);
        move = this.finish(move);
      }
    }
    for (let move = 0; move < count; move++) if (targets[move]! >= 0) this.breakCycle(move);
  }

  /** Gives the move that writes this one's source, or -1. */
  private finish(move: number): number {
    const source = this.sources[move]!;
    this.readers[source]!--;
    this.writers[this.targets[move]!] = 0;
    this.targets[move] = -1;
    return this.writers[source]! - 1;
  }

  private breakCycle(first: number): void {
    const { sources, targets, sizes, writers } = this;
    const start = targets[first]!;
    let last = first;
    let inRegisters = isRegister(start);
    for (; sources[last] !== start; last = writers[sources[last]!]! - 1) inRegisters &&= isRegister(sources[last]!);
    if (inRegisters && classOfRegister(start) === RegisterClass.integer) {
      for (let move = first; move !== last; move = this.finish(move)) {
        this.workspace.allocation.addMove(MoveKind.swap, sources[move]!, targets[move]!, 8);
      }
    } else {
      const temporary = inRegisters ? this.workspace.scratch : this.temporarySlot();
      this.copy(start, temporary, sizes[last]!);
      for (let move = first; move !== last; move = this.finish(move))
        this.copy(sources[move]!, targets[move]!, sizes[move]!);
      this.copy(temporary, targets[last]!, sizes[last]!);
    }
    this.finish(last);
  }

  private copy(from: number, to: number, size: number): void {
    const { allocation, scratch } = this.workspace;
    if (isRegister(from) || isRegister(to)) allocation.addMove(MoveKind.copy, from, to, size);
    else {
      allocation.addMove(MoveKind.copy, from, scratch, size);
      allocation.addMove(MoveKind.copy, scratch, to, size);
    }
  }

  private makeConstant(value: number, to: number, size: number): void {
    const { fn, allocation, scratch, allocatable, calleeSaved } = this.workspace;
    if (isRegister(to) || fn.valueKinds[value] === ValueKind.storableConstant)
      allocation.addMove(MoveKind.constant, value, to, size);
    else if (fn.valueClasses[value] === RegisterClass.float) {
      allocation.addMove(MoveKind.constant, value, scratch, size);
      this.copy(scratch, to, size);
    } else {
      const integers = allocatable[RegisterClass.integer]!;
      const borrowed = lowestOf(integers & ~calleeSaved[RegisterClass.integer]! || integers);
      allocation.usedRegisters[RegisterClass.integer]! |= 1 << borrowed;
      this.copy(borrowed, this.temporarySlot(), 8);
      allocation.addMove(MoveKind.constant, value, borrowed, size);
      this.copy(borrowed, to, size);
      this.copy(this.temporarySlot(), borrowed, 8);
    }
  }

  private temporarySlot(): number {
    if (this.temporary < 0) this.temporary = this.slots.newSlot(widestValue);
    return this.temporary;
  }
}
