/**
 * A write of the bytes that are there already may still give them a new type. It is then all that keeps the accesses of
 * the old type before those of the new, which `!tbaa` tells apart. They may be in a caller that inlines it later.
 */
import { generalTagsOf } from "@wyrm/analyses/internal";
import { type AnalysisCache, type Instruction, isNode, type MetadataNode, type Module } from "@wyrm/ir-core";
import { elementsOf } from "@wyrm/ir-core/internal";

/** Passes only ever drop tags, so one look at the module serves the whole run that a cache belongs to. */
const bridgesByRun = new WeakMap<AnalysisCache, ReadonlySet<MetadataNode | null>>();

/** The tags that may alias two types which do not alias each other. Null stands for having none. */
function bridgesIn(module: Module, analyses: AnalysisCache): ReadonlySet<MetadataNode | null> {
  const known = bridgesByRun.get(analyses);
  if (known !== undefined) return known;
  const tags = new Set<MetadataNode>();
  for (const fn of module.functions) {
    for (const instruction of fn.instructions()) {
      for (const { kind, node } of instruction.attachments) {
        if (kind === "tbaa") tags.add(node);
        else if (kind === "tbaa.struct") for (const field of elementsOf(node)) if (isNode(field)) tags.add(field);
      }
    }
  }
  const bridges = new Set(tags.size === 0 ? [] : [null, ...generalTagsOf([...tags])]);
  bridgesByRun.set(analyses, bridges);
  return bridges;
}

/** Whether a store or a copy that writes back what it has read may change the type of those bytes. */
export function mayRetype(write: Instruction, analyses: AnalysisCache): boolean {
  return bridgesIn(write.function!.module, analyses).has(write.getMetadata("tbaa"));
}

/** Whether a store of the bytes that an earlier access found or left adds nothing to it. */
export function keepsTypeOf(earlier: Instruction, store: Instruction, analyses: AnalysisCache): boolean {
  if (earlier.getMetadata("tbaa") !== store.getMetadata("tbaa")) return false;
  return earlier.opcode === "store" || !mayRetype(store, analyses);
}
