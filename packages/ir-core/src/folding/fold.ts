import type { Constant, ConstantExpression, ExpressionDetails } from "../constants/constants.ts";
import { constantAggregate, constantExpression, memberOf } from "../constants/create.ts";
import { type BinaryOpcode, type CastOpcode, type Opcode, opcodes } from "../instructions/opcodes.ts";
import type { ArrayType, StructType, Type, VectorType } from "../types/types.ts";
import { operationProblem } from "../verifier/operations.ts";
import { foldAddress } from "./addresses.ts";
import { foldBinary, foldNegation } from "./arithmetic.ts";
import { foldCast } from "./casts.ts";
import { foldCompare, foldSelect, isWellDefined } from "./compares.ts";
import { foldExtractElement, foldInsertElement, foldShuffle, MAX_LISTED_MEMBERS } from "./lanes.ts";

/**
 * The constant that a well-typed operation on folded constants gives. It is an expression only if LLVM 22 has one
 * for that opcode. Null means that it takes an instruction.
 */
export function foldOperation(
  opcode: Opcode,
  type: Type,
  operands: readonly Constant[],
  details: ExpressionDetails = {},
): Constant | null {
  const [first, second, third] = operands as readonly [Constant, Constant, Constant];
  const { form } = opcodes[opcode];
  if (form === "binary") return foldBinary(opcode as BinaryOpcode, first, second, details);
  if (form === "cast") return foldCast(opcode as CastOpcode, first, type);
  if (form === "compare") return details.predicate ? foldCompare(details.predicate, type, first, second) : null;
  switch (opcode) {
    case "getelementptr":
      return foldAddress(type, operands, details);
    case "fneg":
      return foldNegation(first);
    case "freeze":
      return isWellDefined(first) ? first : null;
    case "select":
      return foldSelect(first, second, third);
    case "extractvalue":
      return details.indices!.reduce<Constant | null>((whole, index) => whole && memberOf(whole, index), first);
    case "insertvalue":
      return withMember(first, details.indices!, second);
    case "extractelement":
      return foldExtractElement(first, second) ?? constantExpression(opcode, type, operands);
    case "insertelement":
      return foldInsertElement(first, second, third) ?? constantExpression(opcode, type, operands);
    case "shufflevector":
      return foldShuffle(type as VectorType, first, second, third) ?? constantExpression(opcode, type, operands);
    default:
      return null;
  }
}

function withMember(aggregate: Constant, path: readonly number[], value: Constant): Constant | null {
  const wholes = [aggregate];
  for (const index of path) {
    const member = memberOf(wholes.at(-1)!, index);
    if (member === null) return null;
    wholes.push(member);
  }
  let result = value;
  for (let depth = path.length - 1; depth >= 0; depth--) {
    const whole = wholes[depth]!;
    const type = whole.type as StructType | ArrayType;
    const length = type.kind === "struct" ? type.fields.length : type.length;
    if (length > MAX_LISTED_MEMBERS) return null;
    const members = Array.from({ length }, (_, index) => memberOf(whole, index)!);
    members[path[depth]!] = result;
    result = constantAggregate(type, members);
  }
  return result;
}

/** What is wrong with the types in an expression itself, its operands' insides aside; null if nothing is. */
export function expressionProblem({ opcode, type, operands, sourceType, indices }: ConstantExpression): string | null {
  return operationProblem(opcode, type, operands, sourceType ?? indices);
}
