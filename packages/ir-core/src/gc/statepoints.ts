/** Reading statepoints and their relocations, and finding the values that a collector may move. */
import type { Argument, IrFunction } from "../function.ts";
import { rawInstruction } from "../instructions/instruction.ts";
import {
  type AnyCallInstruction,
  type CallInstruction,
  type Instruction,
  type InvokeInstruction,
  isCall,
} from "../instructions/instruction-types.ts";
import type { Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import type { GcStrategy } from "./strategy.ts";

export type Statepoint = CallInstruction | InvokeInstruction;

/** The id, the patch size, the callee, its number of arguments and the flags come before those arguments. */
export const FIRST_WRAPPED_ARGUMENT = 5;

function calleeNameOf(value: Value): string {
  return isCall(value) && value.callee.kind === "function" ? value.callee.name : "";
}

export function isStatepoint(value: Value): boolean {
  return value.type.kind === "token" && calleeNameOf(value).startsWith("llvm.experimental.gc.statepoint");
}

export function isRelocation(value: Value): boolean {
  return calleeNameOf(value).startsWith("llvm.experimental.gc.relocate");
}

export function isGcRoot(value: Value): boolean {
  return calleeNameOf(value) === "llvm.gcroot";
}

/** Whether a call says that it never reaches the collector. */
export function isMarkedLeaf(call: AnyCallInstruction): boolean {
  return [call, call.calledFunction].some((it) => it?.attributes.fn.getString("gc-leaf-function") !== undefined);
}

/** On the exceptional path the token is a landing pad, which stands for the one `invoke` that leads to it. */
export function statepointOf(token: Value): Statepoint | null {
  let source: Value | null = token;
  if (token.kind === "instruction" && token.opcode === "landingpad") {
    const predecessors = new Set(token.parent?.predecessors);
    source = predecessors.size === 1 ? [...predecessors][0]!.terminator : null;
  }
  return source !== null && isStatepoint(source) ? (source as Statepoint) : null;
}

/** Where a bundle's values are among the operands. `bundles` would copy them all for each relocation. */
export function bundleSpanOf(call: AnyCallInstruction, wanted: string): [start: number, count: number] {
  const spans = rawInstruction(call).extras?.rare;
  let start = call.argumentCount;
  for (const { tag, count } of typeof spans === "string" ? [] : (spans ?? [])) {
    if (tag === wanted) return [start, count];
    start += count;
  }
  return [start, 0];
}

export function bundleValuesOf(call: AnyCallInstruction, tag: string): Value[] {
  const [start, count] = bundleSpanOf(call, tag);
  return call.operands.slice(start, start + count);
}

/** What a valid `gc.relocate` of this statepoint names. */
export function pointersOf({ operands }: Instruction, statepoint: Statepoint): [base: Value, derived: Value] {
  const [start] = bundleSpanOf(statepoint, "gc-live");
  const at = (index: Value): Value => statepoint.operands[start + (index.kind === "int" ? Number(index.compact) : 0)]!;
  return [at(operands[1]!), at(operands[2]!)];
}

/** The relocations on both of a statepoint's edges. */
export function relocationsOf(statepoint: Statepoint): CallInstruction[] {
  const pad = statepoint.opcode === "invoke" ? statepoint.unwindDestination.firstNonPhi! : null;
  const uses = pad?.type.kind === "token" ? [...statepoint.uses, ...pad.uses] : statepoint.uses;
  return uses.map(({ user }) => user).filter(isRelocation) as CallInstruction[];
}

/** Whether a value of this type is or contains a pointer that is known to be managed. */
export function holdsManagedPointer(type: Type, strategy: GcStrategy): boolean {
  if (type.kind === "array") return holdsManagedPointer(type.element, strategy);
  if (type.kind === "struct") return type.fields.some((field) => holdsManagedPointer(field, strategy));
  return strategy.isGCManagedPointer(type) === true;
}

/** Whether an instruction's result is one of its operands or an offset from one, with nothing read. */
export function onlyDerives({ opcode }: Instruction): boolean {
  return ["getelementptr", "bitcast", "phi", "select", "freeze"].includes(opcode);
}

/** The values that hold managed pointers, but for those derived from constants alone, which never move. */
export function movableValuesOf(fn: IrFunction, strategy: GcStrategy): Set<Instruction | Argument> {
  const isManaged = ({ type }: Value): boolean => holdsManagedPointer(type, strategy);
  const movable = new Set<Instruction | Argument>(fn.arguments.filter(isManaged));
  for (const at of fn.instructions()) if (isManaged(at) && !onlyDerives(at)) movable.add(at);
  for (const value of movable) for (const { user } of value.uses) if (isManaged(user)) movable.add(user);
  return movable;
}

/**
 * Whether the same operands may give another result once objects have moved: a conversion between a managed pointer
 * and an address, or a call that comes by a managed pointer without a statepoint's token.
 */
export function dependsOnPlacement(instruction: Instruction): boolean {
  const strategy = instruction.function?.gcStrategy;
  if (!strategy?.useStatepoints) return false;
  const { opcode, type, operands } = instruction;
  if (opcode === "call") return holdsManagedPointer(type, strategy) && operands[0]!.type.kind !== "token";
  if (opcode !== "ptrtoint" && opcode !== "ptrtoaddr" && opcode !== "inttoptr" && opcode !== "addrspacecast")
    return false;
  return holdsManagedPointer(type, strategy) || holdsManagedPointer(operands[0]!.type, strategy);
}
