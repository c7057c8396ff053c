/** Rewrites of single runtime calls and of their neighbours, which leave plain retains and releases to pair. */
import { intrinsicOf } from "@wyrm/analyses";
import { Builder, type CallInstruction, declareIntrinsic, type Instruction, isCall, type Value } from "@wyrm/ir-core";
import { eraseOperation } from "../elide/pairs/counting.ts";
import { isInert, type References } from "./references.ts";
import { IMPRECISE, mayLowerCounts, type RuntimeName, retarget, runtimeNameOf, traitsOf } from "./runtime-calls.ts";

/** How far a rewrite looks for the other half of a hand-over. */
const MOST_STEPS = 64;

/** Gives the statistic to count, or null if it did nothing. */
type Rewrite = (call: CallInstruction, references: References) => string | null;

/** The instructions that are sure to have run just before one, nearest first. */
function* before(start: Instruction): Generator<Instruction> {
  let at = start;
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const sources = at.previous === null ? at.parent!.predecessors : [];
    const source = sources.length === 1 ? sources[0]!.last! : null;
    const previous = at.previous ?? (source?.opcode === "invoke" || source?.successors.length === 1 ? source : null);
    if (previous === null) return;
    at = previous;
    yield at;
  }
}

/** The nearest call before an instruction, other than of an intrinsic that does not concern Objective-C. */
function callBefore(start: Instruction): Instruction | null {
  for (const at of before(start)) {
    if (mayLowerCounts(at) || (isCall(at) && (intrinsicOf(at) === null || traitsOf(at) !== null))) return at;
  }
  return null;
}

function insertCall(name: RuntimeName, operand: Value, position: Instruction): CallInstruction {
  const { module } = position.function!;
  const call = new Builder(module).moveTo(position).call(declareIntrinsic(module, `llvm.objc.${name}`), [operand]);
  call.debugLocation = position.debugLocation;
  call.bundles = isCall(position) ? position.bundles : [];
  return call;
}

function areAllInert(root: Value, references: References): boolean {
  const roots = new Set([root]);
  for (const each of roots) {
    if (each.kind !== "instruction" || each.opcode !== "phi" || roots.size > MOST_STEPS) {
      if (isInert(each)) continue;
      return false;
    }
    for (const { value } of each.incoming) roots.add(references.rootOf(value));
  }
  return true;
}

const dropIfIdle: Rewrite = (call, references) => {
  const name = runtimeNameOf(call)!;
  const isCast = name === "retainedObject" || name === "unretainedObject" || name === "unretainedPointer";
  const ignoresNull = traitsOf(call)!.forwards || name === "release" || name === "retainBlock";
  if (!isCast && !(ignoresNull && areAllInert(references.rootOf(call.operands[0]!), references))) return null;
  eraseOperation(call);
  return "calls that do nothing deleted";
};

/** Whether two values are one object, or are phis of one block that agree on each edge. */
function areSame(a: Value, b: Value, references: References): boolean {
  const [one, other] = [references.rootOf(a), references.rootOf(b)];
  if (one === other) return true;
  if (one.kind !== "instruction" || other.kind !== "instruction" || one.parent !== other.parent) return false;
  if (one.opcode !== "phi" || other.opcode !== "phi") return false;
  const inputs = new Map(other.incoming.map(({ block, value }) => [block, references.rootOf(value)]));
  return one.incoming.every(({ block, value }) => inputs.get(block) === references.rootOf(value));
}

/** Inlining puts a callee's autorelease of its result next to the caller's claim, or leaves a claim with no call. */
const takeInlinedResult: Rewrite = (call, references) => {
  const name = runtimeNameOf(call);
  const isRetain = name === "retainAutoreleasedReturnValue";
  if (!isRetain && name !== "unsafeClaimAutoreleasedReturnValue") return null;
  const object = call.operands[0]!;
  const giver = callBefore(call);
  if (
    giver !== null &&
    runtimeNameOf(giver) === "autoreleaseReturnValue" &&
    areSame(giver.operands[0]!, object, references)
  ) {
    if (!isRetain) insertCall("release", object, call).setMetadata(IMPRECISE, call.function!.module.tuple([]));
    eraseOperation(call);
    eraseOperation(giver);
    return "results handed over directly";
  }
  // The runtime takes a result straight from the callee only if the claim follows the call at once.
  if (
    !isRetain ||
    (giver !== null && references.rootOf(giver) === references.rootOf(object) && traitsOf(giver) === null)
  ) {
    return null;
  }
  if (giver !== null && (giver as CallInstruction).callee?.kind === "asm") return null;
  retarget(call, "retain");
  return "claims made plain retains";
};

/** A result that is only retained and autoreleased again may be returned as it came. */
export const returnAsReceived: Rewrite = (call, references) => {
  const name = runtimeNameOf(call);
  if (name !== "autoreleaseReturnValue" && name !== "autorelease") return null;
  const root = references.rootOf(call.operands[0]!);
  let exit = call.next!;
  while (intrinsicOf(exit)?.startsWith("llvm.lifetime.")) exit = exit.next!;
  if (exit.opcode !== "ret" || exit.returnValue === null || references.rootOf(exit.returnValue) !== root) return null;
  const retain = callBefore(call);
  if (retain === null || references.heldBy(retain, root) !== 1) return null;
  if (callBefore(retain) !== root || !isCall(root) || traitsOf(root) !== null || root.bundles.length > 0) return null;
  eraseOperation(call);
  eraseOperation(retain);
  return "results returned as received";
};

/** A weak reference that has just been written or read, with no call since, still holds the same. */
const reuseWeakValue: Rewrite = (call) => {
  const name = runtimeNameOf(call);
  if (name !== "loadWeak" && name !== "loadWeakRetained") return null;
  const earlier = callBefore(call);
  if (earlier === null || earlier.operands[0] !== call.operands[0]) return null;
  const source = runtimeNameOf(earlier);
  if (source !== "initWeak" && source !== "storeWeak" && source !== "loadWeak" && source !== "loadWeakRetained")
    return null;
  // `loadWeak` keeps its result alive until the pool is drained.
  if (name === "loadWeak" && source !== "loadWeak") return null;
  call.replaceAllUsesWith(name === "loadWeak" ? earlier : insertCall("retain", earlier, call));
  call.erase();
  return "weak loads reused";
};

export const earlyRewrites: readonly Rewrite[] = [dropIfIdle, takeInlinedResult, reuseWeakValue];
