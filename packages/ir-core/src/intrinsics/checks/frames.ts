/** Intrinsics that tie together several calls about one stack frame. */
import { type AnyCallInstruction, type Instruction, isCall } from "../../instructions/instruction-types.ts";
import type { Value } from "../../values.ts";
import { stripPointerCasts } from "../pointer-casts.ts";
import { type CheckTable, integerAt, isCallOf, need, needRange } from "./check.ts";

function escapeProblem(call: AnyCallInstruction): string | null {
  if (call.parent !== call.function?.entry) return "needs to be in the entry block";
  for (let at = call.previous; at !== null; at = at.previous) {
    if (isCallOf(at, "llvm.localescape")) return "can be called only once in a function";
  }
  const isStaticSlot = (value: Value): boolean =>
    value.kind === "instruction" &&
    value.opcode === "alloca" &&
    value.parent === call.parent &&
    value.count.kind === "int" &&
    !value.isInAlloca;
  const escaping = call.arguments.filter((value) => value.kind !== "zero" || value.type.kind !== "pointer");
  return need(
    escaping.every((value) => isStaticSlot(stripPointerCasts(value))),
    "allocas of a fixed size in the entry block",
  );
}

function recoveryProblem(call: AnyCallInstruction): string | null {
  const parent = stripPointerCasts(call.operands[0]!);
  if (parent.kind !== "function" || parent.isDeclaration) return "needs a function that this module defines";
  let at: Instruction | null = parent.entry!.first;
  while (at !== null && !isCallOf(at, "llvm.localescape")) at = at.next;
  if (at === null || !isCall(at)) return "needs a function that calls llvm.localescape";
  return needRange(call, 2, "an index", 0, at.argumentCount - 1);
}

function setupProblem(setup: AnyCallInstruction): string | null {
  const count = integerAt(setup, 0);
  if (count === null) return null;
  const targets: AnyCallInstruction[] = [];
  for (const { user } of setup.uses) {
    if (!isCall(user)) return need(false, "calls as its only users", user.opcode);
    if (!isCallOf(user, "llvm.call.preallocated")) targets.push(user);
  }
  const [target] = targets;
  if (target === undefined) return null;
  const found = target.attributes.parameters.filter((set) => set.has("preallocated")).length;
  const isNamed = target.bundles.some(({ tag, values }) => tag === "preallocated" && values[0] === setup);
  return (
    need(targets.length === 1, "at most one call to set up", targets.length) ??
    need(found > 0, "a call that has 'preallocated' arguments") ??
    need(found === count, `the number of its call's 'preallocated' arguments, ${found}`, count) ??
    need(isNamed, 'its call to name it in a "preallocated" bundle')
  );
}

function setupOf({ operands }: AnyCallInstruction): AnyCallInstruction | null {
  const token = operands[0]!;
  return isCall(token) && isCallOf(token, "llvm.call.preallocated.setup") ? token : null;
}

export function frameChecks(): CheckTable {
  return [
    [/^localescape$/, escapeProblem],
    [/^localrecover$/, recoveryProblem],
    [/^call\.preallocated\.setup$/, setupProblem],
    [
      /^call\.preallocated\.(arg|teardown)$/,
      (call) => need(setupOf(call) !== null, "the token of an llvm.call.preallocated.setup"),
    ],
    [
      /^call\.preallocated\.arg$/,
      (call) =>
        needRange(call, 1, "an index", 0, (integerAt(setupOf(call)!, 0) ?? Number.POSITIVE_INFINITY) - 1) ??
        need(call.attributes.fn.has("preallocated"), "a 'preallocated' attribute on the call"),
    ],
  ];
}
