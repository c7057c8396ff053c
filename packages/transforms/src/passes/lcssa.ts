/**
 * Closes loops: a value made in a loop is used outside it only by the phis of its exit blocks.
 *
 *   before: exit: ret i32 %sum        after: exit: %sum.lcssa = phi i32 [ %sum, %loop ]
 *                                                  ret i32 %sum.lcssa
 *
 * A gate is a block outside the loop whose immediate dominator is inside. One gate dominates each outside use, and
 * the loop cannot run again between the two, so a phi there holds the right value. What no phi may carry, such as a
 * token, stays as it is.
 * Cost: a binary search among the gates for each outside use, however far away it is. The CFG is unchanged.
 */
import { dominators, type Loop, loops } from "@wyrm/analyses";
import type {
  AnalysisCache,
  BasicBlock,
  DominatorTree,
  FunctionPass,
  Instruction,
  IrFunction,
  PhiInstruction,
  Value,
} from "@wyrm/ir-core";
import { hasLifetimeMarkers } from "../edits/accesses.ts";
import { blockOfUse } from "../edits/cfg.ts";
import { createPhi } from "../edits/emit.ts";
import { replaceAndErase } from "../edits/erase.ts";
import { lastAtMost } from "../lists.ts";
import { loopsToVisit } from "./loop-simplify.ts";

function mayPassThroughPhi(value: Instruction): boolean {
  if (value.opcode !== "alloca") return value.type.kind !== "token" && value.type.kind !== "target";
  return !value.isSwiftError && !value.isInAlloca && !hasLifetimeMarkers(value);
}

class Gates {
  private readonly tree: DominatorTree;
  /** By block id: the place in the tree's preorder. */
  private readonly places: Int32Array;
  private readonly gatesByLoop = new Map<Loop, BasicBlock[]>();

  constructor(fn: IrFunction, tree: DominatorTree) {
    this.tree = tree;
    this.places = new Int32Array(fn.blockIdLimit);
    for (const [place, block] of tree.preorder.entries()) this.places[block.id] = place;
  }

  /** The gate that dominates a reachable block, which the loop's header must dominate too. */
  above(block: BasicBlock, loop: Loop): BasicBlock {
    const { places, tree } = this;
    const gates =
      this.gatesByLoop.get(loop) ??
      loop.blocks
        .flatMap((inside) => tree.children(inside).filter((child) => !loop.contains(child)))
        .sort((a, b) => places[a.id]! - places[b.id]!);
    this.gatesByLoop.set(loop, gates);
    return gates[lastAtMost(gates, (gate) => places[gate.id]!, places[block.id]!)]!;
  }
}

/** Closes the loops that `loopsToVisit` gives, and returns the new phis. */
export function closeLoops(fn: IrFunction, analyses: AnalysisCache): PhiInstruction[] {
  const visited = new Set(loopsToVisit(fn, analyses));
  if (visited.size === 0) return [];
  const forest = analyses.get(loops, fn);
  const tree = analyses.get(dominators, fn);
  const gates = new Gates(fn, tree);
  const added: PhiInstruction[] = [];
  const close = (value: Instruction): void => {
    const loop = forest.loopOf(value.parent!);
    if (loop === null || !visited.has(loop)) return;
    for (const phi of closeValue(value, loop, tree, gates)) added.push(phi);
  };
  for (const block of tree.preorder) {
    if (forest.loopOf(block) === null) continue;
    for (let at = block.first; at !== null; at = at.next) if (at.useCount > 0) close(at);
  }
  // A new phi may stand in another loop. The walk also meets those that it adds.
  for (const phi of added) close(phi);
  return added;
}

function closeValue(value: Instruction, loop: Loop, tree: DominatorTree, gates: Gates): Iterable<PhiInstruction> {
  const isOutside = (block: BasicBlock): boolean => !loop.contains(block) && tree.isReachable(block);
  const uses = value.uses.filter((use) => isOutside(blockOfUse(use)));
  if (uses.length === 0 || !mayPassThroughPhi(value)) return [];
  const phis = new Map<BasicBlock, PhiInstruction>();
  const valueIn = (block: BasicBlock): Value => {
    if (!isOutside(block)) return value;
    const gate = gates.above(block, loop);
    if (!phis.has(gate)) phis.set(gate, createPhi(value, value.name && `${value.name}.lcssa`, []));
    return phis.get(gate)!;
  };
  for (const use of uses) use.user.setOperand(use.index, valueIn(blockOfUse(use)));
  for (const [gate, phi] of phis) {
    phi.incoming = gate.predecessors.map((block) => ({ value: valueIn(block), block }));
    phi.insertBefore(gate.first!);
  }
  for (const holder of value.holders) {
    const block = holder.owner!.parent!;
    const phi = isOutside(block) ? phis.get(gates.above(block, loop)) : undefined;
    if (phi && tree.dominates(phi.parent!, block)) holder.mapValues((held) => (held === value ? phi : held));
  }
  return phis.values();
}

/** Removes those of the phis from `closeLoops` that still have a single value, and says whether any is left. */
export function reopenLoops(phis: readonly PhiInstruction[]): boolean {
  const own = new Set<Instruction>(phis);
  const pending = new Set(own);
  for (const phi of pending) {
    pending.delete(phi);
    const inputs = new Set(phi.operands.filter((operand) => operand.kind !== "block" && operand !== phi));
    if (phi.function === null || inputs.size !== 1) continue;
    for (const { user } of phi.uses) if (own.has(user)) pending.add(user);
    replaceAndErase(phi, [...inputs][0]!);
  }
  return phis.some((phi) => phi.function !== null);
}

export const lcssa: FunctionPass = {
  name: "lcssa",
  unit: "function",
  run(fn, context) {
    const { length } = closeLoops(fn, context.analyses);
    context.count("phis added", length);
    return length > 0 ? "instructions" : "none";
  },
};
