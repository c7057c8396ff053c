/** Reads `llvm.eh.selector(exception, personality, ...)`, whose other arguments say what a landing pad handles. */
import { type AnyCallInstruction, type BasicBlock, type Constant, constantAggregate, isConstant } from "@wyrm/ir-core";
import type { Upgrade } from "../rule.ts";

export interface Handling {
  readonly personality: Constant;
  readonly clauses: readonly Constant[];
  readonly isCleanup: boolean;
}

/** A pointer is a type to catch, 0 asks for a cleanup, and N starts a filter of the next N - 1 types. */
export function handlingOf(upgrade: Upgrade, selector: AnyCallInstruction): Handling {
  const { context } = upgrade.module;
  const refuse = (problem: string): never => upgrade.refuse("invalid", problem, selector.sourceOffset);
  const [personality, ...items] = selector.arguments
    .slice(1)
    .map((item) => (isConstant(item) ? item : refuse("llvm.eh.selector takes only constants after the exception")));
  if (personality === undefined) return refuse("llvm.eh.selector needs an exception and a personality");

  const clauses: Constant[] = [];
  let isCleanup = items.length === 0;
  for (let i = 0; i < items.length; ) {
    const item = items[i]!;
    const length = item.kind === "int" ? Number(item.unsigned) : 0;
    if (item.kind !== "int") {
      clauses.push(item.kind === "variable" && isCatchAllValue(item.name) ? (item.initializer ?? item) : item);
    } else if (length === 0) {
      isCleanup = true;
    } else {
      if (i + length > items.length) refuse(`this filter needs ${length - 1} types, and fewer follow`);
      clauses.push(constantAggregate(context.arrayType(context.ptr, length - 1), items.slice(i + 1, i + length)));
    }
    i += Math.max(1, length);
  }
  return { personality, clauses, isCleanup };
}

/** The variable whose initializer is what the language uses to catch everything. */
function isCatchAllValue(name: string): boolean {
  return name === "llvm.eh.catch.all.value" || name === ".llvm.eh.catch.all.value";
}

/** For each block, the nearest selector that control reaches from it without another exception. */
export function nearestSelectors(selectors: readonly AnyCallInstruction[]): Map<BasicBlock, AnyCallInstruction> {
  const nearest = new Map<BasicBlock, AnyCallInstruction>();
  for (const selector of selectors) if (!nearest.has(selector.parent!)) nearest.set(selector.parent!, selector);
  // The map is also the queue of a search backwards from all selectors at once.
  for (const [block, selector] of nearest) {
    for (const predecessor of block.predecessors) {
      const exit = predecessor.last;
      if (nearest.has(predecessor) || (exit?.opcode === "invoke" && exit.normalDestination !== block)) continue;
      nearest.set(predecessor, selector);
    }
  }
  return nearest;
}
