/**
 * Turns `noalias` on a pointer into an alias scope. Accesses that are sure to be based on the pointer go in the scope,
 * and those that are sure not to be stay out of it. Once the pointer may have been captured, calls and pointers that
 * come from memory are neither.
 */
import { destinationOf, intrinsicOf, mayReadMemory, mayWriteMemory } from "@wyrm/analyses";
import { capturesOf, objectsOf } from "@wyrm/analyses/internal";
import { type Argument, type BasicBlock, type Instruction, isCall, type MetadataNode, type Value } from "@wyrm/ir-core";
import { valueName } from "@wyrm/ir-core/internal";
import { addScopes, declareScope, selfReferring } from "./scopes.ts";

/** Each costs a walk of the function, and a place in most of its lists of scopes. */
export const MAX_RESTRICTIONS = 32;

/** What one `noalias` pointer says of the accesses in its window. */
export interface Restriction {
  readonly pointer: Argument | Instruction;
  readonly based: readonly Instruction[];
  readonly apart: readonly Instruction[];
}

/** The blocks that can be entered after one of these has been left. */
export function blocksAfter(starts: Iterable<BasicBlock>): Set<BasicBlock> {
  const reached = new Set([...starts].flatMap((block) => block.successors));
  for (const block of reached) for (const successor of block.successors) reached.add(successor);
  return reached;
}

/** The pointers through which an instruction reaches memory; null if it does not, or must keep its place. */
function pointersOf(instruction: Instruction): readonly Value[] | null {
  const { opcode } = instruction;
  if (opcode === "load" || opcode === "store" || opcode === "cmpxchg" || opcode === "atomicrmw") {
    return [instruction.pointer];
  }
  if (opcode !== "call" && opcode !== "invoke") return null;
  if (destinationOf(instruction) !== null) return instruction.arguments.filter(({ type }) => type.kind === "pointer");
  if (intrinsicOf(instruction) !== null || !(mayReadMemory(instruction) || mayWriteMemory(instruction))) return null;
  return instruction.operands.filter(({ type }) => type.kind === "pointer");
}

/** Gives a test of whether the pointer may have been captured once an instruction has run, or with null ever. */
function exposureOf(pointer: Argument | Instruction): (instruction: Instruction | null) => boolean {
  const start = pointer.kind === "argument" ? pointer.parent.entry!.first! : pointer;
  const earliest = new Map<BasicBlock, Instruction>();
  for (const capture of capturesOf(pointer, { returnCaptures: false, addressCaptures: false }) ?? [start]) {
    const known = earliest.get(capture.parent!);
    if (known === undefined || capture.comesBefore(known)) earliest.set(capture.parent!, capture);
  }
  const later = blocksAfter(earliest.keys());
  return (instruction) => {
    if (instruction === null) return earliest.size > 0;
    const capture = earliest.get(instruction.parent!);
    return later.has(instruction.parent!) || (capture !== undefined && !instruction.comesBefore(capture));
  };
}

/** Null if the promise tells no two instructions of the window apart. */
export function restrictionOf(pointer: Argument | Instruction, window: Iterable<Instruction>): Restriction | null {
  const isExposedAt = exposureOf(pointer);
  const isStranger = (object: Value): boolean => {
    if (object === pointer) return false;
    if (object.kind !== "instruction" && object.kind !== "expression") return true;
    // An integer may be turned into a pointer before the address that it equals is exposed.
    if (object.kind === "expression" || object.opcode === "inttoptr") return !isExposedAt(null);
    return object.opcode === "alloca" || !isExposedAt(object);
  };
  const based: Instruction[] = [];
  const apart: Instruction[] = [];
  for (const instruction of window) {
    const origins = pointersOf(instruction)?.map(objectsOf);
    if (origins === undefined || origins.includes(null)) continue;
    const objects = origins.flat() as Value[];
    const reachesMore = isCall(instruction) && destinationOf(instruction) === null;
    if (!reachesMore && objects.length > 0 && objects.every((object) => object === pointer)) based.push(instruction);
    else if (objects.every(isStranger) && !(reachesMore && isExposedAt(instruction))) apart.push(instruction);
  }
  const isUseful = based.length > 0 && apart.length > 0 && (based.some(mayWriteMemory) || apart.some(mayWriteMemory));
  return isUseful ? { pointer, based, apart } : null;
}

/** Declares a new scope before `position`, and marks what stands for each instruction of the restriction. */
export function imposeRestriction(
  { pointer, based, apart }: Restriction,
  domain: MetadataNode,
  position: Instruction,
  counterpartOf: (instruction: Instruction) => Value | undefined = (instruction) => instruction,
): void {
  const { module } = domain;
  const scope = selfReferring(module, [domain, valueName(pointer)]);
  const list = module.tuple([scope]);
  declareScope(scope, position);
  for (const [kind, originals] of [
    ["alias.scope", based],
    ["noalias", apart],
  ] as const) {
    for (const each of originals.map(counterpartOf)) if (each?.kind === "instruction") addScopes(each, kind, list);
  }
}
