import type { Module, Release } from "@wyrm/ir-core";

/** One change that LLVM made, and what a downgrade to a release before it does about it. */
export interface Rule {
  /** Stable, in kebab case, such as `typed-pointers`. */
  readonly id: string;
  /** The release that made the change. The rule applies to every target before it. */
  readonly release: Release;
  /** What becomes of the construct: it is said in another way, lost with no harm to the meaning, or an error. */
  readonly outcome: "expanded" | "dropped" | "refused";
  /** What the release brought: a noun phrase of Markdown. */
  readonly construct: string;
  /** What an older target gets: a sentence or two of Markdown. Empty if `outcome` says it all. */
  readonly action: string;
}

/** Hears of each change. `module.origin.locate` turns a `sourceOffset` into a position; it is -1 if there is none. */
export interface DowngradeListener {
  /** A rule changed something. */
  applied?(rule: Rule, sourceOffset: number): void;
  /** Something was lost. `what` is a short noun phrase. The user should be warned if it `matters`. */
  dropped?(rule: Rule, what: string, matters: boolean, sourceOffset: number): void;
}

/** One downgrade of one module, as each stage sees it. A `sourceOffset` is that of the thing concerned, or -1. */
export interface Downgrade {
  readonly module: Module;
  /** The target. */
  readonly release: Release;
  /** Whether the target is older than the rule's release. */
  needs(rule: Rule): boolean;
  /** Tells the listener that a rule changed something. */
  applied(rule: Rule, sourceOffset: number): void;
  /** Tells the listener that something was lost. `what` is a short noun phrase. The user is warned if it `matters`. */
  dropped(rule: Rule, what: string, matters: boolean, sourceOffset: number): void;
  /**
   * Throws an "unsupported" `IrError` that names the construct and the rule's release as the first that has it.
   * `what` is a noun phrase, such as "the type bfloat in @f".
   */
  refuse(rule: Rule, what: string, sourceOffset: number): never;
}
