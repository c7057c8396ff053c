/** Each branch must arrive where its edge does, and pass every move on the way. */
import { InstructionFlag } from "../../machine/machine-function.ts";
import { fault, type Subject } from "./subject.ts";

export function checkLayout({ fn, allocation, blocks }: Subject): void {
  const { blockLabels, edgeLabels, moveStarts, moveEnds, edgeMoveStarts, edgeMoveEnds } = allocation;
  const emitted = new Set(allocation.layout.subarray(0, allocation.layoutCount));
  if (allocation.layout[0] !== 0 || emitted.size !== allocation.layoutCount) {
    throw fault("the layout must start with the entry and have no label twice");
  }
  for (const block of blocks) {
    const first = fn.blockStarts[block]!;
    if (first === fn.blockEnds[block]) throw fault(`block ${block} has no terminator`);
    const label = blockLabels[block]!;
    if (!emitted.has(label) || blockLabels[label] !== label) throw fault(`block ${block} leads to no code`);
    for (let edge = fn.edgeStarts[block]!; edge < fn.edgeEnds[block]!; edge++) {
      const hasMoves = edgeMoveStarts[edge] !== edgeMoveEnds[edge];
      const expected = hasMoves ? fn.blockCount + edge : blockLabels[fn.edgeTargets[edge]!]!;
      if (edgeLabels[edge] !== expected || !emitted.has(expected)) throw fault(`edge ${edge} leads to the wrong label`);
    }
    if (label === block) continue;
    const isEmpty = (fn.flags[first]! & InstructionFlag.jump) !== 0 && moveStarts[first] === moveEnds[first];
    if (!isEmpty || edgeLabels[fn.edgeStarts[block]!] !== label) throw fault(`block ${block} may not be jumped over`);
  }
}
