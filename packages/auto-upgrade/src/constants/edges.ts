/** New blocks on edges of the CFG. They are wired in together, so that each terminator and phi is visited once. */
import { BasicBlock } from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";

/** Whether a new block can stand on the edges that leave a block, unwinding edges aside. */
export function canSplitAfter(block: BasicBlock): boolean {
  const opcode = block.terminator?.opcode;
  // An edge that is taken by address must arrive where it does.
  return opcode !== undefined && opcode !== "indirectbr" && opcode !== "callbr";
}

type Edges = Map<BasicBlock, Map<BasicBlock, BasicBlock>>;

function enter(edges: Edges, key: BasicBlock, other: BasicBlock, middle: BasicBlock): void {
  edges.set(key, (edges.get(key) ?? new Map<BasicBlock, BasicBlock>()).set(other, middle));
}

export class EdgeSplitter {
  private readonly bySource: Edges = new Map();
  private readonly byTarget: Edges = new Map();

  find(from: BasicBlock, to: BasicBlock): BasicBlock | undefined {
    return this.byTarget.get(to)?.get(from);
  }

  /** A block that branches to `to`. After `finish`, every edge from `from` to `to` goes through it. */
  split(from: BasicBlock, to: BasicBlock, name: string): BasicBlock {
    const { context } = to.type;
    const middle = new BasicBlock(context, name);
    const branch = createInstruction("br", context.void, [to]);
    branch.sourceOffset = from.terminator!.sourceOffset;
    middle.append(branch);
    to.parent!.insertBlock(middle, to);
    enter(this.bySource, from, to, middle);
    enter(this.byTarget, to, from, middle);
    return middle;
  }

  finish(): void {
    for (const [from, middles] of this.bySource) {
      const terminator = from.terminator!;
      terminator.operands.forEach((operand, index) => {
        const middle = middles.get(operand as BasicBlock);
        if (middle !== undefined) terminator.setOperand(index, middle);
      });
    }
    for (const [to, middles] of this.byTarget) {
      for (const phi of to.phis) {
        // Parallel edges have become one.
        const seen = new Set<BasicBlock>();
        phi.incoming = phi.incoming.flatMap(({ value, block }) => {
          const middle = middles.get(block);
          if (middle === undefined) return [{ value, block }];
          if (seen.has(middle)) return [];
          seen.add(middle);
          return [{ value, block: middle }];
        });
      }
    }
  }
}
