/** The rules of the instructions that allocate, read and write memory. */
import type { DataLayout } from "../data-layout.ts";
import type { RawInstruction } from "../instructions/instruction.ts";
import type { AtomicOrdering } from "../instructions/opcodes.ts";
import type { Module } from "../module.ts";
import { scalarTypeOf } from "../types/type-queries.ts";
import type { Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import { isPowerOfTwo } from "./alignments.ts";
import type { Problem } from "./faults.ts";
import { isSized, NOT_LOCAL, traitsOf } from "./type-traits.ts";
import { outdated, typeName, valueName } from "./wording.ts";

const AMDGPU_STACK = 5;

export function memoryProblem(instruction: RawInstruction, module: Module): Problem {
  const { opcode } = instruction.info;
  if (opcode === "alloca") return allocaProblem(instruction, module);
  if (opcode === "fence") return orderingProblem("fence", instruction.ordering, [null, "unordered", "monotonic"]);
  const pointer = instruction.pointer.type;
  if (pointer.kind !== "pointer") return `${opcode} needs a pointer, not ${typeName(pointer)}`;
  const { type } = opcode === "load" ? instruction : instruction.value;
  if (!isSized(type)) return `${opcode} needs a type with a size, not ${typeName(type)}`;
  const { ordering } = instruction;
  if (opcode === "load" || opcode === "store") {
    if (ordering === null) return instruction.syncScope === "" ? null : `only an atomic ${opcode} may have a syncscope`;
    if (instruction.align === 0) return `an atomic ${opcode} must state its alignment`;
    const refused = ["acq_rel", opcode === "load" ? "release" : "acquire"] as const;
    return orderingProblem(opcode, ordering, refused) ?? atomicTypeProblem(instruction, type, module.dataLayout);
  }
  return (
    orderingProblem(opcode, ordering, [null, "unordered"]) ??
    atomicTypeProblem(instruction, type, module.dataLayout) ??
    (opcode === "cmpxchg" ? exchangeProblem(instruction, type) : resultProblem(instruction, type))
  );
}

function allocaProblem(alloca: RawInstruction, { targetTriple }: Module): Problem {
  const { allocatedType, count, type } = alloca;
  if (!isSized(allocatedType)) return `alloca needs a type with a size, not ${typeName(allocatedType)}`;
  if (allocatedType.kind === "x86_amx" || traitsOf(allocatedType) & NOT_LOCAL) {
    return `the target does not allow ${typeName(allocatedType)} on the stack`;
  }
  if (count.type.kind !== "integer") return `the count of alloca must be an integer, not ${typeName(count.type)}`;
  if (type.kind !== "pointer") return `alloca gives a pointer, not ${typeName(type)}`;
  if (type.addressSpace !== AMDGPU_STACK && /^(amdgcn|r600)(-|$)/.test(targetTriple)) {
    return `on AMDGPU an alloca must be in addrspace(${AMDGPU_STACK})`;
  }
  if (!alloca.isSwiftError) return null;
  const isOnePointer = allocatedType.kind === "pointer" && count.kind === "int" && count.unsigned === 1n;
  return isOnePointer ? null : "a swifterror alloca must hold just one pointer";
}

function orderingProblem(
  subject: string,
  ordering: AtomicOrdering | null,
  refused: readonly (AtomicOrdering | null)[],
): Problem {
  return refused.includes(ordering) ? `${subject} cannot be ${ordering ?? "without an ordering"}` : null;
}

function atomicTypeProblem(instruction: RawInstruction, type: Type, layout: DataLayout): Problem {
  const { opcode } = instruction;
  const name =
    opcode === "atomicrmw"
      ? `atomicrmw ${instruction.operation}`
      : opcode === "cmpxchg"
        ? opcode
        : `an atomic ${opcode}`;
  const wanted = unmetAtomicKind(instruction, type);
  if (wanted !== null) return `${name} needs ${wanted}, not ${typeName(type)}`;
  const bits = layout.sizeInBits(type);
  if (bits >= 8 && isPowerOfTwo(bits)) return null;
  return `${name} needs a power-of-two number of bytes, but ${typeName(type)} has ${bits} bits`;
}

function unmetAtomicKind({ opcode, operation }: RawInstruction, type: Type): string | null {
  if (opcode === "cmpxchg")
    return type.kind === "integer" || type.kind === "pointer" ? null : "an integer or a pointer";
  if (opcode !== "atomicrmw" || operation === "xchg") {
    const { kind } = opcode === "atomicrmw" ? type : scalarTypeOf(type);
    const fits = kind === "integer" || kind === "float" || kind === "pointer";
    return fits ? null : "an integer, a pointer or a floating-point value";
  }
  if (!operation.startsWith("f")) return type.kind === "integer" ? null : "an integer";
  const isFixed = type.kind !== "vector" || !type.isScalable;
  return isFixed && scalarTypeOf(type).kind === "float" ? null : "a floating-point value or a fixed vector of them";
}

function exchangeProblem(exchange: RawInstruction, type: Type): Problem {
  const { expected, failureOrdering } = exchange;
  if (expected.type !== type) {
    return `cmpxchg needs two values of one type, not ${typeName(expected.type)} and ${typeName(type)}`;
  }
  if (failureOrdering === null) return outdated("cmpxchg with one ordering");
  if (exchange.type === type) return outdated("cmpxchg that gives the old value alone");
  return (
    orderingProblem("a cmpxchg that fails", failureOrdering, ["unordered", "release", "acq_rel"]) ??
    resultProblem(exchange, type.context.structType([type, type.context.i1]))
  );
}

function resultProblem({ opcode, type }: RawInstruction, actual: Type): Problem {
  return type === actual ? null : `this ${opcode} gives ${typeName(actual)}, not ${typeName(type)}`;
}

export function isSwiftError(value: Value): boolean {
  if (value.kind === "argument") return value.attributes.has("swifterror");
  return value.kind === "instruction" && value.opcode === "alloca" && value.isSwiftError;
}

/** What is wrong with using a `swifterror` slot as operand `index`. */
export function swiftErrorUseProblem(user: RawInstruction, index: number): Problem {
  const { opcode } = user;
  if (opcode === "load" || (opcode === "store" && index === 1)) return null;
  if (opcode === "call" || opcode === "invoke") {
    const lists = [user.attributes, user.calledFunction?.attributes];
    if (index >= user.argumentCount || lists.some((list) => list?.parameter(index).has("swifterror"))) return null;
  }
  return `${valueName(user.operands[index]!)} is swifterror, so it can only be loaded from, stored to or passed as swifterror`;
}
