/** The operations of a `DIExpression`. */
import { enumerations } from "../metadata/dwarf.ts";
import type { DIExpression } from "../metadata/nodes.ts";
import type { Problem } from "./faults.ts";

/** The operations that LLVM allows, by how many arguments they take. Registers are apart. */
const allowed = [
  `deref dup over swap rot xderef abs and div minus mod mul neg not or plus shl shr shra xor eq ge gt le lt ne lit0
   push_object_address stack_value LLVM_implicit_pointer`,
  "constu consts plus_uconst regx deref_size LLVM_tag_offset LLVM_entry_value LLVM_arg",
  "bregx LLVM_fragment LLVM_convert LLVM_extract_bits_sext LLVM_extract_bits_zext",
];

const Op = {
  swap: 0x16,
  reg0: 0x50,
  breg0: 0x70,
  breg31: 0x8f,
  stack_value: 0x9f,
  fragment: 0x1000,
  entry_value: 0x1003,
  arg: 0x1005,
} as const;

let argumentCounts: Map<number | bigint | undefined, number> | null = null;

/** Undefined for an operation that LLVM does not allow. */
export function dwarfArgumentCountOf(operation: number | bigint): number | undefined {
  if (operation >= Op.reg0 && operation <= Op.breg31) return operation >= Op.breg0 ? 1 : 0;
  argumentCounts ??= new Map(
    allowed.flatMap((names, count) =>
      names.split(/\s+/).map((name) => [enumerations.operation.numberOf(`DW_OP_${name}`), count] as const),
    ),
  );
  return argumentCounts.get(operation);
}

export function expressionProblem({ elements }: DIExpression): Problem {
  for (let at = 0, next = 0; at < elements.length; at = next) {
    const operation = elements[at]!;
    const count = dwarfArgumentCountOf(operation);
    next = at + 1 + (count ?? 0);
    let flaw: Problem = null;
    if (count === undefined) flaw = "is not an operation that LLVM allows";
    else if (next > elements.length) flaw = "lacks an argument";
    else flaw = placementFlaw(elements, at, next);
    if (flaw !== null)
      return `in this DIExpression, ${enumerations.operation.nameOf(Number(operation)) ?? operation} ${flaw}`;
    // LLVM looks no further than these.
    if ((operation >= Op.reg0 && operation <= Op.breg31) || operation === Op.entry_value) break;
  }
  return null;
}

function placementFlaw(elements: DIExpression["elements"], at: number, next: number): Problem {
  const isLast = next === elements.length;
  switch (elements[at]) {
    case Op.fragment:
      return isLast ? null : "must come last";
    case Op.stack_value:
      return isLast || elements[next] === Op.fragment ? null : "may be followed only by a fragment";
    case Op.swap:
      return elements.length === 1 ? "needs two values on the stack" : null;
    case Op.entry_value:
      return at === startOf(elements) && elements[at + 1] === 1 ? null : "must come first and cover one operation";
    default:
      return null;
  }
}

/** Where the operations begin, after any mention of the first value. */
function startOf(elements: DIExpression["elements"]): number {
  return elements[0] === Op.arg && elements[1] === 0 ? 2 : 0;
}

export function isEntryValue({ elements }: DIExpression): boolean {
  return elements.length > 0 && elements[startOf(elements)] === Op.entry_value;
}

/** What is wrong with the expression's fragment, if it has one, as part of a variable of `variableBits`. */
export function fragmentProblem({ elements }: DIExpression, variableBits: number): Problem {
  let at = 0;
  while (at < elements.length && elements[at] !== Op.fragment) at += 1 + (dwarfArgumentCountOf(elements[at]!) ?? 0);
  if (variableBits === 0 || at + 2 >= elements.length) return null;
  const offset = Number(elements[at + 1]);
  const size = Number(elements[at + 2]);
  if (offset + size > variableBits)
    return `a fragment ends at bit ${offset + size} of a variable of ${variableBits} bits`;
  return size === variableBits ? "a fragment must be less than the whole variable" : null;
}
