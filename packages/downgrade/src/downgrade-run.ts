import { type GlobalValue, IrError, type Module, type Release } from "@wyrm/ir-core";
import { quoteName, type Target, targetOf } from "@wyrm/ir-core/internal";
import type { DowngradeListener, Rule } from "./rule.ts";

/** One downgrade of one module. It knows what it is working on, so that a rule need not be told where it is. */
export class DowngradeRun {
  readonly module: Module;
  readonly release: Release;
  readonly target: Target;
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

  /** Whether the target is older than the rule's release. */
  needs(rule: Rule): boolean {
    return this.release < rule.release;
  }

  applied(rule: Rule, sourceOffset = this.offset): void {
    this.listener.applied?.(rule, sourceOffset);
  }

  /** `what` is a short noun phrase. The user is warned if it `matters`. */
  dropped(rule: Rule, what: string, matters = false, sourceOffset = this.offset): void {
    this.listener.dropped?.(rule, what, matters, sourceOffset);
  }

  /** `what` is a noun phrase, such as "the type bfloat in @f". */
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
