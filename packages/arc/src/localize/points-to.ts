/** What each pointer of a module may point to, and whether that escapes. */
import { blockOrder } from "@wyrm/analyses";
import type { Analysis, AnalysisCache, Instruction, IrFunction, Module, Value } from "@wyrm/ir-core";
import { type Descriptor, header } from "../model/layout.ts";
import { followBody } from "./body.ts";
import { escapeAt } from "./escapes.ts";
import { Globals } from "./globals.ts";
import { isExposed } from "./marking.ts";
import type { PointerSet, Region } from "./regions.ts";
import { exactly, shapeOf } from "./shapes.ts";
import { Solver } from "./solver.ts";
import { Values } from "./values.ts";

/** The site of all that unknown code or another thread may reach. */
export const ESCAPED = 0;

/** It stays true of the values that it was computed for while passes delete operations, but knows no new value. */
export class PointsTo {
  readonly regions: readonly Region[];
  private readonly globals: Globals;
  private readonly values = new Map<IrFunction, Values>();

  constructor(module: Module, analyses: AnalysisCache) {
    const typeWord = shapeOf(exactly(header.type), module.dataLayout.pointerBits() / 8);
    const solver = new Solver(typeWord, escapeAt("untracked", null));
    this.globals = new Globals(module, solver);
    for (const fn of module.functions) {
      if (fn.isDeclaration) continue;
      const values = new Values(fn, solver, this.globals);
      followBody(fn, analyses.get(blockOrder, fn), values);
      this.values.set(fn, values);
    }
    solver.solve();
    this.regions = solver.regions;
  }

  /** Null for a value that holds no pointer, and undefined for one that it has not seen. Offsets may be off. */
  setOf(value: Value): PointerSet | null | undefined {
    if (value.kind === "instruction" || value.kind === "argument") {
      return this.values.get(value.function!)?.solvedSetOf(value);
    }
    return this.globals.solvedSetOf(value);
  }

  /**
   * The allocation sites that a pointer may point into: few, and none for null. Two pointers into one allocation have
   * a site in common. Null for a value that it has not seen, which may point anywhere.
   */
  sitesOf(pointer: Value): number[] | null {
    const set = this.setOf(pointer);
    if (set === undefined) return null;
    return [...new Set(set?.members.map((member) => (isExposed(member) ? ESCAPED : member.region.leader.id)))];
  }

  /**
   * Whether the objects of an `rc.alloc` keep the type that it names. What happens to one that has escaped is out of
   * sight, and only a living object may not change its type there. So the storage must go straight to its cast.
   */
  keepsType(allocation: Instruction): boolean {
    const region = this.setOf(allocation)?.members[0]?.region.leader;
    return region !== undefined && !region.isRetyped && (region.escape === null || allocation.useCount === 1);
  }

  /** The functions that a pointer may point to. Null unless it has seen them all, and their bodies are known. */
  functionsOf(pointer: Value): IrFunction[] | null {
    const leaders = this.setOf(pointer)?.members.map(({ region }) => region.leader) ?? [];
    const areKnown = leaders.length > 0 && leaders.every((leader) => leader.function !== null && leader.weight === 1);
    return areKnown ? leaders.map((leader) => leader.function!) : null;
  }

  /** The types of a site's objects; empty if it is not of `rc.alloc`, and null if they are not known. */
  typesOf(site: number): readonly Descriptor[] | null {
    return site === ESCAPED ? null : this.regions[site]!.types;
  }
}

/** Gives a module's {@link PointsTo}. */
export const pointsTo: Analysis<PointsTo, Module> = { compute: (module, analyses) => new PointsTo(module, analyses) };
