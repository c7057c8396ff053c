/** Turns the log of a sweep into the moves of the allocation, once slots are assigned. */
import { filled, grown } from "../machine/arrays.ts";
import { InstructionFlag, ValueKind } from "../machine/machine-function.ts";
import { isRegister } from "../machine/registers.ts";
import { MoveKind } from "./allocation.ts";
import { ownerOf } from "./move-log.ts";
import { ParallelMoves } from "./parallel-moves.ts";
import type { SpillSlots } from "./spill-slots.ts";
import type { Workspace } from "./workspace.ts";

export class MoveWriter {
  private readonly workspace: Workspace;
  private readonly slots: SpillSlots;
  private readonly parallel: ParallelMoves;
  /** By instruction, a list of the values that are stored just before it, linked by value. */
  private firstStores = new Int32Array(256);
  private nextStores = new Int32Array(256);

  constructor(workspace: Workspace, slots: SpillSlots) {
    this.workspace = workspace;
    this.slots = slots;
    this.parallel = new ParallelMoves(workspace, slots);
  }

  write(): void {
    const { fn, order, allocation } = this.workspace;
    allocation.moveCount = 0;
    allocation.moveStarts = grown(allocation.moveStarts, fn.instructionCount);
    allocation.moveEnds = grown(allocation.moveEnds, fn.instructionCount);
    allocation.edgeMoveStarts = grown(allocation.edgeMoveStarts, fn.edgeCount);
    allocation.edgeMoveEnds = grown(allocation.edgeMoveEnds, fn.edgeCount);
    this.parallel.reset();
    this.listStores();
    for (let rank = 0; rank < order.count; rank++) this.writeBlock(order.blocks[rank]!);
  }

  private listStores(): void {
    const { fn, log } = this.workspace;
    this.firstStores = filled(this.firstStores, fn.instructionCount, -1);
    this.nextStores = grown(this.nextStores, fn.valueCount);
    for (const value of log.spilled) {
      if (log.storedAtDefinition[value] === 0) continue;
      const instruction = log.afterDefinitions[value]!;
      this.nextStores[value] = this.firstStores[instruction]!;
      this.firstStores[instruction] = value;
    }
  }

  private writeBlock(block: number): void {
    const { fn, log, allocation } = this.workspace;
    const { instructionStarts, instructionEnds } = log;
    const last = fn.blockEnds[block]! - 1;
    for (let instruction = fn.blockStarts[block]!; instruction <= last; instruction++) {
      allocation.moveStarts[instruction] = allocation.moveCount;
      for (let value = this.firstStores[instruction]!; value >= 0; value = this.nextStores[value]!) {
        allocation.addMove(
          MoveKind.copy,
          log.definitionRegisters[value]!,
          this.slots.places[value]!,
          fn.valueSizes[value]!,
        );
      }
      if (instructionStarts[instruction]! < instructionEnds[instruction]!) {
        this.writeMoves(instructionStarts[instruction]!, instructionEnds[instruction]!);
      }
      allocation.moveEnds[instruction] = allocation.moveCount;
    }
    for (let edge = fn.edgeStarts[block]!; edge < fn.edgeEnds[block]!; edge++) {
      allocation.edgeMoveStarts[edge] = allocation.moveCount;
      this.writeMoves(log.edgeStarts[edge]!, log.edgeEnds[edge]!);
      allocation.edgeMoveEnds[edge] = allocation.moveCount;
      if ((fn.flags[last]! & InstructionFlag.jump) !== 0)
        allocation.moveEnds[last] = allocation.edgeMoveStarts[edge] = allocation.moveCount;
    }
  }

  private writeMoves(start: number, end: number): void {
    const { fn, log } = this.workspace;
    const { places } = this.slots;
    for (let move = start; move < end; move++) {
      const value = log.values[move]!;
      const from = log.sources[move]!;
      const isConstant = fn.valueKinds[value] !== ValueKind.variable;
      let to = log.targets[move]!;
      let size = fn.valueSizes[value]!;
      if (!isRegister(to)) {
        size = Math.min(size, fn.valueSizes[ownerOf(to)]!);
        to = places[ownerOf(to)]!;
        const isAtHome =
          !isConstant && log.isSpilled[value] === 1 && (log.storedAtDefinition[value]! | log.alsoAtHome[move]!) === 1;
        if (isAtHome && places[value] === to) continue;
      }
      if (isRegister(from)) this.parallel.add(from, to, size);
      else if (isConstant) this.parallel.addConstant(value, to, size);
      else this.parallel.add(places[value]!, to, size);
    }
    this.parallel.flush();
  }
}
