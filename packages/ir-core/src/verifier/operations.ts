/** The type rules of the operations that compute a value from their operands alone. */
import { FLAG_MASK, type RawInstruction } from "../instructions/instruction.ts";
import { type CastOpcode, FAST_MATH_BITS, flagsOf, type Opcode, opcodes } from "../instructions/opcodes.ts";
import { fieldNumberOf } from "../instructions/result-types.ts";
import { extractedTypeOf, haveOneShape, scalarTypeOf, shapedLike } from "../types/type-queries.ts";
import type { Type, VectorType } from "../types/types.ts";
import type { Value } from "../values.ts";
import { isFloatingPointData, isSized, SCALABLE, traitsOf } from "./type-traits.ts";
import { counted, typeName, valueName } from "./wording.ts";

type Detail = Type | readonly number[] | null;

/**
 * What is wrong with the types in an instruction or a constant expression, or null. `detail` is the source type of
 * `getelementptr` or the path of `extractvalue` and `insertvalue`. It knows casts, arithmetic, comparisons, `select`,
 * `freeze`, `getelementptr` and the vector and aggregate operations, and gives null for any other opcode.
 */
export function operationProblem(
  opcode: Opcode,
  resultType: Type,
  operands: readonly Value[],
  detail: Detail = null,
): string | null {
  if (opcode === "getelementptr") return addressProblem(resultType, operands, detail);
  const { form, takesFloats } = opcodes[opcode];
  const needed = form === "cast" ? 1 : form === "binary" || form === "compare" ? 2 : operandCounts[opcode];
  if (needed === undefined) return null;
  if (operands.length !== needed) return `${opcode} takes ${counted(needed, "operand")}, not ${operands.length}`;
  const { type } = operands[0]!;
  if (form === "cast") return castProblem(opcode as CastOpcode, type, resultType);
  if (form === "other" && opcode !== "fneg") return otherProblem(opcode, resultType, operands, detail);

  if (needed === 2 && operands[1]!.type !== type) return mismatch(opcode, type, operands[1]!.type);
  const { kind } = scalarTypeOf(type);
  if (takesFloats ? kind !== "float" : kind !== "integer" && (opcode !== "icmp" || kind !== "pointer")) {
    const wanted = takesFloats ? "floating-point values" : opcode === "icmp" ? "integers or pointers" : "integers";
    return `${opcode} needs ${wanted}, not ${typeName(type)}`;
  }
  return resultProblem(opcode, resultType, form === "compare" ? shapedLike(type, type.context.i1) : type);
}

export function flagsProblem({ info, flagBits, type }: RawInstruction): string | null {
  const refused = flagBits & FLAG_MASK & ~info.permittedFlagBits;
  if (refused !== 0) return `${info.opcode} cannot have the flag '${flagsOf(refused)[0]}'`;
  if ((flagBits & FAST_MATH_BITS) === 0 || info.takesFloats || isFloatingPointData(type)) return null;
  return `fast-math flags are for a floating-point result, not ${typeName(type)}`;
}

const operandCounts: { readonly [opcode in Opcode]?: number } = {
  fneg: 1,
  freeze: 1,
  select: 3,
  extractelement: 2,
  insertelement: 3,
  shufflevector: 3,
  extractvalue: 1,
  insertvalue: 2,
};

function mismatch(opcode: Opcode, first: Type, second: Type): string {
  return `${opcode} needs two values of one type, not ${typeName(first)} and ${typeName(second)}`;
}

function resultProblem(opcode: Opcode, stated: Type, actual: Type): string | null {
  return stated === actual ? null : `this ${opcode} gives ${typeName(actual)}, not ${typeName(stated)}`;
}

const scalarNames = { integer: "an integer", float: "a floating-point value", pointer: "a pointer" } as const;
type ScalarKind = keyof typeof scalarNames;

/** From, to, and how the width must change. */
const casts: Record<Exclude<CastOpcode, "bitcast">, readonly [ScalarKind, ScalarKind, ("narrower" | "wider")?]> = {
  trunc: ["integer", "integer", "narrower"],
  zext: ["integer", "integer", "wider"],
  sext: ["integer", "integer", "wider"],
  fptrunc: ["float", "float", "narrower"],
  fpext: ["float", "float", "wider"],
  fptoui: ["float", "integer"],
  fptosi: ["float", "integer"],
  uitofp: ["integer", "float"],
  sitofp: ["integer", "float"],
  ptrtoint: ["pointer", "integer"],
  ptrtoaddr: ["pointer", "integer"],
  inttoptr: ["integer", "pointer"],
  addrspacecast: ["pointer", "pointer"],
};

function castProblem(opcode: CastOpcode, from: Type, to: Type): string | null {
  const reason = opcode === "bitcast" ? bitcastObstacle(from, to) : conversionObstacle(opcode, from, to);
  return reason === null ? null : `${opcode} cannot turn ${typeName(from)} into ${typeName(to)}: ${reason}`;
}

function conversionObstacle(opcode: keyof typeof casts, from: Type, to: Type): string | null {
  const rule = casts[opcode];
  const source = scalarTypeOf(from);
  const result = scalarTypeOf(to);
  if (source.kind !== rule[0] || result.kind !== rule[1]) {
    return `it takes ${scalarNames[rule[0]]} and gives ${scalarNames[rule[1]]}`;
  }
  if (!haveOneShape(from, to)) return "the number of elements must stay the same";
  if (source.kind === "pointer" && result.kind === "pointer") {
    return source.addressSpace === result.addressSpace ? "the address space must change" : null;
  }
  if (rule.length === 2) return null;
  const growth = plainBits(result) - plainBits(source);
  return (rule[2] === "wider" ? growth > 0 : growth < 0) ? null : `the result must be ${rule[2]}`;
}

function bitcastObstacle(from: Type, to: Type): string | null {
  if (!canBeCast(from) || !canBeCast(to)) return "it takes and gives single values only";
  const source = scalarTypeOf(from);
  const result = scalarTypeOf(to);
  const isScalable = (type: Type): boolean => type.kind === "vector" && type.isScalable;
  if (isScalable(from) !== isScalable(to)) return "only one of them is scalable";
  if (source.kind !== "pointer" && result.kind !== "pointer") {
    return plainBits(from) === plainBits(to) ? null : "they differ in size";
  }
  if (source.kind !== "pointer" || result.kind !== "pointer") return "only one of them is a pointer";
  if (source.addressSpace !== result.addressSpace) return "changing the address space takes addrspacecast";
  const lanes = (type: Type): number => (type.kind === "vector" ? type.length : 1);
  return lanes(from) === lanes(to) ? null : "the number of elements must stay the same";
}

function canBeCast({ kind }: Type): boolean {
  return kind !== "struct" && kind !== "array" && kind !== "void" && kind !== "function";
}

/** The width of a type that has one whatever the data layout; otherwise 0. */
function plainBits(type: Type): number {
  if (type.kind === "integer" || type.kind === "float") return type.bits;
  if (type.kind === "vector") return type.length * plainBits(type.element);
  return type.kind === "x86_amx" ? 8192 : type.kind === "x86_mmx" ? 64 : 0;
}

function otherProblem(opcode: Opcode, resultType: Type, operands: readonly Value[], detail: Detail): string | null {
  const { type } = operands[0]!;
  switch (opcode) {
    case "freeze":
      return resultProblem(opcode, resultType, type);
    case "select":
      return selectProblem(resultType, type, operands[1]!.type, operands[2]!.type);
    case "extractvalue":
    case "insertvalue":
      return memberProblem(opcode, resultType, operands, Array.isArray(detail) ? detail : []);
    default:
      if (type.kind !== "vector") return `${opcode} needs a vector, not ${typeName(type)}`;
      return opcode === "shufflevector"
        ? shuffleProblem(resultType, type, operands[1]!.type, operands[2]!)
        : laneProblem(opcode, resultType, type, operands);
  }
}

function selectProblem(resultType: Type, condition: Type, ifTrue: Type, ifFalse: Type): string | null {
  if (ifTrue !== ifFalse) return mismatch("select", ifTrue, ifFalse);
  if (ifTrue.kind === "token") return `select cannot choose between values of type ${typeName(ifTrue)}`;
  if (scalarTypeOf(condition) !== condition.context.i1) {
    return `the condition of select must be i1 or a vector of i1, not ${typeName(condition)}`;
  }
  if (condition.kind === "vector" && !haveOneShape(condition, ifTrue)) {
    return `a condition of type ${typeName(condition)} selects from vectors of its length, not ${typeName(ifTrue)}`;
  }
  return resultProblem("select", resultType, ifTrue);
}

function memberProblem(
  opcode: Opcode,
  resultType: Type,
  operands: readonly Value[],
  path: readonly number[],
): string | null {
  const { type } = operands[0]!;
  const member = path.length === 0 ? null : extractedTypeOf(type, path);
  if (member === null) return `${opcode} finds no member of ${typeName(type)} at [${path.join(", ")}]`;
  if (opcode === "extractvalue") return resultProblem(opcode, resultType, member);
  return insertionProblem(opcode, member, operands[1]!) ?? resultProblem(opcode, resultType, type);
}

function insertionProblem(opcode: Opcode, slot: Type, { type }: Value): string | null {
  return type === slot ? null : `${opcode} needs a value of type ${typeName(slot)} here, not ${typeName(type)}`;
}

function laneProblem(opcode: Opcode, resultType: Type, vector: VectorType, operands: readonly Value[]): string | null {
  const index = operands.at(-1)!.type;
  if (index.kind !== "integer") return `the index of ${opcode} must be an integer, not ${typeName(index)}`;
  if (opcode === "extractelement") return resultProblem(opcode, resultType, vector.element);
  return insertionProblem(opcode, vector.element, operands[1]!) ?? resultProblem(opcode, resultType, vector);
}

function shuffleProblem(resultType: Type, left: VectorType, right: Type, mask: Value): string | null {
  if (left !== right) return mismatch("shufflevector", left, right);
  const { type } = mask;
  if (type.kind !== "vector" || type.element !== type.context.i32 || type.isScalable !== left.isScalable) {
    const wanted = left.isScalable ? "scalable" : "fixed";
    return `the mask of shufflevector must be a ${wanted} vector of i32, not ${typeName(type)}`;
  }
  const isList = !type.isScalable && (mask.kind === "aggregate" || mask.kind === "splat");
  for (const lane of isList ? mask.operands : [mask]) {
    if (lane.kind === "undef" || lane.kind === "poison" || lane.kind === "zero") continue;
    if (type.isScalable) return "the mask of a scalable shufflevector must be zeroinitializer, undef or poison";
    if (lane.kind !== "int" || lane.compact < 0 || lane.compact >= 2 * left.length) {
      return `the mask of shufflevector must hold constants from 0 to ${2 * left.length - 1}, not ${valueName(lane)}`;
    }
  }
  return resultProblem("shufflevector", resultType, shapedLike(type, left.element));
}

function addressProblem(resultType: Type, operands: readonly Value[], detail: Detail): string | null {
  if (operands.length === 0 || detail === null || Array.isArray(detail)) {
    return "getelementptr needs a source type and a pointer";
  }
  let shape = operands[0]!.type;
  const pointer = scalarTypeOf(shape);
  if (pointer.kind !== "pointer") return `getelementptr needs a pointer, not ${typeName(shape)}`;
  let type = detail as Type;
  if (operands.length > 1 && !isSized(type)) return `getelementptr cannot step over ${typeName(type)}: it has no size`;
  if (type.kind === "struct" && traitsOf(type) & SCALABLE) {
    return `getelementptr cannot step over ${typeName(type)}: it holds a scalable vector`;
  }
  for (let i = 1; i < operands.length; i++) {
    const index = operands[i]!;
    const indexType = index.type;
    if (indexType.kind !== "integer") {
      if (indexType.kind !== "vector" || indexType.element.kind !== "integer") {
        return `index ${i} of getelementptr must be an integer, not ${typeName(indexType)}`;
      }
      if (shape.kind === "vector" && !haveOneShape(shape, indexType)) {
        return `the vectors in getelementptr differ in length: ${typeName(shape)} and ${typeName(indexType)}`;
      }
      shape = indexType;
    }
    if (i === 1) continue;
    if (type.kind === "array" || type.kind === "vector") {
      type = type.element;
    } else if (type.kind === "struct") {
      const field = indexType.kind === "vector" && indexType.isScalable ? undefined : type.fields[fieldNumberOf(index)];
      if (field === undefined) {
        return `index ${i} of getelementptr must be an i32 constant naming a field of ${typeName(type)}`;
      }
      type = field;
    } else {
      return `index ${i} of getelementptr steps into ${typeName(type)}, which has no members`;
    }
  }
  // The result of a legacy getelementptr points to the member, which is no concern of this check.
  return pointer.pointee === null ? resultProblem("getelementptr", resultType, shapedLike(shape, pointer)) : null;
}
