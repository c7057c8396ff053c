import type { BasicBlock, Incoming, PhiInstruction, Value } from "@wyrm/ir-core";
import { canRedirect, incomingValue, redirect } from "../../edits/cfg.ts";
import { hasWidePhis } from "./limits.ts";

/** Sends the edges into a block that has only phis and a branch straight on to its successor. */
export function bypassEmptyBlock(block: BasicBlock, headers: ReadonlySet<BasicBlock>): boolean {
  const branch = block.firstNonPhi!;
  if (branch.opcode !== "br" || branch.condition !== null || block === block.parent!.entry) return false;
  const target = branch.operands[0] as BasicBlock;
  if (target === block || block.hasAddressTaken || hasWidePhis(block) || hasWidePhis(target)) return false;
  const sources = block.predecessors;
  if (sources.length === 0 || !sources.every(canRedirect)) return false;
  if (sources.length > 1 && (headers.has(block) || headers.has(target))) return false;
  const loop = branch.getMetadata("llvm.loop");
  if (loop !== null && sources.some(({ last }) => last!.opcode !== "br" || last!.getMetadata("llvm.loop") !== null))
    return false;
  const feedsOnlyTarget = ({ uses }: PhiInstruction): boolean =>
    uses.every(
      ({ user, index }) => user.opcode === "phi" && user.parent === target && user.operands[index + 1] === block,
    );
  if (!block.phis.every(feedsOnlyTarget)) return false;

  const { phis } = target;
  const inputs = phis.map((phi) => inputsWithout(block, phi, sources));
  if (inputs.includes(null)) return false;
  for (const [index, phi] of phis.entries()) phi.incoming = inputs[index]!;
  for (const source of new Set(sources)) {
    redirect(source, block, target);
    if (loop !== null) source.last!.setMetadata("llvm.loop", loop);
  }
  for (const phi of block.phis) phi.erase();
  block.remove();
  return true;
}

/** The inputs of a phi once `block` is gone. Null if one predecessor would have to give two different values. */
function inputsWithout(block: BasicBlock, phi: PhiInstruction, sources: readonly BasicBlock[]): Incoming[] | null {
  const passed = incomingValue(phi, block);
  const isOwnPhi = passed.kind === "instruction" && passed.parent === block;
  const inputs = phi.incoming.filter((input) => input.block !== block);
  const known = new Map<BasicBlock, Value>(inputs.map((input) => [input.block, input.value]));
  for (const source of sources) {
    const value = isOwnPhi ? incomingValue(passed, source) : passed;
    if ((known.get(source) ?? value) !== value) return null;
    inputs.push({ value, block: source });
  }
  return inputs;
}
