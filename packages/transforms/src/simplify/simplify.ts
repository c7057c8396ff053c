/**
 * Finds a value that already exists, or a constant, to stand for an instruction.
 *
 *   sub %x, %x                        0
 *   icmp ult (and %x, 7), 8           true
 *   load i8, ptr @constant            its first byte
 *
 * The answer refines the instruction: it is the same, or the instruction may have been `undef` or poison there.
 * It looks a bounded distance at the operands, and at nothing around the instruction.
 */
import { isWellDefined } from "@wyrm/analyses";
import { gepPartsOf } from "@wyrm/analyses/internal";
import {
  type BinaryInstruction,
  type DataLayout,
  type GetElementPtrInstruction,
  type Instruction,
  isBinary,
  isCast,
  isConstant,
  poisonOf,
  type Value,
} from "@wyrm/ir-core";
import { opcodes } from "@wyrm/ir-core/internal";
import { simplifyCast } from "./casts.ts";
import { simplifyPhi, simplifySelect } from "./choices.ts";
import { simplifyCompare } from "./compares.ts";
import { foldConstants } from "./constants.ts";
import { followsIeee, simplifyFloat, simplifyFloatCompare } from "./floats.ts";
import { simplifyInteger } from "./integers.ts";
import { simplifyIntrinsic } from "./intrinsics.ts";
import { loadFromGlobal } from "./load-constant.ts";
import { simplifyExtractElement, simplifyExtractValue, simplifyInsertElement, simplifyInsertValue } from "./members.ts";
import { isZeroInt, madeBy } from "./patterns.ts";

/**
 * What may replace the uses of an instruction, were its operands `operands`; null if nothing simpler is known.
 * It is never the instruction itself, and nothing is made or changed.
 */
export function simplifyInstruction(
  instruction: Instruction,
  layout: DataLayout,
  operands: readonly Value[] = instruction.operands,
): Value | null {
  if (instruction.type.kind === "void") return null;
  const result = simplify(instruction, operands, layout);
  return result === instruction ? null : result;
}

function simplify(instruction: Instruction, operands: readonly Value[], layout: DataLayout): Value | null {
  const { opcode, type } = instruction;
  switch (instruction.opcode) {
    case "phi":
      return simplifyPhi(instruction, operands);
    case "call":
      return simplifyIntrinsic(instruction, operands, layout);
    case "load": {
      const isPlain = !instruction.isVolatile && (instruction.ordering ?? "unordered") === "unordered";
      return isPlain ? loadFromGlobal(operands[0]!, type, layout) : null;
    }
    case "freeze":
      return isWellDefined(operands[0]!) ? operands[0]! : null;
  }
  const { asConstant, takesFloats } = opcodes[opcode];
  if (asConstant === "never") return null;
  if ((takesFloats || opcode === "uitofp" || opcode === "sitofp") && !followsIeee(instruction)) return null;
  const folded = operands.every(isConstant) ? foldConstants(instruction, operands, layout) : null;
  if (folded !== null && folded.kind !== "expression") return folded;
  return applyIdentities(instruction, operands, layout) ?? folded;
}

function applyIdentities(instruction: Instruction, operands: readonly Value[], layout: DataLayout): Value | null {
  // Not by an array pattern, which runs an iterator: that shows in code that every instruction goes through.
  const a = operands[0]!;
  const b = operands[1]!;
  const { opcode, type } = instruction;
  const spreadsPoison = opcodes[opcode].form === "compare" || isBinary(instruction) || opcode === "getelementptr";
  if (spreadsPoison && operands.some(({ kind }) => kind === "poison")) return poisonOf(type);
  if (isBinary(instruction)) return simplifyBinary(instruction, a, b, layout);
  if (isCast(instruction)) return simplifyCast(instruction, a, layout);
  switch (instruction.opcode) {
    case "icmp":
      return simplifyCompare(instruction, a, b, layout);
    case "fcmp":
      return simplifyFloatCompare(instruction, a, b);
    case "fneg":
      return madeBy(a, "fneg")?.value ?? null;
    case "select":
      return simplifySelect(a, b, operands[2]!);
    case "getelementptr":
      return a.type === type && staysPut(instruction, operands, layout) ? a : null;
    case "extractvalue":
      return simplifyExtractValue(instruction, a, layout);
    case "insertvalue":
      return simplifyInsertValue(instruction.path, a, b);
    case "extractelement":
      return simplifyExtractElement(a, b);
    case "insertelement":
      return simplifyInsertElement(a, b, operands[2]!);
    default:
      return null;
  }
}

function simplifyBinary(instruction: BinaryInstruction, left: Value, right: Value, layout: DataLayout): Value | null {
  const { isCommutative, takesFloats } = opcodes[instruction.opcode];
  const isSwapped = isCommutative && isConstant(left);
  const a = isSwapped ? right : left;
  const b = isSwapped ? left : right;
  return takesFloats ? simplifyFloat(instruction, a, b) : simplifyInteger(instruction, a, b, layout);
}

function staysPut(gep: GetElementPtrInstruction, operands: readonly Value[], layout: DataLayout): boolean {
  if (operands.every((index, position) => position === 0 || isZeroInt(index))) return true;
  const parts = gepPartsOf(gep, layout, operands);
  return parts?.offset === 0n && parts.terms.length === 0;
}
