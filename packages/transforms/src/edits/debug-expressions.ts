/** Taking a `DIExpression` apart into its operations. */
import { type DIExpression, dwarf } from "@wyrm/ir-core";
import { dwarfArgumentCountOf } from "@wyrm/ir-core/internal";

/** An opcode and its arguments. */
export type Operation = readonly (number | bigint)[];

export const DW_OP = {
  deref: 0x06,
  constu: 0x10,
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
  stack_value: 0x9f,
  fragment: 0x1000,
  convert: 0x1001,
  arg: 0x1005,
} as const;

/** The operations of an expression, and apart from them the fragment that ends it, or an empty list. */
export function operationsOf({ elements }: DIExpression): { operations: Operation[]; fragment: Operation } {
  const operations: Operation[] = [];
  for (let at = 0; at < elements.length; at += operations.at(-1)!.length) {
    operations.push(elements.slice(at, at + 1 + (dwarfArgumentCountOf(elements[at]!) ?? 0)));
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
