/** Reads the instructions that allocate, address or access memory. Old records leave types to typed pointers. */
import { type AtomicOrdering, scalarTypeOf, type Value } from "@wyrm/ir-core";
import {
  atomicOperations,
  atomicOrderings,
  gepResultTypeOf,
  invalid,
  opcodes,
  RawInstruction,
} from "@wyrm/ir-core/internal";
import { FunctionCode } from "../format/codes.ts";
import { AllocaBit, decodeFlags } from "../format/encodings.ts";
import type { Body } from "./body.ts";
import { alignmentOf, entryOf, type Source } from "./source.ts";
import { takeValueType } from "./value-instructions.ts";
import { pointeeOf } from "./values.ts";

/** By operand. No instruction is more common, so its three flags are decoded ahead. */
const addressFlagBits = Array.from({ length: 8 }, (_, operand) => decodeFlags("getelementptr", operand));

export function readAlloca(body: Body): RawInstruction {
  const { source } = body;
  const stated = takeValueType(source);
  const countType = source.takeType();
  if (countType.kind !== "integer") throw invalid(`expected an integer as the count of alloca, found ${countType}`);
  const count = body.value(source.take(), countType);
  const bits = source.take();
  const allocated = (bits & AllocaBit.EXPLICIT_TYPE) !== 0 ? stated : pointeeOf(stated);
  const type = source.pointerTo(allocated, source.takeOr(source.module.dataLayout.allocaAddressSpace));
  const alloca = new RawInstruction(opcodes.alloca, type, [count], allocated);
  alloca.align = alignmentOf((bits & 0x1f) | (((bits >> 8) & 7) << 5));
  alloca.isInAlloca = (bits & AllocaBit.IN_ALLOCA) !== 0;
  alloca.isSwiftError = (bits & AllocaBit.SWIFT_ERROR) !== 0;
  return alloca;
}

export function readAddress(body: Body): RawInstruction {
  const { source } = body;
  const { code } = source.record;
  const flags = code === FunctionCode.GEP ? source.take() : code === FunctionCode.INBOUNDS_GEP_OLD ? 1 : 0;
  const stated = code === FunctionCode.GEP ? source.takeType() : null;
  const operands = new Array<Value>(source.remaining);
  let count = 0;
  do operands[count++] = body.takeTypedValue();
  while (source.remaining > 0);
  if (count < operands.length) operands.length = count;
  const sourceType = stated ?? pointeeOf(scalarTypeOf(operands[0]!.type));
  const address = new RawInstruction(
    opcodes.getelementptr,
    gepResultTypeOf(sourceType, operands),
    operands,
    sourceType,
  );
  address.flagBits = addressFlagBits[flags & 7]!;
  return address;
}

function takePointer(body: Body): Value {
  const pointer = body.takeTypedValue();
  if (pointer.type.kind !== "pointer") throw invalid(`expected a pointer, found a value of type ${pointer.type}`);
  return pointer;
}

function takeOrdering(source: Source): AtomicOrdering {
  const code = source.take();
  const ordering = atomicOrderings[code - 1];
  if (ordering === undefined) throw invalid(`expected the code of an atomic ordering, found ${code}`);
  return ordering;
}

function takeAtomicity(body: Body, instruction: RawInstruction): void {
  instruction.ordering = takeOrdering(body.source);
  instruction.syncScope = entryOf(body.reader.syncScopes, body.source.take(), "synchronization scope");
}

function finishAccess(body: Body, access: RawInstruction, isAtomic: boolean): RawInstruction {
  access.align = alignmentOf(body.source.take());
  if (body.source.take() !== 0) access.isVolatile = true;
  if (isAtomic) takeAtomicity(body, access);
  return access;
}

export function readLoad(body: Body): RawInstruction {
  const { source } = body;
  const isAtomic = source.record.code === FunctionCode.LOADATOMIC;
  const pointer = takePointer(body);
  const type = source.remaining > (isAtomic ? 4 : 2) ? takeValueType(source) : pointeeOf(pointer.type);
  return finishAccess(body, new RawInstruction(opcodes.load, type, [pointer], null), isAtomic);
}

/** The value that goes into memory, whose type old records never wrote. */
function takeStored(body: Body, pointer: Value, isOld: boolean): Value {
  return isOld ? body.takeValue(pointeeOf(pointer.type)) : body.takeTypedValue();
}

export function readStore(body: Body): RawInstruction {
  const { code } = body.source.record;
  const pointer = takePointer(body);
  const value = takeStored(body, pointer, code === FunctionCode.STORE_OLD || code === FunctionCode.STOREATOMIC_OLD);
  const store = new RawInstruction(opcodes.store, body.source.context.void, [value, pointer], null);
  return finishAccess(body, store, code === FunctionCode.STOREATOMIC || code === FunctionCode.STOREATOMIC_OLD);
}

export function readFence(body: Body): RawInstruction {
  const fence = new RawInstruction(opcodes.fence, body.source.context.void, [], null);
  takeAtomicity(body, fence);
  return fence;
}

/** The failure ordering came during 3.5's time, and then `weak` together with the result that has a flag. */
export function readCompareExchange(body: Body): RawInstruction {
  const { source } = body;
  const { context } = source;
  const pointer = takePointer(body);
  const expected = takeStored(body, pointer, source.record.code === FunctionCode.CMPXCHG_OLD);
  const operands = [pointer, expected, body.takeValue(expected.type)];
  const exchange = new RawInstruction(opcodes.cmpxchg, expected.type, operands, null);
  exchange.isVolatile = source.take() !== 0;
  takeAtomicity(body, exchange);
  if (source.remaining > 0) exchange.failureOrdering = takeOrdering(source);
  if (source.remaining > 0) exchange.type = context.structType([expected.type, context.i1]);
  exchange.isWeak = source.takeOr(0) !== 0;
  exchange.align = alignmentOf(source.takeOr(0));
  return exchange;
}

export function readAtomicUpdate(body: Body): RawInstruction {
  const { source } = body;
  const pointer = takePointer(body);
  const value = takeStored(body, pointer, source.record.code === FunctionCode.ATOMICRMW_OLD);
  const update = new RawInstruction(opcodes.atomicrmw, value.type, [pointer, value], null);
  const code = source.take();
  const operation = atomicOperations[code];
  if (operation === undefined) throw invalid(`expected the code of an atomic operation, found ${code}`);
  update.operation = operation;
  update.isVolatile = source.take() !== 0;
  takeAtomicity(body, update);
  update.align = alignmentOf(source.takeOr(0));
  return update;
}
