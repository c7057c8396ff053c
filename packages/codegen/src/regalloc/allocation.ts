/**
 * What the allocator hands to the target: places, moves and the order of the code.
 *
 * A label is a block, or `blockCount + edge` for an edge that has moves of its own. The target emits each label of
 * `layout` in turn. For a block: each instruction, after its moves. For an edge: its moves, then a jump to
 * `blockLabels[edgeTargets[edge]]`. Branches, jump tables and call-site tables name `edgeLabels[edge]`.
 */
import { grown } from "../machine/arrays.ts";

export const MoveKind = {
  /** Between two registers of one class, or a register and a slot. Never between two slots. */
  copy: 0,
  /** Exchanges the whole of two integer registers. */
  swap: 1,
  /** Makes the constant whose value is `from`. Only a storable one goes to a slot. */
  constant: 2,
} as const;

/** It is valid until the allocator's next function. */
export class Allocation {
  /** By operand. */
  places = new Int32Array(256);

  moveCount = 0;
  moveKinds = new Uint8Array(256);
  moveSources = new Int32Array(256);
  moveTargets = new Int32Array(256);
  /** In bytes: 4, 8 or 16. */
  moveSizes = new Uint8Array(256);
  /** By instruction: the moves that come before it, in order. */
  moveStarts = new Int32Array(256);
  moveEnds = new Int32Array(256);
  /** By edge. */
  edgeMoveStarts = new Int32Array(64);
  edgeMoveEnds = new Int32Array(64);

  /** The size of the spill area. Each slot is aligned to its size, if the area is to `spillAlignment`. */
  spillBytes = 0;
  spillAlignment = 8;
  /** By class: the registers that operands and moves write, and those that are clobbered. */
  readonly usedRegisters = new Int32Array(2);

  /** Block 0 is first. */
  layout = new Int32Array(64);
  layoutCount = 0;
  /** Where each edge leads, past blocks that only jump. */
  edgeLabels = new Int32Array(64);
  /** The same for each block. One that is in `layout` leads to itself. */
  blockLabels = new Int32Array(64);
  /** By label: 1 at the top of a hot loop, which is worth aligning. */
  loopTops = new Uint8Array(64);

  addMove(kind: number, from: number, to: number, size: number): void {
    const move = this.moveCount++;
    if (move === this.moveKinds.length) {
      this.moveKinds = grown(this.moveKinds, move * 2);
      this.moveSources = grown(this.moveSources, move * 2);
      this.moveTargets = grown(this.moveTargets, move * 2);
      this.moveSizes = grown(this.moveSizes, move * 2);
    }
    this.moveKinds[move] = kind;
    this.moveSources[move] = from;
    this.moveTargets[move] = to;
    this.moveSizes[move] = size;
  }
}
