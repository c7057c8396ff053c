/**
 * One function as WebAssembly instructions in SSA form, before they have an order on the operand stack or any locals.
 *
 * It has the blocks and edges of the low IR. A block is its `Param`s, then other nodes, then one terminator: `Br`,
 * `BrIf`, `BrTable`, `Return`, a tail call or `Unreachable`. An operand's id is below its user's.
 */
import type { LowFunction } from "../../low/function.ts";
import { grown } from "../../machine/arrays.ts";

export type Node = number;
export const NONE = -1;

/** What a node may be moved across. */
export const Kind = {
  Pure: 0,
  /** It reads memory or the stack pointer. */
  Reads: 1,
  /** It stays even if unused, and keeps its order with all that read or have an effect. */
  Effect: 2,
  /** A constant: it is written out at each use. */
  Floating: 3,
  Param: 4,
} as const;

export class Graph {
  low!: LowFunction;
  /** Whether each `Return` and tail call has one more operand, which the stack pointer is set to. */
  restoresStack = false;

  count = 0;
  op = new Int32Array(1024);
  /** A `ValueType`, or 0. */
  type = new Uint8Array(1024);
  kind = new Uint8Array(1024);
  /** A constant's low and high half; an access's offset and the index of a symbol that is added to it, or `NONE`. */
  imm = new Int32Array(1024);
  imm2 = new Int32Array(1024);
  block = new Int32Array(1024);
  /** How many operands and edges name it. */
  uses = new Int32Array(1024);
  /** Node `n`'s operands are from `operandStart[n]` up to `operandStart[n + 1]`. */
  operandStart = new Int32Array(1024);
  operands = new Int32Array(1024);

  blockStart = new Int32Array(256);
  paramCount = new Int32Array(256);
  /** By edge: where in `carried` the values for its target's parameters start. */
  carriedStart = new Int32Array(256);
  carried = new Int32Array(256);
  carriedCount = 0;
  private currentBlock = 0;

  start(low: LowFunction): void {
    this.low = low;
    this.count = this.carriedCount = 0;
    this.blockStart = grown(this.blockStart, low.blockCount + 1);
    this.paramCount = grown(this.paramCount, low.blockCount);
    this.carriedStart = grown(this.carriedStart, low.edgeCount);
  }

  begin(block: number): void {
    this.currentBlock = block;
    this.blockStart[block] = this.count;
    this.paramCount[block] = 0;
  }

  add(op: number, type: number, kind: number, a = NONE, b = NONE, imm = 0, imm2 = 0): Node {
    const node = this.count++;
    if (node + 1 >= this.op.length) this.growNodes();
    this.op[node] = op;
    this.type[node] = type;
    this.kind[node] = kind;
    this.imm[node] = imm;
    this.imm2[node] = imm2;
    this.block[node] = this.currentBlock;
    this.uses[node] = 0;
    this.operandStart[node + 1] = this.operandStart[node]!;
    if (kind === Kind.Param) this.paramCount[this.currentBlock]!++;
    if (a !== NONE) this.append(a);
    if (b !== NONE) this.append(b);
    return node;
  }

  private growNodes(): void {
    const length = this.count + 2;
    for (const name of ["type", "kind"] as const) this[name] = grown(this[name], length);
    for (const name of ["op", "imm", "imm2", "block", "uses", "operandStart"] as const)
      this[name] = grown(this[name], length);
  }

  /** Gives the latest node one more operand. */
  append(operand: Node): void {
    const at = this.operandStart[this.count]!++;
    if (at === this.operands.length) this.operands = grown(this.operands, at + 1);
    this.operands[at] = operand;
  }

  operand(node: Node, index: number): Node {
    return this.operands[this.operandStart[node]! + index]!;
  }

  beginEdge(edge: number): void {
    this.carriedStart[edge] = this.carriedCount;
  }

  carry(value: Node): void {
    this.carried = grown(this.carried, this.carriedCount + 1);
    this.carried[this.carriedCount++] = value;
  }

  /** What an edge gives to parameter `index` of its target. */
  carriedBy(edge: number, index: number): Node {
    return this.carried[this.carriedStart[edge]! + index]!;
  }

  terminatorOf(block: number): Node {
    return this.blockStart[block + 1]! - 1;
  }

  /** Whether it has no need to run. */
  isDead(node: Node): boolean {
    return this.uses[node] === 0 && this.kind[node] !== Kind.Effect;
  }

  /** Counts the uses by nodes that are needed. */
  finish(): void {
    const { uses, operands, operandStart, carried } = this;
    this.blockStart[this.low.blockCount] = this.count;
    for (let i = 0; i < this.carriedCount; i++) uses[carried[i]!]!++;
    for (let node = this.count - 1; node >= 0; node--) {
      if (this.isDead(node)) continue;
      for (let i = operandStart[node]!; i < operandStart[node + 1]!; i++) uses[operands[i]!]!++;
    }
  }
}
