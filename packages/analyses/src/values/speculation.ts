/** What may run where the program would not have run it. */
import {
  type Argument,
  type CallInstruction,
  type DataLayout,
  type Instruction,
  type IrFunction,
  isBinary,
  isCall,
  isCast,
  type LoadInstruction,
  type Value,
} from "@wyrm/ir-core";
import { ANY_WRITE, effectsOfCall, hasCallAttribute, intrinsicOf } from "../calls.ts";
import { isSimpleAccess } from "../effects.ts";
import { fixedSizeOf, gepPartsOf, isGep, MAX_STEPS, objectSizeOf, underlyingObjectOf } from "./addresses.ts";
import { knownAlignOf } from "./alignment.ts";
import { factsOf } from "./facts.ts";
import { uniformIntOf } from "./integers.ts";

/** A function of more instructions is not searched for calls that free memory. */
const MAX_SEARCHED = 300;

/**
 * Whether `bytes` bytes can be read at `pointer`, with this alignment, wherever the pointer is available. Memory that
 * the function may free does not count. A stack slot outside its lifetime does, and reads as poison: this says nothing
 * of whether a store is safe.
 */
export function isDereferenceable(pointer: Value, bytes: number, align: number, layout: DataLayout): boolean {
  let base = pointer;
  let end = bytes;
  for (let step = 0; isGep(base); step++) {
    const parts = step < MAX_STEPS ? gepPartsOf(base, layout) : null;
    if (parts === null || (base.kind === "expression" && base.inRange !== null)) return false;
    // With no step backwards, no address on the way leaves the object, which could make the result poison.
    if (!base.operands.every((index, i) => i === 0 || (index.kind === "int" && index.compact >= 0))) return false;
    end += Number(parts.offset);
    base = base.operands[0]!;
  }
  return hasLastingBytes(base, end, layout) && (align <= 1 || knownAlignOf(pointer, layout) >= align);
}

function hasLastingBytes(base: Value, bytes: number, layout: DataLayout): boolean {
  if (base.kind === "variable") return base.linkage !== "extern_weak" && bytes <= (objectSizeOf(base, layout) ?? -1);
  if (base.kind !== "instruction" && base.kind !== "argument") return false;
  const fn = base.function;
  if (fn === null) return false;
  if (base.kind === "instruction" && base.opcode === "alloca") {
    // `llvm.stackrestore` frees the others.
    const isStatic = base.parent === fn.entry && !base.isInAlloca && !base.isSwiftError;
    return isStatic && bytes <= (objectSizeOf(base, layout) ?? -1);
  }
  if (Math.max(bytes, 1) > factsOf(base).dereferenceable) return false;
  return (base.kind === "argument" && outlivesCall(base)) || !mayFreeAnything(fn);
}

function outlivesCall({ attributes, parent }: Argument): boolean {
  if (attributes.has("byval") || attributes.has("sret") || attributes.has("byref")) return true;
  if (attributes.has("noalias") && attributes.has("readonly")) return true;
  return parent.attributes.fn.has("nofree") && parent.attributes.fn.has("nosync");
}

function mayFreeAnything(fn: IrFunction): boolean {
  let budget = MAX_SEARCHED;
  for (let block = fn.entry; block !== null; block = block.next) {
    for (let at = block.first; at !== null; at = at.next) if (budget-- === 0 || mayFree(at)) return true;
  }
  return false;
}

/** An atomic operation may let another thread free memory. */
export function mayFree(instruction: Instruction): boolean {
  if (isCall(instruction)) {
    if (intrinsicOf(instruction) === "llvm.stackrestore") return true;
    if ((effectsOfCall(instruction) & ANY_WRITE) === 0) return false;
    if (/^llvm\.mem(cpy|move|set)$/.test(intrinsicOf(instruction) ?? "")) return false;
    return !hasCallAttribute(instruction, "nofree") || !hasCallAttribute(instruction, "nosync");
  }
  const { opcode } = instruction;
  if (opcode === "load" || opcode === "store") return instruction.ordering !== null;
  return opcode === "fence" || opcode === "cmpxchg" || opcode === "atomicrmw";
}

const HARMLESS_OPCODES: ReadonlySet<string> = new Set([
  ...["icmp", "fcmp", "fneg", "select", "freeze", "getelementptr"],
  ...["extractvalue", "insertvalue", "extractelement", "insertelement", "shufflevector"],
]);

/**
 * Whether running an instruction has no effect and no undefined behaviour wherever its operands are available, even if
 * they are poison. Attributes and metadata such as `noundef` must be dropped from it when it moves. A load may still
 * read another value at another place, and may be safe only by such a promise on its pointer: move that first, then ask.
 */
export function isSafeToSpeculate(instruction: Instruction, layout: DataLayout): boolean {
  switch (instruction.opcode) {
    case "udiv":
    case "urem":
      return (uniformIntOf(instruction.right)?.compact ?? 0) !== 0;
    case "sdiv":
    case "srem": {
      const divisor = uniformIntOf(instruction.right)?.compact ?? 0;
      return divisor !== 0 && divisor !== -1;
    }
    case "load":
      return isSafeLoad(instruction, layout);
    case "call":
      return isSafeCall(instruction);
    default:
      return isBinary(instruction) || isCast(instruction) || HARMLESS_OPCODES.has(instruction.opcode);
  }
}

const SANITIZERS = ["sanitize_address", "sanitize_hwaddress", "sanitize_memtag", "sanitize_thread"] as const;

/** Whether a sanitizer would report a load that the program never asked for. */
export function watchesLoads(fn: IrFunction): boolean {
  return SANITIZERS.some((name) => fn.attributes.fn.has(name));
}

function isSafeLoad(load: LoadInstruction, layout: DataLayout): boolean {
  const { pointer, type, function: fn } = load;
  if (!isSimpleAccess(load) || fn === null || fixedSizeOf(type, layout) === null) return false;
  if (!isDereferenceable(pointer, layout.storeSize(type), load.align || layout.abiAlign(type), layout)) return false;
  // Such a call may be on its way to the same place, where its callee's promise need not hold.
  const object = underlyingObjectOf(pointer);
  if (object.kind === "instruction" && object.opcode === "call" && isSafeCall(object)) return false;
  return !watchesLoads(fn);
}

const STRICT_PROMISES = ["noundef", "dereferenceable", "dereferenceable_or_null"] as const;

function isSafeCall(call: CallInstruction): boolean {
  if (!call.calledFunction?.attributes.fn.has("speculatable") || effectsOfCall(call) !== 0) return false;
  if (call.bundles.length > 0 || call.tailKind === "musttail" || call.type.kind === "token") return false;
  if (hasCallAttribute(call, "convergent") || hasCallAttribute(call, "strictfp")) return false;
  // The callee's own promises cannot be dropped, and a coroutine may resume on another thread.
  const { parameters, result } = call.calledFunction.attributes;
  if ([result, ...parameters].some((set) => STRICT_PROMISES.some((name) => set.has(name)))) return false;
  return intrinsicOf(call) !== "llvm.threadlocal.address" || !call.function?.attributes.fn.has("presplitcoroutine");
}
