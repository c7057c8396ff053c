/**
 * Meets the constraints of one instruction, given what the registers hold before it. Both allocators sweep the code with
 * this, and differ in their `Policy` and in what they do between blocks.
 *
 * The most constrained operands go first. A value that loses its last register is displaced: it can still be read from
 * there, since the moves before an instruction happen all at once. At the end, each displaced value that lives on gets
 * another register or is stored.
 */
import { IrError } from "@wyrm/ir-core";
import { filled, grown } from "../machine/arrays.ts";
import { InstructionFlag, type MachineFunction, Rule, ruleShift, ValueKind } from "../machine/machine-function.ts";
import { countOf, firstSlot, lowestOf } from "../machine/registers.ts";
import type { Allocation } from "./allocation.ts";
import type { Lifetimes } from "./lifetimes.ts";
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

/** Marks a use whose register is also that of a definition. */
const tiedUse = 6;
const useAnyBit = 1 << Rule.any;
const useStackBit = 1 << Rule.stack;
const defineShift = Rule.definition;
const reuseBits = ((1 << Rule.reuse) | (1 << Rule.reuseEither)) << defineShift;
const kindMask = Rule.constraintMask | Rule.definition;

export class OperandPlacer {
  private readonly fn: MachineFunction;
  private readonly state: RegisterState;
  private readonly log: MoveLog;
  private readonly lifetimes: Lifetimes;
  private readonly allocation: Allocation;
  private readonly policy: Policy;
  private readonly allocatable: Int32Array;
  private readonly calleeSaved: Int32Array;

  /** The instruction's operands of the class in hand, and their rules. */
  private operands = new Int32Array(64);
  private rules = new Int32Array(64);
  private count = 0;
  private instruction = 0;
  private kind = 0;
  /** Registers that an operand has on entry to the instruction. */
  private locked = 0;
  /** Those of late uses. */
  private kept = 0;
  /** Those that are clobbered or defined. */
  private written = 0;
  /** Those that the moves before the instruction fill. */
  private filled = 0;
  private displaced = new Int32Array(256);
  private displacedCount = 0;
  /** By value: a register that it has lost, if `lostAt` is the instruction in hand. */
  private lostRegisters = new Uint8Array(256);
  private lostAt = new Int32Array(256);

  constructor(workspace: Workspace, policy: Policy) {
    this.fn = workspace.fn;
    this.state = workspace.state;
    this.log = workspace.log;
    this.lifetimes = workspace.lifetimes;
    this.allocation = workspace.allocation;
    this.allocatable = workspace.allocatable;
    this.calleeSaved = workspace.calleeSaved;
    this.policy = policy;
  }

  reset(): void {
    this.lostRegisters = grown(this.lostRegisters, this.fn.valueCount);
    this.lostAt = filled(this.lostAt, this.fn.valueCount, -1);
  }

  place(instruction: number, isTerminator: boolean): void {
    const { fn, log } = this;
    const start = fn.operandStarts[instruction]!;
    const end = fn.operandStarts[instruction + 1]!;
    if (end - start > this.rules.length) {
      this.operands = grown(this.operands, end - start);
      this.rules = grown(this.rules, end - start);
    }
    this.instruction = instruction;
    log.instructionStarts[instruction] = log.count;
    let classes = 0;
    for (let operand = start; operand < end; operand++) classes |= 1 << fn.valueClasses[fn.operandValues[operand]!]!;
    for (let kind = 0; kind < 2; kind++) {
      let clobbers = fn.clobbers[2 * instruction + kind]!;
      // The unwinder restores only what is callee-saved, whatever the callee's own convention.
      if ((fn.flags[instruction]! & InstructionFlag.invoke) !== 0)
        clobbers |= this.allocatable[kind]! & ~this.calleeSaved[kind]!;
      this.allocation.usedRegisters[kind]! |= clobbers;
      if ((classes & (1 << kind)) === 0 && (clobbers & this.state.occupied[kind]!) === 0) continue;
      this.kind = kind;
      this.placeClass(start, end, clobbers, isTerminator ? -1 : instruction + 1);
    }
    log.instructionEnds[instruction] = log.count;
  }

  private placeClass(start: number, end: number, clobbers: number, next: number): void {
    const { operands, rules, kind } = this;
    const { operandValues, operandRules, valueClasses } = this.fn;
    let count = 0;
    let present = 0;
    let early = 0;
    for (let operand = start; operand < end; operand++) {
      if (valueClasses[operandValues[operand]!] !== kind) continue;
      const rule = operandRules[operand]!;
      operands[count] = operand;
      rules[count++] = rule;
      present |= 1 << (rule & kindMask);
      if ((rule & (kindMask | Rule.throughout)) === (Rule.definition | Rule.throughout)) early++;
    }
    this.count = count;
    this.locked = this.kept = this.filled = this.displacedCount = 0;
    this.written = clobbers;
    if ((present & ((1 << Rule.fixed) | (1 << (Rule.fixed + defineShift)))) !== 0) this.placeFixed();
    const fixed = this.locked;
    if ((present & reuseBits) !== 0) this.tieUses(start);
    const reluctant = this.placeRegisterUses();
    if ((present & reuseBits) !== 0) this.placeTied(fixed, reluctant);
    if (early > 0) this.placeEarlyDefinitions(reluctant);
    if ((present & (useAnyBit | useStackBit)) !== 0) this.placeMemoryUses();
    const released = this.releaseDyingValues();
    if ((present & ((1 << (Rule.register + defineShift)) | (1 << (Rule.stack + defineShift)))) !== 0)
      this.placeDefinitions(released);
    this.displaceAll(this.written);
    if (this.displacedCount > 0) this.rehouseDisplaced();
    this.enterDefinitions(next);
    this.allocation.usedRegisters[kind]! |= this.written | this.filled;
  }

  private valueAt(index: number): number {
    return this.fn.operandValues[this.operands[index]!]!;
  }

  private setRegister(index: number, encoding: number): void {
    this.allocation.places[this.operands[index]!] = this.kind * 32 + encoding;
  }

  private setHome(index: number, value: number): void {
    this.allocation.places[this.operands[index]!] = homeOf(value);
    this.log.slotOperands.push(this.operands[index]!);
    this.log.spill(value);
  }

  private placeFixed(): void {
    for (let i = 0; i < this.count; i++) {
      const rule = this.rules[i]!;
      if ((rule & Rule.constraintMask) !== Rule.fixed) continue;
      const encoding = (rule >> ruleShift) & 31;
      this.setRegister(i, encoding);
      if ((rule & Rule.definition) === 0) {
        this.load(this.valueAt(i), encoding);
        continue;
      }
      this.written |= 1 << encoding;
      if ((rule & Rule.throughout) === 0) continue;
      this.displaceAll(1 << encoding);
      this.locked |= 1 << encoding;
    }
  }

  /** Points each reused use at its definition, and settles which way round an operation that commutes goes. */
  private tieUses(start: number): void {
    const { rules, operands } = this;
    for (let i = 0; i < this.count; i++) {
      const rule = rules[i]!;
      const constraint = rule & Rule.constraintMask;
      if (constraint !== Rule.reuse && constraint !== Rule.reuseEither) continue;
      const operand = start + (rule >> ruleShift);
      let input = Math.min(rule >> ruleShift, this.count - 1);
      while (operands[input] !== operand) input--;
      if (constraint === Rule.reuseEither && this.costOfReusing(input + 1, i) < this.costOfReusing(input, i)) {
        rules[input] = rules[input + 1]!;
        input++;
      } else if ((rules[input]! & Rule.constraintMask) === Rule.stack) {
        const value = this.valueAt(input);
        const result = this.valueAt(i);
        const { valueSizes } = this.fn;
        valueSizes[result] = Math.max(valueSizes[result]!, valueSizes[value]!);
        this.log.add(value, this.sourceOf(value), homeOf(result));
        this.setHome(input, result);
        this.setHome(i, result);
        rules[input] = Rule.constraintMask;
        continue;
      }
      rules[input] = tiedUse | (i << ruleShift);
    }
  }

  private costOfReusing(input: number, definition: number): number {
    const value = this.valueAt(input);
    const registers = this.state.registersOf[value]!;
    if (registers === 0) return this.fn.valueKinds[value] === ValueKind.variable ? 3 : 2;
    if (this.policy.livesAfterInstruction(value)) return 4;
    return (registers & this.policy.preferredRegister(this.valueAt(definition))) !== 0 ? 0 : 1;
  }

  /** Gives the registers of inputs that are not placed yet, which others should leave alone if they can. */
  private placeRegisterUses(): number {
    const { rules, count } = this;
    const { registersOf } = this.state;
    let reluctant = 0;
    let missing = 0;
    for (let i = 0; i < count; i++) {
      const rule = rules[i]!;
      if ((rule & kindMask) === Rule.register) {
        if (!this.useInPlace(i)) missing++;
      } else if ((rule & kindMask) === Rule.any || (rule & kindMask) === tiedUse)
        reluctant |= registersOf[this.valueAt(i)]!;
    }
    for (let i = 0; missing > 0 && i < count; i++) {
      if ((rules[i]! & kindMask) !== Rule.register || this.useInPlace(i)) continue;
      const value = this.valueAt(i);
      const barred = (rules[i]! & Rule.throughout) !== 0 ? this.locked | this.written : this.locked;
      this.load(value, this.choose(value, barred, reluctant, 0));
      this.useInPlace(i);
    }
    return reluctant;
  }

  private useInPlace(index: number): boolean {
    const isLate = (this.rules[index]! & Rule.throughout) !== 0;
    const registers = this.state.registersOf[this.valueAt(index)]! & (isLate ? ~this.written : -1);
    if (registers === 0) return false;
    const shared = registers & this.locked;
    const encoding = lowestOf(shared !== 0 ? shared : registers);
    this.setRegister(index, encoding);
    this.locked |= 1 << encoding;
    if (isLate) this.kept |= 1 << encoding;
    return true;
  }

  private placeTied(fixed: number, reluctant: number): void {
    const { policy, state } = this;
    for (let i = 0; i < this.count; i++) {
      const rule = this.rules[i]!;
      if ((rule & kindMask) !== tiedUse) continue;
      const value = this.valueAt(i);
      const result = this.valueAt(rule >> ruleShift);
      const barred = this.written | this.kept | fixed;
      const own = state.registersOf[value]! & ~barred;
      const wanted = own & policy.preferredRegister(result);
      const free = this.allocatable[this.kind]! & ~(state.occupied[this.kind]! | barred | this.locked);
      const isSpare = (own & (own - 1)) !== 0 || !policy.livesAfterInstruction(value);
      let encoding: number;
      // If the result wants this very register, it is the input that moves away.
      if (wanted !== 0 && (isSpare || free !== 0)) encoding = lowestOf(wanted);
      else if (own !== 0 && isSpare) encoding = lowestOf(own);
      else encoding = this.choose(result, barred | (this.locked & ~own), reluctant & ~own, 0);
      this.load(value, encoding);
      this.written |= 1 << encoding;
      this.setRegister(i, encoding);
      this.setRegister(rule >> ruleShift, encoding);
    }
  }

  private placeEarlyDefinitions(reluctant: number): void {
    for (let i = 0; i < this.count; i++) {
      if (this.rules[i] !== (Rule.definition | Rule.register | Rule.throughout)) continue;
      const encoding = this.choose(this.valueAt(i), this.locked | this.written, reluctant, 0);
      this.displaceAll(1 << encoding);
      this.locked |= 1 << encoding;
      this.written |= 1 << encoding;
      this.setRegister(i, encoding);
    }
  }

  private placeMemoryUses(): void {
    const { rules, count, kind } = this;
    let definitions = 0;
    for (let i = 0; i < count; i++) if (rules[i] === (Rule.definition | Rule.register)) definitions++;
    for (let i = 0; i < count; i++) {
      const rule = rules[i]!;
      if ((rule & kindMask) !== Rule.any && (rule & kindMask) !== Rule.stack) continue;
      const value = this.valueAt(i);
      const isLate = (rule & Rule.throughout) !== 0;
      const isConstant = this.fn.valueKinds[value] !== ValueKind.variable;
      // Late uses must leave registers for the definitions.
      if (
        (rule & kindMask) === Rule.any &&
        (!isLate || countOf(this.allocatable[kind]! & ~(this.written | this.kept)) > definitions)
      ) {
        if (this.useInPlace(i)) continue;
        const barred = isLate ? this.locked | this.written : this.locked;
        const allowed = this.allocatable[kind]! & ~barred;
        const canMove = (allowed & ~this.state.occupied[kind]!) !== 0 && this.sourceOf(value) < firstSlot;
        if (canMove || (isConstant && allowed !== 0)) {
          this.load(value, this.choose(value, barred, 0, 0));
          this.useInPlace(i);
          continue;
        }
      }
      if (!isConstant) this.store(value);
      else if (!this.isInSlotAlready(value, i)) this.log.add(value, this.sourceOf(value), homeOf(value));
      this.setHome(i, value);
    }
  }

  private isInSlotAlready(constant: number, before: number): boolean {
    for (let i = 0; i < before; i++) {
      const constraint = this.rules[i]! & kindMask;
      const isPlaced = constraint === Rule.any || constraint === Rule.stack;
      if (isPlaced && this.allocation.places[this.operands[i]!] === homeOf(constant)) return true;
    }
    return false;
  }

  /** Gives the registers of the first input that dies. */
  private releaseDyingValues(): number {
    let released = 0;
    for (let i = 0; i < this.count; i++) {
      if ((this.rules[i]! & Rule.definition) !== 0) continue;
      const value = this.valueAt(i);
      const registers = this.state.registersOf[value]!;
      if (registers === 0 || this.policy.livesAfterInstruction(value)) continue;
      this.state.registersOf[value] = 0;
      this.state.occupied[this.kind]! &= ~registers;
      if (released === 0) released = registers;
    }
    return released;
  }

  private placeDefinitions(released: number): void {
    for (let i = 0; i < this.count; i++) {
      const rule = this.rules[i]!;
      if (rule === (Rule.definition | Rule.stack)) this.setHome(i, this.valueAt(i));
      else if (rule === (Rule.definition | Rule.register)) {
        const encoding = this.choose(this.valueAt(i), this.written | this.kept, 0, released);
        this.written |= 1 << encoding;
        this.setRegister(i, encoding);
      }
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

  private enterDefinitions(next: number): void {
    const { state, log } = this;
    for (let i = 0; i < this.count; i++) {
      if ((this.rules[i]! & Rule.definition) === 0) continue;
      const value = this.valueAt(i);
      const place = this.allocation.places[this.operands[i]!]!;
      if (place >= firstSlot || this.lifetimes.useCounts[value] === 0) continue;
      state.put(place, value);
      state.saved[value] = 0;
      log.definitionRegisters[value] = place;
      log.afterDefinitions[value] = next;
    }
  }

  /** A register outside `barred`: a free one if there is any, or else that of the value that is missed least. */
  private choose(value: number, barred: number, reluctant: number, released: number): number {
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
  private sourceOf(value: number): number {
    const registers = this.state.registersOf[value]! & ~this.filled;
    if (registers !== 0) return this.kind * 32 + lowestOf(registers);
    return this.lostAt[value] === this.instruction ? this.lostRegisters[value]! : homeOf(value);
  }

  private load(value: number, encoding: number): void {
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

  private store(value: number): void {
    const source = this.sourceOf(value);
    if (source >= firstSlot || this.state.saved[value] === 1) return;
    this.log.add(value, source, homeOf(value));
    this.state.saved[value] = 1;
  }

  private displaceAll(registers: number): void {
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
}
