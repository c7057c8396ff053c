import type { Release } from "@wyrm/ir-core";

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
