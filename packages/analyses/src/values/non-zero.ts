import { type DataLayout, type Instruction, type IrFunction, isLocal, scalarTypeOf, type Value } from "@wyrm/ir-core";
import { intrinsicOf } from "../calls.ts";
import { hasGepFlag, isGep } from "./addresses.ts";
import { factsOf, isNullValid } from "./facts.ts";
import { alternativesOf, depthBelow, MAX_DEPTH } from "./integers.ts";
import { rangeAt } from "./ranges.ts";

/** Whether an integer, each lane of a vector of them, or a pointer is sure not to be zero, unless it is poison. */
export function isKnownNonZero(value: Value, layout: DataLayout): boolean {
  if (value.type.kind === "pointer") return isNonNull(value, isLocal(value) ? value.function : null, 0);
  if (scalarTypeOf(value.type).kind !== "integer") return false;
  return isNonZero(value, layout, 0);
}

function isNonNull(pointer: Value, fn: IrFunction | null, depth: number): boolean {
  const isOrdinary = pointer.type.kind === "pointer" && pointer.type.addressSpace === 0;
  if (pointer.kind === "variable" || pointer.kind === "function") {
    return isOrdinary && pointer.linkage !== "extern_weak" && pointer.getMetadata("absolute_symbol") === null;
  }
  if (pointer.kind === "blockaddress") return isOrdinary;
  if (pointer.kind === "instruction" && pointer.opcode === "alloca") return !isNullValid(pointer.type, fn);
  if (factsOf(pointer).isNonNull) return true;
  if (depth >= MAX_DEPTH) return false;
  if (isGep(pointer)) {
    const staysInObject =
      hasGepFlag(pointer, "inbounds") && (fn === null ? isOrdinary : !isNullValid(pointer.type, fn));
    return (staysInObject || hasGepFlag(pointer, "nuw")) && isNonNull(pointer.operands[0]!, fn, depth + 1);
  }
  return alternativesOf(pointer)?.every((each) => isNonNull(each, fn, depthBelow(pointer, depth))) ?? false;
}

function isNonZero(value: Value, layout: DataLayout, depth: number): boolean {
  if (rangeAt(value, layout, depth).unsignedMin > 0n) return true;
  // Each level asks for a range anew, so there are few.
  if (value.kind !== "instruction" || depth >= MAX_DEPTH) return false;
  return keepsNonZero(value, (operand) => isNonZero(operand, layout, depth + 2));
}

function keepsNonZero(instruction: Instruction, holds: (operand: Value) => boolean): boolean {
  const { operands } = instruction;
  const cannotWrap = instruction.hasFlag("nuw") || instruction.hasFlag("nsw");
  switch (instruction.opcode) {
    case "zext":
    case "sext":
      return holds(operands[0]!);
    case "shl":
    case "trunc":
      return cannotWrap && holds(operands[0]!);
    case "lshr":
    case "ashr":
    case "udiv":
    case "sdiv":
      return instruction.hasFlag("exact") && holds(operands[0]!);
    case "or":
      return operands.some(holds);
    case "mul":
      return cannotWrap && operands.every(holds);
    case "call":
      return /^llvm\.(abs|bswap|bitreverse|ctpop)$/.test(intrinsicOf(instruction) ?? "") && holds(operands[0]!);
    default:
      return false;
  }
}
