/** Copying a stretch of code within its function, one instruction at a time, folding what the new operands decide. */
import { intrinsicOf, isRemovable } from "@wyrm/analyses";
import { hasCallAttribute, returnsTwice } from "@wyrm/analyses/internal";
import { type BasicBlock, DebugRecord, type Instruction, isCall, type Value } from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";
import { simplifyInstruction } from "../simplify/simplify.ts";
import { destinationFor } from "./cfg.ts";

/** Whether a second copy of an instruction may exist, with phis that choose between the results. */
export function mayCopy(instruction: Instruction): boolean {
  const { opcode, type } = instruction;
  if (type.kind === "token" || type.kind === "target") return false;
  if (opcode === "alloca" || opcode === "indirectbr" || opcode === "callbr") return false;
  if (instruction.operands.some((operand) => operand.type.kind === "token")) return false;
  if (!isCall(instruction)) return true;
  if (instruction.calledFunction?.name.startsWith("llvm.coro.")) return false;
  return (
    !returnsTwice(instruction) &&
    !(["noduplicate", "convergent"] as const).some((name) => hasCallAttribute(instruction, name))
  );
}

const FREE_OPCODES: ReadonlySet<string> = new Set(["phi", "bitcast", "trunc", "ptrtoint", "inttoptr", "freeze"]);
const FREE_INTRINSICS = /^llvm\.(lifetime\.|assume$|expect|experimental\.noalias\.)/;

/** About how many machine instructions it becomes. */
export function sizeOf(instruction: Instruction): number {
  const { opcode, operands } = instruction;
  if (isCall(instruction)) {
    const intrinsic = intrinsicOf(instruction);
    return intrinsic === null ? operands.length : FREE_INTRINSICS.test(intrinsic) ? 0 : 1;
  }
  if (opcode === "getelementptr") return operands.every((index, i) => i === 0 || index.kind === "int") ? 0 : 1;
  if (opcode === "br" || opcode === "switch") return operands.length >> 1;
  return FREE_OPCODES.has(opcode) ? 0 : 1;
}

export function copyRecord(record: DebugRecord, map: (value: Value) => Value): DebugRecord {
  const copy = new DebugRecord(record.kind, record.operands, record.debugLocation);
  copy.sourceOffset = record.sourceOffset;
  copy.mapValues(map);
  return copy;
}

export class Copier {
  /** What stands for each value in the copy. Phis are the caller's to enter. */
  readonly values = new Map<Value, Value>();
  readonly counterpartOf = (value: Value): Value => this.values.get(value) ?? value;
  /** Records of folded instructions, which go before the next copy. */
  private records: DebugRecord[] = [];

  /** Appends a copy to `block` and returns it, or null if it folds away. A branch keeps the original's destinations. */
  copy(instruction: Instruction, block: BasicBlock): Instruction | null {
    for (const record of instruction.debugRecords) this.records.push(copyRecord(record, this.counterpartOf));
    const operands = instruction.operands.map(this.counterpartOf);
    if (isRemovable(instruction) && instruction.type.kind !== "void") {
      const simpler = simplifyInstruction(instruction, block.parent!.module.dataLayout, operands);
      // Any other instruction could be one that a closed loop keeps to itself.
      if (simpler !== null && (simpler.kind !== "instruction" || operands.includes(simpler))) {
        this.values.set(instruction, simpler);
        return null;
      }
    }
    const copy = decidedBranch(instruction, operands) ?? this.cloneWith(instruction, operands);
    block.append(copy);
    if (this.records.length > 0) copy.debugRecords = [...copy.debugRecords, ...this.records.splice(0)];
    this.values.set(instruction, copy);
    return copy;
  }

  private cloneWith(instruction: Instruction, operands: readonly Value[]): Instruction {
    const clone = instruction.clone();
    clone.name = instruction.name;
    for (let index = 0; index < operands.length; index++) {
      const operand = clone.operands[index]!;
      if (operand.kind === "metadata") operand.mapValues(this.counterpartOf);
      else clone.setOperand(index, operands[index]!);
    }
    return clone;
  }
}

function decidedBranch(instruction: Instruction, operands: readonly Value[]): Instruction | null {
  if (instruction.opcode !== "br" && instruction.opcode !== "switch") return null;
  const destination = destinationFor(instruction, operands[0]!);
  if (destination === null) return null;
  const branch = createInstruction("br", instruction.type, [destination]);
  branch.debugLocation = instruction.debugLocation;
  branch.sourceOffset = instruction.sourceOffset;
  branch.setMetadata("llvm.loop", instruction.getMetadata("llvm.loop"));
  return branch;
}
