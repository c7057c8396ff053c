/** The allocator's moves, spills and constants. */
import { wordsPerConstant } from "../../machine/machine-function.ts";
import { classOfRegister, isRegister, RegisterClass } from "../../machine/registers.ts";
import { MoveKind } from "../../regalloc/allocation.ts";
import { form } from "../encoding/forms.ts";
import { Base, ConstantKind } from "../instructions.ts";
import { constantPoolEntry, isDirectlyAddressable } from "../symbol-operands.ts";
import type { Emission } from "./emission.ts";

/** By a size of 4, 8 or 16 bytes, over 8. */
const LOAD_INTEGER = ["mov r32, rm32", "mov r64, rm64"].map(form);
const STORE_INTEGER = ["mov rm32, r32", "mov rm64, r64"].map(form);
const LOAD_FLOAT = ["movss xmm, xm", "movsd xmm, xm", "movups xmm, xm"].map(form);
const STORE_FLOAT = ["movss m, xmm", "movsd m, xmm", "movups m, xmm"].map(form);
const MOVAPS = form("movaps xmm, xm");
const SWAP = form("xchg r64, r64");
const SET_32 = form("mov rm32, imm");
const SET_64 = form("mov rm64, imm");
const MOVABS = form("movabs r64, hi, lo");
const XOR = form("xor r32, rm32");
const XORPS = form("xorps xmm, xm");
const PCMPEQD = form("pcmpeqd xmm, xm");
const LEA = form("lea r64, m");

function emitCopy(e: Emission, from: number, to: number, size: number): void {
  const isFloat = classOfRegister(isRegister(to) ? to : from) === RegisterClass.float;
  let forms = isFloat ? LOAD_FLOAT : LOAD_INTEGER;
  if (!isRegister(to)) forms = isFloat ? STORE_FLOAT : STORE_INTEGER;
  const formId = isFloat && isRegister(from) && isRegister(to) ? MOVAPS : forms[size >> 3]!;
  e.asm.emit(formId, e.place(to), e.place(from));
}

function emitAddress(e: Emission, register: number, base: number, reference: number, offset: number): void {
  const { asm } = e;
  const symbol = base === Base.symbol ? asm.symbols.all[reference]! : null;
  const isDirect =
    symbol === null ? base !== Base.slot || Math.abs(offset) < 2 ** 15 : isDirectlyAddressable(symbol, offset);
  if (symbol?.needsGot) asm.emit(LOAD_INTEGER[1]!, register, asm.atGotEntry(symbol));
  else asm.emit(LEA, register, e.address(base, reference, isDirect ? offset : 0));
  if (!isDirect && offset !== 0) asm.emit(LEA, register, asm.at(register, offset));
}

function emitInteger({ asm }: Emission, register: number, low: number, high: number, keepsFlags: boolean): void {
  if (high === 0 && low === 0 && !keepsFlags) asm.emit(XOR, register, register);
  else if (high === 0) asm.emit(SET_32, register, low);
  else if (high === low >> 31) asm.emit(SET_64, register, low);
  else asm.emit(MOVABS, register, high, low);
}

function emitWords(e: Emission, to: number, words: Int32Array): void {
  const { asm } = e;
  if (!isRegister(to)) {
    if (words.length === 2 && words[1] === words[0]! >> 31) asm.emit(SET_64, e.inSlot(to, 0), words[0]!);
    else for (let i = 0; i < words.length; i++) asm.emit(SET_32, e.inSlot(to, 4 * i), words[i]!);
    return;
  }
  const register = e.place(to);
  if (words.every((word) => word === 0)) asm.emit(XORPS, register, register);
  else if (words.every((word) => word === -1)) asm.emit(PCMPEQD, register, register);
  else asm.emit(LOAD_FLOAT[words.length >> 1]!, register, asm.atSymbol(constantPoolEntry(asm, words)));
}

function emitConstant(e: Emission, value: number, to: number, size: number, keepsFlags: boolean): void {
  const words = e.machine.constantWords;
  const at = value * wordsPerConstant;
  const first = words[at + 1]!;
  if (words[at] === ConstantKind.address) emitAddress(e, to, first, words[at + 2]!, words[at + 3]!);
  else if (words[at] === ConstantKind.wide) emitWords(e, to, e.low.pool.subarray(first, first + 4));
  else if (classOfRegister(to) === RegisterClass.integer) emitInteger(e, to, first, words[at + 2]!, keepsFlags);
  else emitWords(e, to, words.subarray(at + 1, at + (size === 4 ? 2 : 3)));
}

export function emitMoves(e: Emission, start: number, end: number, keepsFlags: boolean): void {
  const { moveKinds, moveSources, moveTargets, moveSizes } = e.allocation;
  for (let move = start; move < end; move++) {
    const from = moveSources[move]!;
    const to = moveTargets[move]!;
    if (moveKinds[move] === MoveKind.copy) emitCopy(e, from, to, moveSizes[move]!);
    else if (moveKinds[move] === MoveKind.swap) e.asm.emit(SWAP, to, from);
    else emitConstant(e, from, to, moveSizes[move]!, keepsFlags);
  }
}
