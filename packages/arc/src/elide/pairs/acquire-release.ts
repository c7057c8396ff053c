/**
 * E1: an acquire waits for as long as it can, and is cancelled with a release of its root that it meets.
 *
 *   before: acquire(%p)                               after:
 *           br i1 %c, label %keep, label %drop               br i1 %c, label %keep, label %drop
 *     keep: call void @sink(ptr %p)                    keep: acquire(%p)
 *     drop: release(%p)                                      call void @sink(ptr %p)
 *
 * Sound because the object is alive where the acquire stood, and so stays alive without it until its count may fall.
 * The acquire is therefore made before anything that may lower that count or synchronise, and before the function is
 * left. A cancelled release lowers nothing, so it is no barrier: no count is ever below what it was before the oldest
 * waiting acquire. An acquire waits through a join only if one waits on every edge, for the same root, for the input
 * of a phi or for null. So each path keeps its balance and none gains an acquire of an object.
 * Cost: a few walks of the function, with a bounded number of acquires waiting. It may split edges.
 */
import { type BlockOrder, blockOrder, dominators, mayThrow } from "@wyrm/analyses";
import type { AnalysisCache, BasicBlock, CallInstruction, Change, Instruction, IrFunction, Value } from "@wyrm/ir-core";
import { hasIrregularFlow } from "../../model/eligibility.ts";
import { inputsOf } from "../../ownership/form.ts";
import { hasRoomOnEdge } from "../edges.ts";
import type { Counting } from "./counting.ts";
import { KnownNulls } from "./known-nulls.ts";
import { Group, type Obstacle, Plan, type Waiting } from "./plan.ts";

const MOST_WAITING = 24;
/** Loops are first assumed to let acquires wait. After this many walks nothing waits on an edge that may be at fault. */
const MOST_WALKS = 10;

/** One edge into a join, with the acquires that wait on it and have not yet been given a place after the join. */
interface Arrival {
  readonly source: BasicBlock;
  readonly left: Waiting[];
}

/** Making one plans the change, and `apply` makes it. */
export class AcquireSinking {
  private readonly fn: IrFunction;
  private readonly counting: Counting;
  private readonly order: BlockOrder;
  private readonly nulls: KnownNulls;
  /** The roots that are released, themselves or as a phi. Other acquires have nothing to wait for. */
  private readonly released = new Set<Value>();
  /** By the header of a loop, how many acquires of a root may wait on entering it. */
  private readonly limits = new Map<BasicBlock, Map<Value, number>>();
  /** The blocks out of which nothing may wait, since an edge has no room for an acquire. */
  private readonly closed = new Set<BasicBlock>();
  private readonly inputs = new Map<Value, Map<BasicBlock, Value>>();
  private plan = new Plan();
  /** By block id. */
  private starts: (readonly Waiting[])[] = [];
  private ends: (readonly Waiting[])[] = [];
  private isConsistent = false;

  constructor(fn: IrFunction, counting: Counting, analyses: AnalysisCache) {
    this.fn = fn;
    this.counting = counting;
    this.order = analyses.get(blockOrder, fn);
    this.nulls = new KnownNulls(this.order, analyses.get(dominators, fn), (value) => counting.rootOf(value));
    if (hasIrregularFlow(fn)) return;
    this.findReleasedRoots();
    for (let walks = 1; !this.isConsistent; walks++) {
      if (walks === MOST_WALKS) this.closeDoubtfulEdges();
      this.walk();
    }
  }

  /** Whether the plan deletes a release. */
  cancels(release: Instruction): boolean {
    return this.plan.cancels(release);
  }

  /** What an acquire, or that of a release's root, could not wait past. Null if there is no such pair. */
  obstacleFor(operation: Instruction): Obstacle | null {
    return this.plan.obstacleFor(operation);
  }

  apply(): Change {
    return this.plan.apply(this.fn, this.counting);
  }

  private findReleasedRoots(): void {
    const { counting, released } = this;
    for (const block of this.order.reversePostOrder) {
      for (const at of block) if (counting.changeOf(at) < 0) released.add(counting.rootOf(at.operands[0]!));
    }
    for (const root of released) {
      if (root.kind !== "instruction" || root.opcode !== "phi") continue;
      this.inputs.set(root, new Map(root.incoming.map(({ block, value }) => [block, value])));
      for (const input of inputsOf(root)) released.add(counting.rootOf(input));
    }
  }

  private isRetreating(source: BasicBlock, target: BasicBlock): boolean {
    return this.order.rankOf(target) <= this.order.rankOf(source);
  }

  private closeDoubtfulEdges(): void {
    for (const target of this.order.reversePostOrder) {
      const sources = this.order.predecessorsOf(target);
      const isHeader = sources.some((source) => this.isRetreating(source, target));
      for (const source of sources) if (isHeader || !hasRoomOnEdge(source, target)) this.closed.add(source);
    }
  }

  private walk(): void {
    this.plan = new Plan();
    this.starts = [];
    this.ends = [];
    this.isConsistent = true;
    for (const block of this.order.reversePostOrder) {
      this.starts[block.id] = this.join(block);
      this.ends[block.id] = this.pass(block, [...this.starts[block.id]!]);
      for (const target of new Set(block.successors)) if (this.isRetreating(block, target)) this.loop(block, target);
    }
  }

  /** Gives what still waits at the end of a block. */
  private pass(block: BasicBlock, atStart: Waiting[]): Waiting[] {
    const { counting, plan } = this;
    let waiting = atStart;
    for (let at = block.firstNonPhi; at !== null; at = at.next) {
      const change = counting.changeOf(at);
      if (change !== 0 && this.nulls.isNullIn(counting.rootOf(at.operands[0]!), block)) {
        plan.dropNull(at);
      } else if (change > 0) {
        const root = counting.rootOf(at.operands[0]!);
        if (!this.released.has(root)) continue;
        if (waiting.length === MOST_WAITING) plan.placeBefore(waiting.shift()!, at, "crowd");
        waiting.push({ root, reference: at.operands[0]!, group: plan.open(at as CallInstruction) });
      } else if (change < 0 && (plan.cancels(at) || this.cancel(at, waiting))) {
        continue;
      } else if (waiting.length > 0) {
        if (change < 0) this.cancelAhead(at, waiting);
        waiting = this.survivorsOf(at, waiting);
      }
      if (change < 0) plan.keepRelease(at, counting.rootOf(at.operands[0]!));
    }
    return waiting;
  }

  private cancel(release: Instruction, waiting: Waiting[]): boolean {
    const root = this.counting.rootOf(release.operands[0]!);
    const index = waiting.findLastIndex((each) => each.root === root);
    if (index >= 0) this.plan.cancel(waiting.splice(index, 1)[0]!, release);
    return index >= 0;
  }

  /** Releases that may wait let those which follow them at once go first. */
  private cancelAhead(first: Instruction, waiting: Waiting[]): void {
    let at = first;
    for (let steps = 0; steps < MOST_WAITING && this.counting.changeOf(at) < 0; steps++, at = at.next!) {
      if (!this.plan.cancels(at) && !this.cancel(at, waiting) && !this.counting.mayWait?.(at)) return;
    }
  }

  private survivorsOf(at: Instruction, waiting: readonly Waiting[]): Waiting[] {
    const isExit = at.opcode === "ret" || (at.opcode !== "invoke" && mayThrow(at) && this.counting.changeOf(at) === 0);
    const isTailCall = at.opcode === "call" && (at.tailKind === "musttail" || at.next!.opcode === "ret");
    const isClosed = at.isTerminator && this.closed.has(at.parent!);
    return waiting.filter((each) => {
      const isLowered = this.counting.mayLower(at, each.root);
      if (!isLowered && !isExit && !isTailCall && !isClosed) return true;
      if (!this.nulls.isNullIn(each.root, at.parent!))
        this.plan.placeBefore(each, at, isLowered ? "barrier" : isClosed ? "join" : "exit");
      return false;
    });
  }

  private join(block: BasicBlock): Waiting[] {
    const sources = [...new Set(this.order.predecessorsOf(block))].filter((each) => !this.isRetreating(each, block));
    const arrivals = sources.map((source) => ({ source, left: [...this.ends[source.id]!] }));
    const roots = new Set(arrivals.flatMap(({ left }) => left.map(({ root }) => root)));
    if (roots.size === 0) return [];
    const phis = block.phis.filter((phi) => this.released.has(phi));
    const waiting: Waiting[] = [];
    for (const root of [...phis, ...roots]) {
      const limit = this.limits.get(block)?.get(root) ?? MOST_WAITING;
      for (let count = 0; count < limit && waiting.length < MOST_WAITING; count++) {
        const merged = this.merge(root, block, arrivals);
        if (merged === null) break;
        waiting.push(merged);
      }
    }
    for (const arrival of arrivals) this.placeOnEdge(arrival, block);
    return waiting;
  }

  /** The root, on one edge, of what is `root` after it. */
  private before(root: Value, source: BasicBlock, target: BasicBlock): Value {
    const isPhi = root.kind === "instruction" && root.opcode === "phi" && root.parent === target;
    return isPhi ? this.counting.rootOf(this.inputs.get(root)!.get(source)!) : root;
  }

  /** Takes one acquire from each edge, or none from any. */
  private merge(root: Value, block: BasicBlock, arrivals: readonly Arrival[]): Waiting | null {
    const found: [Waiting[], number][] = [];
    for (const { source, left } of arrivals) {
      const wanted = this.before(root, source, block);
      const index = left.findLastIndex((each) => each.root === wanted);
      if (index >= 0) found.push([left, index]);
      else if (!this.nulls.isNullOn(wanted, source, block)) return null;
    }
    const parts = found.map(([left, index]) => left.splice(index, 1)[0]!);
    const [first] = parts;
    if (first === undefined) return null;
    const isSame = this.order.predecessorsOf(block).length === 1 && first.root === root;
    return { root, reference: isSame ? first.reference : root, group: Group.unite(parts.map(({ group }) => group)) };
  }

  private placeOnEdge({ source, left }: Arrival, target: BasicBlock): void {
    for (const each of left) {
      if (this.nulls.isNullOn(each.root, source, target)) continue;
      this.plan.placeOnEdge(each, source, target);
      if (hasRoomOnEdge(source, target)) continue;
      this.closed.add(source);
      this.isConsistent = false;
    }
  }

  /** Checks what was assumed on entering a loop. */
  private loop(source: BasicBlock, header: BasicBlock): void {
    const arrival = { source, left: [...this.ends[source.id]!] };
    const met = new Map<Value, number>();
    for (const { root, group } of this.starts[header.id]!) {
      const merged = this.merge(root, header, [arrival]);
      const count = met.get(root) ?? 0;
      if (merged !== null) Group.unite([group, merged.group]);
      if (merged !== null || this.nulls.isNullOn(this.before(root, source, header), source, header)) {
        met.set(root, count + 1);
        continue;
      }
      this.limits.set(header, (this.limits.get(header) ?? new Map<Value, number>()).set(root, count));
      this.isConsistent = false;
    }
    this.placeOnEdge(arrival, header);
  }
}
