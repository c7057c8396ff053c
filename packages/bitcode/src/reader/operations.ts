/** What the records of instructions and of constant expressions encode alike. */
import { type Opcode, type Predicate, scalarTypeOf, type Type, type Value } from "@wyrm/ir-core";
import { floatPredicates, haveOneShape, intPredicates, invalid, operationProblem } from "@wyrm/ir-core/internal";
import { FIRST_INT_PREDICATE, FNEG_OPCODE, floatOpcodes, integerOpcodes } from "../format/encodings.ts";

export function binaryOpcodeOf(code: number, type: Type): Opcode {
  const { kind } = scalarTypeOf(type);
  const opcode = kind === "integer" ? integerOpcodes.decode(code) : kind === "float" && floatOpcodes.decode(code);
  if (opcode) return opcode;
  throw invalid(`expected the code of a binary operation on ${type}, found ${code}`);
}

export function unaryOpcodeOf(code: number): Opcode {
  if (code === FNEG_OPCODE) return "fneg";
  throw invalid(`expected the code of a unary operation, found ${code}`);
}

export function compareOpcodeOf(code: number): "icmp" | "fcmp" {
  return code < FIRST_INT_PREDICATE ? "fcmp" : "icmp";
}

export function predicateOf(code: number): Predicate {
  const predicate = code < FIRST_INT_PREDICATE ? floatPredicates[code] : intPredicates[code - FIRST_INT_PREDICATE];
  if (predicate === undefined) throw invalid(`expected the code of a comparison, found ${code}`);
  return predicate;
}

/** Refuses an operation whose types do not fit. */
export function checkOperation(
  opcode: Opcode,
  type: Type,
  operands: readonly Value[],
  detail: Type | readonly number[] | null = null,
): void {
  // Until 3.4 a bitcast could change the address space. The upgrade sees to those.
  if (opcode === "bitcast" && arePointersOfOneShape(operands[0]!.type, type)) return;
  const problem = operationProblem(opcode, type, operands, detail);
  if (problem !== null) throw invalid(problem);
}

function arePointersOfOneShape(a: Type, b: Type): boolean {
  return haveOneShape(a, b) && scalarTypeOf(a).kind === "pointer" && scalarTypeOf(b).kind === "pointer";
}
