/**
 * Meets the constraints of one instruction, given what the registers hold before it. Both allocators sweep the code with
 * this, and differ in their `Policy` and in what they do between blocks. The most constrained operands go first.
 */
import { grown } from "../machine/arrays.ts";
import { InstructionFlag, type MachineFunction, Rule, ruleShift, ValueKind } from "../machine/machine-function.ts";
import { countOf, firstSlot, lowestOf, RegisterClass } from "../machine/registers.ts";
import type { Allocation } from "./allocation.ts";
import type { Lifetimes } from "./lifetimes.ts";
import { homeOf, type MoveLog } from "./move-log.ts";
import type { RegisterState } from "./register-state.ts";
import { type Policy, Shuffle } from "./shuffle.ts";
import type { Workspace } from "./workspace.ts";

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
  private readonly shuffle: Shuffle;
  private readonly allocatable: Int32Array;
  private readonly calleeSaved: Int32Array;

  /** The instruction's operands of the class in hand, and their rules. */
  private operands = new Int32Array(64);
  private rules = new Int32Array(64);
  private count = 0;
  private kind = 0;
  /** The registers of late uses. */
  private kept = 0;

  constructor(workspace: Workspace, policy: Policy) {
    this.fn = workspace.fn;
    this.state = workspace.state;
    this.log = workspace.log;
    this.lifetimes = workspace.lifetimes;
    this.allocation = workspace.allocation;
    this.allocatable = workspace.allocatable;
    this.calleeSaved = workspace.calleeSaved;
    this.policy = policy;
    this.shuffle = new Shuffle(workspace, policy);
  }

  reset(): void {
    this.shuffle.reset();
  }

  /** The holders of the integer registers `vacated` are given new ones first. */
  place(instruction: number, isTerminator: boolean, vacated: number): void {
    const { fn, log } = this;
    const start = fn.operandStarts[instruction]!;
    const end = fn.operandStarts[instruction + 1]!;
    if (end - start > this.rules.length) {
      this.operands = grown(this.operands, end - start);
      this.rules = grown(this.rules, end - start);
    }
    log.instructionStarts[instruction] = log.count;
    let classes = 0;
    for (let operand = start; operand < end; operand++) classes |= 1 << fn.valueClasses[fn.operandValues[operand]!]!;
    for (let kind = 0; kind < 2; kind++) {
      let clobbers = fn.clobbers[2 * instruction + kind]!;
      // The unwinder restores only what is callee-saved, whatever the callee's own convention.
      if ((fn.flags[instruction]! & InstructionFlag.invoke) !== 0)
        clobbers |= this.allocatable[kind]! & ~this.calleeSaved[kind]!;
      this.allocation.usedRegisters[kind]! |= clobbers;
      const leaving = kind === RegisterClass.integer ? vacated : 0;
      if ((classes & (1 << kind)) === 0 && ((clobbers | leaving) & this.state.occupied[kind]!) === 0) continue;
      this.kind = kind;
      this.shuffle.begin(instruction, kind, clobbers);
      if (leaving !== 0) this.shuffle.displaceAll(leaving);
      this.placeClass(start, end, isTerminator ? -1 : instruction + 1);
    }
    log.instructionEnds[instruction] = log.count;
  }

  private placeClass(start: number, end: number, next: number): void {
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
    this.kept = 0;
    if ((present & ((1 << Rule.fixed) | (1 << (Rule.fixed + defineShift)))) !== 0) this.placeFixed();
    const fixed = this.shuffle.locked;
    if ((present & reuseBits) !== 0) this.tieUses(start);
    const reluctant = this.placeRegisterUses();
    if ((present & reuseBits) !== 0) this.placeTied(fixed, reluctant);
    if (early > 0) this.placeEarlyDefinitions(reluctant);
    if ((present & (useAnyBit | useStackBit)) !== 0) this.placeMemoryUses();
    const released = this.releaseDyingValues();
    if ((present & ((1 << (Rule.register + defineShift)) | (1 << (Rule.stack + defineShift)))) !== 0)
      this.placeDefinitions(released);
    this.shuffle.finish();
    this.enterDefinitions(next);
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
        this.shuffle.load(this.valueAt(i), encoding);
        continue;
      }
      this.shuffle.written |= 1 << encoding;
      if ((rule & Rule.throughout) === 0) continue;
      this.shuffle.displaceAll(1 << encoding);
      this.shuffle.locked |= 1 << encoding;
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
        this.log.add(value, this.shuffle.sourceOf(value), homeOf(result));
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
      const barred =
        (rules[i]! & Rule.throughout) !== 0 ? this.shuffle.locked | this.shuffle.written : this.shuffle.locked;
      this.shuffle.load(value, this.shuffle.choose(value, barred, reluctant, 0));
      this.useInPlace(i);
    }
    return reluctant;
  }

  private useInPlace(index: number): boolean {
    const isLate = (this.rules[index]! & Rule.throughout) !== 0;
    const registers = this.state.registersOf[this.valueAt(index)]! & (isLate ? ~this.shuffle.written : -1);
    if (registers === 0) return false;
    const shared = registers & this.shuffle.locked;
    const encoding = lowestOf(shared !== 0 ? shared : registers);
    this.setRegister(index, encoding);
    this.shuffle.locked |= 1 << encoding;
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
      const barred = this.shuffle.written | this.kept | fixed;
      const own = state.registersOf[value]! & ~barred;
      const wanted = own & policy.preferredRegister(result);
      const free = this.allocatable[this.kind]! & ~(state.occupied[this.kind]! | barred | this.shuffle.locked);
      const isSpare = (own & (own - 1)) !== 0 || !policy.livesAfterInstruction(value);
      let encoding: number;
      // If the result wants this very register, it is the input that moves away.
      if (wanted !== 0 && (isSpare || free !== 0)) encoding = lowestOf(wanted);
      else if (own !== 0 && isSpare) encoding = lowestOf(own);
      else encoding = this.shuffle.choose(result, barred | (this.shuffle.locked & ~own), reluctant & ~own, 0);
      this.shuffle.load(value, encoding);
      this.shuffle.written |= 1 << encoding;
      this.setRegister(i, encoding);
      this.setRegister(rule >> ruleShift, encoding);
    }
  }

  private placeEarlyDefinitions(reluctant: number): void {
    for (let i = 0; i < this.count; i++) {
      if (this.rules[i] !== (Rule.definition | Rule.register | Rule.throughout)) continue;
      const encoding = this.shuffle.choose(this.valueAt(i), this.shuffle.locked | this.shuffle.written, reluctant, 0);
      this.shuffle.displaceAll(1 << encoding);
      this.shuffle.locked |= 1 << encoding;
      this.shuffle.written |= 1 << encoding;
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
        (!isLate || countOf(this.allocatable[kind]! & ~(this.shuffle.written | this.kept)) > definitions)
      ) {
        if (this.useInPlace(i)) continue;
        const barred = isLate ? this.shuffle.locked | this.shuffle.written : this.shuffle.locked;
        const allowed = this.allocatable[kind]! & ~barred;
        const canMove = (allowed & ~this.state.occupied[kind]!) !== 0 && this.shuffle.sourceOf(value) < firstSlot;
        if (canMove || (isConstant && allowed !== 0)) {
          this.shuffle.load(value, this.shuffle.choose(value, barred, 0, 0));
          this.useInPlace(i);
          continue;
        }
      }
      if (!isConstant) this.shuffle.store(value);
      else if (!this.isInSlotAlready(value, i)) this.log.add(value, this.shuffle.sourceOf(value), homeOf(value));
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
        const encoding = this.shuffle.choose(this.valueAt(i), this.shuffle.written | this.kept, 0, released);
        this.shuffle.written |= 1 << encoding;
        this.setRegister(i, encoding);
      }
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
}
