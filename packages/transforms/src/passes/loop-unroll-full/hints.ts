/** The options in a loop's `!llvm.loop` node. */
import type { Loop } from "@wyrm/analyses";
import { isNode, type MetadataTuple } from "@wyrm/ir-core";

/** The option `llvm.loop.NAME` of a loop that has one latch. */
export function hintOf(loop: Loop, name: string): MetadataTuple | null {
  const hints = loop.latches[0]!.last!.getMetadata("llvm.loop");
  if (!isNode(hints, "tuple")) return null;
  for (const hint of hints.elements) if (isNode(hint, "tuple") && hint.elements[0] === `llvm.loop.${name}`) return hint;
  return null;
}

/** The integer that an option carries. */
export function numberIn(hint: MetadataTuple | null): number | null {
  const argument = hint?.elements[1];
  return typeof argument === "object" && argument?.kind === "int" ? Number(argument.compact) : null;
}
