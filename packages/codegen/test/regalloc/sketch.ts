/** Small machine functions, written by hand. */
import { InstructionFlag, MachineFunction } from "../../src/machine/machine-function.ts";
import type { Allocation } from "../../src/regalloc/allocation.ts";
import { RegisterAllocator } from "../../src/regalloc/allocator.ts";
import { checkAllocation } from "../../src/regalloc/checker.ts";
import { x86 } from "./random-function.ts";

export class Sketch extends MachineFunction {
  constructor(blocks: number) {
    super();
    for (let i = 0; i < blocks; i++) this.newBlock();
    this.startBlock(0);
  }

  /** Starts a block, and gives its parameters. */
  begin(block: number, parameters = 0): number[] {
    this.startBlock(block);
    const values = Array.from({ length: parameters }, () => this.newValue(0, 8));
    for (const value of values) this.addParameter(value);
    return values;
  }

  make(...inputs: number[]): number {
    this.read(...inputs);
    const result = this.newValue(0, 8);
    this.define(result);
    return result;
  }

  update(value: number, ...inputs: number[]): number {
    this.read(value, ...inputs);
    const result = this.newValue(0, 8);
    this.defineReusing(result, 0);
    return result;
  }

  read(...inputs: number[]): void {
    this.add(0);
    for (const input of inputs) this.use(input);
  }

  call(): void {
    this.add(0);
    this.clobber(x86.allocatable[0] & ~x86.calleeSaved[0], x86.allocatable[1]);
  }

  edge(target: number, passed: number[] = [], weight = 0): void {
    this.addEdge(target, weight);
    for (const value of passed) this.addArgument(value);
  }

  jump(target: number, passed: number[] = []): void {
    this.add(0);
    this.mark(InstructionFlag.jump);
    this.edge(target, passed);
  }

  allocate(optimize = true): Allocation {
    const allocation = new RegisterAllocator(optimize).allocate(this, x86);
    checkAllocation(this, x86, allocation);
    return allocation;
  }

  /** Those in the blocks, and on the edges between them. */
  movesWithin(allocation: Allocation, ...blocks: number[]): number {
    let count = 0;
    for (const block of blocks) {
      count += allocation.moveEnds[this.blockEnds[block]! - 1]! - allocation.moveStarts[this.blockStarts[block]!]!;
      for (let edge = this.edgeStarts[block]!; edge < this.edgeEnds[block]!; edge++) {
        if (blocks.includes(this.edgeTargets[edge]!))
          count += allocation.edgeMoveEnds[edge]! - allocation.edgeMoveStarts[edge]!;
      }
    }
    return count;
  }
}
