/**
 * Moves out of a loop what gives the same result in every iteration, and keeps in a register a location that the
 * loop updates.
 *
 *   before: do { *sum += a[i] * (x + *scale); } while (++i < n);
 *   after:  t = x + *scale; s = *sum; do { s += a[i] * t; } while (++i < n); *sum = s;
 *
 * An instruction is hoisted if it has no effect, its operands come from outside, no iteration writes what it reads,
 * and it is either harmless anywhere or sure to run once the loop is entered. For stores see `licm/promotion.ts`.
 * Cost: each loop has a budget of alias queries in proportion to its size. Only `loop-simplify` changes the CFG.
 */

import {
  aliases,
  blockOrder,
  dominators,
  hasSideEffects,
  isSafeToSpeculate,
  isSimpleAccess,
  locationOf,
  loops,
  mayReadMemory,
} from "@wyrm/analyses";
import { hasCallAttribute } from "@wyrm/analyses/internal";
import { type CallInstruction, type FunctionPass, type Instruction, isCall, type LoadInstruction } from "@wyrm/ir-core";
import { dependsOnPlacement } from "@wyrm/ir-core/internal";
import { mayCopy } from "../edits/copier.ts";
import { Explanation, whyReadable } from "../edits/explanations.ts";
import { dropFactsForSpeculation } from "../edits/facts.ts";
import { mergeLocations } from "../edits/locations.ts";
import { DEREFERENCEABLE, dropValueAttributes } from "../edits/value-attributes.ts";
import { promoteLocations } from "./licm/promotion.ts";
import { LoopSummary, type Tools } from "./licm/summary.ts";
import { isInvariant, loopsToVisit, simplifyLoops } from "./loop-simplify.ts";

const MAY_NOT_RUN = "it may not run at all";

function isMovable(instruction: Instruction): boolean {
  if (dependsOnPlacement(instruction)) return false;
  const { opcode, type } = instruction;
  if (opcode === "phi" || type.kind === "void" || instruction.isTerminator || instruction.isPad) return false;
  if (hasSideEffects(instruction) || !mayCopy(instruction)) return false;
  if (opcode === "load") return isSimpleAccess(instruction);
  if (opcode !== "call") return true;
  // A coroutine may resume on another thread, where even a call that reads no memory can give another answer.
  if (instruction.function!.attributes.fn.has("presplitcoroutine")) return false;
  return instruction.bundles.length === 0 && !hasCallAttribute(instruction, "strictfp");
}

function mayChangeForCall(call: CallInstruction, summary: LoopSummary, { aliases, layout }: Tools): boolean {
  return summary.some(summary.writers, (writer) => {
    if (writer.opcode !== "store" || !isSimpleAccess(writer)) return true;
    return aliases.mayRead(call, locationOf(writer, layout)!, summary.loop.header);
  });
}

/** Why an invariant instruction must stay in its loop; null if it need not. */
function obstacleTo(instruction: Instruction, summary: LoopSummary, tools: Tools): string | null {
  const { layout } = tools;
  if (!summary.sure.has(instruction) && !isSafeToSpeculate(instruction, layout)) return MAY_NOT_RUN;
  if (!mayReadMemory(instruction)) return null;
  const mayChange =
    instruction.opcode === "call"
      ? mayChangeForCall(instruction, summary, tools)
      : summary.mayModify(locationOf(instruction, layout)!, tools.aliases);
  return mayChange ? "the loop may write what it reads" : null;
}

function explanationFor(load: LoadInstruction, { loop }: LoopSummary, { aliases, layout }: Tools): Explanation {
  return new Explanation(aliases, locationOf(load, layout)!, "writes", loop.header);
}

function describeObstacle(obstacle: string, instruction: Instruction, summary: LoopSummary, tools: Tools): string {
  if (instruction.opcode !== "load") return obstacle;
  if (obstacle !== MAY_NOT_RUN)
    return explanationFor(instruction, summary, tools).blockedBy(summary.writers) ?? obstacle;
  const [fact] = whyReadable(instruction.pointer);
  const doubt = "but that may be too little, not aligned or freed";
  return `${obstacle}, and ${fact === undefined ? "its address is not known to be dereferenceable" : `${fact}, ${doubt}`}`;
}

function describeHoisting(load: LoadInstruction, summary: LoopSummary, tools: Tools): string {
  const readable = summary.sure.has(load) ? [] : whyReadable(load.pointer);
  return `hoisted this load${explanationFor(load, summary, tools).allowedPast(summary.writers, ...readable)}`;
}

function hoist(instruction: Instruction, position: Instruction, summary: LoopSummary): void {
  if (!summary.sure.has(instruction)) dropFactsForSpeculation(instruction);
  // A call in the loop may be what maps memory at that address.
  if (instruction.opcode === "inttoptr" && summary.some(summary.writers, isCall)) {
    dropValueAttributes(instruction, ...DEREFERENCEABLE);
    for (const kind of DEREFERENCEABLE) instruction.setMetadata(kind, null);
  }
  if (summary.declaresScopes) {
    instruction.setMetadata("alias.scope", null);
    instruction.setMetadata("noalias", null);
  }
  // With its own line, a debugger would seem to step into the loop early.
  instruction.debugLocation =
    mergeLocations(instruction.debugLocation, position.debugLocation) ?? instruction.debugLocation;
  instruction.insertBefore(position);
  summary.forget(instruction);
}

function hoistInvariants(summary: LoopSummary, tools: Tools): boolean {
  const { loop } = summary;
  const { context } = tools;
  const forest = context.analyses.get(loops, loop.header.parent!);
  const position = loop.preheader!.last!;
  let hoisted = 0;
  for (const block of loop.blocks) {
    // What could not leave an inner loop cannot leave this one.
    if (forest.loopOf(block) !== loop) continue;
    for (const instruction of block) {
      if (!instruction.operands.every((operand) => isInvariant(operand, loop)) || !isMovable(instruction)) continue;
      const obstacle = obstacleTo(instruction, summary, tools);
      if (obstacle === null) {
        if (instruction.opcode === "load")
          context.remark(instruction, () => describeHoisting(instruction, summary, tools));
        hoist(instruction, position, summary);
        hoisted++;
      } else {
        const reason = (): string => describeObstacle(obstacle, instruction, summary, tools);
        context.remark(instruction, () => `this ${instruction.opcode} was not hoisted: ${reason()}`);
      }
    }
  }
  context.count("instructions hoisted", hoisted);
  return hoisted > 0;
}

export const licm: FunctionPass = {
  name: "licm",
  unit: "function",
  run(fn, context) {
    const { analyses } = context;
    const hasSimplified = simplifyLoops(fn, context);
    let hasChanged = false;
    for (const loop of loopsToVisit(fn, analyses)) {
      if (loop.preheader === null) continue;
      const layout = fn.module.dataLayout;
      const tools = { aliases: analyses.get(aliases, fn), tree: analyses.get(dominators, fn), layout, context };
      const summary = new LoopSummary(loop, analyses.get(blockOrder, fn));
      if (hoistInvariants(summary, tools)) hasChanged = true;
      if (promoteLocations(summary, tools)) hasChanged = true;
    }
    return hasSimplified ? "cfg" : hasChanged ? "instructions" : "none";
  },
};
