/** Operations on constants alone: what ir-core folds, and what takes a data layout. */
import { gepPartsOf, hasGepFlag, isGep } from "@wyrm/analyses/internal";
import {
  type Constant,
  constantInt,
  type DataLayout,
  type Flag,
  type GetElementPtrInstruction,
  type Instruction,
  type Type,
} from "@wyrm/ir-core";
import { foldOperation, memberTypeOf } from "@wyrm/ir-core/internal";
import { loadFromConstant } from "./load-constant.ts";

/** Setting one member lists them all, so a chain that fills a longer aggregate would take quadratic time. */
const MAX_MEMBERS = 256;
/** Without this, a chain of instructions on an address would become an expression as deep as it is long. */
const MAX_EXPRESSION_DEPTH = 3;

export function foldConstants(
  instruction: Instruction,
  operands: readonly Constant[],
  layout: DataLayout,
): Constant | null {
  const result = fold(instruction, operands, layout);
  return result !== null && isPlain(result, MAX_EXPRESSION_DEPTH) ? result : null;
}

function fold(instruction: Instruction, operands: readonly Constant[], layout: DataLayout): Constant | null {
  const { opcode, type } = instruction;
  if (type.kind === "x86_amx" || (type.kind === "vector" && type.length > MAX_MEMBERS)) return null;
  switch (instruction.opcode) {
    case "icmp":
    case "fcmp":
      return foldOperation(opcode, type, operands, { predicate: instruction.predicate });
    case "getelementptr":
      return foldAddress(instruction, operands, layout);
    case "extractvalue":
      return foldOperation(opcode, type, operands, { indices: instruction.path });
    case "insertvalue":
      if (!isShortAlong(type, instruction.path)) return null;
      return foldOperation(opcode, type, operands, { indices: instruction.path });
    case "bitcast": {
      const result = foldOperation(opcode, type, operands);
      return result?.kind === "expression" ? loadFromConstant(operands[0]!, 0n, type, layout) : result;
    }
    default:
      return foldOperation(opcode, type, operands);
  }
}

function isShortAlong(aggregate: Type, path: readonly number[]): boolean {
  let type = aggregate;
  for (const index of path) {
    if (memberTypeOf(type, MAX_MEMBERS) !== null) return false;
    type = memberTypeOf(type, index)!;
  }
  return true;
}

/** Whether a constant is shallow, and has no vector operation in it: those are better left as instructions. */
function isPlain(constant: Constant, depth: number): boolean {
  if (constant.kind !== "expression") {
    return constant.type.kind !== "vector" || constant.operands.every((lane) => isPlain(lane, depth));
  }
  if (depth === 0 || constant.type.kind === "vector" || constant.opcode === "extractelement") return false;
  return constant.operands.every((operand) => isPlain(operand, depth - 1));
}

/** An offset from an offset becomes one, in bytes. */
function foldAddress(
  gep: GetElementPtrInstruction,
  operands: readonly Constant[],
  layout: DataLayout,
): Constant | null {
  const { type, sourceType, flags } = gep;
  const base = operands[0]!;
  if (type.kind === "pointer" && isGep(base) && base.inRange === null) {
    const [inner, outer] = [gepPartsOf(base, layout), gepPartsOf(gep, layout, operands)];
    if (inner?.terms.length === 0 && outer?.terms.length === 0) {
      const { context, addressSpace } = type;
      const offset = constantInt(context.integerType(layout.indexBits(addressSpace)), inner.offset + outer.offset);
      const shared: Flag[] = gep.hasFlag("inbounds") && hasGepFlag(base, "inbounds") ? ["inbounds"] : [];
      const details = { sourceType: context.i8, flags: shared };
      return foldOperation("getelementptr", type, [base.operands[0]!, offset], details);
    }
  }
  return foldOperation("getelementptr", type, operands, { sourceType, flags });
}
