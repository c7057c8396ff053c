/** Whether a copy of a pointer, or something learned from it, may get to where its uses can no longer be followed. */
import { type AnyCallInstruction, type Instruction, isCall, type Use, type Value } from "@wyrm/ir-core";
import { captureBits } from "@wyrm/ir-core/internal";
import { ANY_WRITE, effectsOfCall, hasArgumentAttribute, hasCallAttribute, intrinsicOf } from "../calls.ts";

/** A pointer with more uses than this, its derived pointers' included, counts as captured. */
const USE_BUDGET = 400;

/** What counts as a capture. */
export interface CaptureOptions {
  /** Whether returning the pointer does. True unless given. */
  readonly returnCaptures?: boolean;
  /** Whether learning the address does, as a comparison can, though that gives no way to access it. True unless given. */
  readonly addressCaptures?: boolean;
}

/** Whether an instruction's result may be one of its pointer operands, moved or converted. */
export function passesPointerOn({ opcode }: Instruction): boolean {
  return (
    opcode === "getelementptr" ||
    opcode === "phi" ||
    opcode === "select" ||
    opcode === "bitcast" ||
    opcode === "addrspacecast"
  );
}

function callCaptures(call: AnyCallInstruction, index: number, addressCaptures: boolean): boolean {
  if (index === call.operands.length - 1) return false;
  if (index >= call.argumentCount) return intrinsicOf(call) !== "llvm.assume";
  if (hasArgumentAttribute(call, index, "byval")) return false;
  if (hasArgumentAttribute(call, index, "returned")) return true;
  // Some intrinsics, such as llvm.coro.promise, derive their result from an argument marked `captures(none)`.
  if (call.type.kind === "pointer" && call.calledFunction?.isIntrinsic) return true;
  const components = captureBits.provenance | (addressCaptures ? captureBits.address : 0);
  let bits = components | (components << 4);
  for (const holder of [call, call.calledFunction]) {
    bits &= Number(holder?.attributes.parameter(index).get("captures")?.value ?? bits);
  }
  if (bits === 0) return false;
  const isSilent = call.type.kind === "void" && (effectsOfCall(call) & ANY_WRITE) === 0;
  return !(isSilent && hasCallAttribute(call, "nounwind") && hasCallAttribute(call, "willreturn"));
}

function useCaptures({ user, index }: Use, options: CaptureOptions): boolean {
  const { returnCaptures = true, addressCaptures = true } = options;
  switch (user.opcode) {
    case "load":
    case "store":
    case "cmpxchg":
    case "atomicrmw":
      return user.isVolatile || index !== (user.opcode === "store" ? 1 : 0);
    case "icmp":
      return addressCaptures;
    case "ret":
      return returnCaptures;
    default:
      return !isCall(user) || callCaptures(user, index, addressCaptures);
  }
}

/** The instructions that may capture a pointer; null if they are not all known. */
export function capturesOf(pointer: Value, options: CaptureOptions): Instruction[] | null {
  if (pointer.kind !== "instruction" && pointer.kind !== "argument") return null;
  const captures: Instruction[] = [];
  const derived = new Set([pointer]);
  let budget = USE_BUDGET;
  for (const value of derived) {
    budget -= value.useCount;
    if (budget < 0) return null;
    for (const use of value.uses) {
      if (passesPointerOn(use.user) && use.user.type.kind === "pointer") derived.add(use.user);
      else if (useCaptures(use, options)) captures.push(use.user);
    }
  }
  return captures;
}

/** Whether the function may let a pointer, or one derived from it, escape. True for a constant such as a global. */
export function mayBeCaptured(pointer: Value, options: CaptureOptions = {}): boolean {
  return capturesOf(pointer, options)?.length !== 0;
}
