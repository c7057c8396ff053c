/** The rows of the form table, taken apart once so that encoding an instruction only reads numbers. */
import { IrError } from "@wyrm/ir-core";
import { type FormRow, formRows } from "./form-table.ts";

/** For a role that no operand has, or an opcode that a form lacks. */
export const NONE = -1;

/** A "slot" is the position of an argument of `Assembler.emit`, counted from 0. */
export interface Form {
  readonly name: string;
  readonly mnemonic: string;
  /** As the name has them, fixed ones included. */
  readonly operands: readonly string[];
  /** Up to two bytes, the first lowest. */
  readonly prefixes: number;
  readonly isWide: boolean;
  /** Up to two bytes that come before `opcode`, the first lowest. */
  readonly escape: number;
  readonly opcode: number;
  readonly extension: number;
  readonly regSlot: number;
  readonly rmSlot: number;
  /** The register of `rmSlot` is added to the opcode, and there is no ModRM byte. */
  readonly addsRegister: boolean;
  readonly conditionSlot: number;
  readonly immediateSlot: number;
  readonly immediateSize: number;
  readonly regIsByte: boolean;
  readonly rmIsByte: boolean;
  readonly byteOpcode: number;
  readonly oneOpcode: number;
  readonly accumulatorOpcode: number;
  readonly registerOpcode: number;
  readonly twoRegisterOpcode: number;
  readonly swapOpcode: number;
}

export const isFixedOperand = (operand: string): boolean => operand === "cl" || operand === "st0";

const PREFIXES = new Set([0x66, 0xf0, 0xf2, 0xf3]);
const IMMEDIATE_SIZES: Readonly<Record<string, number>> = { ib: 1, iw: 2, id: 4 };
const packed = (bytes: readonly number[]): number => (bytes[0] ?? 0) | ((bytes[1] ?? 0) << 8);

function parseRow([name, encoding, mnemonic]: FormRow): Form {
  const [, intelMnemonic, list] = /^((?:lock |rep )?\w+) ?(.*)$/.exec(name)!;
  const operands = list === "" ? [] : list!.split(", ");
  const slots = operands.filter((operand) => !isFixedOperand(operand));
  const words = encoding.split(" ");
  const bytes = words.filter((word) => /^[\dA-F]{2}$/.test(word)).map((word) => Number.parseInt(word, 16));
  const prefixCount = bytes.findIndex((byte) => !PREFIXES.has(byte));
  const after = (key: string): number => {
    const word = words.find((each) => each.startsWith(key));
    return word === undefined ? NONE : Number.parseInt(word.slice(key.length), 16);
  };
  const isRegister = (operand: string): boolean => /^(r\d+|xmm|st)$/.test(operand);
  let rmSlot = slots.findIndex((operand) => /^(rm\d+|xm|m\d*)$/.test(operand));
  if (rmSlot === NONE) rmSlot = words.includes("reversed") ? 0 : slots.findLastIndex(isRegister);
  const regSlot = slots.findIndex((operand, slot) => slot !== rmSlot && isRegister(operand));
  return {
    name,
    mnemonic: mnemonic ?? intelMnemonic!,
    operands,
    prefixes: packed(bytes.slice(0, prefixCount)),
    isWide: words.includes("W"),
    escape: packed(bytes.slice(prefixCount, -1)),
    opcode: bytes.at(-1)!,
    extension: after("/"),
    regSlot,
    rmSlot,
    addsRegister: words.includes("+r"),
    conditionSlot: slots.indexOf("cc"),
    immediateSlot: slots.findIndex((operand) => operand === "imm" || operand === "lo"),
    immediateSize: slots.includes("lo") ? 8 : words.reduce((size, word) => IMMEDIATE_SIZES[word] ?? size, 0),
    regIsByte: slots[regSlot] === "r8",
    rmIsByte: slots[rmSlot] === "rm8",
    byteOpcode: after("byte="),
    oneOpcode: after("one="),
    accumulatorOpcode: after("acc="),
    registerOpcode: after("reg="),
    twoRegisterOpcode: after("rr="),
    swapOpcode: after("swap="),
  };
}

/** By id. */
export const forms: readonly Form[] = formRows.map(parseRow);

const idsByName = new Map(forms.map(({ name }, id) => [name, id]));

/** The id of the form with this name, such as "add r32, rm32". Look it up once, not for each instruction. */
export function form(name: string): number {
  const id = idsByName.get(name);
  if (id === undefined) throw new IrError("internal", null, `there is no instruction form "${name}"`);
  return id;
}

/** The immediate as the signed number that the instruction holds. Narrow operations take either signedness. */
export function signedImmediate({ immediateSize, isWide, name }: Form, value: number): number {
  if (immediateSize === 1) return (value << 24) >> 24;
  if (immediateSize === 2) return (value << 16) >> 16;
  if (isWide && immediateSize === 4 && value !== (value | 0))
    throw new IrError("internal", null, `${value} does not fit "${name}"`);
  return value | 0;
}
