/** Garbage collection and statepoints. */

import { isUndefined } from "../../constants/create.ts";
import {
  bundleSpanOf,
  FIRST_WRAPPED_ARGUMENT,
  isStatepoint,
  type Statepoint,
  statepointOf,
} from "../../gc/statepoints.ts";
import type { AnyCallInstruction } from "../../instructions/instruction-types.ts";
import type { Use } from "../../instructions/uses.ts";
import { scalarTypeOf } from "../../types/type-queries.ts";
import type { FunctionType, PointerType, Type } from "../../types/types.ts";
import { isConstant } from "../../values.ts";
import { stripPointerCasts } from "../pointer-casts.ts";
import { type CheckTable, integerAt, isCallOf, need, needRange, typeAt } from "./check.ts";

function rootProblem({ operands }: AnyCallInstruction): string | null {
  const slot = stripPointerCasts(operands[0]!);
  const description = operands[1]!;
  if (slot.kind !== "instruction" || slot.opcode !== "alloca") return "needs an alloca as its root";
  return (
    need(isConstant(description), "a constant as its metadata") ??
    need(slot.allocatedType.kind === "pointer" || description.kind !== "zero", "metadata for a root that is no pointer")
  );
}

function wrappedTypeOf(statepoint: AnyCallInstruction): FunctionType | null {
  const type = statepoint.attributes.parameter(2).get("elementtype")?.type;
  return type?.kind === "function" ? type : null;
}

function statepointProblem(call: AnyCallInstruction): string | null {
  const wrapped = wrappedTypeOf(call);
  if (wrapped === null) return "needs an 'elementtype' attribute with a function type on its callee";
  const memory = call.attributes.fn.get("memory");
  const { parameters, isVariadic, result } = wrapped;
  const count = integerAt(call, 3) ?? parameters.length;
  const end = FIRST_WRAPPED_ARGUMENT + count;
  return (
    need(memory === undefined || mayWriteBeyondArguments(memory.value), "to be able to write any memory") ??
    needRange(call, 1, "a number of bytes to patch", 0, Number.POSITIVE_INFINITY) ??
    needRange(call, 4, "flags", 0, 3) ??
    need(!isVariadic || result.kind === "void", "a variadic callee to return void", result) ??
    need(
      isVariadic ? count >= parameters.length : count === parameters.length,
      `the argument count of ${wrapped}`,
      count,
    ) ??
    need(
      call.argumentCount === end + 2 && integerAt(call, end) === 0 && integerAt(call, end + 1) === 0,
      `its callee's ${count} arguments and then two zeros, with all else in operand bundles`,
    ) ??
    need(
      parameters.every((type, i) => type === typeAt(call, FIRST_WRAPPED_ARGUMENT + i)),
      `arguments that fit ${wrapped}`,
    )
  );
}

/** Two bits stand for each location, the higher for writing, and arguments come first. */
function mayWriteBeyondArguments(effects: bigint): boolean {
  return (effects & 0xaaan) !== 0n && effects >> 2n !== 0n;
}

function tokenUseProblem(statepoint: AnyCallInstruction): string | null {
  const isProjection = ({ user, index }: Use): boolean =>
    index === 0 && (isCallOf(user, "llvm.experimental.gc.result") || isCallOf(user, "llvm.experimental.gc.relocate"));
  return need(statepoint.uses.every(isProjection), "gc.result and gc.relocate as the only users of its token");
}

function resultProblem(call: AnyCallInstruction): string | null {
  const token = call.operands[0]!;
  if (isUndefined(token)) return null;
  if (!isStatepoint(token)) return "needs the token of a statepoint";
  const result = wrappedTypeOf(token as Statepoint)?.result ?? call.type;
  return need(call.type === result, `the result type of the statepoint's callee, ${result}`, call.type);
}

function relocationProblem(call: AnyCallInstruction): string | null {
  const result = scalarTypeOf(call.type);
  if (result.kind !== "pointer") return need(false, "to return a pointer or a vector of pointers", call.type);
  if (isUndefined(call.operands[0]!)) return null;
  const statepoint = statepointOf(call.operands[0]!);
  if (statepoint === null) return "needs the token of a statepoint, or a landing pad that only one leads to";
  const [start, count] = bundleSpanOf(statepoint, "gc-live");
  const [base, derived] = [integerAt(call, 1), integerAt(call, 2)];
  if (base === null || derived === null) return null;
  if (Math.min(base, derived) < 0 || Math.max(base, derived) >= count) {
    return need(false, `indices among the ${count} values of "gc-live"`, `${base} and ${derived}`);
  }
  const source = typeAt(statepoint, start + derived);
  const strategy = call.function?.gcStrategy;
  const managed = `a pointer that the collector manages, in address space ${strategy?.managedAddressSpaces?.join(" or ")}`;
  return (
    need(relocatesTo(source, call.type, result), `a result like ${source}`, call.type) ??
    need(strategy?.isGCManagedPointer(result) !== false, managed, call.type)
  );
}

function relocatesTo(source: Type, result: Type, pointer: PointerType): boolean {
  return scalarTypeOf(source) === pointer && source.kind === result.kind;
}

export function gcChecks(): CheckTable {
  return [
    [
      /^(gc(root|read|write)|experimental\.gc\.(statepoint|result|relocate))$/,
      (call) => need(call.function?.gc !== "", "to be in a function that names a 'gc' strategy"),
    ],
    [/^gcroot$/, rootProblem],
    [/^experimental\.gc\.statepoint$/, statepointProblem],
    [/^experimental\.gc\.statepoint$/, tokenUseProblem],
    [/^experimental\.gc\.result$/, resultProblem],
    [/^experimental\.gc\.relocate$/, relocationProblem],
    [
      /^experimental\.gc\.get\.pointer\.base$/,
      (call) => need(call.type === typeAt(call, 0), "a result of its argument's type", call.type),
    ],
  ];
}
