/**
 * Turns the exception handling of LLVM 2.9 into landing pads.
 *
 *   before: %e = call ptr @llvm.eh.exception()                      after: %p = landingpad { ptr, i32 } catch ptr @T
 *           %s = call i32 @llvm.eh.selector(ptr %e, ptr @P, ptr @T)        %e = extractvalue { ptr, i32 } %p, 0
 *                                                                          %s = extractvalue { ptr, i32 } %p, 1
 *
 * The old intrinsics could stand anywhere after the block that an `invoke` unwinds to. Those in another block read
 * the exception from a stack slot, which every pad of the function then writes.
 */
import {
  type AnyCallInstruction,
  BasicBlock,
  constantAggregate,
  constantInt,
  type Instruction,
  type InvokeInstruction,
  type IrFunction,
  poisonOf,
  type StructType,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { createInstruction, emitBefore, replaceInstruction, targetOf } from "@wyrm/ir-core/internal";
import { mayPredate } from "../era.ts";
import type { Rule } from "../rule.ts";
import type { UpgradeRun } from "../upgrade-run.ts";
import { UnwindRuntime } from "./runtime.ts";
import { type Handling, handlingOf, nearestSelectors } from "./selectors.ts";

export const landingPads: Rule = {
  id: "landing-pads",
  release: 3.0,
  change: "`landingpad` and `resume` replaced `llvm.eh.exception`, `llvm.eh.selector` and `llvm.eh.resume`.",
  action:
    "Each block that an `invoke` unwinds to gets a `landingpad` with the clauses of its selector. One without a " +
    "selector catches everything.",
};

export const unwindInstruction: Rule = {
  id: "unwind-instruction",
  release: 3.0,
  change: "The `unwind` instruction was removed.",
  action:
    "After a selector it becomes `resume`. Elsewhere it raises an exception through `_Unwind_Resume_or_Rethrow`, " +
    "which is an error on targets without that unwinder.",
};

/** A function's calls of the old intrinsics. */
interface OldCalls {
  readonly exception: AnyCallInstruction[];
  readonly selector: AnyCallInstruction[];
  readonly resume: AnyCallInstruction[];
}

const ROLES: readonly (readonly [name: string, role: keyof OldCalls])[] = [
  ["llvm.eh.exception", "exception"],
  ["llvm.eh.selector", "selector"],
  ["llvm.eh.selector.i32", "selector"],
  ["llvm.eh.selector.i64", "selector"],
  ["llvm.eh.resume", "resume"],
];

export function upgradeExceptions(run: UpgradeRun): void {
  const { module } = run;
  const callsByFunction = new Map<IrFunction, OldCalls>();
  const noCalls = (): OldCalls => ({ exception: [], selector: [], resume: [] });
  const called: IrFunction[] = [];
  for (const [name, role] of ROLES) {
    const intrinsic = module.getFunction(name);
    const calls = intrinsic === null ? [] : run.callsTo(intrinsic);
    if (calls.length > 0) called.push(intrinsic!);
    for (const call of calls) {
      if (!callsByFunction.has(call.function!)) callsByFunction.set(call.function!, noCalls());
      callsByFunction.get(call.function!)![role].push(call);
    }
  }
  if (callsByFunction.size === 0 && run.oldUnwinders.size === 0) return;

  // Where other invokes have pads, or the module is newer, one without a pad is just a mistake.
  const isOld = mayPredate(module, 3.1) && (called.length > 0 || module.functions.every((fn) => !fn.personality));
  const runtime = new UnwindRuntime(module);
  for (const fn of [...module.functions]) {
    const calls = callsByFunction.get(fn);
    const unwinds = run.oldUnwinders.has(fn) && (isOld || fn.blocks.some(endsInUnwind));
    // LLVM now takes the intrinsics for ordinary functions, and leaves their calls.
    if (unwinds || (calls !== undefined && !run.likeLlvm)) new PadBuilder(run, runtime, fn, calls ?? noCalls()).build();
  }
  for (const intrinsic of called) if (intrinsic.users.length === 0) intrinsic.remove();
  run.currentOffset = -1;
}

function endsInUnwind(block: BasicBlock): boolean {
  return block.last?.opcode === "unwind";
}

class PadBuilder {
  private readonly run: UpgradeRun;
  private readonly runtime: UnwindRuntime;
  private readonly fn: IrFunction;
  private readonly calls: OldCalls;
  /** `{ ptr, i32 }`: the exception and its selector. */
  private readonly pairType: StructType;
  private readonly pads = new Map<BasicBlock, Instruction>();
  private slot: Instruction | null = null;
  private hasPadWithoutSelector = false;

  constructor(run: UpgradeRun, runtime: UnwindRuntime, fn: IrFunction, calls: OldCalls) {
    const { context } = run.module;
    this.run = run;
    this.runtime = runtime;
    this.fn = fn;
    this.calls = calls;
    this.pairType = context.structType([context.ptr, context.i32]);
  }

  build(): void {
    const { fn, calls, run } = this;
    run.currentOffset = fn.sourceOffset;
    // A block without a terminator is for the verifier to report.
    if (fn.blocks.some((block) => block.terminator === null)) return;
    // The arguments of selectors become clauses, some of them arrays.
    run.constantUsers.add(fn);
    this.addPads();
    for (const call of calls.exception) this.replaceByField(call, 0);
    for (const call of calls.selector) this.replaceByField(call, 1);
    for (const call of calls.resume) this.replaceResume(call);

    const unwinds = fn.blocks.filter(endsInUnwind);
    const normal = unwinds.length > 0 ? blocksBeforeAnyException(fn) : new Set();
    const raisesAnew = unwinds.some((block) => normal.has(block));
    for (const block of unwinds) this.replaceUnwind(block.last!, normal.has(block));
    if (this.slot === null) return;
    for (const pad of this.pads.values()) this.store(pad, pad.next!);
    if (raisesAnew) {
      const none = zeroOf(this.pairType.fields[1]!);
      this.store(constantAggregate(this.pairType, [this.runtime.newException, none]), this.slot.next!);
    }
  }

  private addPads(): void {
    const invokesByTarget = new Map<BasicBlock, InvokeInstruction[]>();
    for (const { last } of this.fn.blocks) {
      if (last?.opcode !== "invoke") continue;
      if (!invokesByTarget.has(last.unwindDestination)) invokesByTarget.set(last.unwindDestination, []);
      invokesByTarget.get(last.unwindDestination)!.push(last);
    }
    const selectors = nearestSelectors(this.calls.selector);
    const handlings = new Map(this.calls.selector.map((selector) => [selector, handlingOf(this.run, selector)]));
    for (const [selector, { personality }] of handlings) {
      if ((this.fn.personality ?? personality) !== personality) {
        this.run.refuse("unsupported", "a function can no longer have two personalities", selector.sourceOffset);
      }
      this.fn.personality = personality;
    }
    for (const [target, invokes] of invokesByTarget) {
      const first = target.firstNonPhi!;
      if (first.isPad) {
        if (first.type === this.pairType) this.pads.set(target, first);
        continue;
      }
      const handling = handlings.get(selectors.get(target)!) ?? this.catchAll(invokes[0]!);
      // Only an exception may enter a pad, so a block that is also branched to gets pads in front of it.
      const homes = target.predecessors.length === invokes.length ? [target] : splitUnwindEdges(target, invokes);
      for (const home of homes) this.addPad(home, handling);
    }
  }

  private catchAll(invoke: Instruction): Handling {
    this.requireUnwinder("an invoke without a selector", invoke);
    this.hasPadWithoutSelector = true;
    const personality = this.ensurePersonality();
    return { personality, clauses: [zeroOf(this.pairType.fields[0]!)], isCleanup: false };
  }

  private ensurePersonality(): Handling["personality"] {
    this.fn.personality ??= this.runtime.personality;
    return this.fn.personality;
  }

  private requireUnwinder(what: string, { sourceOffset }: Instruction): void {
    const { isMsvc, family } = targetOf(this.run.module.targetTriple);
    if (!isMsvc && family !== "wasm") return;
    this.run.refuse("unsupported", `${what} needs the Itanium unwinder, which this target lacks`, sourceOffset);
  }

  private addPad(block: BasicBlock, { clauses, isCleanup }: Handling): void {
    const pad = emitBefore(block.firstNonPhi!, "landingpad", this.pairType, [...clauses]);
    pad.isCleanup = isCleanup;
    this.pads.set(block, pad);
    this.run.applied(landingPads, pad.sourceOffset);
  }

  /** The exception in flight at `position`. */
  private pairAt(position: Instruction): Value {
    const pad = this.pads.get(position.parent!);
    if (pad !== undefined) return pad;
    const { context, dataLayout } = this.run.module;
    if (this.slot === null) {
      const type = context.pointerType(dataLayout.allocaAddressSpace);
      const slot = emitBefore(this.fn.entry!.first!, "alloca", type, [constantInt(context.i32, 1)], this.pairType);
      slot.name = "exception.slot";
      slot.align = dataLayout.abiAlign(this.pairType);
      this.slot = slot;
    }
    const load = emitBefore(position, "load", this.pairType, [this.slot!]);
    load.align = dataLayout.abiAlign(this.pairType);
    return load;
  }

  private store(pair: Value, position: Instruction): void {
    const { context, dataLayout } = this.run.module;
    emitBefore(position, "store", context.void, [pair, this.slot!]).align = dataLayout.abiAlign(this.pairType);
  }

  private fieldAt(position: Instruction, field: number): Instruction {
    return emitBefore(position, "extractvalue", this.pairType.fields[field]!, [this.pairAt(position)], [field]);
  }

  private requirePlainCall(call: AnyCallInstruction): void {
    if (call.opcode === "call") return;
    this.run.refuse("unsupported", "an old exception intrinsic can only be called, not invoked", call.sourceOffset);
  }

  private replaceByField(call: AnyCallInstruction, field: number): void {
    const { run } = this;
    this.requirePlainCall(call);
    let value = this.fieldAt(call, field);
    if (field === 1 && call.type === run.module.context.i64) value = emitBefore(call, "sext", call.type, [value]);
    if (value.type !== call.type) {
      run.refuse("invalid", `this intrinsic returns ${value.type}, not ${call.type}`, call.sourceOffset);
    }
    replaceInstruction(call, value);
    run.applied(landingPads, call.sourceOffset);
  }

  private replaceResume(call: AnyCallInstruction): void {
    const { run, pairType } = this;
    this.requirePlainCall(call);
    if (call.argumentCount !== 2) {
      run.refuse("invalid", "llvm.eh.resume takes an exception and a selector", call.sourceOffset);
    }
    let pair: Value = poisonOf(pairType);
    for (const [i, part] of call.arguments.entries())
      pair = emitBefore(call, "insertvalue", pairType, [pair, part], [i]);
    // Whatever follows is never run, and may stay in a block that nothing reaches.
    if (call.next!.opcode !== "unreachable") call.parent!.splitBefore(call.next!);
    const exit = call.next!;
    call.erase();
    this.resumeAt(exit, pair);
    run.applied(landingPads, call.sourceOffset);
  }

  private resumeAt(exit: Instruction, pair: Value): void {
    this.ensurePersonality();
    emitBefore(exit, "resume", exit.type, [pair]);
    exit.erase();
  }

  private replaceUnwind(unwind: Instruction, mayBeNew: boolean): void {
    const { runtime } = this;
    this.run.applied(unwindInstruction, unwind.sourceOffset);
    if (!mayBeNew && !this.hasPadWithoutSelector) {
      this.resumeAt(unwind, this.pairAt(unwind));
      return;
    }
    // `resume` can only go on with an exception that nothing has caught.
    this.requireUnwinder("'unwind'", unwind);
    const exception = this.pads.size === 0 ? runtime.newException : this.fieldAt(unwind, 0);
    emitBefore(unwind, "call", runtime.rethrowType.result, [exception, runtime.rethrow], runtime.rethrowType);
    emitBefore(unwind, "unreachable", unwind.type, []);
    unwind.erase();
  }
}

/** Sends each invoke to a new block of its own, which branches to `target`. */
function splitUnwindEdges(target: BasicBlock, invokes: readonly InvokeInstruction[]): BasicBlock[] {
  const { context } = target.type;
  const edges = new Map<Value, BasicBlock>();
  for (const invoke of invokes) {
    const edge = new BasicBlock(context, target.name && `${target.name}.pad`);
    const branch = createInstruction("br", context.void, [target]);
    branch.sourceOffset = invoke.sourceOffset;
    edge.append(branch);
    target.parent!.insertBlock(edge, target);
    invoke.setOperand(invoke.operands.length - 2, edge);
    edges.set(invoke.parent!, edge);
  }
  for (const phi of target.phis) {
    // An invoke may return to the same block, and then only one of its two inputs moves.
    const moved = new Set<Value>();
    for (let i = 1; i < phi.operands.length; i += 2) {
      const from = phi.operands[i]!;
      if (edges.has(from) && !moved.has(from)) phi.setOperand(i, edges.get(from)!);
      moved.add(from);
    }
  }
  return [...edges.values()];
}

/** The blocks that can run although no call of the function has thrown. */
function blocksBeforeAnyException(fn: IrFunction): Set<BasicBlock> {
  const blocks = new Set([fn.entry!]);
  for (const { last, successors } of blocks) {
    for (const next of last?.opcode === "invoke" ? [last.normalDestination] : successors) blocks.add(next);
  }
  return blocks;
}
