/** Intrinsics with several results, which could once return any struct with the right fields. */
import {
  type AnyCallInstruction,
  type FunctionType,
  type Instruction,
  type IrFunction,
  poisonOf,
  type Value,
} from "@wyrm/ir-core";
import { partsOf } from "@wyrm/ir-core/internal";
import type { Rule, Upgrade } from "../rule.ts";
import { Emitter, loseLikeLlvm, passOn, redirect } from "./editing.ts";

export const namedResultRule: Rule = {
  id: "literal-results",
  release: 15,
  change: "An intrinsic with several results must return a literal struct, and no longer a named or packed one.",
  action: "The call returns the literal struct, and its fields are copied to the old type.",
};

/** The signature with its result's fields in a literal struct. */
export function withLiteralResult(signature: FunctionType): FunctionType {
  const { result, parameters, isVariadic, context } = signature;
  if (result.kind !== "struct") return signature;
  return context.functionType(context.structType(result.fields), parameters, isVariadic);
}

export function convertResult(call: AnyCallInstruction, upgrade: Upgrade, callee: IrFunction): void {
  const { type } = call;
  const emitter = new Emitter(call, "after");
  const extracted: Instruction[] = [];
  let whole: Value = poisonOf(type);
  for (const [index, field] of partsOf(type).entries()) {
    // The call would be replaced here along with its old uses, so it becomes the operand later.
    extracted.push(emitter.emit("extractvalue", field, [poisonOf(callee.valueType.result)], [index]));
    whole = emitter.emit("insertvalue", type, [whole, extracted[index]!], [index]);
  }
  if (upgrade.likeLlvm) call.name = "";
  passOn(call, whole);
  loseLikeLlvm(upgrade, call, ["flags", "metadata", "tail"]);
  redirect(call, callee, call.arguments);
  for (const field of extracted) field.setOperand(0, call);
}
