/** Source locations for instructions that are new, or that stand for several. */
import { type DINode, type Instruction, isNode, type Metadata, type MetadataNode } from "@wyrm/ir-core";

/** A scope, and the call through which it was inlined. */
interface Frame {
  readonly scope: MetadataNode;
  readonly inlinedAt: Metadata | null;
  /** The place within the scope. */
  readonly location: DINode<"DILocation">;
}

/** How many of the scopes around a location are searched. */
const MAX_FRAMES = 64;

function framesAround(innermost: MetadataNode): Frame[] {
  const frames: Frame[] = [];
  let location: unknown = innermost;
  while (isNode(location, "DILocation") && frames.length < MAX_FRAMES) {
    const inlinedAt = location.get("inlinedAt");
    let scope: unknown = location.get("scope");
    while (isNode(scope) && frames.length < MAX_FRAMES) {
      frames.push({ scope, inlinedAt, location });
      if (scope.kind === "DILexicalBlock") scope = scope.get("scope");
      else scope = scope.kind === "DILexicalBlockFile" ? scope.get("scope") : null;
    }
    location = inlinedAt;
  }
  return frames;
}

/**
 * The location of one instruction that stands for two: in the innermost scope around both, on line 0 unless they share
 * a line. It is null only if one of them is, so a merged call keeps the location that it must have.
 */
export function mergeLocations(a: MetadataNode | null, b: MetadataNode | null): MetadataNode | null {
  if (a === null || b === null) return null;
  if (a === b) return a;
  const others = framesAround(b);
  for (const { scope, inlinedAt, location } of framesAround(a)) {
    const other = others.find((frame) => frame.scope === scope && frame.inlinedAt === inlinedAt)?.location;
    if (other === undefined) continue;
    const line = location.get("line") === other.get("line") ? location.get("line") : 0;
    const column = line !== 0 && location.get("column") === other.get("column") ? location.get("column") : 0;
    return a.module.diNode("DILocation", { line, column, scope, inlinedAt });
  }
  if (a.kind !== "DILocation") return a;
  return a.module.diNode("DILocation", { line: 0, scope: a.get("scope"), inlinedAt: a.get("inlinedAt") });
}

/**
 * The location for a call at some place; line 0 if the place has none. In a function with debug info, a call that may
 * be inlined must have one.
 */
export function callLocationAt(place: Instruction): MetadataNode | null {
  const fn = place.function!;
  const scope = fn.getMetadata("dbg");
  return place.debugLocation ?? (scope && fn.module.diNode("DILocation", { line: 0, scope }));
}
