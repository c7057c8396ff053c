/** What the registers hold at the head and at the end of each block, and the moves that take an edge from one to the other. */
import { filled, grown } from "../../machine/arrays.ts";
import { ValueKind } from "../../machine/machine-function.ts";
import { lowestOf } from "../../machine/registers.ts";
import { homeOf } from "../move-log.ts";
import type { Workspace } from "../workspace.ts";
import type { Facts } from "./facts.ts";

export class Boundaries {
  /** Each entry is a register, its value, and 1 if the value's home has it too. A value has one entry in a list. */
  registers = new Uint8Array(256);
  values = new Int32Array(256);
  saved = new Uint8Array(256);
  /** The list at a block's head starts at `starts[2 * rank]`, and the one at its end follows. */
  starts = new Int32Array(64);
  private count = 0;
  /** By value: its entry in the list that was last opened, if it has one there. */
  private entries = new Int32Array(256);
  private openStart = 0;
  private openEnd = 0;
  /** By value: the last edge whose target has it in a register. */
  private takenBy = new Int32Array(256);
  private readonly workspace: Workspace;
  private readonly facts: Facts;

  constructor(workspace: Workspace, facts: Facts) {
    this.workspace = workspace;
    this.facts = facts;
  }

  reset(): void {
    const { fn, order } = this.workspace;
    this.count = 0;
    this.starts = grown(this.starts, 2 * order.count + 1);
    this.entries = filled(this.entries, fn.valueCount, -1);
    this.takenBy = filled(this.takenBy, fn.valueCount, -1);
  }

  /** Lists must be recorded in order. A value that is in several registers keeps one, callee-saved if it can. */
  record(list: number): void {
    const { state, calleeSaved } = this.workspace;
    if (this.count + 64 > this.values.length) {
      this.registers = grown(this.registers, this.count + 64);
      this.values = grown(this.values, this.count + 64);
      this.saved = grown(this.saved, this.count + 64);
    }
    for (let kind = 0; kind < 2; kind++) {
      for (let rest = state.occupied[kind]!; rest !== 0; rest &= rest - 1) {
        const encoding = lowestOf(rest);
        const value = state.values[kind * 32 + encoding]!;
        const all = state.registersOf[value]!;
        if (all !== 1 << encoding && encoding !== lowestOf(all & calleeSaved[kind]! || all)) continue;
        this.registers[this.count] = kind * 32 + encoding;
        this.values[this.count] = value;
        this.saved[this.count++] = state.saved[value]!;
      }
    }
    this.starts[list + 1] = this.count;
  }

  /** The list at the end of the edge's source. */
  listBefore(edge: number): number {
    return 2 * this.workspace.order.ranks[this.workspace.fn.edgeSources[edge]!]! + 1;
  }

  open(list: number): void {
    this.openStart = this.starts[list]!;
    this.openEnd = this.starts[list + 1]!;
    for (let entry = this.openStart; entry < this.openEnd; entry++) this.entries[this.values[entry]!] = entry;
  }

  /** The value's register in the open list, or else its home. */
  placeOf(value: number): number {
    const entry = this.entryOf(value);
    return entry < 0 ? homeOf(value) : this.registers[entry]!;
  }

  /** Is the value in its home, where the open list applies? */
  isSaved(value: number): boolean {
    const entry = this.entryOf(value);
    return entry < 0 || this.saved[entry] === 1;
  }

  connect(edge: number): void {
    const { fn, order, lifetimes, log } = this.workspace;
    const target = fn.edgeTargets[edge]!;
    const rank = order.ranks[target]!;
    log.edgeStarts[edge] = log.count;
    this.open(2 * rank);
    let argument = fn.argumentStarts[edge]!;
    const first = log.count;
    // The targets are looked up now and the sources below, since one list is open at a time.
    for (let i = fn.parameterStarts[target]!; i < fn.parameterEnds[target]!; i++, argument++) {
      const parameter = fn.parameters[i]!;
      if (lifetimes.useCounts[parameter]! > 0) log.add(fn.arguments[argument]!, 0, this.placeOf(parameter));
    }
    this.open(this.listBefore(edge));
    for (let move = first; move < log.count; move++) {
      const value = log.values[move]!;
      log.setSource(move, this.placeOf(value), this.isSaved(value) ? 1 : 0);
    }
    for (let entry = this.starts[2 * rank]!; entry < this.starts[2 * rank + 1]!; entry++) {
      const value = this.values[entry]!;
      if (lifetimes.definitionRanks[value] === rank) continue;
      if (this.saved[entry] === 0) this.takenBy[value] = edge;
      const source = this.placeOf(value);
      if (source !== this.registers[entry]) log.add(value, source, this.registers[entry]!);
    }
    for (let entry = this.openStart; entry < this.openEnd; entry++) {
      const value = this.values[entry]!;
      if (this.saved[entry] === 1 || this.takenBy[value] === edge || fn.valueKinds[value] !== ValueKind.variable)
        continue;
      if (this.facts.ranges.isLiveInto(value, rank)) log.add(value, this.registers[entry]!, homeOf(value));
    }
    log.edgeEnds[edge] = log.count;
  }

  private entryOf(value: number): number {
    const entry = this.entries[value]!;
    return entry >= this.openStart && entry < this.openEnd ? entry : -1;
  }
}
