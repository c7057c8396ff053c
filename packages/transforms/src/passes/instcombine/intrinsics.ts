/** Intrinsics that ask the compiler a question, and arithmetic whose overflow is not wanted or cannot happen. */
import { constantOffsetOf, definitiveInitializerOf, intrinsicOf, rangeOf } from "@wyrm/analyses";
import { maskOf, mayOverflow, objectSizeOf } from "@wyrm/analyses/internal";
import {
  type CallInstruction,
  constantInt,
  type ExtractValueInstruction,
  type IntegerType,
  type Value,
} from "@wyrm/ir-core";
import { bitsOf, fits, hasOneUse, is, isInteger } from "./match.ts";
import type { Family, Rewriter } from "./rewriter.ts";

function bytesLeftIn(call: CallInstruction, { layout }: Rewriter): Value | null {
  const { base, offset } = constantOffsetOf(call.operands[0]!, layout);
  const size = base.kind === "variable" && definitiveInitializerOf(base) === null ? null : objectSizeOf(base, layout);
  if (size === null) return null;
  const left = offset < 0n || offset > size ? 0n : BigInt(size) - offset;
  return fits(left, bitsOf(call), false) ? constantInt(call.type as IntegerType, left) : null;
}

/** What is not known yet stays open: inlining may still tell, and the code generator settles the rest. */
function answerQuestion(call: CallInstruction, edit: Rewriter): Value | null {
  const name = intrinsicOf(call);
  if (name === "llvm.objectsize") return call.operands[0]!.type.kind === "pointer" ? bytesLeftIn(call, edit) : null;
  if (name !== "llvm.is.constant") return null;
  const { kind } = call.operands[0]!;
  return kind === "int" || kind === "float" || kind === "zero" ? edit.boolean(true) : null;
}

function extractFromChecked({ aggregate: call, path }: ExtractValueInstruction, edit: Rewriter): Value | null {
  const match = /^llvm\.([su])(add|sub|mul)\.with\.overflow$/.exec(intrinsicOf(call) ?? "");
  if (match === null || !is(call, "call")) return null;
  const [left, right] = call.operands as readonly [Value, Value];
  if (!isInteger(left)) return null;
  const [isSigned, opcode] = [match[1] === "s", match[2] as "add" | "sub" | "mul"];
  const wantsResult = path[0] === 0;
  if (!mayOverflow(opcode, rangeOf(left, edit.layout), rangeOf(right, edit.layout), isSigned)) {
    return wantsResult ? edit.binary(opcode, left, right, [isSigned ? "nsw" : "nuw"]) : edit.boolean(false);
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
  rules: { call: [answerQuestion], extractvalue: [extractFromChecked] },
};
