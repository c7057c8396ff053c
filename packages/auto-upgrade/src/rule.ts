import type { AnyCallInstruction, Instruction, IrFunction, Module, Release } from "@wyrm/ir-core";

/** One change that LLVM made, and what the upgrade does about it. */
export interface Rule {
  /** Stable, in kebab case, such as `opaque-pointers`. */
  readonly id: string;
  /** The release that made the change. */
  readonly release: Release;
  /** What changed in LLVM: a sentence of Markdown. */
  readonly change: string;
  /** What the upgrade does about it: a sentence or two of Markdown. */
  readonly action: string;
}

/** Hears of each change. `module.origin.locate` turns a `sourceOffset` into a position; it is -1 if there is none. */
export interface UpgradeListener {
  /** A rule changed something. */
  applied?(rule: Rule, sourceOffset: number): void;
  /** Something was lost. `what` is a short noun phrase. The user should be warned if it `matters`. */
  dropped?(rule: Rule, what: string, matters: boolean, sourceOffset: number): void;
}

/** One upgrade of one module, as each stage sees it. A `sourceOffset` is that of the thing concerned, or -1. */
export interface Upgrade {
  readonly module: Module;
  /** Make LLVM's own choices, even where they change the meaning or leave useless code. */
  readonly likeLlvm: boolean;
  /** False for a rule that is left out, as those of later releases are when a source is migrated. */
  applies(rule: Rule): boolean;
  /** Tells the listener that a rule changed something. */
  applied(rule: Rule, sourceOffset: number): void;
  /** Tells the listener that something was lost. `what` is a short noun phrase. The user is warned if it `matters`. */
  dropped(rule: Rule, what: string, matters: boolean, sourceOffset: number): void;
  /** Throws an `IrError`: the input is wrong, or it is valid and no upgrade can keep its meaning. */
  refuse(kind: "invalid" | "unsupported", problem: string, sourceOffset: number): never;
  /** The calls that name an intrinsic as their callee, in program order. Found by one walk that all stages share. */
  callsTo(intrinsic: IrFunction): readonly AnyCallInstruction[];

  // What the walk that made pointers opaque saw, so that the stages after it need no walk of their own.
  /** The functions that may have a constant with operands as an operand, a metadata argument or in a debug record. */
  readonly constantUsers: ReadonlySet<IrFunction>;
  /** The instructions that had attachments other than `!dbg`. One that has been removed since has no `parent`. */
  readonly annotated: readonly Instruction[];
  /** Whether any instruction had a debug location or debug records. */
  readonly hasLocations: boolean;
}
