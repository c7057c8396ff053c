/** Taking a `DIExpression` apart into its operations. */
import { type DIExpression, dwarf } from "@wyrm/ir-core";

/** An opcode and its arguments. */
export type Operation = readonly (number | bigint)[];

export const DW_OP = {
  deref: 0x06,
  constu: 0x10,
  consts: 0x11,
  and: 0x1a,
  div: 0x1b,
  minus: 0x1c,
  mul: 0x1e,
  or: 0x21,
  plus_uconst: 0x23,
  shl: 0x24,
  shr: 0x25,
  shra: 0x26,
  xor: 0x27,
  breg0: 0x70,
  breg31: 0x8f,
  regx: 0x90,
  bregx: 0x92,
  deref_size: 0x94,
  stack_value: 0x9f,
  fragment: 0x1000,
  convert: 0x1001,
  tag_offset: 0x1002,
  entry_value: 0x1003,
  arg: 0x1005,
  extract_bits_sext: 0x1006,
  extract_bits_zext: 0x1007,
} as const;

function argumentCountOf(opcode: number | bigint): number {
  switch (opcode) {
    case DW_OP.bregx:
    case DW_OP.fragment:
    case DW_OP.convert:
    case DW_OP.extract_bits_sext:
    case DW_OP.extract_bits_zext:
      return 2;
    case DW_OP.constu:
    case DW_OP.consts:
    case DW_OP.plus_uconst:
    case DW_OP.regx:
    case DW_OP.deref_size:
    case DW_OP.tag_offset:
    case DW_OP.entry_value:
    case DW_OP.arg:
      return 1;
    default:
      return opcode >= DW_OP.breg0 && opcode <= DW_OP.breg31 ? 1 : 0;
  }
}

/** The operations of an expression, and apart from them the fragment that ends it, or an empty list. */
export function operationsOf({ elements }: DIExpression): { operations: Operation[]; fragment: Operation } {
  const operations: Operation[] = [];
  for (let at = 0; at < elements.length; at += operations.at(-1)!.length) {
    operations.push(elements.slice(at, at + 1 + argumentCountOf(elements[at]!)));
  }
  const fragment = operations.at(-1)?.[0] === DW_OP.fragment ? operations.pop()! : [];
  return { operations, fragment };
}

/** The operations that add a signed constant. */
export function addition(amount: bigint): Operation {
  if (amount === 0n) return [];
  return amount > 0n ? [DW_OP.plus_uconst, amount] : [DW_OP.constu, -amount, DW_OP.minus];
}

/** The operations that take an integer from one width to another. */
export function conversion(fromBits: number, toBits: number, isSigned: boolean): Operation {
  const encoding = dwarf(isSigned ? "DW_ATE_signed" : "DW_ATE_unsigned");
  return [DW_OP.convert, fromBits, encoding, DW_OP.convert, toBits, encoding];
}
