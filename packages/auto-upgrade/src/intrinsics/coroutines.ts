import { type AnyCallInstruction, AttributeSet, constantInt, type IrFunction, poisonOf, zeroOf } from "@wyrm/ir-core";
import type { Rule, Upgrade } from "../rule.ts";
import { Emitter, loseLikeLlvm, passOn, type Rewrite, replaceCall, retarget } from "./editing.ts";

function upgradeEnd(call: AnyCallInstruction, upgrade: Upgrade, [name]: RegExpExecArray): void {
  const { context } = call.type;
  if (call.type.kind !== "void") {
    const isUsed = call.useCount > 0;
    const emitter = new Emitter(call, "after");
    const isInRamp = isUsed ? emitter.callIntrinsic("llvm.coro.is_in_ramp", [], context.i1) : null;
    const yes = constantInt(context.i1, 1);
    passOn(call, isInRamp === null ? poisonOf(call.type) : emitter.emit("xor", context.i1, [isInRamp, yes]));
  }
  const values = call.arguments;
  if (name === "coro.end" && values.length === 2) values.push(zeroOf(context.token));
  loseLikeLlvm(upgrade, call);
  call.attributes = call.attributes.withSet("result", AttributeSet.empty);
  retarget(call, `llvm.${name}`, values, context.void);
}

export const coroutineChanges: readonly Rewrite[] = [
  {
    rule: {
      id: "coroutine-parameters",
      release: 14,
      change: "`llvm.coro.param` was removed.",
      action: "Calls become `true`: the copy of the parameter is kept.",
    },
    names: /^coro\.param$/,
    isUnknownToLlvm: true,
    rewrite: (call) => replaceCall(call, constantInt(call.type.context.i1, 1)),
  },
  {
    rule: {
      id: "coroutine-end",
      release: 22,
      change:
        "`llvm.coro.end` gained a token for results in release 18. It and `llvm.coro.end.async` lost their result.",
      action: "Old calls pass `none`, and their users get the negation of `llvm.coro.is_in_ramp`.",
    },
    names: /^coro\.end(\.async)?$/,
    isOld: ({ result, parameters, isVariadic }) => result.kind !== "void" || (parameters.length === 2 && !isVariadic),
    rewrite: upgradeEnd,
  },
];

export const presplitRule: Rule = {
  id: "presplit-coroutines",
  release: 15,
  change: "A coroutine is split only if its front end marked it `presplitcoroutine`.",
  action: 'A function that still has suspend points gets the attribute, in place of any `"coroutine.presplit"`.',
};

/** LLVM leaves such a coroutine unmarked, and then fails to compile it. */
export function markPresplitCoroutines(upgrade: Upgrade): void {
  const { module } = upgrade;
  const [start, suspend] = [module.getFunction("llvm.coro.id"), module.getFunction("llvm.coro.suspend")];
  if (upgrade.likeLlvm || start === null) return;
  const callers = (callee: IrFunction | null): IrFunction[] =>
    callee === null ? [] : upgrade.callsTo(callee).map((call) => call.function!);
  const suspending = new Set(callers(suspend));
  for (const fn of callers(start)) {
    const { fn: attributes } = fn.attributes;
    const others = attributes.filter(({ name }) => name !== "coroutine.presplit");
    if (attributes.has("presplitcoroutine") || (others === attributes && !suspending.has(fn))) continue;
    fn.attributes = fn.attributes.withSet("fn", others.with("presplitcoroutine"));
    upgrade.applied(presplitRule, fn.sourceOffset);
  }
}
