import type { BlockOrder } from "@wyrm/analyses";
import type { Instruction } from "@wyrm/ir-core";

/** The reachable instructions that are yet to be visited, each at most once. The last one added comes first. */
export class Worklist {
  private readonly order: BlockOrder;
  private readonly stack: Instruction[] = [];
  /** A phi waits until all else is done, or a wide one would be gone through once for each input that changes. */
  private waitingPhis: Instruction[] = [];
  /** By instruction id. */
  private isListed: Uint8Array;

  constructor(order: BlockOrder, idLimit: number) {
    this.order = order;
    this.isListed = new Uint8Array(idLimit);
  }

  add(instruction: Instruction): void {
    if (this.claim(instruction)) this.stack.push(instruction);
  }

  /** For an instruction whose surroundings have changed. */
  revisit(instruction: Instruction): void {
    if (this.claim(instruction)) (instruction.opcode === "phi" ? this.waitingPhis : this.stack).push(instruction);
  }

  take(): Instruction | null {
    const { stack } = this;
    while (stack.length > 0 || this.waitingPhis.length > 0) {
      if (stack.length === 0) {
        for (const phi of this.waitingPhis.reverse()) stack.push(phi);
        this.waitingPhis = [];
      }
      const instruction = stack.pop()!;
      if (instruction.parent === null) continue;
      this.isListed[instruction.id] = 0;
      return instruction;
    }
    return null;
  }

  private claim({ id, parent }: Instruction): boolean {
    if (parent === null || this.isListed[id] === 1 || this.order.rankOf(parent) < 0) return false;
    if (id >= this.isListed.length) {
      const larger = new Uint8Array(2 * id + 1);
      larger.set(this.isListed);
      this.isListed = larger;
    }
    this.isListed[id] = 1;
    return true;
  }
}
