/** What running an instruction may do, beside giving its result. Each answer errs on the safe side. */

import { type Instruction, isCall, type LoadInstruction, type StoreInstruction } from "@wyrm/ir-core";
import { bundleValuesOf, pointersOf, statepointOf } from "@wyrm/ir-core/internal";
import { ANY_READ, ANY_WRITE, effectsOfCall, hasCallAttribute, intrinsicOf } from "./calls.ts";
import { destinationOf } from "./memory/location.ts";

/** Whether a load or store is neither volatile nor atomic. */
export function isSimpleAccess(access: LoadInstruction | StoreInstruction): boolean {
  return !access.isVolatile && access.ordering === null;
}

/** A volatile or ordered access counts as both reading and writing, so that nothing moves across it unawares. */
function mayAccessMemory(instruction: Instruction, plainOpcode: "load" | "store", effects: number): boolean {
  switch (instruction.opcode) {
    case "load":
    case "store": {
      const { opcode, isVolatile, ordering } = instruction;
      return opcode === plainOpcode || isVolatile || (ordering !== null && ordering !== "unordered");
    }
    case "call":
    case "invoke":
    case "callbr":
      return (effectsOfCall(instruction) & effects) !== 0;
    case "fence":
    case "cmpxchg":
    case "atomicrmw":
    case "va_arg":
    case "catchpad":
    case "catchret":
      return true;
    default:
      return false;
  }
}

/** Whether it may read memory. */
export function mayReadMemory(instruction: Instruction): boolean {
  return mayAccessMemory(instruction, "load", ANY_READ);
}

/** Whether it may write memory. */
export function mayWriteMemory(instruction: Instruction): boolean {
  return mayAccessMemory(instruction, "store", ANY_WRITE);
}

/** Whether an exception may leave the function from it. That of an `invoke` may, if its pad does not take them all. */
export function mayThrow(instruction: Instruction): boolean {
  switch (instruction.opcode) {
    case "call":
    case "invoke":
    case "callbr":
      return !hasCallAttribute(instruction, "nounwind");
    case "cleanupret":
    case "catchswitch":
      return instruction.unwindDestination === null;
    default:
      return instruction.opcode === "resume";
  }
}

/** Whether it is a volatile load, store, atomic operation, `memset`, `memcpy` or `memmove`. */
export function isVolatile(instruction: Instruction): boolean {
  switch (instruction.opcode) {
    case "load":
    case "store":
    case "cmpxchg":
    case "atomicrmw":
      return instruction.isVolatile;
    case "call": {
      const flag = destinationOf(instruction) && instruction.operands[3]!;
      return flag !== null && (flag.kind !== "int" || flag.compact !== 0);
    }
    default:
      return false;
  }
}

/** Whether it is sure to finish, normally or by an exception. A volatile write may be meant to stop the program. */
export function willReturn(instruction: Instruction): boolean {
  if (isCall(instruction) && !hasCallAttribute(instruction, "willreturn")) return false;
  return instruction.opcode === "load" || !isVolatile(instruction);
}

/** Whether the next instruction or a successor is sure to run after it. */
export function alwaysContinues(instruction: Instruction): boolean {
  const { opcode } = instruction;
  if (opcode === "ret" || opcode === "unreachable" || opcode === "catchpad") return false;
  return !mayThrow(instruction) && willReturn(instruction);
}

/** Whether it may write memory, throw or never finish. */
export function hasSideEffects(instruction: Instruction): boolean {
  return mayWriteMemory(instruction) || mayThrow(instruction) || !willReturn(instruction);
}

/** Whether it may be deleted when nothing uses its result. */
export function isRemovable(instruction: Instruction): boolean {
  if (instruction.isTerminator || instruction.isPad) return false;
  if (instruction.opcode !== "call") return !hasSideEffects(instruction);
  if (instruction.tailKind === "musttail") return false;
  const first = instruction.operands[0]!;
  switch (intrinsicOf(instruction)) {
    case "llvm.stacksave":
    case "llvm.launder.invariant.group":
      return true;
    case "llvm.assume":
      return instruction.bundles.length === 0 && first.kind === "int" && first.compact !== 0;
    case "llvm.lifetime.start":
    case "llvm.lifetime.end":
      return first.kind === "poison";
    case "llvm.experimental.gc.relocate":
      return !givesBaseOfDeoptValue(instruction);
    default:
      return !hasSideEffects(instruction);
  }
}

/** Without its relocation, a derived pointer in the "deopt" bundle would be taken for the start of an object. */
function givesBaseOfDeoptValue(relocation: Instruction): boolean {
  const statepoint = statepointOf(relocation.operands[0]!);
  if (statepoint === null) return false;
  const [base, derived] = pointersOf(relocation, statepoint);
  return base !== derived && bundleValuesOf(statepoint, "deopt").includes(derived);
}
