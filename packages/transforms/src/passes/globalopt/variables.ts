/** Local variables that are never written, or never read. */
import { intrinsicOf, isSimpleAccess } from "@wyrm/analyses";
import { hasArgumentAttribute, isVolatile } from "@wyrm/analyses/internal";
import {
  type AnyCallInstruction,
  type GlobalVariable,
  type Instruction,
  isConstant,
  type PassContext,
  type Use,
} from "@wyrm/ir-core";
import { eraseWithOperands } from "../../edits/erase.ts";

/** How many uses of phis and selects are followed. Many variables may flow into the same ones. */
const MERGED_USE_BUDGET = 200;

/** What a use does with a pointer. `derive` gives a pointer into the same object, and `merge` into it or another. */
type Role = "read" | "write" | "derive" | "merge" | "compare" | "unknown";

interface Accesses {
  readonly isRead: boolean;
  readonly writes: readonly Instruction[];
}

export function optimizeVariable(variable: GlobalVariable, uses: readonly Use[], context: PassContext): boolean {
  // Code may reach the variables of a named section through the section's bounds.
  if (variable.isConstant || variable.isExternallyInitialized || variable.section !== "") return false;
  const accesses = accessesThrough(uses);
  if (accesses === null) return false;
  const isIdle = (write: Instruction): boolean =>
    write.opcode === "store" && write.pointer === variable && write.value === variable.initializer;
  const needless = accesses.writes.filter(
    (write) => !write.function!.attributes.fn.has("optnone") && (accesses.isRead ? isIdle(write) : !mayRoot(write)),
  );
  const isNeverWritten = needless.length === accesses.writes.length;
  if (accesses.isRead && !isNeverWritten) return false;
  for (const write of needless) if (write.parent !== null) eraseWithOperands(write);
  context.count("stores deleted", needless.length);
  if (isNeverWritten) {
    variable.isConstant = true;
    context.count("variables made constant");
    context.remark(variable, () => "made constant, since nothing changes it");
  }
  return isNeverWritten || needless.length > 0;
}

/** Programs keep a pointer in a variable that they never read so that leak checkers count its memory as in use. */
function mayRoot(write: Instruction): boolean {
  return write.opcode === "store" && write.value.type.kind === "pointer" && !isConstant(write.value);
}

/** Null if the address gets away, or if a write may be to another object. */
function accessesThrough(uses: readonly Use[]): Accesses | null {
  const writes: Instruction[] = [];
  let isRead = false;
  let budget = MERGED_USE_BUDGET;
  const followed = new Set<Instruction>();
  const pending = uses.map((use) => ({ use, isMerged: false }));
  for (const { use, isMerged } of pending) {
    const role = roleOf(use);
    const { user } = use;
    if (role === "unknown" || (role === "write" && isMerged)) return null;
    if (role === "read") isRead = true;
    else if (role === "write") writes.push(user);
    else if (role !== "compare" && !followed.has(user)) {
      followed.add(user);
      const isResultMerged = isMerged || role === "merge";
      if (isResultMerged) budget -= user.useCount;
      if (budget < 0) return null;
      for (const next of user.uses) pending.push({ use: next, isMerged: isResultMerged });
    }
  }
  return { isRead, writes };
}

function roleOf({ user, index }: Use): Role {
  switch (user.opcode) {
    case "load":
      return isSimpleAccess(user) ? "read" : "unknown";
    case "store":
      return index === 1 && isSimpleAccess(user) ? "write" : "unknown";
    case "getelementptr":
    case "addrspacecast":
      return "derive";
    case "phi":
    case "select":
      return "merge";
    case "icmp":
      return "compare";
    case "call":
    case "invoke":
      return index < user.argumentCount ? roleOfArgument(user, index) : "unknown";
    default:
      return "unknown";
  }
}

function roleOfArgument(call: AnyCallInstruction, index: number): Role {
  switch (intrinsicOf(call)) {
    case "llvm.threadlocal.address":
      return "derive";
    case "llvm.memcpy":
    case "llvm.memmove":
    case "llvm.memset":
      if (isVolatile(call)) return "unknown";
      return index === 0 ? "write" : "read";
    default: {
      const captures = call.calledFunction?.attributes.parameter(index).get("captures")?.value;
      const isOnlyRead = captures === 0n && hasArgumentAttribute(call, index, "readonly");
      return isOnlyRead || hasArgumentAttribute(call, index, "byval") ? "read" : "unknown";
    }
  }
}
