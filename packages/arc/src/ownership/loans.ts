/**
 * A loan is how `rc-elide` writes down, in the IR, why it could delete a copy:
 *
 *   %v = call ptr (ptr, iN, ...) @rc.loan(ptr %reference, iN SLOTS, ptr %lender, ...)
 *
 * `%v` is `%reference`, and is alive while the lenders are, since they reach it through slots that stay as they are.
 * Later rules and the verifier thus see what `%v` depends on. No loan outlives the pass.
 */
import {
  type Builder,
  type CallInstruction,
  type ConstantInt,
  constantInt,
  type Module,
  type Value,
} from "@wyrm/ir-core";
import { attributesOf, functionNamed, operations } from "../model/operations.ts";

const SYMBOL = "rc.loan";

export const SLOT_BITS = 1024;

export function isLoan(value: Value): value is CallInstruction {
  return value.kind === "instruction" && value.opcode === "call" && value.calledFunction?.name === SYMBOL;
}

/** `slots` has up to {@link SLOT_BITS} bits. */
export function lend(builder: Builder, reference: Value, slots: bigint, lenders: readonly Value[]): CallInstruction {
  const { module } = builder;
  const { context } = module;
  const set = context.integerType(SLOT_BITS);
  const signature = context.functionType(context.ptr, [context.ptr, set], true);
  const callee = functionNamed(module, SYMBOL, signature, attributesOf(operations.borrow));
  return builder.call(callee, [reference, constantInt(set, BigInt.asIntN(SLOT_BITS, slots)), ...lenders]);
}

export function lendersOfLoan(loan: CallInstruction): Value[] {
  return loan.arguments.slice(2);
}

export function slotsOfLoan(loan: CallInstruction): bigint {
  return (loan.operands[1] as ConstantInt).unsigned;
}

/** Replaces every loan by its reference. */
export function removeLoans(module: Module): void {
  const callee = module.getFunction(SYMBOL);
  if (callee === null) return;
  for (const user of callee.users) {
    if (!("kind" in user) || user.kind !== "instruction" || !isLoan(user)) continue;
    user.replaceAllUsesWith(user.operands[0]!);
    user.erase();
  }
  callee.remove();
}
