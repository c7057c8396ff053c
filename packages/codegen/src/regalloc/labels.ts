/** Finds where each edge really leads, and lists the labels that have code, in the order of the blocks. */
import { filled, grown } from "../machine/arrays.ts";
import { InstructionFlag } from "../machine/machine-function.ts";
import type { Workspace } from "./workspace.ts";

const unknown = -1;
const visiting = -2;

export function listLabels(workspace: Workspace): void {
  const { fn, order, allocation } = workspace;
  const { blockCount, edgeCount } = fn;
  allocation.blockLabels = filled(allocation.blockLabels, blockCount, unknown);
  allocation.edgeLabels = grown(allocation.edgeLabels, edgeCount);
  allocation.layout = grown(allocation.layout, blockCount + edgeCount);
  allocation.loopTops = filled(allocation.loopTops, blockCount + edgeCount, 0);
  const { blockLabels, edgeLabels, layout, edgeMoveStarts, edgeMoveEnds } = allocation;
  for (let rank = 0; rank < order.count; rank++) skipEmptyBlocks(workspace, order.blocks[rank]!);
  let count = 0;
  for (let rank = 0; rank < order.count; rank++) {
    const block = order.blocks[rank]!;
    if (blockLabels[block] === block) layout[count++] = block;
    for (let edge = fn.edgeStarts[block]!; edge < fn.edgeEnds[block]!; edge++) {
      if (edgeMoveStarts[edge] === edgeMoveEnds[edge]) edgeLabels[edge] = blockLabels[fn.edgeTargets[edge]!]!;
      else layout[count++] = edgeLabels[edge] = blockCount + edge;
    }
  }
  allocation.layoutCount = count;
}

function skipEmptyBlocks({ fn, allocation }: Workspace, first: number): void {
  const { blockLabels, moveStarts, moveEnds } = allocation;
  let last = first;
  while (blockLabels[last] === unknown) {
    const instruction = fn.blockStarts[last]!;
    const onlyJumps =
      (fn.flags[instruction]! & InstructionFlag.jump) !== 0 && moveStarts[instruction] === moveEnds[instruction];
    if (last === 0 || !onlyJumps) break;
    blockLabels[last] = visiting;
    last = fn.edgeTargets[fn.edgeStarts[last]!]!;
  }
  // One block of an empty endless loop stays.
  const label = blockLabels[last]! >= 0 ? blockLabels[last]! : last;
  for (let block = first; blockLabels[block] === visiting; block = fn.edgeTargets[fn.edgeStarts[block]!]!)
    blockLabels[block] = label;
  blockLabels[last] = label;
}
