/** The named numbers of debug info as text. */
import { dwarf } from "@wyrm/ir-core";
import { type Enumeration, enumerations } from "@wyrm/ir-core/internal";

// These groups of `DIFlag` bits are named as a whole, and come first.
const ACCESS = 0x3;
const INHERITANCE = 0x30000;
const INDIRECT_VIRTUAL_BASE = 0x24;

/** `DIFlagPublic | DIFlagVirtual`, with a number at the end for the bits that have no name. */
export function flagSetText(enumeration: Enumeration, bits: number): string {
  const names: string[] = [];
  let left = bits;
  const take = (value: number): void => {
    const name = value === 0 ? undefined : enumeration.nameOf(value);
    if (name === undefined) return;
    names.push(name);
    left &= ~value;
  };
  if (enumeration === enumerations.flags) {
    take(left & ACCESS);
    take(left & INHERITANCE);
    if ((left & INDIRECT_VIRTUAL_BASE) === INDIRECT_VIRTUAL_BASE) take(INDIRECT_VIRTUAL_BASE);
  }
  for (let bit = 0; bit < 31; bit++) take(left & (1 << bit));
  if (left !== 0 || names.length === 0) names.push(String(left >>> 0));
  return names.join(" | ");
}

const TWO_ARGUMENTS = /^DW_OP_(bregx|bit_piece|LLVM_(convert|fragment|extract_bits_.*))$/;
const ONE_ARGUMENT = /^DW_OP_(const[us]|deref_size|plus_uconst|regx|breg\d+|LLVM_(tag_offset|entry_value|arg))$/;

/** What stands in `!DIExpression(...)`. An expression that is not a list of known operations is bare numbers. */
export function expressionText(elements: readonly (number | bigint)[]): string {
  const words = elements.map(String);
  let at = 0;
  while (at < elements.length) {
    const name = enumerations.operation.nameOf(Number(elements[at]));
    if (name === undefined) break;
    words[at] = name;
    at += TWO_ARGUMENTS.test(name) ? 3 : ONE_ARGUMENT.test(name) ? 2 : 1;
    if (name === "DW_OP_LLVM_convert") {
      words[at - 1] = enumerations.encoding.nameOf(Number(elements[at - 1])) ?? words[at - 1]!;
    }
  }
  return (at === elements.length ? words : elements).join(", ");
}

/** The number that an expression stands for, if it is no more than a signed constant. */
export function signedConstantOf(elements: readonly (number | bigint)[]): bigint | null {
  const isConstant = elements.length === 2 || (elements.length === 3 && elements[2] === dwarf("DW_OP_stack_value"));
  return isConstant && elements[0] === dwarf("DW_OP_consts") ? BigInt.asIntN(64, BigInt(elements[1]!)) : null;
}
