/** How pointers travel through calls: of operations, of functions with and without a body, and of intrinsics. */
import { intrinsicOf } from "@wyrm/analyses";
import { ANY_WRITE, effectsOfCall, hasArgumentAttribute, hasCallAttribute } from "@wyrm/analyses/internal";
import type { AnyCallInstruction, IrFunction, Value } from "@wyrm/ir-core";
import { descriptorFields, descriptorOf } from "../model/layout.ts";
import { type Operation, operationOf } from "../model/operations.ts";
import { hasKnownBody, type LibraryRole, libraryRoleOf } from "./callees.ts";
import { type Escape, escapeAt, indirectly } from "./escapes.ts";
import { LINKED, PointerSet, parameterShape, RESULT, type Region, TYPE_WORD } from "./regions.ts";
import { ANYWHERE, EVERYTHING, exactly, START, shapeOf } from "./shapes.ts";
import type { Values } from "./values.ts";

/** A copy of up to this many words keeps them apart. */
const MAX_WORDS_COPIED = 16;

const BLOCK_COPY = /^llvm\.mem(cpy|move)\b/;
const HARMLESS = /^llvm\.(memset(\.inline)?$|lifetime\.|invariant\.|assume$|prefetch$|objectsize$|stackrestore$)/;
const SAME_ADDRESS = /^llvm\.(threadlocal\.address|(launder|strip)\.invariant\.group|ssa\.copy)$/;

/** Gives the set of the call's result. */
export function followCall(call: AnyCallInstruction, values: Values): PointerSet | null {
  const operation = operationOf(call);
  if (operation !== null) return followOperation(call, operation, values);
  const intrinsic = intrinsicOf(call);
  if (intrinsic !== null && HARMLESS.test(intrinsic)) return null;
  for (const bundle of call.bundles) values.leak(bundle.values, escapeAt("passed", call, call.callee));
  if (intrinsic !== null) return followIntrinsic(call, intrinsic, values);
  const { callee } = call;
  if (callee.kind === "function" || callee.kind === "asm") {
    const fn = call.calledFunction;
    if (fn !== null && hasKnownBody(fn)) return followDirectCall(call, fn, values);
    const role = fn === null || call.attributes.fn.has("nobuiltin") ? null : libraryRoleOf(fn);
    if (role !== null) return followLibraryCall(call, role, values);
    // A call with another signature than the callee's is followed as if it were through a pointer.
    if (callee.kind === "asm" || !hasKnownBody(callee)) return followUnknownCall(call, values);
  }
  const inputs = call.arguments.map((value) => (values.globals.isWide(value.type) ? values.setOf(value) : null));
  const result = callThrough(values.setOf(callee), inputs, call, values);
  return values.globals.isWide(call.type) ? result : null;
}

export function outsideSet(witness: Escape, { solver }: Values): PointerSet {
  const set = new PointerSet();
  solver.addOutside(set, witness);
  return set;
}

export function freshSet(region: Region, { solver }: Values): PointerSet {
  const set = new PointerSet();
  solver.add(set, region.pointer(START, false));
  return set;
}

function followDirectCall(call: AnyCallInstruction, fn: IrFunction, values: Values): PointerSet {
  const { parameters, result } = values.globals.signatureOf(fn);
  const inputs = call.arguments;
  for (const [index, parameter] of parameters.entries()) {
    const set = values.setOf(inputs[index]!);
    if (set !== null) values.solver.copy(set, parameter);
  }
  values.leak(inputs.slice(parameters.length), escapeAt("passed", call, fn));
  // A set of its own, so that what escapes from here does not seem to escape from the other calls.
  const set = new PointerSet();
  values.solver.copy(result, set);
  return set;
}

function callThrough(
  callees: PointerSet | null,
  inputs: readonly (PointerSet | null)[],
  at: AnyCallInstruction,
  { solver }: Values,
): PointerSet | null {
  if (callees === null) return null;
  const result = new PointerSet();
  solver.each(callees, ({ region }) => {
    const isKnown = region.kind === "function";
    for (const [index, input] of inputs.entries()) {
      if (input !== null && isKnown) solver.copy(input, solver.written(region, parameterShape(index)));
      else if (input !== null) solver.leak(input, escapeAt("passed", at));
    }
    if (isKnown) solver.copy(solver.read(region, RESULT), result);
    else solver.addOutside(result, escapeAt("received", at));
  });
  return result;
}

export function capturesNothing(call: AnyCallInstruction, index: number): boolean {
  if (hasArgumentAttribute(call, index, "returned")) return false;
  return [call, call.calledFunction].some(
    (holder) => holder?.attributes.parameter(index).get("captures")?.value === 0n,
  );
}

function followUnknownCall(call: AnyCallInstruction, values: Values): PointerSet | null {
  const { solver, globals } = values;
  const exit = escapeAt("passed", call, call.callee);
  // A callee that synchronises may lend its argument to a thread that it starts and joins.
  const keepsToItself = call.callee.kind !== "asm" && hasCallAttribute(call, "nosync");
  for (const [index, argument] of call.arguments.entries()) {
    const set = globals.isWide(argument.type) ? values.setOf(argument) : null;
    if (set === null) continue;
    if (!keepsToItself || !capturesNothing(call, index)) {
      solver.leak(set, exit);
      continue;
    }
    solver.leak(solver.load(set, EVERYTHING), indirectly(exit));
    // It need not keep a function to call it.
    solver.each(set, ({ region }) => {
      if (region.kind === "function") solver.leakRegion(region, exit);
    });
    const onlyReads = hasArgumentAttribute(call, index, "readonly") || (effectsOfCall(call) & ANY_WRITE) === 0;
    if (!onlyReads) solver.store(set, EVERYTHING, outsideSet(indirectly(exit), values), exit);
  }
  return globals.isWide(call.type) ? outsideSet(escapeAt("received", call, call.callee), values) : null;
}

function followLibraryCall(call: AnyCallInstruction, role: LibraryRole, values: Values): PointerSet | null {
  if (role === "frees" || role === "reads") return null;
  const set = freshSet(values.solver.addRegion("memory"), values);
  const old = role === "reallocates" && call.argumentCount > 0 ? values.setOf(call.operands[0]!) : null;
  // Taking the new block for the old keeps its fields apart.
  if (old !== null) values.solver.copy(old, set);
  return set;
}

function followIntrinsic(call: AnyCallInstruction, name: string, values: Values): PointerSet | null {
  const inputs = call.arguments;
  if (SAME_ADDRESS.test(name)) return values.setOf(inputs[0]!);
  if (BLOCK_COPY.test(name)) {
    const [to, from, length] = inputs as [Value, Value, Value];
    const word = values.layout.pointerBits() / 8;
    const size = length.kind === "int" ? Number(length.unsigned) : Number.POSITIVE_INFINITY;
    const piece = size <= MAX_WORDS_COPIED * word ? word : size;
    for (let offset = 0; offset < size; offset += piece) {
      const bytes = Math.min(piece, size - offset);
      values.store(call, to, bytes, values.load(from, bytes, exactly(offset)), exactly(offset));
    }
    return null;
  }
  const computes = effectsOfCall(call) === 0 && (call.type.kind !== "pointer" || name === "llvm.ptrmask");
  if (!computes || call.type.kind === "token") return followUnknownCall(call, values);
  const set = values.unionOf(inputs);
  return set && values.solver.shifted(set, ANYWHERE);
}

function followAllocation(call: AnyCallInstruction, values: Values): PointerSet {
  const { solver } = values;
  const region = solver.addRegion("object");
  const set = freshSet(region, values);
  const type = values.setOf(call.operands[0]!);
  const descriptor = descriptorOf(call.operands[0]!);
  region.types = descriptor && [descriptor];
  region.traced = values.globals.tracedFields.of(descriptor);
  if (type === null) return set;
  solver.copy(type, solver.written(region, TYPE_WORD));
  const word = values.layout.pointerBits() / 8;
  const hook = (field: number): PointerSet => solver.load(type, shapeOf(exactly(field * word), word));
  callThrough(hook(descriptorFields.drop), [set], call, values);
  callThrough(hook(descriptorFields.free), [set], call, values);
  // Tracing makes nothing escape, though its visitor is not known. So the hook is not shown the object.
  const unknown = outsideSet(escapeAt("received", call), values);
  callThrough(hook(descriptorFields.trace), [unknown, unknown, unknown], call, values);
  return set;
}

function followOperation(call: AnyCallInstruction, operation: Operation, values: Values): PointerSet | null {
  const { solver } = values;
  const [first, second, third] = call.arguments as [Value, Value, Value];
  if (operation.name === "alloc") return followAllocation(call, values);
  const word = values.layout.pointerBits() / 8;
  if (operation.name === "take") return values.load(first, word);
  if (operation.name === "load_borrow") return values.load(second, word);
  const set = values.setOf(first);
  if (operation.name === "store") values.store(call, second, word, values.setOf(third));
  if (set === null) return null;
  switch (operation.name) {
    case "link":
    case "store": {
      const linked = values.setOf(operation.name === "link" ? second : third);
      if (linked !== null) solver.store(set, LINKED, linked, escapeAt("stored", call));
      return null;
    }
    case "cast_to_shared_irreversible":
      return solver.cast(set);
    case "cast_untyped_to_nonshared":
      // Only `rc.alloc` shows which hooks an object has.
      solver.each(set, ({ region }) => {
        if (region.kind !== "object") solver.leakRegion(region, escapeAt("foreignStorage", call));
      });
      return set;
    default:
      return operation.result === "ptr" ? set : null;
  }
}
