/** Lists of half-open integer ranges, as in `!range`, `!absolute_symbol` and `!noalias.addrspace`. */
import type { MetadataNode } from "../metadata/nodes.ts";
import type { Type } from "../types/types.ts";
import type { Problem } from "./faults.ts";
import { elementsOf, isInteger } from "./metadata-queries.ts";
import { metadataName, typeName } from "./wording.ts";

/** What is wrong with the list, worded to follow its name. `mayBeFull` allows the pair -1, -1 for every value. */
export function rangesProblem(node: MetadataNode, type: Type, mayBeFull = false): Problem {
  const elements = elementsOf(node);
  if (elements.length === 0 || elements.length % 2 !== 0) return "must hold pairs of bounds";
  const bounds: bigint[] = [];
  for (const element of elements) {
    if (!isInteger(element) || element.type !== type) {
      return `must hold integers of type ${typeName(type)}, not ${metadataName(element)}`;
    }
    bounds.push(element.signed);
  }
  if (type.kind !== "integer") return null;
  /** How far `to` lies beyond `from`, going round. */
  const distance = (from: number, to: number): bigint => BigInt.asUintN(type.bits, bounds[to]! - bounds[from]!);
  const reaches = (a: number, b: number): boolean => distance(a, b) <= distance(a, a + 1);
  for (let at = 0; at < bounds.length; at += 2) {
    if (bounds[at] === bounds[at + 1] && !(mayBeFull && bounds[at] === -1n && bounds.length === 2)) {
      return `has a range whose bounds are both ${bounds[at]}`;
    }
    if (at === 0) continue;
    const neighbours = at === bounds.length - 2 ? [at - 2, 0] : [at - 2];
    if (neighbours.some((other) => reaches(at, other) || reaches(other, at))) return "has ranges that touch or overlap";
    if (bounds[at]! <= bounds[at - 2]!) return "must list its ranges in ascending order";
  }
  return null;
}
