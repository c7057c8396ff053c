import type { CompareExchangeInstruction, Instruction } from "@wyrm/ir-core";
import { emitBefore, rawInstruction, replaceInstruction } from "@wyrm/ir-core/internal";
import type { Rule, Upgrade } from "../rule.ts";

export const failureOrdering: Rule = {
  id: "cmpxchg-failure-ordering",
  release: 3.5,
  change: "`cmpxchg` has a second ordering, for when the comparison fails.",
  action: "It is the one ordering less its release part, since a failure writes nothing.",
};

export const resultPair: Rule = {
  id: "cmpxchg-result-pair",
  release: 3.5,
  change: "`cmpxchg` gives a pair of the old value and whether it succeeded.",
  action: "An `extractvalue` gives its users the old value alone.",
};

/** Gives the `cmpxchg` that stands in its place afterwards. */
export function upgradeCompareExchange(upgrade: Upgrade, exchange: CompareExchangeInstruction): Instruction {
  const { ordering, type, sourceOffset } = exchange;
  if (exchange.failureOrdering === null) {
    exchange.failureOrdering = ordering === "acq_rel" ? "acquire" : ordering === "release" ? "monotonic" : ordering;
    upgrade.applied(failureOrdering, sourceOffset);
  }
  if (type.kind === "struct") return exchange;
  const pair = exchange.clone();
  pair.name = "";
  rawInstruction(pair).type = type.context.structType([type, type.context.i1]);
  pair.insertBefore(exchange);
  replaceInstruction(exchange, emitBefore(exchange, "extractvalue", type, [pair], [0]));
  upgrade.applied(resultPair, sourceOffset);
  return pair;
}
