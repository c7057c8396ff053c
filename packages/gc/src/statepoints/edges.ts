/** Gives the edges of an `invoke` blocks of their own, where its result and relocations can go. */
import {
  BasicBlock,
  Builder,
  type Instruction,
  type InvokeInstruction,
  type LandingPadInstruction,
} from "@wyrm/ir-core";
import { incomingValue, replaceAndErase, solePredecessor, splitPredecessors } from "@wyrm/transforms/internal";
import { nameAfter, refuse } from "../editing.ts";

/** The first instruction of a block that only the normal edge enters, and that has no phis. */
export function startOfNormalEdge(invoke: InvokeInstruction): Instruction {
  const { normalDestination: block } = invoke;
  if (solePredecessor(block) === null || block.first!.opcode === "phi")
    splitPredecessors(block, [invoke.parent!], nameAfter(block, "returned"));
  return invoke.normalDestination.first!;
}

/** Afterwards each `invoke` that unwound to the pad has a block that starts with a copy of it. */
export function separateLandings(pad: LandingPadInstruction): void {
  const block = pad.parent!;
  const fn = block.parent!;
  const sources = block.predecessors;
  if (sources.length === 1) {
    for (const phi of block.phis) replaceAndErase(phi, incomingValue(phi, sources[0]!));
    return;
  }
  if (pad.type.kind === "token" && pad.useCount > 0)
    refuse(pad, "several invokes that need relocations share a landing pad whose token is used");
  const builder = new Builder(fn.module);
  builder.debugLocation = pad.debugLocation;
  const landings = new Map<BasicBlock, BasicBlock>();
  for (const source of sources) {
    const landing = new BasicBlock(fn.module.context, nameAfter(block, "landed"));
    fn.insertBlock(landing, block);
    builder.moveTo(landing).insert(pad.clone());
    builder.br(block);
    source.last!.setOperand(source.last!.operands.lastIndexOf(block), landing);
    landings.set(source, landing);
  }
  for (const phi of block.phis) phi.incoming = phi.incoming.map((it) => ({ ...it, block: landings.get(it.block)! }));
  const inputs = [...landings.values()].map((landing) => [landing.first!, landing] as const);
  if (pad.useCount > 0) pad.replaceAllUsesWith(builder.moveTo(pad).phi(pad.type, inputs, pad.name));
  pad.erase();
}
