/** The sizes of objects, and arithmetic whose overflow is not wanted or cannot happen. */
import { constantOffsetOf, definitiveInitializerOf, intrinsicOf, rangeOf } from "@wyrm/analyses";
import { maskOf, mayOverflow, objectSizeOf } from "@wyrm/analyses/internal";
import {
  type CallInstruction,
  constantInt,
  type ExtractValueInstruction,
  type IntegerType,
  type Value,
} from "@wyrm/ir-core";
import { overflowOperationOf } from "../../simplify/intrinsics.ts";
import { bitsOf, fits, hasOneUse, is, isInteger } from "../../simplify/patterns.ts";
import type { Family, Rewriter } from "./rewriter.ts";

/** A size that is not known yet stays open: inlining may still tell, and the code generator settles the rest. */
function foldObjectSize(call: CallInstruction, { layout }: Rewriter): Value | null {
  if (intrinsicOf(call) !== "llvm.objectsize") return null;
  const { base, offset } = constantOffsetOf(call.operands[0]!, layout);
  const size = base.kind === "variable" && definitiveInitializerOf(base) === null ? null : objectSizeOf(base, layout);
  if (size === null || !isInteger(call)) return null;
  const left = offset < 0n || offset > size ? 0n : BigInt(size) - offset;
  return fits(left, bitsOf(call), false) ? constantInt(call.type as IntegerType, left) : null;
}

function extractFromChecked({ aggregate: call, path }: ExtractValueInstruction, edit: Rewriter): Value | null {
  const operation = overflowOperationOf(intrinsicOf(call));
  if (operation === null || !is(call, "call")) return null;
  const [left, right] = call.operands as readonly [Value, Value];
  if (!isInteger(left)) return null;
  const { isSigned, opcode } = operation;
  const wantsResult = path[0] === 0;
  if (wantsResult && !mayOverflow(opcode, rangeOf(left, edit.layout), rangeOf(right, edit.layout), isSigned)) {
    return edit.binary(opcode, left, right, [isSigned ? "nsw" : "nuw"]);
  }
  if (!hasOneUse(call)) return null;
  if (wantsResult) return edit.binary(opcode, left, right);
  if (isSigned) return null;
  if (opcode === "sub") return edit.icmp("ult", left, right);
  if (right.kind !== "int" || right.compact === 0) return null;
  const greatest = maskOf(bitsOf(right));
  return edit.icmp("ugt", left, opcode === "add" ? greatest - right.unsigned : greatest / right.unsigned);
}

export const intrinsics: Family = {
  statistic: "intrinsics rewritten",
  rules: { call: [foldObjectSize], extractvalue: [extractFromChecked] },
};
