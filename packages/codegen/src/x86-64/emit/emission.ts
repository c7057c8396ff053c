/** What the parts of emission share: the function at hand, and the assembler's operands for places and addresses. */
import type { LowFunction, LowValue } from "../../low/function.ts";
import { immediatesPerInstruction, type MachineFunction } from "../../machine/machine-function.ts";
import { firstSlot, slotOffset } from "../../machine/registers.ts";
import type { Allocation } from "../../regalloc/allocation.ts";
import type { Assembler, Label } from "../encoding/assembler.ts";
import { NO_REGISTER, RSP, XMM0 } from "../encoding/operands.ts";
import type { Frame } from "../frame.ts";
import { Base, baseOf, Field, scaleOf } from "../instructions.ts";

export const NO_LABEL = -1;

export class Emission {
  readonly asm: Assembler;
  readonly low: LowFunction;
  readonly machine: MachineFunction;
  readonly allocation: Allocation;
  readonly frame: Frame;
  /** The assembler's label for the allocator's label 0. */
  firstLabel: Label = 0;
  /** The allocator's label that the code falls into. */
  nextLabel = NO_LABEL;
  guardFailure: Label = NO_LABEL;
  /** Whether a collector's table lists every call. */
  readonly hasFrameTable: boolean;
  /** The calls that a collector is told of, each with the first of the two labels around it. */
  readonly markedCalls: [call: LowValue, start: Label][] = [];

  constructor(asm: Assembler, low: LowFunction, machine: MachineFunction, allocation: Allocation, frame: Frame) {
    this.asm = asm;
    this.low = low;
    this.machine = machine;
    this.allocation = allocation;
    this.frame = frame;
    this.hasFrameTable = low.source.gcStrategy?.usesMetadata ?? false;
  }

  field(instruction: number, field: number): number {
    return this.machine.immediates[instruction * immediatesPerInstruction + field]!;
  }

  /** The assembler's operand for a register or a spill slot. */
  place(place: number): number {
    if (place < 32) return place;
    return place < firstSlot ? XMM0 + place - 32 : this.inSlot(place, 0);
  }

  inSlot(place: number, offset: number): number {
    return this.asm.at(this.frame.base, this.frame.spillOffset + slotOffset(place) + offset);
  }

  /** The assembler's operand for where a machine operand was put. */
  operand(operand: number): number {
    return this.place(this.allocation.places[operand]!);
  }

  /** The r/m operand of an instruction, whose values start at `operand`. */
  rm(instruction: number, operand: number): number {
    const opcode = this.machine.opcodes[instruction]!;
    const base = baseOf(opcode);
    if (base === Base.value) return this.operand(operand);
    const { places } = this.allocation;
    const scale = scaleOf(opcode);
    const index = scale === 0 ? NO_REGISTER : places[base === Base.register ? operand + 1 : operand]!;
    const displacement = this.field(instruction, Field.displacement);
    if (base === Base.register) return this.asm.indexed(places[operand]!, index, scale || 1, displacement);
    return this.address(base, this.field(instruction, Field.reference), displacement, index, scale || 1);
  }

  /** For every `Base` that is no value. */
  address(base: number, reference: number, displacement: number, index = NO_REGISTER, scale = 1): number {
    const { asm, frame } = this;
    switch (base) {
      case Base.slot:
        return asm.indexed(frame.base, index, scale, frame.slotOffsets[reference]! + displacement);
      case Base.symbol:
        return asm.atSymbol(asm.symbols.all[reference]!, displacement);
      case Base.incoming:
        return asm.at(frame.incomingBase, frame.incomingOffset + displacement);
      case Base.outgoing:
        return asm.at(RSP, displacement);
      case Base.thread:
        return asm.inSegment("fs", asm.at(NO_REGISTER, displacement));
      default:
        return asm.indexed(NO_REGISTER, index, scale, displacement);
    }
  }

  /** Goes on at one of the allocator's labels. */
  goTo(label: number): void {
    if (label !== this.nextLabel) this.asm.jump(this.firstLabel + label);
  }
}
