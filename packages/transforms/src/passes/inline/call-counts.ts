/** Finds the last call of a local function. The counts steer the inliner only, so they need not be exact. */
import type { AnalysisCache, BasicBlock, GlobalValue, IrFunction, Module } from "@wyrm/ir-core";
import { contentsOf, globalFinder } from "../../globals/references.ts";

/** Analyses of a module are forgotten at every change. These last as long as the run that the cache belongs to. */
const countsByRun = new WeakMap<AnalysisCache, CallCounts>();

export function callCountsFor(module: Module, analyses: AnalysisCache): CallCounts {
  if (!countsByRun.has(analyses)) countsByRun.set(analyses, new CallCounts(module));
  return countsByRun.get(analyses)!;
}

export class CallCounts {
  /** How often each local function is mentioned. */
  private readonly counts = new Map<GlobalValue, number>();

  constructor(module: Module) {
    for (const fn of module.functions) if (fn.hasLocalLinkage) this.counts.set(fn, 0);
    if (this.counts.size === 0) return;
    const pin = globalFinder((global) => this.counts.delete(global));
    for (const global of module.globals) contentsOf(global).forEach(pin);
    for (const fn of module.functions) this.count(fn.blocks, 1);
  }

  isLastCallOf(fn: IrFunction): boolean {
    return this.counts.get(fn) === 1;
  }

  /** Notes that one call has given way to a copy of some of the callee's blocks. */
  noteInlined(callee: IrFunction, blocks: Iterable<BasicBlock>): void {
    this.count(blocks, 1);
    if (this.isLastCallOf(callee)) this.count(callee.blocks, -1);
    this.add(callee, -1);
  }

  private count(blocks: Iterable<BasicBlock>, amount: number): void {
    for (const block of blocks) {
      for (let at = block.first; at !== null; at = at.next) {
        for (const operand of at.operands) if (operand.kind === "function") this.add(operand, amount);
      }
    }
  }

  private add(fn: IrFunction, amount: number): void {
    const count = this.counts.get(fn);
    if (count !== undefined) this.counts.set(fn, count + amount);
  }
}
