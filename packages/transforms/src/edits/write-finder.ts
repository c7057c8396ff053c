/** Which write a location last had, for passes whose edits would outdate memory SSA. */
import { type AliasAnalysis, type BlockOrder, intrinsicOf, type Location } from "@wyrm/analyses";
import { isAlloca } from "@wyrm/analyses/internal";
import type { Instruction, Value } from "@wyrm/ir-core";
import { SCAN_BUDGET } from "./accesses.ts";

/** Searches backwards for writes. It reads the instructions as they are now, so edits between questions are fine. */
export class WriteFinder {
  private readonly aliases: AliasAnalysis;
  private readonly order: BlockOrder;

  constructor(aliases: AliasAnalysis, order: BlockOrder) {
    this.aliases = aliases;
    this.order = order;
  }

  /**
   * The last instruction before `from` that may modify a location or is `limit`, if it is the same on every path and
   * no loop goes round in between. Otherwise null.
   */
  lastWrite(from: Instruction, location: Location, limit: Value | null): Instruction | null {
    const { aliases, order } = this;
    let found: Instruction | null = null;
    let budget = SCAN_BUDGET;
    const starts = new Set([from]);
    for (const start of starts) {
      let at = start === from ? from.previous : start;
      for (; at !== null && at !== limit && !aliases.mayModify(at, location); at = at.previous) {
        if (--budget < 0) return null;
      }
      if (at !== null) {
        if (found !== null && found !== at) return null;
        found = at;
        continue;
      }
      const sources = order.predecessorsOf(start.parent!);
      if (sources.length === 0) return null;
      for (const source of sources) {
        if (--budget < 0 || order.rankOf(source) >= order.rankOf(start.parent!)) return null;
        starts.add(source.terminator!);
      }
    }
    return found;
  }

  /** Whether a location is sure to hold at `later` what it held just after `earlier`. */
  isUnchanged(location: Location, earlier: Instruction, later: Instruction): boolean {
    return this.lastWrite(later, location, earlier) === earlier;
  }
}

/** Whether a write that `lastWrite` found leaves all of an object undefined. */
export function beginsLifeOf(object: Value, write: Instruction | null): boolean {
  if (write === null || !isAlloca(object)) return false;
  return write === object || (intrinsicOf(write) === "llvm.lifetime.start" && write.operands[0] === object);
}
