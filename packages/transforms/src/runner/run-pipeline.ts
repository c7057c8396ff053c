/** The one loop that runs passes. Timing, checking and printing live here, so that no pass has to know of them. */

import { callGraph } from "@wyrm/analyses";
import {
  AnalysisCache,
  type Change,
  type Fault,
  type GlobalValue,
  type Instruction,
  IrError,
  type IrFunction,
  type Module,
  type Pass,
  type PassContext,
  type Place,
  verifyModule,
} from "@wyrm/ir-core";
import { functionVerifier } from "@wyrm/ir-core/internal";
import { withManagedSpaces } from "./managed-layout.ts";

/** Passes in order. Adjacent function passes all run on one function before the next. */
export type Pipeline = readonly (Pass | BottomUp)[];

/** Function and cycle passes that all run on each cycle of the call graph, callees first. */
export interface BottomUp {
  readonly unit: "bottom-up";
  readonly passes: readonly Exclude<Pass, { unit: "module" }>[];
}

/** One run of one pass. */
export interface Step {
  /** Counted from 1, in the order of running. */
  readonly number: number;
  readonly pass: Pass;
  /** What it runs on; null for the whole module. */
  readonly functions: readonly IrFunction[] | null;
}

/** What a pass did or left undone, for the user. */
export interface Remark {
  readonly pass: string;
  /** The name of the function or other global concerned. */
  readonly symbol: string;
  readonly message: string;
  readonly at: Place | null;
}

/** Options of {@link runPipeline}. */
export interface RunOptions {
  /** Verify what each pass changed, and blame it for a fault. */
  readonly verifyEach?: boolean;
  /** Says that the module has been verified already. */
  readonly isVerified?: boolean;
  /** Returning false skips the step. */
  readonly beforeStep?: (step: Step) => boolean;
  readonly afterStep?: (step: Step, change: Change) => void;
  readonly onStatistic?: (pass: string, statistic: string, amount: number) => void;
  /** A pass that runs again does not repeat itself. */
  readonly onRemark?: (remark: Remark) => void;
}

/**
 * Runs passes on a current module, in place. Functions marked `optnone` or `naked` are left alone. Throws an
 * `IrError`: `invalid` if the module does not verify, and `internal`, naming the pass, if one fails. A pass
 * may refuse its input by throwing `unsupported`, or `invalid` with a position.
 */
export function runPipeline(module: Module, pipeline: Pipeline, options: RunOptions = {}): void {
  const [fault, ...others] = options.isVerified ? [] : verifyModule(module);
  if (fault !== undefined)
    throw new IrError("invalid", fault.at, `passes need valid, current IR: ${fault.problem}`, others);
  const stated = module.dataLayout;
  const safe = withManagedSpaces(module);
  module.dataLayout = safe;
  try {
    new Runner(module, options).run(pipeline);
  } finally {
    if (module.dataLayout === safe) module.dataLayout = stated;
  }
}

function mayOptimize(fn: IrFunction): boolean {
  return fn.isInModule && !fn.isDeclaration && !fn.attributes.fn.has("optnone") && !fn.attributes.fn.has("naked");
}

/** A misuse of the IR's own API is `invalid` too, but has no position. */
function isAboutInput(error: unknown): boolean {
  return error instanceof IrError && (error.kind === "unsupported" || (error.kind === "invalid" && error.at !== null));
}

class Runner implements PassContext {
  readonly analyses = new AnalysisCache();
  private readonly module: Module;
  private readonly options: RunOptions;
  /** The step that first made each remark. */
  private readonly firstSteps = new Map<string, number>();
  private stepCount = 0;
  private passName = "";
  /** Made on first need, and kept for one walk over the functions. */
  private verifyFunction: ((fn: IrFunction) => Fault[]) | null = null;

  constructor(module: Module, options: RunOptions) {
    this.module = module;
    this.options = options;
  }

  run(pipeline: Pipeline): void {
    const { module } = this;
    for (let index = 0; index < pipeline.length; ) {
      const first = pipeline[index]!;
      const group = [];
      for (let next = pipeline[index]; next?.unit === "function"; next = pipeline[++index]) group.push(next);
      if (first.unit === "function") {
        this.walk(
          group,
          module.functions.map((fn) => [fn]),
        );
        continue;
      }
      index++;
      if (first.unit === "module") this.step(first, null, () => first.run(module, this));
      else this.walk(first.unit === "cycle" ? [first] : first.passes, this.analyses.get(callGraph, module).cycles);
    }
  }

  count(statistic: string, amount = 1): void {
    if (amount !== 0) this.options.onStatistic?.(this.passName, statistic, amount);
  }

  remark(subject: Instruction | GlobalValue, message: () => string): void {
    if (this.options.onRemark === undefined) return;
    const remark = {
      pass: this.passName,
      symbol: (subject.kind === "instruction" ? subject.function : subject)?.name ?? "",
      message: message(),
      at: this.module.origin.locate(subject.sourceOffset),
    };
    const key = JSON.stringify(remark);
    if (!this.firstSteps.has(key)) this.firstSteps.set(key, this.stepCount);
    if (this.firstSteps.get(key) === this.stepCount) this.options.onRemark(remark);
  }

  private walk(passes: BottomUp["passes"], cycles: readonly (readonly IrFunction[])[]): void {
    for (const cycle of cycles) this.runOnCycle(passes, cycle);
    if (this.verifyFunction === null) return;
    // A pass may have broken something outside the functions that it was given.
    this.verifyFunction = null;
    const [fault] = verifyModule(this.module);
    if (fault === undefined) return;
    const names = [...new Set(passes.map(({ name }) => name))].join(" or ");
    throw new IrError("internal", fault.at, `the pass ${names} left invalid IR elsewhere: ${fault.problem}`);
  }

  private runOnCycle(passes: BottomUp["passes"], cycle: readonly IrFunction[]): void {
    for (const pass of passes) {
      const functions = cycle.filter(mayOptimize);
      if (pass.unit === "function") for (const fn of functions) this.step(pass, [fn], () => pass.run(fn, this));
      else if (functions.length > 0) this.step(pass, functions, () => pass.run(functions, this));
    }
    // Nothing will ask about these functions for a long time.
    for (const fn of cycle) this.analyses.invalidate(fn, "cfg");
  }

  private step(pass: Pass, functions: readonly IrFunction[] | null, run: () => Change): void {
    const step = { number: ++this.stepCount, pass, functions };
    if (this.options.beforeStep?.(step) === false) return;
    this.passName = pass.name;
    let change: Change;
    try {
      change = run();
    } catch (error) {
      if (isAboutInput(error)) throw error;
      throw this.blame(step, `failed: ${error instanceof IrError ? error.problem : String(error)}`, error);
    }
    if (change !== "none") for (const unit of functions ?? [this.module]) this.settle(unit, change);
    this.options.afterStep?.(step, change);
    if (change === "none" || !this.options.verifyEach) return;
    const [fault] = this.faultsIn(functions);
    if (fault !== undefined) throw this.blame(step, `left invalid IR: ${fault.problem}`, fault);
  }

  private faultsIn(functions: Step["functions"]): Fault[] {
    if (functions === null) return verifyModule(this.module);
    this.verifyFunction ??= functionVerifier(this.module);
    return functions.flatMap(this.verifyFunction);
  }

  private settle(unit: IrFunction | Module, change: Change): void {
    this.analyses.invalidate(unit, change);
    // Tables by id would otherwise grow with every instruction that was ever made.
    if (change === "cfg" && "module" in unit) unit.renumber();
  }

  private blame({ pass, functions }: Step, problem: string, cause: unknown): IrError {
    const where = functions === null ? "" : ` on ${functions.map(({ name }) => `@${name}`).join(", ")}`;
    const at = this.module.origin.locate(functions?.[0]?.sourceOffset ?? -1);
    return Object.assign(new IrError("internal", at, `the pass ${pass.name}${where} ${problem}`), { cause });
  }
}
