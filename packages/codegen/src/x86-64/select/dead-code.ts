/**
 * Removes the instructions whose work other instructions have absorbed. Every use but an edge's comes after its
 * definition in the order of selection, so one backward sweep finds them all.
 */
import { immediatesPerInstruction, type MachineFunction, Rule } from "../../machine/machine-function.ts";
import { onlyReadsFlags, REMOVABLE, readsFlags, shapeOf } from "../instructions.ts";

const DEAD = -1;

function markDead(machine: MachineFunction): void {
  const { opcodes, operandStarts, operandValues, operandRules } = machine;
  const isUsed = new Uint8Array(machine.valueCount);
  for (let i = 0; i < machine.argumentCount; i++) isUsed[machine.arguments[i]!] = 1;
  let areFlagsUsed = false;
  for (let instruction = machine.instructionCount - 1; instruction >= 0; instruction--) {
    const opcode = opcodes[instruction]!;
    const shape = shapeOf(opcode);
    const start = operandStarts[instruction]!;
    const end = operandStarts[instruction + 1]!;
    let isNeeded = (opcode & REMOVABLE) === 0 || (areFlagsUsed && !onlyReadsFlags(shape));
    for (let operand = start; operand < end && !isNeeded; operand++) {
      isNeeded = (operandRules[operand]! & Rule.definition) !== 0 && isUsed[operandValues[operand]!] === 1;
    }
    if (!isNeeded) {
      opcodes[instruction] = DEAD;
      continue;
    }
    areFlagsUsed = readsFlags(shape);
    for (let operand = start; operand < end; operand++) isUsed[operandValues[operand]!] = 1;
  }
}

export function removeDeadCode(machine: MachineFunction): void {
  machine.resolveCopies();
  markDead(machine);
  const { opcodes, immediates, locations, flags, clobbers, operandStarts, operandValues, operandRules } = machine;
  const newIndex = new Int32Array(machine.instructionCount + 1);
  let count = 0;
  let operandCount = 0;
  for (let old = 0; old < machine.instructionCount; old++) {
    newIndex[old] = count;
    if (opcodes[old] === DEAD) continue;
    const start = operandStarts[old]!;
    const end = operandStarts[old + 1]!;
    opcodes[count] = opcodes[old]!;
    locations[count] = locations[old]!;
    flags[count] = flags[old]!;
    clobbers[2 * count] = clobbers[2 * old]!;
    clobbers[2 * count + 1] = clobbers[2 * old + 1]!;
    for (let i = 0; i < immediatesPerInstruction; i++) {
      immediates[count * immediatesPerInstruction + i] = immediates[old * immediatesPerInstruction + i]!;
    }
    operandStarts[count++] = operandCount;
    for (let operand = start; operand < end; operand++) {
      operandValues[operandCount] = operandValues[operand]!;
      operandRules[operandCount++] = operandRules[operand]!;
    }
  }
  newIndex[machine.instructionCount] = count;
  operandStarts[count] = operandCount;
  machine.instructionCount = count;
  machine.operandCount = operandCount;
  for (let block = 0; block < machine.blockCount; block++) {
    machine.blockStarts[block] = newIndex[machine.blockStarts[block]!]!;
    machine.blockEnds[block] = newIndex[machine.blockEnds[block]!]!;
  }
}
