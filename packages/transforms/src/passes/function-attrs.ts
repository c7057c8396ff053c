/**
 * Records as attributes what the bodies of functions show, for their callers to use.
 *
 *   before: define i32 @get(ptr %p) {        after: define i32 @get(ptr readonly captures(none) %p)
 *             %v = load i32, ptr %p                     nofree norecurse nosync nounwind willreturn memory(argmem: read)
 *             ret i32 %v
 *
 * Only a definition that is sure to be the one that runs is read. Functions that call each other are assumed not to do
 * a thing, which holds if none of them does it in any other way. Every other call is judged by its attributes alone.
 * Cost: one walk of each function, and a bounded walk of the uses of each pointer argument. No instruction changes.
 */
import { blockOrder, hasExactDefinition } from "@wyrm/analyses";
import type { AttributeLike, Change, CyclePass, Instruction, IrFunction, PassContext } from "@wyrm/ir-core";
import { inferArguments } from "./function-attrs/arguments.ts";
import { inferBehaviour } from "./function-attrs/behaviour.ts";
import type { Cycle } from "./function-attrs/cycle.ts";
import { inferMemory } from "./function-attrs/memory.ts";
import { inferResults } from "./function-attrs/results.ts";

export const functionAttrs: CyclePass = { name: "function-attrs", unit: "cycle", run };

function run(functions: readonly IrFunction[], context: PassContext): Change {
  const bodies = new Map<IrFunction, Instruction[]>();
  for (const fn of functions) {
    // A coroutine gains allocations and returns when it is split.
    if (!hasExactDefinition(fn) || fn.attributes.fn.has("presplitcoroutine")) continue;
    const body: Instruction[] = [];
    for (const block of context.analyses.get(blockOrder, fn).reversePostOrder) {
      for (let at = block.first; at !== null; at = at.next) body.push(at);
    }
    bodies.set(fn, body);
  }
  let change: Change = "none";
  const add = (fn: IrFunction, place: "fn" | "result" | number, item: AttributeLike): void => {
    const set = typeof place === "number" ? fn.attributes.parameter(place) : fn.attributes[place];
    if (typeof item === "string" && set.has(item)) return;
    fn.attributes = fn.attributes.with(place, item);
    context.count(`${typeof item === "string" ? item : item.name} inferred`);
    change = "instructions";
  };
  const cycle: Cycle = { bodies, analyses: context.analyses, add };
  inferMemory(cycle);
  inferBehaviour(cycle);
  inferArguments(cycle);
  inferResults(cycle);
  return change;
}
