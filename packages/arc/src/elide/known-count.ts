/**
 * E6: stops counting a fresh object whose count is known at each point, and puts it on the stack.
 *
 *   before: %p = cast(alloc(@T, 32))                  after: %p = alloca [32 x i8], align 16
 *           acquire(%p); call @f(%p); release(%p)            call @f(%p)
 *           release(%p)                                      call @T.drop(%p)
 *
 * Sound because the object is never stored, marked, weakly referenced or seen by code that counts it or that we cannot
 * read. So the operations here are all that it has, and just the release that reaches zero does anything. No phi takes
 * it, and it dies before its allocation runs again, so one stack slot is enough. It stays on the heap, with that one
 * release, if its size or its type is not known, its type has a `free`, or its `drop` may keep it.
 * Cost: a walk of where each object lives, within the function's allowance. The CFG is unchanged.
 */
import { destinationOf } from "@wyrm/analyses";
import { isMustTail } from "@wyrm/analyses/internal";
import {
  type Argument,
  type BasicBlock,
  Builder,
  type CallInstruction,
  constantInt,
  type Instruction,
  type IrFunction,
  isCall,
  type PassContext,
  type Use,
} from "@wyrm/ir-core";
import { callLocationAt } from "@wyrm/transforms/internal";
import { hasKnownBody } from "../localize/callees.ts";
import { type Descriptor, header } from "../model/layout.ts";
import { operationOf } from "../model/operations.ts";
import type { Heap } from "./heap.ts";
import { eraseOperation } from "./pairs/counting.ts";
import { changeOf } from "./strong-counts.ts";
import { Walker } from "./walk.ts";

const LARGEST_ON_STACK = 256;
const STACK_PER_FUNCTION = 1024;
const MOST_FOLLOWED = 256;

/** What is done with an object where it is allocated. */
interface Usage {
  readonly counts: Set<Instruction>;
  /** Its first cast, and the links that it owns, which do nothing since it is never marked. */
  readonly formalities: Instruction[];
  readonly calls: CallInstruction[];
}

export class KnownCounts {
  private readonly heap: Heap;
  private readonly context: PassContext;
  private readonly harmless = new Map<Argument, boolean>();

  constructor(heap: Heap, context: PassContext) {
    this.heap = heap;
    this.context = context;
  }

  run(fn: IrFunction): void {
    const walker = new Walker(fn);
    let room = STACK_PER_FUNCTION;
    for (const allocation of [...fn.instructions()].filter((at) => operationOf(at)?.name === "alloc")) {
      const usage = this.usageOf(allocation);
      const last = usage && lastReleasesOf(allocation, usage.counts, walker);
      if (usage === null || last === null) continue;
      for (const operation of usage.counts) if (!last.has(operation)) eraseOperation(operation);
      this.context.count("operations on known counts removed", usage.counts.size - last.size);
      // Only of an object that does not escape is every write of the type word known.
      const type = this.heap.mayEscape(allocation) ? null : this.heap.factsOf(allocation).allocatedType;
      const length = allocation.operands[1]!;
      const size = length.kind === "int" ? Number(length.unsigned) : Number.POSITIVE_INFINITY;
      if (type === null || size < header.size || size > Math.min(LARGEST_ON_STACK, room)) continue;
      if (!this.mayLiveOnStack(type) || fn.module.dataLayout.allocaAddressSpace !== 0) continue;
      moveToStack(allocation, size, type, usage, last);
      room -= size;
      this.context.count("objects moved to the stack");
    }
  }

  private mayLiveOnStack({ drop, free }: Descriptor): boolean {
    if (drop === null || free !== null) return free === null;
    if (drop.kind !== "function" || !hasKnownBody(drop)) return false;
    const { context } = drop.module;
    return drop.valueType === context.functionType(context.void, [context.ptr]) && this.isHarmless(drop.arguments[0]!);
  }

  private usageOf(allocation: Instruction): Usage | null {
    const usage: Usage = { counts: new Set(), formalities: [], calls: [] };
    const pointers = new Set([allocation]);
    let casts = 0;
    for (const pointer of pointers) {
      for (const use of pointer.uses) {
        const { user, index } = use;
        const name = pointer.opcode === "getelementptr" ? null : operationOf(user)?.name;
        const parameter = parameterFor(use);
        if (name === "cast_untyped_to_nonshared") casts++;
        if (name === "cast_untyped_to_nonshared" || user.opcode === "getelementptr") pointers.add(user);
        if (name === "cast_untyped_to_nonshared" || (name === "link" && index === 0)) usage.formalities.push(user);
        else if (name && changeOf(user) !== 0) usage.counts.add(user);
        else if (user.opcode === "getelementptr") continue;
        else if (parameter === null ? !isAccess(use) : !this.isHarmless(parameter)) return null;
        else if (user.opcode === "call") usage.calls.push(user);
      }
    }
    return casts === 1 ? usage : null;
  }

  /** Whether a function, with those that it calls, only reads and writes through a parameter. */
  private isHarmless(parameter: Argument): boolean {
    const known = this.harmless.get(parameter);
    if (known !== undefined) return known;
    const pointers = new Set<Instruction | Argument>([parameter]);
    const follow = (use: Use): boolean => {
      const isDerived = ["getelementptr", "phi", "select"].includes(use.user.opcode);
      const next = isDerived ? use.user : parameterFor(use);
      if (next !== null) pointers.add(next);
      return next !== null || isAccess(use);
    };
    let isHarmless = true;
    for (const pointer of pointers) {
      isHarmless = pointers.size <= MOST_FOLLOWED && pointer.useCount <= MOST_FOLLOWED && pointer.uses.every(follow);
      if (!isHarmless) break;
    }
    this.harmless.set(parameter, isHarmless);
    return isHarmless;
  }
}

function parameterFor({ user, index }: Use): Argument | null {
  if (!isCall(user) || isMustTail(user)) return null;
  const callee = user.calledFunction;
  if (callee === null || !hasKnownBody(callee) || operationOf(user) !== null) return null;
  return callee.attributes.fn.has("presplitcoroutine") ? null : (callee.arguments[index] ?? null);
}

function isAccess({ user, index }: Use): boolean {
  if (user.opcode === "store") return index === 1;
  return user.opcode === "load" || user.opcode === "icmp" || destinationOf(user) !== null;
}

/** The releases that reach zero. Null unless the count is the same on all paths to each point. */
function lastReleasesOf(
  allocation: Instruction,
  operations: ReadonlySet<Instruction>,
  walker: Walker,
): Set<Instruction> | null {
  const last = new Set<Instruction>();
  const met = new Set<Instruction>();
  const atTop = new Map<BasicBlock, number>();
  let count = 1;
  const isConstant = walker.forward([allocation], {
    visit: (at) => {
      if (at === allocation) return "fail";
      if (at === at.parent!.firstNonPhi) count = atTop.get(at.parent!)!;
      if (!operations.has(at)) return "go";
      met.add(at);
      count += changeOf(at);
      if (count === 0) last.add(at);
      return count === 0 ? "stop" : "go";
    },
    cross: (_, target) => {
      if (!atTop.has(target)) atTop.set(target, count);
      return atTop.get(target) === count ? "go" : "fail";
    },
  });
  return isConstant && met.size === operations.size ? last : null;
}

function moveToStack(
  allocation: Instruction,
  size: number,
  { variable, drop }: Descriptor,
  { formalities, calls }: Usage,
  lastReleases: ReadonlySet<Instruction>,
): void {
  const fn = allocation.function!;
  const { module } = fn;
  const { context } = module;
  const builder = new Builder(module).moveTo(fn.entry!.first!);
  const slot = builder.alloca(context.arrayType(context.i8, size), { align: header.align, name: allocation.name });
  const moveTo = (place: Instruction): void => {
    builder.moveTo(place).debugLocation = callLocationAt(place);
  };
  moveTo(allocation);
  builder.intrinsic("llvm.lifetime.start", [slot]);
  const length = constantInt(context.integerType(module.dataLayout.indexBits()), size);
  builder.intrinsic("llvm.memset", [slot, constantInt(context.i8, 0), length, false]);
  // A language may read its class from the type word.
  builder.store(variable, builder.gep(slot, [header.type], { type: context.i8 }));
  for (const release of lastReleases) {
    moveTo(release);
    if (drop?.kind === "function") {
      const call = builder.call(drop, [slot]);
      call.callingConvention = drop.callingConvention;
      call.attributes = call.attributes.with("fn", "nounwind");
    }
    builder.intrinsic("llvm.lifetime.end", [slot]);
    release.erase();
  }
  for (const call of formalities) eraseOperation(call);
  for (const call of calls) if (call.tailKind === "tail") call.tailKind = null;
  allocation.replaceAllUsesWith(slot);
  allocation.erase();
}
