/**
 * Where arguments and results go. Front ends have already classified their structs, so what is left of System V is
 * LLVM's rule for handing out registers and stack to the parts of a signature.
 */
import { callingConventions } from "@wyrm/ir-core";
import { alignUp } from "../data/byte-writer.ts";
import { PASSED_HALF, type Part, PartFlag, type Signature } from "../low/signature.ts";
import { isInteger, isVector, type LowType, Ty, typeBytes } from "../low/types.ts";
import { physicalRegister, RegisterClass, type RegisterSet } from "../machine/registers.ts";
import { R8, R9, R10, R11, R12, R13, R14, R15, RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP } from "./encoding/operands.ts";

export const xmm = (encoding: number): number => physicalRegister(RegisterClass.float, encoding);
export const maskOf = (...encodings: number[]): number => encodings.reduce((mask, each) => mask | (1 << each), 0);

export const ALL_INTEGERS = 0xffff & ~maskOf(RSP);
export const ALL_FLOATS = 0xffff;
export const FLOAT_ARGUMENT_COUNT = 8;
/** In place of a register: an argument in memory, or a result on the x87 stack. */
export const ON_STACK = -1;

export const INTEGER_ARGUMENTS: readonly number[] = [RDI, RSI, RDX, RCX, R8, R9];
const C_PRESERVED = maskOf(RBX, RBP, R12, R13, R14, R15);
/** What a caller gives up in every convention, since a lazy PLT entry keeps no more than a C function does. */
export const CLOBBERED_INTEGERS = ALL_INTEGERS & ~C_PRESERVED;

interface Convention {
  /** What a function must preserve, other than the registers of its results. */
  readonly preserved: RegisterSet;
  readonly floatResultCount: number;
  /** The callee removes its arguments, so that any call can be a tail call. */
  readonly calleePops: boolean;
}

const cConvention: Convention = { preserved: [C_PRESERVED, 0], floatResultCount: 2, calleePops: false };

const conventions = new Map<number, Convention>([
  [callingConventions.ccc, cConvention],
  [callingConventions.x86_64_sysvcc, cConvention],
  // These three mean something only on 32-bit x86.
  [callingConventions.x86_stdcallcc, cConvention],
  [callingConventions.x86_fastcallcc, cConvention],
  [callingConventions.x86_thiscallcc, cConvention],
  [callingConventions.fastcc, { ...cConvention, floatResultCount: 3 }],
  [callingConventions.tailcc, { ...cConvention, floatResultCount: 3, calleePops: true }],
  [callingConventions.coldcc, { ...cConvention, preserved: [ALL_INTEGERS & ~maskOf(RAX), ALL_FLOATS] }],
  [callingConventions.preserve_mostcc, { ...cConvention, preserved: [ALL_INTEGERS & ~maskOf(R11), 0] }],
  [callingConventions.preserve_allcc, { ...cConvention, preserved: [ALL_INTEGERS & ~maskOf(R11), ALL_FLOATS] }],
]);

export function isKnownConvention(convention: number): boolean {
  return conventions.has(convention);
}

/** What both sides of a call agree on. */
export interface CallLayout {
  readonly convention: Convention;
  /** By parameter: a register, or `ON_STACK` and a distance from the first argument in memory. */
  readonly registers: readonly number[];
  readonly offsets: readonly number[];
  /** By result: a register or `ON_STACK`. */
  readonly results: readonly number[];
  /** How many registers of each class the parameters take. */
  readonly integerCount: number;
  readonly floatCount: number;
  readonly stackBytes: number;
  readonly stackAlign: number;
  /** What the callee removes from the stack as it returns. */
  readonly poppedBytes: number;
}

const INTEGER_RESULTS = [RAX, RDX, RCX];
const X87_RESULT_COUNT = 2;

/** A result of this type takes the next SSE register if that is among the first so many. */
function sseResultLimit(type: LowType, { floatResultCount }: Convention): number {
  if (type === PASSED_HALF) return 3;
  if (isVector(type)) return 4;
  return type === Ty.F128 ? 2 : floatResultCount;
}

/** Null if they do not fit. Floats that find no SSE register go on the x87 stack. */
function resultRegisters(types: readonly LowType[], convention: Convention): number[] | null {
  let integers = 0;
  let floats = 0;
  let x87 = 0;
  const registers: number[] = [];
  for (const type of types) {
    const floatLimit = sseResultLimit(type, convention);
    if (isInteger(type)) {
      if (integers === INTEGER_RESULTS.length) return null;
      registers.push(INTEGER_RESULTS[integers++]!);
    } else if (type !== Ty.F80 && floats < floatLimit) {
      registers.push(xmm(floats++));
    } else if (type <= Ty.F80 && x87++ < X87_RESULT_COUNT) {
      registers.push(ON_STACK);
    } else {
      return null;
    }
  }
  return registers;
}

export function canReturn(types: readonly LowType[], convention: number): boolean {
  return resultRegisters(types, conventions.get(convention) ?? cConvention) !== null;
}

function stackAlignOf({ type, flags, align }: Part, startsPair: boolean): number {
  if (flags & PartFlag.ByValue) return Math.max(align, 8);
  return startsPair || typeBytes[type]! > 8 ? 16 : 8;
}

/** The signature's convention must be a known one. */
export function layOutCall(signature: Signature): CallLayout {
  const convention = conventions.get(signature.convention)!;
  const registers: number[] = [];
  const offsets: number[] = [];
  let integerCount = 0;
  let floatCount = 0;
  let stackBytes = 0;
  let stackAlign = 16;
  let followsLowHalfOnStack = false;
  for (const part of signature.parameters) {
    const { type, flags } = part;
    const startsPair = (flags & PartFlag.PairStart) !== 0;
    let register = ON_STACK;
    if (flags & PartFlag.Nest) {
      register = R10;
    } else if (!isInteger(type)) {
      if (type !== Ty.F80 && floatCount < FLOAT_ARGUMENT_COUNT) register = xmm(floatCount++);
    } else if ((flags & PartFlag.ByValue) === 0 && !followsLowHalfOnStack) {
      if (integerCount + (startsPair ? 2 : 1) <= INTEGER_ARGUMENTS.length)
        register = INTEGER_ARGUMENTS[integerCount++]!;
    }
    followsLowHalfOnStack = startsPair && register === ON_STACK;
    registers.push(register);
    if (register !== ON_STACK) {
      offsets.push(0);
      continue;
    }
    const align = stackAlignOf(part, startsPair);
    const offset = alignUp(stackBytes, align);
    offsets.push(offset);
    stackBytes = offset + alignUp(flags & PartFlag.ByValue ? Math.max(part.size, 1) : typeBytes[type]!, 8);
    stackAlign = Math.max(stackAlign, align);
  }
  // With the return address, what is popped is a multiple of 16, so a tail call keeps the stack aligned.
  const poppedBytes = convention.calleePops && !signature.isVariadic ? alignUp(stackBytes + 8, 16) - 8 : 0;
  const resultTypes = signature.results.map(({ type, flags }) => (flags & PartFlag.Half ? PASSED_HALF : type));
  const results = resultRegisters(resultTypes, convention)!;
  return { convention, registers, offsets, results, integerCount, floatCount, stackBytes, stackAlign, poppedBytes };
}
