/** Taking aggregates and vectors apart, and putting them together. */
import { intrinsicOf, rangeOf } from "@wyrm/analyses";
import { mayOverflow } from "@wyrm/analyses/internal";
import { type DataLayout, type ExtractValueInstruction, isConstant, type Value, zeroOf } from "@wyrm/ir-core";
import { foldOperation, sameItems } from "@wyrm/ir-core/internal";
import { overflowOperationOf } from "./intrinsics.ts";
import { madeBy } from "./patterns.ts";

/** How many insertions are looked past. */
const MAX_INSERTIONS = 32;

export function simplifyExtractValue(
  { path, type }: ExtractValueInstruction,
  aggregate: Value,
  layout: DataLayout,
): Value | null {
  let source = aggregate;
  for (let step = 0; step < MAX_INSERTIONS; step++) {
    const insertion = madeBy(source, "insertvalue");
    if (insertion === null) break;
    const overlaps = insertion.path.every((index, depth) => depth >= path.length || index === path[depth]);
    if (overlaps) return insertion.path.length === path.length ? insertion.value : null;
    source = insertion.aggregate;
  }
  if (isConstant(source)) return foldOperation("extractvalue", type, [source], { indices: path });
  const operation = path[0] === 1 ? overflowOperationOf(intrinsicOf(source)) : null;
  if (operation === null || source.kind !== "instruction") return null;
  const [a, b] = [rangeOf(source.operands[0]!, layout), rangeOf(source.operands[1]!, layout)];
  return mayOverflow(operation.opcode, a, b, operation.isSigned) ? null : zeroOf(type);
}

export function simplifyInsertValue(path: readonly number[], aggregate: Value, value: Value): Value | null {
  if (value.kind === "poison") return aggregate;
  const extraction = madeBy(value, "extractvalue");
  if (extraction === null || !sameItems(extraction.path, path)) return null;
  const source = extraction.aggregate;
  return source === aggregate || (aggregate.kind === "poison" && source.type === aggregate.type) ? source : null;
}

export function simplifyExtractElement(vector: Value, index: Value): Value | null {
  let source = vector;
  for (let step = 0; step < MAX_INSERTIONS; step++) {
    const insertion = madeBy(source, "insertelement");
    if (insertion === null) break;
    if (insertion.index === index) return insertion.value;
    if (index.kind !== "int" || insertion.index.kind !== "int") return null;
    if (index.unsigned === insertion.index.unsigned) return insertion.value;
    source = insertion.vector;
  }
  if (source.kind === "splat") return source.element;
  if (!isConstant(source) || source.type.kind !== "vector" || index.kind !== "int") return null;
  const lane = foldOperation("extractelement", source.type.element, [source, index]);
  return lane?.kind === "expression" ? null : lane;
}

export function simplifyInsertElement(vector: Value, value: Value, index: Value): Value | null {
  const extraction = madeBy(value, "extractelement");
  return value.kind === "poison" || (extraction?.vector === vector && extraction.index === index) ? vector : null;
}
