/**
 * What a sweep decides, before slots have addresses. Here a place is a register or a value's home: its slot, or for a
 * constant that is read, the instruction that makes it. The moves of one instruction or edge happen all at once.
 */
import { filled, grown } from "../machine/arrays.ts";
import { type MachineFunction, ValueKind } from "../machine/machine-function.ts";
import { firstSlot } from "../machine/registers.ts";

export const homeOf = (value: number): number => firstSlot + value;
export const ownerOf = (home: number): number => home - firstSlot;

export class MoveLog {
  count = 0;
  values = new Int32Array(256);
  sources = new Int32Array(256);
  targets = new Int32Array(256);
  /** 1 if the value is known to be in its home as well as in the source. */
  alsoAtHome = new Uint8Array(256);
  instructionStarts = new Int32Array(256);
  instructionEnds = new Int32Array(256);
  edgeStarts = new Int32Array(64);
  edgeEnds = new Int32Array(64);

  /** The values whose homes must be slots. */
  readonly spilled: number[] = [];
  isSpilled = new Uint8Array(256);
  /** The operands whose places are homes. */
  readonly slotOperands: number[] = [];

  /** By value: the register that it is defined in and the instruction that follows, which is -1 if there is none. */
  definitionRegisters = new Uint8Array(256);
  afterDefinitions = new Int32Array(256);
  /** By value: 1 if it is stored there, which makes every other store to its home needless. */
  storedAtDefinition = new Uint8Array(256);
  private valueKinds = new Uint8Array(0);

  reset({ valueCount, valueKinds, instructionCount, edgeCount }: MachineFunction): void {
    this.count = this.spilled.length = this.slotOperands.length = 0;
    this.valueKinds = valueKinds;
    this.instructionStarts = grown(this.instructionStarts, instructionCount);
    this.instructionEnds = grown(this.instructionEnds, instructionCount);
    this.edgeStarts = filled(this.edgeStarts, edgeCount, 0);
    this.edgeEnds = filled(this.edgeEnds, edgeCount, 0);
    this.isSpilled = filled(this.isSpilled, valueCount, 0);
    this.definitionRegisters = grown(this.definitionRegisters, valueCount);
    this.afterDefinitions = filled(this.afterDefinitions, valueCount, -1);
    this.storedAtDefinition = filled(this.storedAtDefinition, valueCount, 0);
  }

  add(value: number, from: number, to: number): void {
    const move = this.count++;
    if (move === this.values.length) {
      this.values = grown(this.values, move * 2);
      this.sources = grown(this.sources, move * 2);
      this.targets = grown(this.targets, move * 2);
      this.alsoAtHome = grown(this.alsoAtHome, move * 2);
    }
    this.values[move] = value;
    this.targets[move] = to;
    this.setSource(move, from, 0);
    if (to >= firstSlot) this.spill(ownerOf(to));
  }

  setSource(move: number, from: number, alsoAtHome: number): void {
    const value = this.values[move]!;
    this.sources[move] = from;
    this.alsoAtHome[move] = alsoAtHome;
    if (from >= firstSlot && this.valueKinds[value] === ValueKind.variable) this.spill(value);
  }

  spill(value: number): void {
    if (this.isSpilled[value] === 1) return;
    this.isSpilled[value] = 1;
    this.spilled.push(value);
  }
}
