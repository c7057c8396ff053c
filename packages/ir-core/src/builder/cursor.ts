import type { BasicBlock } from "../block.ts";
import { invalid } from "../errors.ts";
import type { IrFunction } from "../function.ts";
import type { Instruction } from "../instructions/instruction-types.ts";
import type { DebugRecord } from "../metadata/value-holders.ts";
import { isLocal, type Value } from "../values.ts";

/** A place in a function: before an instruction, or at the end of a block. It refuses what cannot stand there. */
export class Cursor {
  private readonly place: BasicBlock | Instruction;

  constructor(place: BasicBlock | Instruction) {
    this.place = place;
  }

  get block(): BasicBlock {
    const block = this.place.kind === "block" ? this.place : this.place.parent;
    if (block === null) throw invalid("the builder stands before an instruction that is in no block");
    return block;
  }

  get function(): IrFunction {
    const fn = this.block.parent;
    if (fn === null) throw invalid("the builder stands in a block that is in no function");
    return fn;
  }

  insert(instruction: Instruction): void {
    const { place, block } = this;
    const { opcode } = instruction;
    for (const operand of instruction.operands) this.checkOperand(operand, opcode);
    const previous = place.kind === "block" ? place.last : place.previous;
    const isAmongPhis = previous === null || previous.opcode === "phi";
    if (opcode === "phi" && !isAmongPhis) {
      instruction.insertBefore(block.firstNonPhi!);
      return;
    }
    this.checkIsOpen(opcode, opcode === "phi");
    if (instruction.isPad && !isAmongPhis) throw invalid(`only phis can come before a ${opcode} in its block`);
    if (place.kind === "block") {
      place.append(instruction);
    } else {
      if (instruction.isTerminator) throw invalid(`${opcode} must end its block, but a ${place.opcode} would follow`);
      instruction.insertBefore(place);
    }
  }

  insertRecord(record: DebugRecord, value: Value): void {
    const { place } = this;
    this.checkOperand(value, "a debug record");
    this.checkIsOpen("a debug record", false);
    if (place.kind === "block") place.trailingRecords = [...place.trailingRecords, record];
    else place.debugRecords = [...place.debugRecords, record];
  }

  private checkIsOpen(what: string, isPhi: boolean): void {
    const { place } = this;
    if (place.kind === "block") {
      if (place.terminator !== null)
        throw invalid(`${what} cannot follow the ${place.last?.opcode} that ends its block`);
    } else if (!isPhi && (place.opcode === "phi" || place.isPad)) {
      throw invalid(`${what} cannot come before a ${place.opcode}`);
    }
  }

  private checkOperand(operand: Value, user: string): void {
    const fn = this.function;
    if (operand.type.context !== fn.module.context) throw invalid(`${user} cannot use a value of another context`);
    if (operand.type.kind === "void") throw invalid(`${user} cannot use an instruction that has no result`);
    if (isLocal(operand)) {
      // A block or an instruction that is nowhere yet may still be put in this function.
      if ((operand.function ?? fn) !== fn) throw invalid(`${user} cannot use a value of another function`);
    } else if ("module" in operand && operand.module !== fn.module) {
      throw invalid(`${user} cannot use a global of another module`);
    }
  }
}
