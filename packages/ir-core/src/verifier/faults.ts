import type { Diagnostic } from "../errors.ts";
import type { GlobalValue } from "../globals.ts";
import type { Origin } from "../origin.ts";
import { isOutdated, valueName } from "./wording.ts";

/** One broken rule. */
export interface Fault extends Diagnostic {
  /** True if LLVM would drop the module's debug info, with a warning, rather than refuse the module. */
  readonly concernsDebugInfo: boolean;
}

/** What is wrong, or null if nothing is. Most rules are functions that give one of these. */
export type Problem = string | null;

interface Finding {
  readonly problem: string;
  readonly offset: number;
  readonly global: GlobalValue | null;
  readonly concernsDebugInfo: boolean;
}

/** Collects problems, and knows where the walk is so that the rules need not. */
export class FaultLog {
  /** The source offset of what is being checked. */
  offset = -1;
  /** The global that is being checked, or whose body is. */
  global: GlobalValue | null = null;
  private readonly findings: Finding[] = [];
  private readonly outdatedForms = new Set<string>();

  moveTo(global: GlobalValue | null): void {
    this.global = global;
    this.offset = global === null ? -1 : global.sourceOffset;
  }

  report(problem: Problem, offset = -1): void {
    if (problem !== null) this.add(problem, offset, false);
  }

  reportDebugInfo(problem: Problem, offset = -1): void {
    if (problem !== null) this.add(problem, offset, true);
  }

  private add(problem: string, ownOffset: number, concernsDebugInfo: boolean): void {
    if (isOutdated(problem)) {
      // A module that was never upgraded would otherwise get the same advice on every line.
      if (this.outdatedForms.has(problem)) return;
      this.outdatedForms.add(problem);
    }
    const { global } = this;
    const offset = ownOffset >= 0 ? ownOffset : this.offset >= 0 ? this.offset : (global?.sourceOffset ?? -1);
    const last = this.findings.at(-1);
    if (offset >= 0 && last?.offset === offset && last.problem === problem) return;
    this.findings.push({ problem, offset, global, concernsDebugInfo });
  }

  /** Empties the log, in the order of the input. Where there is no line, the message names the enclosing global. */
  takeFaults(origin: Origin): Fault[] {
    const findings = this.findings.splice(0).sort((a, b) => a.offset - b.offset);
    return findings.map(({ problem, offset, global, concernsDebugInfo }) => {
      const at = origin.locate(offset);
      const name = global === null || (at !== null && "line" in at) ? "" : valueName(global);
      const prefix = problem.includes(name) ? "" : `in ${name}: `;
      return { severity: "error", problem: prefix + problem, at, concernsDebugInfo };
    });
  }
}
