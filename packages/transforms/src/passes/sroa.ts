/**
 * Scalar replacement of aggregates: cuts allocas into the pieces that are accessed, and keeps those in SSA values.
 *
 *   before: %pair = alloca { i32, float }                        after: %y = getelementptr inbounds i8, ptr %p, i64 4
 *           call void @llvm.memcpy(ptr %pair, ptr %p, i64 8, i1 false)  %v = load float, ptr %y
 *           %y = getelementptr i8, ptr %pair, i64 4
 *           %v = load float, ptr %y
 *
 * Sound when the address is used only for plain accesses at constant offsets, since nothing can then tell whether the
 * bytes lie together. Only offsets and sizes count; the alloca's type is a hint for bytes that are merely copied.
 * Cost: each alloca is looked at a bounded number of times, and each round walks the function. The CFG is unchanged.
 */
import { underlyingObjectOf } from "@wyrm/analyses";
import { objectSizeOf } from "@wyrm/analyses/internal";
import type { AllocaInstruction, DataLayout, FunctionPass, Instruction, IrFunction, PassContext } from "@wyrm/ir-core";
import { Evictions } from "./mem2reg/homes.ts";
import { isPromotable, isStaticAlloca, promote, staticAllocasOf } from "./mem2reg/promote.ts";
import { isAggregate } from "./sroa/fields.ts";
import { partition } from "./sroa/partition.ts";
import { Usage } from "./sroa/slices.ts";
import { canSpeculate, speculate } from "./sroa/speculate.ts";
import { split } from "./sroa/split.ts";

/** Promoting an alloca that holds an address or an index may free another for the next round. */
const MAX_ROUNDS = 8;
/** An alloca is looked at again when one that it is copied to or from has been split. */
const MAX_VISITS = 8;
const MAX_BYTES = 2 ** 30;

export const sroa: FunctionPass = {
  name: "sroa",
  unit: "function",
  run(fn, context) {
    let hasChanged = false;
    for (let count = 1; ; count++) {
      const round = new Round(fn, context);
      round.run();
      hasChanged ||= round.hasChanged;
      if (round.hasChanged && count < MAX_ROUNDS) continue;
      for (const [alloca, obstacle] of round.obstacles) {
        const name = alloca.name === "" ? "an alloca" : `%${alloca.name}`;
        context.remark(obstacle, () => `${name} stays in memory because of this ${obstacle.opcode}`);
      }
      return hasChanged ? "instructions" : "none";
    }
  },
};

class Round {
  hasChanged = false;
  readonly obstacles = new Map<AllocaInstruction, Instruction>();
  private readonly fn: IrFunction;
  private readonly context: PassContext;
  private readonly layout: DataLayout;
  private readonly queue: Set<AllocaInstruction>;
  private readonly visits = new Map<AllocaInstruction, number>();
  private readonly promotable = new Set<AllocaInstruction>();
  private readonly evictions = new Evictions();
  /** Allocas that are only copied wait here, so that their neighbours can show them what types they hold. */
  private waiting: AllocaInstruction[] | null = [];

  constructor(fn: IrFunction, context: PassContext) {
    this.fn = fn;
    this.context = context;
    this.layout = fn.module.dataLayout;
    this.queue = new Set(staticAllocasOf(fn));
  }

  run(): void {
    this.drain();
    for (const alloca of this.waiting!) this.queue.add(alloca);
    this.waiting = null;
    this.drain();
    this.evictions.apply();
    if (this.promotable.size === 0) return;
    promote(this.fn, [...this.promotable], this.context);
    this.hasChanged = true;
  }

  private drain(): void {
    for (const alloca of this.queue) {
      this.queue.delete(alloca);
      const visits = this.visits.get(alloca) ?? 0;
      if (alloca.parent === null || visits === MAX_VISITS || this.promotable.has(alloca)) continue;
      this.visits.set(alloca, visits + 1);
      // An aggregate is better promoted field by field.
      const isWhole = isPromotable(alloca);
      if (isWhole && !isAggregate(alloca.allocatedType)) this.promotable.add(alloca);
      else if (!this.trySplit(alloca) && isWhole) this.promotable.add(alloca);
    }
  }

  private trySplit(alloca: AllocaInstruction): boolean {
    const { layout } = this;
    const usage = this.usageOf(alloca);
    if (usage === null) return false;
    if (this.waiting !== null && usage.slices.length > 0 && usage.slices.every(({ user }) => user.opcode === "call")) {
      this.waiting.push(alloca);
      return false;
    }
    const pieces = partition(usage, alloca.allocatedType, layout);
    const first = pieces?.[0];
    if (pieces === null || (first?.type === null && first.end - first.begin === usage.size)) return false;

    for (const { user, index } of usage.slices) {
      const neighbour = user.opcode === "call" ? underlyingObjectOf(user.operands[1 - index]!) : alloca;
      if (neighbour !== alloca && isStaticAlloca(neighbour)) this.queue.add(neighbour);
    }
    for (const slot of split(alloca, usage, pieces, this.evictions)) {
      (slot.type === null ? this.queue : this.promotable).add(slot.alloca);
    }
    this.context.count("allocas split");
    this.hasChanged = true;
    return true;
  }

  /** Null if the alloca has to stay as it is. */
  private usageOf(alloca: AllocaInstruction): Usage | null {
    const { layout } = this;
    const size = objectSizeOf(alloca, layout);
    if (size === null || size > MAX_BYTES) return null;
    const usage = new Usage(alloca, size, layout);
    const obstacle = usage.obstacle ?? [...usage.merges].find((merge) => !canSpeculate(merge, layout));
    if (obstacle !== undefined) {
      this.obstacles.set(alloca, obstacle);
      return null;
    }
    if (usage.merges.size === 0) return usage;
    for (const merge of usage.merges) speculate(merge);
    this.context.count("choices of address speculated", usage.merges.size);
    this.hasChanged = true;
    return this.usageOf(alloca);
  }
}
