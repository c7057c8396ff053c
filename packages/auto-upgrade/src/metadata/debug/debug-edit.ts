import type { DIKind, DINode, Instruction, MetadataNode, Module } from "@wyrm/ir-core";
import { allNodes } from "@wyrm/ir-core/internal";
import type { Rule, Upgrade } from "../../rule.ts";
import { addTo } from "../tuples.ts";
import { subprogramFinder } from "./chains.ts";

export function* instructionsOf(module: Module): IterableIterator<Instruction> {
  for (const fn of module.functions) yield* fn.instructions();
}

/** A series of edits to a module's `DI` nodes, which one pass has sorted by kind. Nodes made later are not listed. */
export class DebugEdit {
  readonly upgrade: Upgrade;
  readonly module: Module;
  readonly subprogramOf = subprogramFinder();
  /** Whether nodes may have become equal, and must be merged. */
  hasChanged = false;
  private readonly byKind = new Map<string, MetadataNode[]>();

  constructor(upgrade: Upgrade) {
    this.upgrade = upgrade;
    this.module = upgrade.module;
    for (const { kind, node } of allNodes(upgrade.module)) {
      if (kind !== "tuple" && kind !== "DILocation") addTo(this.byKind, kind, node);
    }
  }

  all<Kind extends Exclude<DIKind, "DILocation">>(kind: Kind): readonly DINode<Kind>[] {
    return (this.byKind.get(kind) ?? []) as unknown as DINode<Kind>[];
  }

  changed(rule: Rule, { sourceOffset }: { readonly sourceOffset: number }): void {
    this.hasChanged = true;
    this.upgrade.applied(rule, sourceOffset);
  }
}
