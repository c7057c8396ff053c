/**
 * Rewrites small groups of instructions into fewer, cheaper or more canonical ones.
 *
 *   before: %w = zext i1 %c to i32                after: br i1 %c, label %no, label %yes
 *           %z = icmp eq i32 %w, 0
 *           br i1 %z, label %yes, label %no
 *
 * Sound because each rule is a refinement: its result is poison or undefined only where the old one was. A new
 * instruction has only the flags that its rule proves. Unreachable blocks are not visited.
 * Cost: an instruction is visited once, and again when a neighbour changes. Each rule looks at a bounded
 * neighbourhood, and fuel in proportion to the function's size ends the run in any case. The CFG is unchanged.
 */

import { isRemovable } from "@wyrm/analyses";
import { isMustTail } from "@wyrm/analyses/internal";
import type { Change, FunctionPass, Instruction, IrFunction, PassContext } from "@wyrm/ir-core";
import { remarkOnFolding } from "../edits/explanations.ts";
import { simplifyInstruction } from "../simplify/simplify.ts";
import { addresses } from "./instcombine/addresses.ts";
import { eraseIfNeverRead, isAllocation } from "./instcombine/allocations.ts";
import { alternatives } from "./instcombine/alternatives.ts";
import { arithmetic } from "./instcombine/arithmetic.ts";
import { branches } from "./instcombine/branches.ts";
import { integerCasts, otherCasts } from "./instcombine/casts.ts";
import { comparePairs } from "./instcombine/compare-pairs.ts";
import { compares } from "./instcombine/compares.ts";
import { intrinsics } from "./instcombine/intrinsics.ts";
import { library } from "./instcombine/library.ts";
import { logic } from "./instcombine/logic.ts";
import { memory } from "./instcombine/memory.ts";
import { operandOrder } from "./instcombine/operand-order.ts";
import { permutations } from "./instcombine/permutations.ts";
import { phis } from "./instcombine/phis.ts";
import { simplifyRelocations } from "./instcombine/relocations.ts";
import { type Family, Rewriter, type Rule } from "./instcombine/rewriter.ts";
import { selects } from "./instcombine/selects.ts";
import { shifts } from "./instcombine/shifts.ts";
import { unusedBits } from "./instcombine/unused-bits.ts";

/** In the order in which they are tried. */
const families: readonly Family[] = [
  ...[operandOrder, branches, alternatives, arithmetic, shifts, permutations, logic, comparePairs, integerCasts],
  ...[unusedBits, otherCasts, compares, selects, phis, addresses, memory, intrinsics, library],
];

const rulesByOpcode = new Map<string, { family: Family; rules: readonly Rule[] }[]>();
for (const family of families) {
  for (const [opcode, rules] of Object.entries(family.rules) as [string, readonly Rule[]][]) {
    rulesByOpcode.set(opcode, [...(rulesByOpcode.get(opcode) ?? []), { family, rules }]);
  }
}

/** The work allowed for each instruction and each operand of the function. */
const FUEL_PER_ITEM = 50;
/** Erasing one allocation may leave another unread. */
const MAX_ALLOCATION_ROUNDS = 4;

/** Gives the statistic for what it did, or null. */
function visit(instruction: Instruction, edit: Rewriter, context: PassContext): string | null {
  const isUsed = instruction.useCount > 0;
  if (!isUsed && isRemovable(instruction)) {
    edit.erase(instruction);
    return "dead instructions erased";
  }
  if (isMustTail(instruction)) return null;
  const simpler = isUsed ? simplifyInstruction(instruction, edit.layout) : null;
  if (simpler !== null) {
    remarkOnFolding(instruction, simpler, context);
    edit.revisitUsers(instruction);
    instruction.replaceAllUsesWith(simpler);
    if (isRemovable(instruction)) edit.erase(instruction);
    return "instructions simplified";
  }
  edit.position = instruction;
  for (const { family, rules } of rulesByOpcode.get(instruction.opcode) ?? []) {
    if (family.accepts?.(instruction) === false) continue;
    for (const rule of rules) {
      const result = rule(instruction, edit);
      if (result === null) continue;
      if (result !== instruction) {
        edit.replace(instruction, result);
      } else if (instruction.parent !== null) {
        edit.revisitUsers(instruction);
        edit.worklist.add(instruction);
      }
      edit.listCreated();
      return family.statistic;
    }
  }
  return null;
}

function combine(fn: IrFunction, context: PassContext): Change {
  const edit = new Rewriter(fn, context.analyses);
  const allocations: Instruction[] = [];
  let fuel = 0;
  for (const block of edit.order.postOrder) {
    for (let at = block.last; at !== null; at = at.previous) {
      edit.worklist.add(at);
      if (isAllocation(at)) allocations.push(at);
      fuel += FUEL_PER_ITEM * (1 + at.operands.length);
    }
  }

  let change: Change = "none";
  const note = (statistic: string, amount = 1): void => {
    context.count(statistic, amount);
    change = "instructions";
  };
  const { worklist } = edit;
  for (let round = 0; ; round++) {
    for (let next = worklist.take(); next !== null; next = worklist.take()) {
      edit.work += 1 + next.operands.length;
      if (edit.work > fuel) {
        context.count("functions left unfinished");
        context.remark(fn, () => "stopped early, since rewriting took too many steps");
        return change;
      }
      const statistic = visit(next, edit, context);
      if (statistic !== null) note(statistic);
    }
    if (round === MAX_ALLOCATION_ROUNDS) return change;
    const erased = allocations.filter((allocation) => allocation.parent !== null && eraseIfNeverRead(allocation, edit));
    if (erased.length === 0) return change;
    note("unread allocations erased", erased.length);
  }
}

/** Relocations come first, since they fold to constants, and again last, since rules leave them unused. */
function run(fn: IrFunction, context: PassContext): Change {
  const hasFolded = simplifyRelocations(fn, context);
  const hasCombined = combine(fn, context) !== "none";
  if (hasCombined) simplifyRelocations(fn, context);
  return hasFolded || hasCombined ? "instructions" : "none";
}

export const instcombine: FunctionPass = { name: "instcombine", unit: "function", run };
