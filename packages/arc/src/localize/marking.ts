/** Which references a shared cast or a link must still mark. */

import { LINKED, type Pointer, type PointerSet, type Region, TYPE_WORD } from "./regions.ts";
import { overlap } from "./shapes.ts";

/** Whether other threads may see what a pointer points to. Functions and constants are never counted. */
export function isExposed({ region }: Pointer): boolean {
  const { kind, escape: cause } = region.leader;
  return kind === "outside" || kind === "variable" || (cause !== null && (kind === "object" || kind === "memory"));
}

/**
 * A mark is needed on what escapes, and on what leads to it through references that were not cast before they were
 * stored: the deep cast of a confined parent may be all that marks its child.
 */
export class Marking {
  /** The confined regions that lead to something that needs a mark, each with a set that shows it. */
  private readonly leads = new Map<Region, PointerSet>();

  constructor(regions: readonly Region[]) {
    const holders = new Map<Region, Region[]>();
    for (const region of regions) {
      if (region.mergedInto !== null || (region.kind !== "object" && region.kind !== "memory")) continue;
      for (const { shape, set } of region.writes) {
        if (shape === TYPE_WORD) continue;
        if (shape !== LINKED && region.traced?.every((field) => !overlap(field, shape))) continue;
        for (const member of set.members) {
          if (member.isCast) continue;
          const held = member.region.leader;
          if (isExposed(member)) this.leads.set(region, set);
          else if (holders.get(held)?.push(region) === undefined) holders.set(held, [region]);
        }
      }
    }
    for (const [region, set] of this.leads) {
      for (const holder of holders.get(region) ?? []) if (!this.leads.has(holder)) this.leads.set(holder, set);
    }
  }

  /** A set with something exposed that marking these references may reach first. Null if marking them is of no use. */
  reasonToMark(set: PointerSet): PointerSet | null {
    for (const member of set.members) {
      const reason = member.isCast ? null : isExposed(member) ? set : this.leads.get(member.region.leader);
      if (reason) return reason;
    }
    return null;
  }
}
