/** Memory that is allocated and written, but never read or shown to anyone, need not exist. */
import { intrinsicOf } from "@wyrm/analyses";
import { isNullValid } from "@wyrm/analyses/internal";
import type { Instruction, IntCompareInstruction } from "@wyrm/ir-core";
import { libraryNameOf, signatureOf } from "./library.ts";
import { isPlainBlockWrite } from "./memory.ts";
import { isEquality } from "./predicates.ts";
import type { Rewriter } from "./rewriter.ts";

/** A program may replace `operator new`. Only the calls of a new-expression, marked `builtin`, may be left out. */
function isLibraryCall(call: Instruction, cName: RegExp, operatorName: RegExp, signature: RegExp): boolean {
  if (call.opcode !== "call" || call.callee.kind !== "function") return false;
  const { name } = call.callee;
  const isNamed = cName.test(name) || (operatorName.test(name) && call.attributes.fn.has("builtin"));
  return isNamed && libraryNameOf(call) !== null && signature.test(signatureOf(call));
}

export function isAllocation(instruction: Instruction): boolean {
  if (instruction.type.kind !== "pointer") return false;
  return instruction.opcode === "alloca" || isLibraryCall(instruction, /^[mc]alloc$/, /^_Zn[wa][jmy]$/, /^pii?$/);
}

function isRelease(instruction: Instruction): boolean {
  return isLibraryCall(instruction, /^free$/, /^_Zd[la]Pv[jmy]?$/, /^vpi?$/);
}

function isNullTest({ predicate, right, function: fn }: IntCompareInstruction): boolean {
  return isEquality(predicate) && right.kind === "zero" && !isNullValid(right.type, fn);
}

/** Whether a use of a pointer into `allocation` can go with it. */
function isDispensable(user: Instruction, index: number, allocation: Instruction): boolean {
  switch (user.opcode) {
    case "getelementptr":
      return user.type.kind === "pointer";
    case "store":
      return index === 1 && !user.isVolatile && user.ordering === null;
    case "icmp":
      return user.left === allocation && isNullTest(user);
    case "call":
      if (index !== 0 || user.tailKind === "musttail") return false;
      if (isPlainBlockWrite(user) || intrinsicOf(user)?.startsWith("llvm.lifetime.")) return true;
      return allocation.opcode === "call" && isRelease(user);
    default:
      return false;
  }
}

/** Each pointer is derived from one other, so the walks from all allocations together are linear. */
export function eraseIfNeverRead(allocation: Instruction, edit: Rewriter): boolean {
  const doomed = [allocation];
  for (const pointer of doomed) {
    if (pointer.type.kind !== "pointer") continue;
    for (const { user, index } of pointer.uses) {
      if (!isDispensable(user, index, allocation)) return false;
      doomed.push(user);
    }
  }
  for (const instruction of doomed.reverse()) {
    if (instruction.parent === null) continue;
    if (instruction.opcode === "icmp") edit.replace(instruction, edit.boolean(instruction.predicate === "ne"));
    else edit.erase(instruction);
  }
  return true;
}
