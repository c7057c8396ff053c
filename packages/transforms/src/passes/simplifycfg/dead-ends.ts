/** Paths that no defined execution takes, and unwinding that does nothing. */
import { intrinsicOf } from "@wyrm/analyses";
import { hasCallAttribute } from "@wyrm/analyses/internal";
import type { BasicBlock, Instruction, IrFunction, Value } from "@wyrm/ir-core";
import { moduleFlag } from "@wyrm/ir-core/internal";
import { branchTo, invokeToCall, type LostEdges, makeUnreachable } from "../../edits/cfg.ts";

/** Personalities under which a fault of the hardware unwinds too, so that even a `nounwind` call may. */
const ASYNCHRONOUS_PERSONALITIES = ["_except_handler3", "_except_handler4", "__C_specific_handler"];

function isInvalidAddress(pointer: Value, fn: IrFunction): boolean {
  if (pointer.kind === "undef" || pointer.kind === "poison") return true;
  return (
    pointer.kind === "zero" && pointer.type === fn.module.context.ptr && !fn.attributes.fn.has("null_pointer_is_valid")
  );
}

function isUndefinedBehaviour(instruction: Instruction, fn: IrFunction): boolean {
  if (instruction.opcode === "store") return !instruction.isVolatile && isInvalidAddress(instruction.pointer, fn);
  if (instruction.opcode !== "call") return false;
  const first = instruction.operands[0]!;
  if (first.kind === "int" && first.compact === 0 && intrinsicOf(instruction) === "llvm.assume") return true;
  return isInvalidAddress(instruction.callee, fn);
}

/** Ends a block where it is sure not to go on. */
export function cutAtUndefinedBehaviour(block: BasicBlock, lost: LostEdges): boolean {
  for (let at = block.first!; at.next !== null; at = at.next) {
    const neverReturns = at.opcode === "call" && at.tailKind !== "musttail" && hasCallAttribute(at, "noreturn");
    const first = isUndefinedBehaviour(at, block.parent!) ? at : neverReturns ? at.next : null;
    if (first === null || first.opcode === "unreachable") continue;
    if (definesToken(first)) return false;
    makeUnreachable(first, lost);
    return true;
  }
  return false;
}

/** No constant can stand in for a token. */
function definesToken(start: Instruction): boolean {
  for (let at: Instruction | null = start; at !== null; at = at.next) if (at.type.kind === "token") return true;
  return false;
}

/** A pad that only passes the exception on. Ends of lifetimes do not matter once the function is left. */
function onlyResumes({ first, last }: BasicBlock): boolean {
  if (first?.opcode !== "landingpad" || first.operands.length > 0) return false;
  let at = first.next!;
  while (intrinsicOf(at) === "llvm.lifetime.end") at = at.next!;
  return at === last && at.opcode === "resume" && at.value === first;
}

export function dropIdleUnwinding({ terminator, parent }: BasicBlock, lost: LostEdges): boolean {
  if (terminator?.opcode !== "invoke" || terminator.type.kind === "token") return false;
  const { personality, module } = parent!;
  if (personality?.kind !== "function" || ASYNCHRONOUS_PERSONALITIES.includes(personality.name)) return false;
  const pad = terminator.unwindDestination;
  if (!hasCallAttribute(terminator, "nounwind") && !onlyResumes(pad)) return false;
  if (moduleFlag(module, "eh-asynch") !== undefined) return false;
  invokeToCall(terminator, lost);
  return true;
}

export function avoidUnreachable(block: BasicBlock, lost: LostEdges): boolean {
  const branch = block.terminator!;
  if (branch.opcode !== "br" || branch.condition === null) return false;
  const ifTrue = branch.operands[1] as BasicBlock;
  const ifFalse = branch.operands[2] as BasicBlock;
  const other =
    ifTrue.first!.opcode === "unreachable" ? ifFalse : ifFalse.first!.opcode === "unreachable" ? ifTrue : null;
  if (other === null) return false;
  branchTo(block, other, lost);
  return true;
}
