/** Turns a diamond or a triangle whose arms are cheap and harmless into straight code. */
import { isSafeToSpeculate } from "@wyrm/analyses";
import type { BasicBlock, Instruction, Opcode } from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";
import { incomingValue, removeBlocks, replaceTerminator } from "../../edits/cfg.ts";
import { dropFactsForSpeculation } from "../../edits/facts.ts";
import { hasWidePhis } from "./limits.ts";

/** Instructions that a mispredicted branch may be traded for, selects included. */
const MAX_COST = 4;
const costly: readonly Opcode[] = ["udiv", "sdiv", "urem", "srem", "fdiv", "frem", "load", "call"];

/** Where a block leads, if only one edge enters it and it ends in a plain branch. */
function targetOfArm(arm: BasicBlock): BasicBlock | null {
  const branch = arm.last!;
  if (branch.opcode !== "br" || branch.condition !== null || arm.first!.opcode === "phi" || arm.hasAddressTaken)
    return null;
  const target = branch.operands[0] as BasicBlock;
  // The phis of the target are uses too.
  return arm.useCount === 1 + target.phis.length && branch.getMetadata("llvm.loop") === null ? target : null;
}

function cheapContentsOf(arms: readonly BasicBlock[]): Instruction[] | null {
  const contents: Instruction[] = [];
  for (const arm of arms) {
    for (let at = arm.first!; at.next !== null; at = at.next) {
      if (contents.push(at) > MAX_COST || costly.includes(at.opcode)) return null;
      if (!isSafeToSpeculate(at, arm.parent!.module.dataLayout)) return null;
    }
  }
  return contents;
}

export function chooseBySelect(head: BasicBlock): boolean {
  const branch = head.terminator!;
  // Weights say that the branch is easy to predict.
  if (branch.opcode !== "br" || branch.condition === null || branch.getMetadata("prof") !== null) return false;
  const sides = branch.successors as [BasicBlock, BasicBlock];
  const afterTrue = targetOfArm(sides[0]);
  const afterFalse = targetOfArm(sides[1]);
  const join =
    afterTrue === sides[1] ? afterTrue : afterFalse === sides[0] || afterFalse === afterTrue ? afterFalse : null;
  if (!join || join === head || sides[0] === sides[1] || hasWidePhis(join)) return false;
  const arms = sides.filter((side) => side !== join);
  const contents = arms.includes(head) ? null : cheapContentsOf(arms);
  if (contents === null) return false;
  const sources = sides.map((side) => (side === join ? head : side));
  const { phis } = join;
  const choices = phis.map((phi) => sources.map((source) => incomingValue(phi, source)));
  if (contents.length + choices.filter(([a, b]) => a !== b).length > MAX_COST) return false;

  for (const instruction of contents) {
    instruction.insertBefore(branch);
    dropFactsForSpeculation(instruction);
    instruction.debugLocation = branch.debugLocation;
  }
  const chosen = choices.map(([ifTrue, ifFalse], index) => {
    if (ifTrue === ifFalse) return ifTrue!;
    const select = createInstruction("select", ifTrue!.type, [branch.condition!, ifTrue!, ifFalse!]);
    select.name = phis[index]!.name;
    select.debugLocation = branch.debugLocation;
    select.insertBefore(branch);
    return select;
  });
  for (const [index, phi] of phis.entries()) {
    phi.incoming = [
      ...phi.incoming.filter(({ block }) => !sources.includes(block)),
      { value: chosen[index]!, block: head },
    ];
  }
  replaceTerminator(head, createInstruction("br", head.type.context.void, [join]));
  removeBlocks(arms);
  return true;
}
