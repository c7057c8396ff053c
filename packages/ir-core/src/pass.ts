/** What passes and analyses are. `@wyrm/transforms` has the passes and their runner. */
import type { IrFunction } from "./function.ts";
import type { GlobalValue } from "./globals.ts";
import type { Instruction } from "./instructions/instruction-types.ts";
import type { Module } from "./module.ts";

/** What a pass changed: nothing, instructions but no block or edge, or anything. */
export type Change = "none" | "instructions" | "cfg";

/** A way to compute facts about a function or a module. */
export interface Analysis<Result, Unit extends IrFunction | Module = IrFunction> {
  /** Its result stays true while no block or edge changes. */
  readonly readsOnlyCfg?: boolean;
  compute(unit: Unit, analyses: AnalysisCache): Result;
}

type AnyAnalysis = Analysis<unknown, never>;

/** Keeps the results of analyses until it is told of a change. */
export class AnalysisCache {
  private readonly results = new Map<IrFunction | Module, Map<AnyAnalysis, unknown>>();

  /** The result for a function or a module, which is computed unless it is known. */
  get<Result, Unit extends IrFunction | Module>(analysis: Analysis<Result, Unit>, unit: Unit): Result {
    const known = this.results.get(unit) ?? new Map<AnyAnalysis, unknown>();
    this.results.set(unit, known);
    if (!known.has(analysis)) known.set(analysis, analysis.compute(unit, this));
    return known.get(analysis) as Result;
  }

  /** Forgets what a change may have made false. One to a module concerns all its functions, and the other way round. */
  invalidate(unit: IrFunction | Module, change: Change): void {
    if (change === "none") return;
    this.results.delete("module" in unit ? unit.module : unit);
    for (const fn of "module" in unit ? [unit] : [...this.results.keys()]) {
      const known = this.results.get(fn);
      if (change === "cfg") this.results.delete(fn);
      else for (const analysis of known?.keys() ?? []) if (!analysis.readsOnlyCfg) known!.delete(analysis);
    }
  }
}

/** What a running pass may use. */
export interface PassContext {
  /** The runner invalidates it after each pass. A pass that asks again after its own edits must do so itself. */
  readonly analyses: AnalysisCache;
  /** Adds to one of the pass's statistics, such as "loads forwarded". */
  count(statistic: string, amount?: number): void;
  /** Tells a user who asked what the pass did or left undone. `message` runs only then. */
  remark(subject: Instruction | GlobalValue, message: () => string): void;
}

/** Changes one function's body and nothing else, though it may add declarations and constants. */
export interface FunctionPass {
  readonly name: string;
  readonly unit: "function";
  run(fn: IrFunction, context: PassContext): Change;
}

/** Changes the functions of one cycle of the call graph, or a function that is in none. Callees come first. */
export interface CyclePass {
  readonly name: string;
  readonly unit: "cycle";
  run(functions: readonly IrFunction[], context: PassContext): Change;
}

/** Changes anything. */
export interface ModulePass {
  readonly name: string;
  readonly unit: "module";
  run(module: Module, context: PassContext): Change;
}

/** A transformation of current, verified IR. */
export type Pass = FunctionPass | CyclePass | ModulePass;
