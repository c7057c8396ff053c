/**
 * The moves before one instruction, in one class of registers. A value that loses its last register is displaced: it can
 * still be read from there, since the moves happen all at once. At the end, each displaced value that lives on gets
 * another register or is stored.
 */
import { IrError } from "@wyrm/ir-core";
import { filled, grown } from "../machine/arrays.ts";
import { type MachineFunction, ValueKind } from "../machine/machine-function.ts";
import { firstSlot, lowestOf } from "../machine/registers.ts";
import { homeOf, type MoveLog } from "./move-log.ts";
import type { RegisterState } from "./register-state.ts";
import type { Workspace } from "./workspace.ts";

/** The choices that constraints leave open. Masks and encodings are of the value's class. */
export interface Policy {
  livesAfterInstruction(value: number): boolean;
  /** The mask of the register that the value would best have, or 0. */
  preferredRegister(value: number): number;
  /** One of `free`. `released` are those that the instruction's inputs have just given up. */
  chooseFree(value: number, free: number, released: number): number;
  /** The value with the highest score loses its register. */
  evictionScore(value: number): number;
  /** One of `allowed` for a displaced value, whose holder is then displaced in turn, or -1 to leave it in its home. */
  chooseRefuge(value: number, allowed: number): number;
}

export class Shuffle {
  /** The registers that an operand has on entry to the instruction. */
  locked = 0;
  /** Those that are clobbered or defined. */
  written = 0;
  /** Those that the moves fill. */
  private filled = 0;
  private instruction = 0;
  private kind = 0;
  /** A register's holder is displaced at most twice. */
  private readonly displaced = new Int32Array(64);
  private displacedCount = 0;
  /** By value: a register that it has lost, if `lostAt` is the instruction in hand. */
  private lostRegisters = new Uint8Array(256);
  private lostAt = new Int32Array(256);
  private readonly fn: MachineFunction;
  private readonly state: RegisterState;
  private readonly log: MoveLog;
  private readonly allocatable: Int32Array;
  private readonly usedRegisters: Int32Array;
  private readonly policy: Policy;

  constructor(workspace: Workspace, policy: Policy) {
    this.fn = workspace.fn;
    this.state = workspace.state;
    this.log = workspace.log;
    this.allocatable = workspace.allocatable;
    this.usedRegisters = workspace.allocation.usedRegisters;
    this.policy = policy;
  }

  reset(): void {
    this.lostRegisters = grown(this.lostRegisters, this.fn.valueCount);
    this.lostAt = filled(this.lostAt, this.fn.valueCount, -1);
  }

  begin(instruction: number, kind: number, clobbers: number): void {
    this.instruction = instruction;
    this.kind = kind;
    this.written = clobbers;
    this.locked = this.filled = this.displacedCount = 0;
  }

  /** Leaves the registers that the instruction writes free. */
  finish(): void {
    this.displaceAll(this.written);
    if (this.displacedCount > 0) this.rehouseDisplaced();
    this.usedRegisters[this.kind]! |= this.written | this.filled;
  }

  /** A register outside `barred`: a free one if there is any, or else that of the value that is missed least. */
  choose(value: number, barred: number, reluctant: number, released: number): number {
    const { state, kind } = this;
    const allowed = this.allocatable[kind]! & ~barred;
    const free = allowed & ~state.occupied[kind]!;
    if (free !== 0) return this.policy.chooseFree(value, free, released);
    if (allowed === 0) throw new IrError("internal", null, "an instruction needs more registers than there are");
    let best = 0;
    let bestScore = -1;
    for (let rest = (allowed & ~reluctant) !== 0 ? allowed & ~reluctant : allowed; rest !== 0; rest &= rest - 1) {
      const encoding = lowestOf(rest);
      const holder = state.values[kind * 32 + encoding]!;
      if ((state.registersOf[holder]! & ~(this.written | (1 << encoding))) !== 0) return encoding;
      const score = this.policy.evictionScore(holder);
      if (score <= bestScore) continue;
      best = encoding;
      bestScore = score;
    }
    return best;
  }

  /** Where the value is before the instruction's moves. */
  sourceOf(value: number): number {
    const registers = this.state.registersOf[value]! & ~this.filled;
    if (registers !== 0) return this.kind * 32 + lowestOf(registers);
    return this.lostAt[value] === this.instruction ? this.lostRegisters[value]! : homeOf(value);
  }

  load(value: number, encoding: number): void {
    const { state } = this;
    const bit = 1 << encoding;
    this.locked |= bit;
    if ((state.registersOf[value]! & bit) !== 0) return;
    const register = this.kind * 32 + encoding;
    const source = this.sourceOf(value);
    this.displaceAll(bit);
    if (source >= firstSlot) state.saved[value] = 1;
    this.log.add(value, source, register);
    state.put(register, value);
    this.filled |= bit;
  }

  store(value: number): void {
    const source = this.sourceOf(value);
    if (source >= firstSlot || this.state.saved[value] === 1) return;
    this.log.add(value, source, homeOf(value));
    this.state.saved[value] = 1;
  }

  displaceAll(registers: number): void {
    const { state, kind } = this;
    for (let rest = registers & state.occupied[kind]!; rest !== 0; rest &= rest - 1) {
      const register = kind * 32 + lowestOf(rest);
      const value = state.values[register]!;
      state.remove(register);
      if ((this.filled & rest & -rest) === 0) {
        this.lostRegisters[value] = register;
        this.lostAt[value] = this.instruction;
      }
      const isVariable = this.fn.valueKinds[value] === ValueKind.variable;
      if (isVariable && state.registersOf[value] === 0) this.displaced[this.displacedCount++] = value;
    }
  }

  private rehouseDisplaced(): void {
    const { policy, state } = this;
    this.sortDisplaced();
    for (let i = 0; i < this.displacedCount; i++) {
      const value = this.displaced[i]!;
      if (state.registersOf[value] !== 0 || !policy.livesAfterInstruction(value)) continue;
      const allowed = this.allocatable[this.kind]! & ~(this.locked | this.written);
      const encoding = allowed !== 0 && this.sourceOf(value) < firstSlot ? policy.chooseRefuge(value, allowed) : -1;
      if (encoding >= 0) this.load(value, encoding);
      else this.store(value);
    }
  }

  /** The value that is needed soonest chooses first. */
  private sortDisplaced(): void {
    const { displaced, policy } = this;
    for (let i = 1; i < this.displacedCount; i++) {
      const value = displaced[i]!;
      const score = policy.evictionScore(value);
      let at = i;
      for (; at > 0 && policy.evictionScore(displaced[at - 1]!) > score; at--) displaced[at] = displaced[at - 1]!;
      displaced[at] = value;
    }
  }
}
