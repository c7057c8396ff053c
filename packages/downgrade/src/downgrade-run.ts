import { IrError, type Module, type Release } from "@wyrm/ir-core";
import type { Downgrade, DowngradeListener, Rule } from "./rule.ts";

export class DowngradeRun implements Downgrade {
  readonly module: Module;
  readonly release: Release;
  private readonly listener: DowngradeListener;

  constructor(module: Module, release: Release, listener: DowngradeListener) {
    this.module = module;
    this.release = release;
    this.listener = listener;
  }

  needs(rule: Rule): boolean {
    return this.release < rule.release;
  }

  applied(rule: Rule, sourceOffset: number): void {
    this.listener.applied?.(rule, sourceOffset);
  }

  dropped(rule: Rule, what: string, matters: boolean, sourceOffset: number): void {
    this.listener.dropped?.(rule, what, matters, sourceOffset);
  }

  refuse(rule: Rule, what: string, sourceOffset: number): never {
    const problem = `LLVM ${this.release} cannot express ${what}; the first release that can is LLVM ${rule.release}`;
    throw new IrError("unsupported", this.module.origin.locate(sourceOffset), problem);
  }
}
