/**
 * Replaces instructions by values that already exist, and deletes what that leaves dead.
 *
 *   before: %low = and i32 %x, 7              after: ret i1 true
 *           %fits = icmp ult i32 %low, 8
 *           ret i1 %fits
 *
 * Sound because each answer of `simplifyInstruction` refines the instruction and dominates it. Unreachable code,
 * where a value may depend on itself, is left alone.
 * Cost: one walk in dominance order, then a few rounds over the users of what changed. The CFG is unchanged.
 */
import { blockOrder, dominators } from "@wyrm/analyses";
import type { Change, FunctionPass, Instruction, IrFunction, PassContext } from "@wyrm/ir-core";
import { eraseWithOperands, isDead } from "../edits/erase.ts";
import { remarkOnFolding } from "../edits/explanations.ts";
import { type Dominance, simplifyPhi } from "../simplify/choices.ts";
import { simplifyInstruction } from "../simplify/simplify.ts";

/** Only a change that travels along a back edge needs another round. */
const MAX_ROUNDS = 8;

function run(fn: IrFunction, context: PassContext): Change {
  const layout = fn.module.dataLayout;
  const order = context.analyses.get(blockOrder, fn);
  const dominates: Dominance = ({ parent, isTerminator }, phi) =>
    !isTerminator && context.analyses.get(dominators, fn).dominates(parent!, phi.parent!);
  let change: Change = "none";

  /** Gives the instruction's former users, if it was replaced. */
  const visit = (instruction: Instruction): Instruction[] => {
    if (instruction.parent === null || order.rankOf(instruction.parent) < 0) return [];
    let users: Instruction[] = [];
    if (instruction.useCount > 0) {
      const simpler =
        instruction.opcode === "phi"
          ? simplifyPhi(instruction, instruction.operands, dominates)
          : simplifyInstruction(instruction, layout);
      if (simpler === null) return users;
      users = instruction.uses.map(({ user }) => user);
      remarkOnFolding(instruction, simpler, context);
      instruction.replaceAllUsesWith(simpler);
      context.count("instructions simplified");
      change = "instructions";
    }
    if (isDead(instruction)) {
      eraseWithOperands(instruction);
      change = "instructions";
    }
    return users;
  };

  let pending = new Set<Instruction>();
  for (const instruction of order.reversePostOrder.flatMap((block) => [...block])) {
    for (const user of visit(instruction)) if (user.opcode === "phi") pending.add(user);
  }
  for (let round = 1; round < MAX_ROUNDS && pending.size > 0; round++) {
    const next = new Set<Instruction>();
    for (const instruction of pending) {
      for (const user of visit(instruction)) (pending.has(user) ? next : pending).add(user);
    }
    pending = next;
  }
  return change;
}

export const instsimplify: FunctionPass = { name: "instsimplify", unit: "function", run };
