/** Makes the instructions that deal with memory and addresses. */
import { AttributeList } from "../attributes/attributes.ts";
import type { DataLayout } from "../data-layout.ts";
import { invalid } from "../errors.ts";
import { setHeap } from "../heaps/annotations.ts";
import { createInstruction, rawInstruction } from "../instructions/instruction.ts";
import type { AtomicOperation, AtomicOrdering } from "../instructions/opcodes.ts";
import { fieldNumberOf, gepResultTypeOf } from "../instructions/result-types.ts";
import { scalarTypeOf } from "../types/type-queries.ts";
import type { Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import { isSized } from "../verifier/type-traits.ts";
import { pointerTypeOf, toValue, toValueOfType } from "./operands.ts";
import { type Made, operation } from "./operations.ts";
import type { AccessOptions, AllocaOptions, CompareExchangeOptions, LoadOptions, Operand } from "./options.ts";
import { requirePointee } from "./pointee-hints.ts";

type Access = "load" | "store" | "cmpxchg" | "atomicrmw";

const refusedOrderings: Readonly<Record<Access | "fence", readonly AtomicOrdering[]>> = {
  load: ["release", "acq_rel"],
  store: ["acquire", "acq_rel"],
  cmpxchg: ["unordered"],
  atomicrmw: ["unordered"],
  fence: ["unordered", "monotonic"],
};

function checkOrdering(opcode: Access | "fence", ordering: AtomicOrdering): void {
  if (refusedOrderings[opcode].includes(ordering)) throw invalid(`${opcode} cannot have the ordering ${ordering}`);
}

function checkSized(opcode: string, type: Type): void {
  if (!isSized(type)) throw invalid(`${opcode} needs a type with a size, not ${type}`);
}

export function alloca(layout: DataLayout, type: Type, { count = 1, align }: AllocaOptions): Made<"alloca"> {
  const { context } = type;
  const size = toValue(count, context.i32);
  checkSized("alloca", type);
  if (size.type.kind !== "integer") throw invalid(`the count of alloca must be an integer, not ${size.type}`);
  const instruction = createInstruction("alloca", context.pointerType(layout.allocaAddressSpace), [size], type);
  instruction.align = align ?? layout.preferredAlign(type);
  return instruction;
}

/** Sets what all accesses have. `type` is that of the value in memory. */
function access<T extends Made<Access>>(instruction: T, layout: DataLayout, type: Type, options: AccessOptions): T {
  const { opcode, pointer } = instruction;
  const { align, isVolatile = false, syncScope = "" } = options;
  const ordering = options.ordering ?? (opcode === "load" || opcode === "store" ? null : "seq_cst");
  pointerTypeOf(pointer, opcode);
  checkSized(opcode, type);
  if (ordering !== null) {
    checkOrdering(opcode, ordering);
    const bits = layout.sizeInBits(type);
    if (type.kind === "struct" || type.kind === "array" || bits < 8 || !Number.isInteger(Math.log2(bits))) {
      throw invalid(`an atomic ${opcode} needs a single value whose size is a power of two in bytes, not ${type}`);
    }
  } else if (syncScope !== "") {
    throw invalid(`a ${opcode} with a syncScope needs an ordering`);
  }
  const raw = rawInstruction(instruction);
  raw.align = align ?? (ordering === null ? layout.abiAlign(type) : layout.storeSize(type));
  raw.isVolatile = isVolatile;
  raw.ordering = ordering;
  raw.syncScope = syncScope;
  if (options.heap !== undefined) setHeap(instruction, options.heap);
  return instruction;
}

/** The value to put behind `pointer`. Only a literal needs the pointee hint. */
function storedValue(opcode: Access, operand: Operand, pointer: Value, { type }: AccessOptions): Value {
  if (type !== undefined) return toValueOfType(operand, type, `the value of ${opcode}`);
  return typeof operand === "object" ? operand : toValue(operand, requirePointee(pointer, opcode));
}

export function load(layout: DataLayout, pointer: Value, options: LoadOptions): Made<"load"> {
  pointerTypeOf(pointer, "load");
  const type = options.type ?? requirePointee(pointer, "load");
  const instruction = access(createInstruction("load", type, [pointer]), layout, type, options);
  if (options.attributes !== undefined)
    instruction.attributes = AttributeList.empty.with("result", ...options.attributes);
  return instruction;
}

export function store(layout: DataLayout, operand: Operand, pointer: Value, options: AccessOptions): Made<"store"> {
  const value = storedValue("store", operand, pointer, options);
  return access(createInstruction("store", value.type.context.void, [value, pointer]), layout, value.type, options);
}

export function compareExchange(
  layout: DataLayout,
  pointer: Value,
  expected: Operand,
  replacement: Operand,
  options: CompareExchangeOptions,
): Made<"cmpxchg"> {
  const { type } = storedValue("cmpxchg", typeof expected === "object" ? expected : replacement, pointer, options);
  if (type.kind !== "integer" && type.kind !== "pointer") {
    throw invalid(`cmpxchg needs an integer or a pointer, not ${type}`);
  }
  const values = [expected, replacement].map((operand) => toValueOfType(operand, type, "each value of cmpxchg"));
  const result = type.context.structType([type, type.context.i1]);
  const instruction = access(createInstruction("cmpxchg", result, [pointer, ...values]), layout, type, options);
  const { ordering } = instruction;
  const strongest = ordering === "acq_rel" ? "acquire" : ordering === "release" ? "monotonic" : ordering;
  const { failureOrdering = strongest, isWeak = false } = options;
  if (failureOrdering === "unordered" || refusedOrderings.load.includes(failureOrdering)) {
    throw invalid(`cmpxchg cannot fail with the ordering ${failureOrdering}`);
  }
  instruction.failureOrdering = failureOrdering;
  instruction.isWeak = isWeak;
  return instruction;
}

export function atomicUpdate(
  layout: DataLayout,
  update: AtomicOperation,
  pointer: Value,
  operand: Operand,
  options: AccessOptions,
): Made<"atomicrmw"> {
  const value = storedValue("atomicrmw", operand, pointer, options);
  const { type } = value;
  const fits = update.startsWith("f")
    ? scalarTypeOf(type).kind === "float"
    : type.kind === "integer" || (update === "xchg" && (type.kind === "float" || type.kind === "pointer"));
  if (!fits) throw invalid(`atomicrmw ${update} cannot work on ${type}`);
  const instruction = access(createInstruction("atomicrmw", type, [pointer, value]), layout, type, options);
  instruction.operation = update;
  return instruction;
}

export function fence(voidType: Type, ordering: AtomicOrdering, syncScope: string): Made<"fence"> {
  checkOrdering("fence", ordering);
  const instruction = createInstruction("fence", voidType, []);
  instruction.ordering = ordering;
  instruction.syncScope = syncScope;
  return instruction;
}

/** A literal index is `i32` where it picks a field, and otherwise has the pointer's index width. */
export function gep(
  layout: DataLayout,
  pointer: Value,
  indices: readonly Operand[],
  statedType: Type | undefined,
): Made<"getelementptr"> {
  const scalar = scalarTypeOf(pointer.type);
  if (scalar.kind !== "pointer") throw invalid(`getelementptr needs a pointer, not ${pointer.type}`);
  const { context } = scalar;
  const indexType = context.integerType(layout.indexBits(scalar.addressSpace));
  const sourceType = statedType ?? requirePointee(pointer, "getelementptr");
  const operands = [pointer];
  let reached: Type | null = null;
  for (const index of indices) {
    const value = toValue(index, reached?.kind === "struct" ? context.i32 : indexType);
    reached = operands.push(value) === 2 ? sourceType : stepInto(reached, value);
  }
  return operation("getelementptr", gepResultTypeOf(sourceType, operands), operands, sourceType);
}

function stepInto(type: Type | null, index: Value): Type | null {
  if (type?.kind === "struct") return type.fields[fieldNumberOf(index)] ?? null;
  return type?.kind === "array" ? type.element : null;
}
