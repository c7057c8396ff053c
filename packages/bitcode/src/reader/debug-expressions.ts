/** Reads `DIExpression` records. Each has a version, so unlike in text, what its old operations meant is certain. */
import { dwarf } from "@wyrm/ir-core";
import { EXPRESSION_VERSION } from "../format/metadata-layouts.ts";
import type { MetadataTable } from "./metadata-table.ts";
import { type Source, unsupported } from "./source.ts";

type Elements = (number | bigint)[];

/** Defines the node in its current form, and gives the version that it was written in. */
export function readDebugExpression(source: Source, table: MetadataTable): number {
  const header = source.take();
  const version = header >>> 1;
  if (version > EXPRESSION_VERSION) {
    throw unsupported(`expected an expression of a version up to ${EXPRESSION_VERSION}, found ${version}`);
  }
  let elements: Elements = [];
  while (source.remaining > 0) elements.push(source.record.exact(source.step()));
  if (version < 1 && elements.at(-3) === dwarf("DW_OP_bit_piece")) {
    elements[elements.length - 3] = dwarf("DW_OP_LLVM_fragment");
  }
  if (version < 2) moveDereferenceLast(elements);
  if (version < 3) elements = withStackArithmetic(elements);
  table.defineNode("DIExpression", elements, (header & 1) !== 0);
  return version;
}

/** A leading `DW_OP_deref` once applied after the other operations. A fragment stays at the very end. */
function moveDereferenceLast(elements: Elements): void {
  if (elements[0] !== dwarf("DW_OP_deref")) return;
  const dereference = elements.shift()!;
  const fragmentLength = elements.at(-3) === dwarf("DW_OP_LLVM_fragment") ? 3 : 0;
  elements.splice(elements.length - fragmentLength, 0, dereference);
}

/** `DW_OP_plus` and `DW_OP_minus` once had an argument of their own. */
function withStackArithmetic(old: Elements): Elements {
  const [plus, minus, constant] = [dwarf("DW_OP_plus"), dwarf("DW_OP_minus"), dwarf("DW_OP_constu")];
  const fragment = dwarf("DW_OP_LLVM_fragment");
  const elements: Elements = [];
  for (let at = 0; at < old.length; ) {
    const operation = old[at++]!;
    const count =
      operation === fragment ? 2 : operation === plus || operation === minus || operation === constant ? 1 : 0;
    const operands = old.slice(at, at + count);
    at += count;
    if (operation === minus) elements.push(constant, ...operands, minus);
    else elements.push(operation === plus ? dwarf("DW_OP_plus_uconst") : operation, ...operands);
  }
  return elements;
}
