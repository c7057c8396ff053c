/** Writes a function's body: its locals, its scopes, the steps of each block, and the branches with their copies. */
import type { ByteWriter } from "../../data/byte-writer.ts";
import { grown } from "../../machine/arrays.ts";
import type { Encoder } from "./encoder.ts";
import { type Graph, Kind, type Node } from "./graph.ts";
import { MAX_TABLE_LENGTH } from "./limits.ts";
import type { Locals } from "./locals.ts";
import { EMPTY_BLOCK, Wasm } from "./opcodes.ts";
import { Action, actionOf, nodeOf, type Schedule } from "./schedule.ts";
import { type Scope, Scopes } from "./scopes.ts";
import type { Loop, Structure } from "./structure.ts";

export class Emitter {
  private readonly graph: Graph;
  private readonly structure: Structure;
  private readonly schedule: Schedule;
  private readonly locals: Locals;
  private readonly encoder: Encoder;
  private readonly scopes = new Scopes();
  /** How many constructs are open. A construct's level is that number just after it opens. */
  private depth = 0;
  /** By rank: the level of the `block` that ends before it, and of the `loop` that starts at it. */
  private blockLevels = new Int32Array(256);
  private loopLevels = new Int32Array(256);
  private rank = 0;

  constructor(graph: Graph, structure: Structure, schedule: Schedule, locals: Locals, encoder: Encoder) {
    this.graph = graph;
    this.structure = structure;
    this.schedule = schedule;
    this.locals = locals;
    this.encoder = encoder;
  }

  emit(out: ByteWriter): void {
    const { encoder, structure } = this;
    const { low } = this.graph;
    const { blockCount } = low;
    encoder.start(out);
    this.declareLocals(out);
    this.scopes.compute(low, structure);
    this.blockLevels = grown(this.blockLevels, blockCount + 1);
    this.loopLevels = grown(this.loopLevels, blockCount);
    const { pending } = this.scopes;
    const open: Scope[] = [];
    for (let rank = 0; rank < blockCount; rank++) {
      this.rank = rank;
      while (pending.at(-1)?.start === rank) {
        const scope = pending.pop()!;
        open.push(scope);
        if (scope.loop === null) this.blockLevels[scope.end] = this.open(Wasm.Block);
        else this.loopLevels[rank] = this.open(Wasm.Loop);
      }
      const block = structure.order[rank]!;
      if (structure.entryNumber[block] === 0) this.dispatch(structure.loopOf(block)!);
      this.emitBlock(block);
      for (; open.at(-1)?.end === rank + 1; open.pop()) this.close();
    }
    // Validation takes the end of a loop to be reachable.
    const endsInLoop = structure.loopOf(structure.order[blockCount - 1]!) !== null;
    if (endsInLoop && low.signature.results.length > 0) encoder.op(Wasm.Unreachable);
    encoder.op(Wasm.End);
  }

  private declareLocals(out: ByteWriter): void {
    const runs: { readonly type: number; count: number }[] = [];
    for (const type of this.locals.types.slice(this.graph.paramCount[0])) {
      if (runs.at(-1)?.type === type) runs.at(-1)!.count++;
      else runs.push({ type, count: 1 });
    }
    out.unsignedLeb(runs.length);
    for (const { type, count } of runs) {
      out.unsignedLeb(count);
      out.u8(type);
    }
  }

  private open(op: number): number {
    this.encoder.indexed(op, EMPTY_BLOCK);
    return ++this.depth;
  }

  private close(): void {
    this.encoder.op(Wasm.End);
    this.depth--;
  }

  /** The last level is the default. */
  private table(levels: readonly number[]): void {
    this.encoder.indexed(Wasm.BrTable, levels.length - 1);
    for (const level of levels) this.encoder.out.unsignedLeb(this.depth - level);
  }

  /** Goes to the entry that the edge into a loop has named. The first is reached by passing all the tables. */
  private dispatch({ entries }: Loop): void {
    const { encoder } = this;
    for (let first = 1; first < entries.length; first += MAX_TABLE_LENGTH - 1) {
      const levels = entries
        .slice(first, first + MAX_TABLE_LENGTH - 1)
        .map((entry) => this.blockLevels[this.structure.rank[entry]!]!);
      if (entries.length === 2) {
        encoder.get(this.locals.entryLocal);
        encoder.indexed(Wasm.BrIf, this.depth - levels[0]!);
        return;
      }
      levels.push(this.open(Wasm.Block));
      encoder.get(this.locals.entryLocal);
      encoder.constant(first);
      encoder.op(Wasm.I32Sub);
      this.table(levels);
      this.close();
    }
  }

  private emitBlock(block: number): void {
    const { graph, encoder } = this;
    const terminator = graph.terminatorOf(block);
    const edge = graph.low.edgeStart[block]!;
    const op = graph.op[terminator]!;
    if (op === Wasm.BrTable) {
      this.emitTable(block, terminator);
      return;
    }
    this.emitSteps();
    if (op === Wasm.Br) {
      this.leave(edge, this.scopes.fallingEdgeOf(this.rank) === edge);
    } else if (op === Wasm.BrIf) {
      this.emitBranch(edge);
    } else {
      if (op !== Wasm.Unreachable && graph.restoresStack) encoder.setStackPointer();
      if (op !== Wasm.Return || this.rank + 1 < graph.low.blockCount) encoder.node(terminator);
    }
  }

  /** All of the current block but its terminator, whose operands it leaves on the stack. */
  private emitSteps(): void {
    const { graph, encoder, locals } = this;
    const { steps, starts } = this.schedule;
    for (let position = starts[this.rank]!; position < starts[this.rank + 1]! - 1; position++) {
      const node = nodeOf(steps[position]!);
      switch (actionOf(steps[position]!)) {
        case Action.Compute:
          encoder.node(node);
          if (graph.uses[node] === 0 && graph.type[node] !== 0) encoder.op(Wasm.Drop);
          break;
        case Action.Get:
          encoder.get(locals.of(node));
          break;
        case Action.Set:
          encoder.set(locals.of(node));
          break;
        default:
          encoder.indexed(Wasm.LocalTee, locals.of(node));
      }
    }
  }

  private emitBranch(first: number): void {
    const { encoder } = this;
    const falling = this.scopes.fallingEdgeOf(this.rank);
    const isBare = (edge: number): boolean =>
      !this.namesEntry(edge) && (this.locals.copiesEarly[edge] === 1 || !this.hasCopies(edge));
    const takesSecond = falling < 0 ? !isBare(first) && isBare(first + 1) : falling === first;
    const taken = takesSecond ? first + 1 : first;
    if (takesSecond) encoder.negate();
    if (isBare(taken)) {
      this.copy(taken);
      encoder.indexed(Wasm.BrIf, this.depth - this.levelOf(taken));
    } else {
      this.open(Wasm.If);
      this.leave(taken, false);
      this.close();
    }
    this.leave(takesSecond ? first : first + 1, falling >= 0);
  }

  /** An edge that has work to do gets a `block` of its own around the table. */
  private emitTable(block: number, terminator: Node): void {
    const { low, imm, imm2 } = this.graph;
    const levels: number[] = [];
    const busy: number[] = [];
    for (let edge = low.edgeStart[block]!; edge < low.edgeStart[block + 1]!; edge++) {
      const isBusy = this.namesEntry(edge) || this.hasCopies(edge);
      if (isBusy) busy.push(edge);
      levels.push(isBusy ? this.open(Wasm.Block) : this.levelOf(edge));
    }
    this.emitSteps();
    const entries = low.pool.subarray(imm[terminator]!, imm[terminator]! + imm2[terminator]!);
    this.table(Array.from(entries, (index) => levels[index]!));
    for (const edge of busy.reverse()) {
      this.close();
      this.leave(edge, false);
    }
  }

  private levelOf(edge: number): number {
    const destination = this.scopes.destinationOf(edge, this.rank);
    return destination < 0 ? this.loopLevels[this.scopes.loopEnteredBy(edge)!.start]! : this.blockLevels[destination]!;
  }

  private namesEntry(edge: number): boolean {
    return (this.scopes.loopEnteredBy(edge)?.entries.length ?? 0) > 1;
  }

  private leave(edge: number, fallsThrough: boolean): void {
    const { encoder } = this;
    this.copy(edge);
    if (this.namesEntry(edge)) {
      encoder.constant(this.structure.entryNumber[this.graph.low.edgeTarget[edge]!]!);
      encoder.set(this.locals.entryLocal);
    }
    if (!fallsThrough) encoder.indexed(Wasm.Br, this.depth - this.levelOf(edge));
  }

  /** The local that an edge must write for parameter `index` of its target, or -1 if the value is there already. */
  private writtenLocal(edge: number, index: number): number {
    const { graph, locals } = this;
    const local = locals.of(graph.blockStart[graph.low.edgeTarget[edge]!]! + index);
    return locals.of(graph.carriedBy(edge, index)) === local ? -1 : local;
  }

  private hasCopies(edge: number): boolean {
    const { paramCount, low } = this.graph;
    for (let i = 0; i < paramCount[low.edgeTarget[edge]!]!; i++) if (this.writtenLocal(edge, i) >= 0) return true;
    return false;
  }

  /** All the values go on the stack before any local is written, so their order does not matter. */
  private copy(edge: number): void {
    const { graph, encoder } = this;
    const count = graph.paramCount[graph.low.edgeTarget[edge]!]!;
    for (let i = 0; i < count; i++) {
      if (this.writtenLocal(edge, i) < 0) continue;
      const value = graph.carriedBy(edge, i);
      if (graph.kind[value] === Kind.Floating) encoder.node(value);
      else encoder.get(this.locals.of(value));
    }
    for (let i = count - 1; i >= 0; i--) {
      const local = this.writtenLocal(edge, i);
      if (local >= 0) encoder.set(local);
    }
  }
}
