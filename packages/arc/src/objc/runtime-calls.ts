/** The calls of Objective-C's runtime, and what any instruction may do to a count. */
import { intrinsicOf } from "@wyrm/analyses";
import { ANY_WRITE, effectsOfCall } from "@wyrm/analyses/internal";
import {
  type AnyCallInstruction,
  type CallInstruction,
  declareIntrinsic,
  type Instruction,
  isCall,
  type Module,
  type Value,
} from "@wyrm/ir-core";

const PREFIX = "llvm.objc.";
export const IMPRECISE = "clang.imprecise_release";

interface Traits {
  /** What it does to the units that the function holds of its first operand. An autorelease gives one to the pool. */
  readonly held: 1 | 0 | -1;
  /** Whether its result is its first operand. */
  readonly forwards: boolean;
  /** Whether it may take some count down, and so run `dealloc`. */
  readonly lowers: boolean;
}

const quiet: Traits = { held: 0, forwards: false, lowers: false };
const renaming: Traits = { ...quiet, forwards: true };
const lowering: Traits = { ...quiet, lowers: true };

const traits = {
  retain: { ...renaming, held: 1 },
  retainAutoreleasedReturnValue: { ...renaming, held: 1 },
  unsafeClaimAutoreleasedReturnValue: { ...renaming, lowers: true },
  release: { ...lowering, held: -1 },
  autorelease: { ...renaming, held: -1 },
  autoreleaseReturnValue: { ...renaming, held: -1 },
  retainAutorelease: renaming,
  retainAutoreleaseReturnValue: renaming,
  retainedObject: renaming,
  unretainedObject: renaming,
  unretainedPointer: renaming,
  retainBlock: lowering,
  storeStrong: lowering,
  autoreleasePoolPush: quiet,
  autoreleasePoolPop: lowering,
  initWeak: quiet,
  storeWeak: quiet,
  loadWeak: quiet,
  loadWeakRetained: quiet,
  copyWeak: quiet,
  moveWeak: quiet,
  destroyWeak: quiet,
  "clang.arc.use": quiet,
  "clang.arc.noop.use": quiet,
} as const satisfies Record<string, Traits>;

/** The name of an intrinsic, without `llvm.objc.` before it. */
export type RuntimeName = keyof typeof traits;

export function runtimeNameOf(value: Value): RuntimeName | null {
  const intrinsic = intrinsicOf(value);
  if (!intrinsic?.startsWith(PREFIX)) return null;
  const name = intrinsic.slice(PREFIX.length);
  return Object.hasOwn(traits, name) ? (name as RuntimeName) : null;
}

export function traitsOf(value: Value): Traits | null {
  const name = runtimeNameOf(value);
  return name && traits[name];
}

export function isImprecise(release: Instruction): boolean {
  return release.getMetadata(IMPRECISE) !== null;
}

/** Whether an instruction may take the count of some object down, or let another thread do so. */
export function mayLowerCounts(at: Instruction): boolean {
  if (isCall(at)) {
    const known = traitsOf(at);
    if (known !== null) return known.lowers;
    if (at.bundles.some(({ tag }) => tag === "clang.arc.attachedcall")) return true;
    return !/^llvm\.(mem(cpy|move|set)|lifetime|assume|stack)/.test(intrinsicOf(at) ?? "") && writesMemory(at);
  }
  if (at.opcode === "fence" || at.opcode === "cmpxchg" || at.opcode === "atomicrmw") return true;
  if (at.opcode === "load" || at.opcode === "store") return at.ordering !== null;
  return at.opcode === "catchpad" || at.opcode === "catchret";
}

function writesMemory(call: AnyCallInstruction): boolean {
  return (effectsOfCall(call) & ANY_WRITE) !== 0;
}

/** Makes a call one of another intrinsic of the same signature. */
export function retarget(call: CallInstruction, name: RuntimeName): void {
  call.callee = declareIntrinsic(call.function!.module, PREFIX + name);
}

/**
 * Turns calls of `objc_retain` and its kin into the intrinsics, as clang wrote them up to release 7. In a module that
 * has the intrinsics, such calls are counting by hand, to which the rules of ARC do not apply. Gives how many it turned.
 */
export function upgradeSpellings(module: Module): number {
  if (module.getFunction(`${PREFIX}retain`) !== null || module.getFunction(`${PREFIX}release`) !== null) return 0;
  let count = 0;
  for (const name of Object.keys(traits)) {
    const old = module.getFunction(`objc_${name}`);
    if (old === null || !old.isDeclaration) continue;
    const intrinsic = declareIntrinsic(module, PREFIX + name);
    for (const user of old.valueType === intrinsic.valueType ? old.users : []) {
      if (!("opcode" in user) || user.opcode !== "call" || user.calledFunction !== old) continue;
      user.callee = intrinsic;
      user.callingConvention = intrinsic.callingConvention;
      count++;
    }
    for (const fn of [old, intrinsic]) if (fn.users.length === 0) fn.remove();
  }
  return count;
}
