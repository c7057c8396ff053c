import type { Instruction, MetadataNode } from "@wyrm/ir-core";

/**
 * The debug location for a call at some place; line 0 if the place has none. In a function with debug information a
 * call must have one if its callee may be inlined, as an operation may once a runtime is linked in.
 */
export function locationAt(place: Instruction): MetadataNode | null {
  const fn = place.function!;
  const scope = fn.getMetadata("dbg");
  return place.debugLocation ?? (scope && fn.module.diNode("DILocation", { scope }));
}
