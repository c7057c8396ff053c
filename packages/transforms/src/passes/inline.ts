/**
 * Replaces a call by the body of its callee, where that is cheap or asked for.
 *
 *   before: define i32 @twice(i32 %n) {            after: %sum.i = add i32 %x, %x
 *             %sum = add i32 %n, %n                       store i32 %sum.i, ptr %p
 *             ret i32 %sum
 *           }
 *           %r = call i32 @twice(i32 %x)
 *           store i32 %r, ptr %p
 *
 * Sound when the body is the one that will run and nothing in it depends on having a frame of its own (legality.ts).
 * Callees have been optimised already, so their size is near what will be emitted. Those left without a call stay
 * for `globaldce`. What parameters promise moves to the arguments or becomes scopes (parameters.ts).
 * Cost: each callee is summarised once, and for each call it is read only as far as the threshold allows. A caller's
 * growth is capped, and so is the depth to which calls in inlined code are inlined in turn.
 */
import { blockOrder, callGraph, intrinsicOf } from "@wyrm/analyses";
import type { Change, CyclePass, Instruction, IrFunction, ModulePass, PassContext, Type } from "@wyrm/ir-core";
import { removeUnreachableBlocks } from "../edits/cfg.ts";
import { expandIn } from "./expand-noalias.ts";
import { callCountsFor } from "./inline/call-counts.ts";
import { warmBlocks } from "./inline/cold-blocks.ts";
import { objectionTo } from "./inline/cost.ts";
import { inlineCall } from "./inline/inline-call.ts";
import { type CallSite, isForced, obstacleTo } from "./inline/legality.ts";
import { restrictions } from "./inline/parameters.ts";
import { Specialization } from "./inline/specialization.ts";
import { summary } from "./inline/summary.ts";

/** A caller may gain this many instructions for each that it had, and a fixed number besides. */
const GROWTH_FACTOR = 10;
const GROWTH_ALLOWANCE = 20_000;
/** `alwaysinline` goes further, but it too can be exponential. */
const FORCED_ALLOWANCE = 200_000;
const MAX_DEPTH = 8;

const ENTRY_BOUND: ReadonlySet<string | null> = new Set(["llvm.localescape", "llvm.experimental.convergence.entry"]);

type Filter = (instruction: Instruction) => instruction is CallSite;

export const inline: CyclePass = {
  name: "inline",
  unit: "cycle",
  run: (functions, context) => inlineWithin(functions, isDirect, context),
};

/** A library may have no copy of an `alwaysinline` function, so this one works in `optnone` functions too. */
export const alwaysInline: ModulePass = {
  name: "always-inline",
  unit: "module",
  run(module, context) {
    if (!module.functions.some((fn) => !fn.isDeclaration && fn.attributes.fn.has("alwaysinline"))) return "none";
    const isAskedFor = (at: Instruction): at is CallSite => isDirect(at) && isForced(at);
    const changes = context.analyses.get(callGraph, module).cycles.map((cycle) => {
      const callers = cycle.filter((fn) => !fn.isDeclaration && !fn.attributes.fn.has("naked"));
      return inlineWithin(callers, isAskedFor, context);
    });
    return changes.some((change) => change !== "none") ? "cfg" : "none";
  },
};

/** Inlines just these calls of one function, as far as that is legal. Each must be `alwaysinline`. */
export function inlineCalls(caller: IrFunction, calls: ReadonlySet<Instruction>, context: PassContext): void {
  inlineWithin([caller], (at): at is CallSite => calls.has(at), context);
}

function inlineWithin(cycle: readonly IrFunction[], isCandidate: Filter, context: PassContext): Change {
  let isChanged = false;
  const expand = (): boolean => cycle.filter((fn) => expandIn(fn, context)).length > 0;
  // `noalias` must be a scope before its function is inlined. The later that is done, the more accesses it names.
  const hasExpanded = cycle.length > 1 && expand();
  for (const caller of cycle) {
    if (!hasAny(caller, isCandidate) || !new Inliner(caller, cycle.length > 1, isCandidate, context).run()) continue;
    removeUnreachableBlocks(caller);
    // The others of the cycle may be about to inline it.
    context.analyses.invalidate(caller, "cfg");
    isChanged = true;
  }
  const hasScopes = expand() || hasExpanded;
  return isChanged ? "cfg" : hasScopes ? "instructions" : "none";
}

interface Candidate {
  readonly call: CallSite;
  readonly isCold: boolean;
  /** The functions whose inlining brought the call here. */
  readonly history: readonly IrFunction[];
}

function isDirect(instruction: Instruction): instruction is CallSite {
  if (instruction.opcode !== "call" && instruction.opcode !== "invoke") return false;
  return instruction.calledFunction?.isDeclaration === false;
}

function hasAny(fn: IrFunction, isCandidate: Filter): boolean {
  for (let block = fn.entry; block !== null; block = block.next) {
    for (let at = block.first; at !== null; at = at.next) if (isCandidate(at)) return true;
  }
  return false;
}

class Inliner {
  private readonly caller: IrFunction;
  private readonly context: PassContext;
  private readonly isInRecursion: boolean;
  private readonly isCandidate: Filter;
  private exceptionType: Type | null;
  /** Minus the room that the caller's own size gives it. */
  private growth: number;

  constructor(caller: IrFunction, isInCycle: boolean, isCandidate: Filter, context: PassContext) {
    const facts = context.analyses.get(summary, caller);
    this.caller = caller;
    this.isCandidate = isCandidate;
    this.context = context;
    this.isInRecursion = isInCycle || facts.isRecursive;
    this.exceptionType = facts.exceptionType;
    this.growth = -GROWTH_FACTOR * facts.size;
  }

  /** Earlier calls come first, so that their results are known to later ones. */
  run(): boolean {
    const pending = this.candidates().reverse();
    let isChanged = false;
    for (let candidate = pending.pop(); candidate !== undefined; candidate = pending.pop()) {
      const callee = candidate.call.calledFunction!;
      const exposed = this.tryToInline(candidate, callee);
      if (exposed === null) continue;
      isChanged = true;
      const history = [...candidate.history, callee];
      for (const call of exposed.reverse())
        if (this.isCandidate(call)) pending.push({ call, isCold: candidate.isCold, history });
    }
    return isChanged;
  }

  private candidates(): Candidate[] {
    const order = this.context.analyses.get(blockOrder, this.caller);
    const warm = warmBlocks(order);
    const candidates: Candidate[] = [];
    for (const block of order.reversePostOrder) {
      for (let at = block.first; at !== null; at = at.next) {
        if (this.isCandidate(at)) candidates.push({ call: at, isCold: !warm.has(block), history: [] });
        // Inlining an earlier call could push these out of the entry block, where they must be.
        else if (ENTRY_BOUND.has(intrinsicOf(at))) candidates.length = 0;
      }
    }
    return candidates;
  }

  /** The calls that inlining has exposed; null if the call stays. */
  private tryToInline(candidate: Candidate, callee: IrFunction): CallSite[] | null {
    const { context } = this;
    const { call } = candidate;
    const body = new Specialization(call, callee);
    const reason = this.reasonAgainst(candidate, body);
    context.remark(call, () =>
      reason === null ? `inlined @${callee.name}` : `did not inline @${callee.name}: ${reason}`,
    );
    if (reason !== null) return null;

    const facts = context.analyses.get(summary, callee);
    for (const block of body.blocks) for (let at = block.first; at !== null; at = at.next) this.growth++;
    this.exceptionType ??= facts.exceptionType;
    callCountsFor(callee.module, context.analyses).noteInlined(callee, body.blocks);
    context.count("calls inlined");
    return inlineCall(call, body, facts, context.analyses.get(restrictions, callee));
  }

  /** If there is none, `body` has been explored to its end. */
  private reasonAgainst({ call, isCold, history }: Candidate, body: Specialization): string | null {
    const { callee } = body;
    const { analyses } = this.context;
    if (callee === this.caller || history.includes(callee)) return "it is recursive";
    if (history.length >= MAX_DEPTH) return "the call is too deep in inlined code";
    const obstacle = obstacleTo(call, callee, analyses.get(summary, callee), this.exceptionType);
    if (obstacle !== null) return obstacle;
    if (this.growth > (isForced(call) ? FORCED_ALLOWANCE : GROWTH_ALLOWANCE)) return "the caller has grown too much";
    if (isForced(call)) {
      body.explore(() => true);
      return null;
    }
    const isLastCall = callCountsFor(callee.module, analyses).isLastCallOf(callee);
    return objectionTo(call, body, { isCold, isLastCall, isInRecursion: this.isInRecursion });
  }
}
