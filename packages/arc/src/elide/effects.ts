/**
 * What an instruction may do to counted objects, through all the functions and hooks that it may run. Unknown code and
 * other threads, which synchronising lets in, reach only what has escaped. Cost: linear in the module.
 */
import { destinationOf, intrinsicOf, isSimpleAccess, locationOf } from "@wyrm/analyses";
import {
  ANY_WRITE,
  componentsOf,
  effectsOfCall,
  hasCallAttribute,
  isVolatile,
  returnsTwice,
} from "@wyrm/analyses/internal";
import { type AnyCallInstruction, type Instruction, type IrFunction, isCall, type Value } from "@wyrm/ir-core";
import { hasKnownBody } from "../localize/callees.ts";
import { resultConvention } from "../model/conventions.ts";
import { type Operation, operationOf } from "../model/operations.ts";
import { isChoice } from "../ownership/form.ts";
import { isLoan } from "../ownership/loans.ts";
import { ALL_OBJECTS, ESCAPED_OBJECTS, type Heap, type Objects, slotsOfObjects } from "./heap.ts";

/**
 * - `lowers`: the objects whose strong count may fall.
 * - `empties`: the slots of living objects that may give up their unit.
 * - `peeks`: the objects that our own code may use through a pointer that no owned value or scope stands behind.
 */
export type Aspect = "lowers" | "empties" | "peeks";

/** A set, and what else adds to it. */
interface Node {
  bits: bigint;
  readonly runs: Node[];
}

const INERT = /^llvm\.(lifetime\.|invariant\.|assume$|prefetch$|stack(save|restore)$|experimental\.noalias|va_)/;

export class Effects {
  private readonly aspect: Aspect;
  private readonly heap: Heap;
  /** Whether unknown code may `longjmp` into the module, which then goes on to release what has not escaped. */
  private readonly mayJumpBack: boolean;
  private readonly callees = new Map<IrFunction, Node>();
  /** As a hook, a function's first argument is dead, so that its slots do not matter. */
  private readonly hooks = new Map<IrFunction, Node>();
  private readonly raw = new Map<IrFunction, ReadonlySet<Value>>();

  constructor(aspect: Aspect, functions: readonly IrFunction[], heap: Heap) {
    this.aspect = aspect;
    this.heap = heap;
    this.mayJumpBack = aspect === "lowers" && functions.some((fn) => [...fn.instructions()].some(returnsTwice));
    for (const fn of functions.filter(hasKnownBody)) {
      const hook: Node = { bits: 0n, runs: [] };
      this.hooks.set(fn, hook);
      this.callees.set(fn, { bits: 0n, runs: [hook] });
    }
    for (const fn of this.callees.keys()) {
      for (const instruction of fn.instructions()) this.addToSummary(fn, instruction);
    }
    for (const component of componentsOf([...this.callees.values()], (node) => node.runs)) {
      const bits = component.reduce((all, node) => all | totalOf(node), 0n);
      for (const node of component) node.bits = bits;
    }
  }

  of(instruction: Instruction): bigint {
    const node: Node = { bits: 0n, runs: [] };
    this.add(instruction, node);
    return totalOf(node);
  }

  ofFunction(fn: IrFunction): bigint {
    return this.callees.get(fn)?.bits ?? this.ofObjects(ALL_OBJECTS);
  }

  /** Says what calling a function may do, once it is new or does less than it did. */
  revise(fn: IrFunction, bits: bigint): void {
    if (hasKnownBody(fn)) this.callees.set(fn, { bits, runs: [] });
  }

  private addToSummary(fn: IrFunction, instruction: Instruction): void {
    const target = this.aspect === "empties" ? this.writtenBy(instruction) : null;
    const base = target && this.heap.baseOf(target.pointer);
    const isFresh = base?.kind === "instruction" && (base.opcode === "alloca" || operationOf(base)?.name === "alloc");
    // What a function allocates is nothing that its caller can have reached before the call.
    if (isFresh && !synchronizes(instruction)) return;
    const isOwnField = base === fn.arguments[0] && !synchronizes(instruction);
    this.add(instruction, (isOwnField ? this.callees : this.hooks).get(fn)!);
  }

  private ofObjects(objects: Objects): bigint {
    return this.aspect === "empties" ? slotsOfObjects(objects) : objects;
  }

  private addUnknown(objects: Objects, node: Node): void {
    if (this.aspect !== "peeks" || objects !== ESCAPED_OBJECTS) node.bits |= this.ofObjects(objects);
  }

  private add(instruction: Instruction, node: Node): void {
    if (this.aspect === "peeks") node.bits |= this.peekedBy(instruction);
    const written = this.aspect === "empties" ? this.writtenBy(instruction) : null;
    if (written !== null) node.bits |= this.heap.slotsAt(written.pointer, written.size);
    if (synchronizes(instruction)) this.addUnknown(ESCAPED_OBJECTS, node);
    if (!isCall(instruction) || isLoan(instruction)) return;
    const operation = operationOf(instruction);
    if (operation !== null) this.addOperation(instruction, operation, node);
    else if (destinationOf(instruction) === null) this.addCall(instruction, node);
  }

  private addOperation(call: Instruction, { name, strong, weak }: Operation, node: Node): void {
    const reference = call.operands[0]!;
    if (strong === "release") this.addRelease(reference, node);
    else if (weak === "release" || name === "dealloc") this.addHooks(reference, ["free"], node);
    else if (name === "weak_lock" && this.heap.mayEscape(reference)) this.addUnknown(ESCAPED_OBJECTS, node);
  }

  private addRelease(reference: Value, node: Node): void {
    if (this.aspect === "lowers") node.bits |= this.heap.objectsOf(reference);
    if (this.aspect === "lowers" || !this.heap.isQuiet(reference)) this.addHooks(reference, ["drop", "free"], node);
  }

  private addHooks(reference: Value, names: readonly ("drop" | "free")[], node: Node): void {
    const { objects, types } = this.heap.factsOf(reference);
    this.addUnknown(types === null ? ALL_OBJECTS : objects & ESCAPED_OBJECTS, node);
    for (const hook of types?.flatMap((type) => names.flatMap((name) => type[name] ?? [])) ?? []) {
      const known = hook.kind === "function" ? this.hooks.get(hook) : undefined;
      if (known !== undefined) node.runs.push(known);
      else this.addUnknown(hook.kind === "function" && hook.isDeclaration ? ESCAPED_OBJECTS : ALL_OBJECTS, node);
    }
  }

  private addCall(call: AnyCallInstruction, node: Node): void {
    const known = this.targetsOf(call)?.map((fn) => this.callees.get(fn));
    if (known?.every((summary) => summary !== undefined)) {
      node.runs.push(...known);
      return;
    }
    if (INERT.test(intrinsicOf(call) ?? "")) return;
    if (hasCallAttribute(call, "nosync") && (effectsOfCall(call) & ANY_WRITE) === 0 && this.aspect !== "peeks") return;
    const { callee } = call;
    // The points-to analysis follows a call through a pointer, so its arguments need not have escaped.
    const isForeign = callee.kind === "asm" || (callee.kind === "function" && !hasKnownBody(callee));
    const mayJump = this.mayJumpBack && !hasCallAttribute(call, "willreturn");
    this.addUnknown(isForeign && !mayJump ? ESCAPED_OBJECTS : ALL_OBJECTS, node);
    if (this.aspect === "peeks") return;
    for (const argument of call.arguments) {
      if (argument.type.kind !== "pointer") continue;
      node.bits |= this.ofObjects(this.heap.objectsOf(argument));
      this.addRelease(argument, node);
    }
  }

  private targetsOf({ calledFunction, callee }: AnyCallInstruction): readonly IrFunction[] | null {
    if (calledFunction !== null) return [calledFunction];
    return callee.kind === "instruction" || callee.kind === "argument" ? this.heap.factsOf(callee).functions : null;
  }

  /** Plain code may empty a slot by any write that is wide enough. `rc.store` only fills one. */
  private writtenBy(instruction: Instruction): { pointer: Value; size?: number } | null {
    const { opcode } = instruction;
    if (operationOf(instruction)?.name === "take") return { pointer: instruction.operands[0]! };
    if (opcode !== "call" && opcode !== "store" && opcode !== "atomicrmw" && opcode !== "cmpxchg") return null;
    const layout = instruction.function!.module.dataLayout;
    const location = opcode === "call" ? destinationOf(instruction) : locationOf(instruction, layout);
    const size = location?.size ?? Number.POSITIVE_INFINITY;
    return location === null || size * 8 < layout.pointerBits() ? null : { pointer: location.pointer, size };
  }

  private peekedBy(instruction: Instruction): Objects {
    const fn = instruction.function!;
    if (!this.raw.has(fn)) this.raw.set(fn, rawPointersOf(fn));
    const used = pointersUsedBy(instruction).filter((pointer) => this.raw.get(fn)!.has(pointer));
    return used.reduce((all, pointer) => all | this.heap.objectsOf(pointer), 0n);
  }
}

function totalOf({ bits, runs }: Node): bigint {
  return runs.reduce((all, other) => all | other.bits, bits);
}

function synchronizes(instruction: Instruction): boolean {
  const { opcode } = instruction;
  if (opcode === "load" || opcode === "store") return !isSimpleAccess(instruction);
  if (opcode !== "call") return opcode === "fence" || opcode === "atomicrmw" || opcode === "cmpxchg";
  return isVolatile(instruction);
}

/** The pointers whose objects an instruction may touch, or may hand to other code. */
export function pointersUsedBy(instruction: Instruction): Value[] {
  const { opcode, operands } = instruction;
  if (opcode === "getelementptr" || opcode === "icmp" || opcode === "phi" || opcode === "select") return [];
  const used = isLoan(instruction) ? operands.slice(1) : operands;
  return used.filter(({ type, kind }) => type.kind === "pointer" && (kind === "instruction" || kind === "argument"));
}

/** The pointers that come from memory or from a callee, with nothing to say what keeps their objects alive. */
function rawPointersOf(fn: IrFunction): Set<Instruction> {
  const passesOn = (at: Instruction): boolean =>
    isChoice(at) || at.opcode === "getelementptr" || operationOf(at)?.name === "cast_to_shared_irreversible";
  const raw = new Set<Instruction>();
  for (const at of fn.instructions()) {
    if (at.type.kind !== "pointer" || at.opcode === "alloca" || passesOn(at) || isLoan(at)) continue;
    const operation = operationOf(at);
    if (operation === null ? !isCall(at) || resultConvention(at) === null : operation.name === "forget") raw.add(at);
  }
  for (const pointer of raw) for (const { user } of pointer.uses) if (passesOn(user)) raw.add(user);
  return raw;
}
