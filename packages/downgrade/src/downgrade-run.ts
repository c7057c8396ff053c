import { type GlobalValue, IrError, type Module, type Release } from "@wyrm/ir-core";
import { quoteName, targetOf } from "@wyrm/ir-core/internal";
import type { Downgrade, DowngradeListener, Rule } from "./rule.ts";

/** A `Downgrade` that knows what it is working on, so that a rule need not be told where it is. */
export class DowngradeRun implements Downgrade {
  readonly module: Module;
  readonly release: Release;
  readonly target: ReturnType<typeof targetOf>;
  /** The global and the position at hand. */
  global: GlobalValue | null = null;
  offset = -1;
  private readonly listener: DowngradeListener;

  constructor(module: Module, release: Release, listener: DowngradeListener) {
    this.module = module;
    this.release = release;
    this.target = targetOf(module.targetTriple);
    this.listener = listener;
  }

  needs(rule: Rule): boolean {
    return this.release < rule.release;
  }

  applied(rule: Rule, sourceOffset = this.offset): void {
    this.listener.applied?.(rule, sourceOffset);
  }

  dropped(rule: Rule, what: string, matters = false, sourceOffset = this.offset): void {
    this.listener.dropped?.(rule, what, matters, sourceOffset);
  }

  refuse(rule: Rule, what: string, sourceOffset: number): never {
    const problem = `LLVM ${this.release} cannot express ${what}; the first release that can is LLVM ${rule.release}`;
    throw new IrError("unsupported", this.module.origin.locate(sourceOffset), problem);
  }

  /** Refuses something in the global at hand, if there is a rule and the target needs it. */
  forbid(rule: Rule | null, what: string): void {
    if (rule === null || !this.needs(rule)) return;
    this.refuse(rule, this.global?.name ? `${what} in @${quoteName(this.global.name)}` : what, this.offset);
  }

  enter(global: GlobalValue | null): void {
    this.global = global;
    this.offset = global?.sourceOffset ?? -1;
  }
}
