/**
 * What the rules of instruction selection share: the machine value of each low value, and operands made from them.
 *
 * Selection is one forward sweep in which every low instruction gets code. When optimising, a rule may look through its
 * operands and compute them again in its own instruction. What that leaves unused is removed afterwards, so no rule
 * has to know whether another user still needs a value. Otherwise a rule can only take back the latest instruction.
 */
import { IrError } from "@wyrm/ir-core";
import type { LowFunction, LowValue } from "../../low/function.ts";
import { Access, Op } from "../../low/opcodes.ts";
import type { Signature } from "../../low/signature.ts";
import { isInteger, type LowType, Ty, typeBytes } from "../../low/types.ts";
import { filled } from "../../machine/arrays.ts";
import { Rule as OperandRule } from "../../machine/machine-function.ts";
import { RegisterClass } from "../../machine/registers.ts";
import type { ObjectSymbol } from "../../object/symbols.ts";
import { type CallLayout, layOutCall } from "../abi.ts";
import type { Assembler } from "../encoding/assembler.ts";
import { Frame } from "../frame.ts";
import { Base, ConstantKind, REMOVABLE } from "../instructions.ts";
import { refuseSignature } from "../refusals.ts";
import { constantPoolEntry } from "../symbol-operands.ts";
import { matchAddress } from "./addresses.ts";
import { InstructionBuilder, NO_VALUE, type RmOperand, type Value } from "./instruction-builder.ts";

/** Gives the instruction's machine value, or `NO_VALUE`. */
export type Rule = (s: Selection, id: LowValue) => Value;

export class Selection extends InstructionBuilder {
  readonly asm: Assembler;
  readonly optimize: boolean;
  low!: LowFunction;
  frame!: Frame;
  /** By low value. */
  values = new Int32Array(1024);
  /** By low value, when optimising: 1 if an edge carries it. */
  isCarried = new Uint8Array(1024);
  /** By `Param`, when optimising: the latest carried value that adds an immediate to it, or -1. */
  steps = new Int32Array(1024);
  block = 0;
  /** No load from before this instruction may be moved to the current one. */
  lastEffect = 0;
  /** Whether the block has its terminator, which a tail call gives it early. */
  isBlockEnded = false;

  /** While there are `flagsEnd` instructions, `flagsCondition` holds just if the truth value `flagsOwner` is 1. */
  flagsOwner: LowValue = -1;
  flagsCondition = 0;
  flagsEnd = 0;
  /** The latest division, and the one of its two results that it did not ask for. */
  lastDivision: LowValue = -1;
  otherDivisionResult: Value = NO_VALUE;

  /** The pointer that the function must also return, and the slot where `va_arg` finds the argument registers. */
  structReturn: Value = NO_VALUE;
  registerSaveSlot = 0;
  /** Pairs of a register that may hold an unnamed argument and its value on entry. */
  unnamedArguments: number[] = [];

  private readonly recentConstants = new Int32Array(1024);
  private readonly layouts: (CallLayout | undefined)[] = [];
  private readonly symbols: (ObjectSymbol | undefined)[] = [];

  constructor(asm: Assembler, optimize: boolean) {
    super();
    this.asm = asm;
    this.optimize = optimize;
  }

  begin(low: LowFunction): void {
    this.low = low;
    this.frame = new Frame(low, this.layoutOf(low.signature));
    this.values = filled(this.values, low.count, NO_VALUE);
    this.lastDivision = -1;
    if (this.optimize) this.steps = filled(this.steps, low.count, -1);
    this.machine.reset();
    this.machine.callsSetjmp = low.callsReturnsTwice;
  }

  layoutOf(signature: Signature): CallLayout {
    let layout = this.layouts[signature.id];
    if (layout === undefined) {
      refuseSignature(this.low.source, signature);
      layout = layOutCall(signature);
      while (this.layouts.length < signature.id) this.layouts.push(undefined);
      this.layouts[signature.id] = layout;
    }
    return layout;
  }

  /** The symbol of a `Symbol` or `ThreadLocal`. */
  symbolOf(id: LowValue): ObjectSymbol {
    const index = this.low.imm2[id]!;
    let symbol = this.symbols[index];
    if (symbol === undefined) {
      const source = this.low.symbols[index]!;
      symbol = typeof source === "string" ? this.asm.symbols.named(source) : this.asm.symbols.of(source);
      while (this.symbols.length < index) this.symbols.push(undefined);
      this.symbols[index] = symbol;
    }
    return symbol;
  }

  /** It adds no instruction, so it may come between one that sets the flags and one that reads them. */
  value(id: LowValue): Value {
    const value = this.values[id]!;
    if (value !== NO_VALUE) return value;
    this.values[id] = this.optimize ? this.sharedConstantFor(id) : this.constantFor(id);
    return this.values[id]!;
  }

  /** The values of the first and second operands. */
  left(id: LowValue): Value {
    return this.value(this.low.a[id]!);
  }

  right(id: LowValue): Value {
    return this.value(this.low.b[id]!);
  }

  /** Whether it is an integer that an instruction can hold. Then `low.imm` has it. */
  isImmediate(id: LowValue): boolean {
    return this.low.isSmallConst(id) && isInteger(this.low.type[id]!);
  }

  isNumber(id: LowValue, number: number): boolean {
    return this.low.imm[id] === number && this.isImmediate(id);
  }

  /**
   * The next value of the loop counter `id`, if this block has already computed it, or -1. Using that instead lets the
   * two share a register.
   */
  stepOf(id: LowValue): LowValue {
    return this.optimize && this.steps[id]! >= this.low.blockStart[this.block]! ? this.steps[id]! : -1;
  }

  /** Whether it is an `op` whose only user may compute it instead. */
  isAbsorbable(id: LowValue, op: number): boolean {
    return this.optimize && this.low.op[id] === op && this.low.uses[id] === 1;
  }

  /** Removes the one instruction that computes `id`, if it is the latest. Its only user must then do its work. */
  takeBack(id: LowValue): boolean {
    const { machine, values } = this;
    if (values[id] === NO_VALUE) return true;
    if (this.low.uses[id] !== 1 || !this.isLatest(id)) return false;
    machine.operandCount = machine.operandStarts[--machine.instructionCount]!;
    values[id] = NO_VALUE;
    return true;
  }

  private isLatest(id: LowValue): boolean {
    const { machine } = this;
    const last = machine.instructionCount - 1;
    if (last < machine.blockStarts[this.block]! || (machine.opcodes[last]! & REMOVABLE) === 0) return false;
    const first = machine.operandStarts[last]!;
    const isDefinition = first < machine.operandCount && (machine.operandRules[first]! & OperandRule.definition) !== 0;
    return isDefinition && machine.operandValues[first] === this.values[id];
  }

  /** Whether an instruction that reads a `type` may read the memory that `id` loads. */
  isFoldableLoad(id: LowValue, type: LowType): boolean {
    const { low } = this;
    if (id <= this.lastEffect || low.op[id] !== Op.Load || low.uses[id] !== 1) return false;
    if (!this.optimize && !this.isLatest(id)) return false;
    const bytes = typeBytes[type]!;
    return typeBytes[low.type[id]!]! >= bytes && (bytes < 16 || (low.imm2[id]! & Access.Aligned16) !== 0);
  }

  /** The operand for an instruction that reads a `type` from a register or from memory. */
  operand(id: LowValue, type: LowType): RmOperand {
    const { low } = this;
    const op = low.op[id]!;
    if (op === Op.Load && this.isFoldableLoad(id, type) && (this.optimize || this.takeBack(id)))
      return this.addressOf(id);
    if (op === Op.WideConst || (op === Op.Const && !isInteger(low.type[id]!))) {
      const words =
        op === Op.WideConst
          ? low.pool.subarray(low.imm[id]!, low.imm[id]! + 4)
          : [low.imm[id]!, low.imm2[id]!].slice(0, low.type[id] === Ty.F32 ? 1 : 2);
      return this.inPool(words);
    }
    return op <= Op.Slot ? this.inRegister(this.value(id)) : this.anywhere(this.value(id));
  }

  inPool(words: ArrayLike<number>): RmOperand {
    return this.at(Base.symbol, constantPoolEntry(this.asm, words).id, 0);
  }

  address(pointer: LowValue, offset = 0): RmOperand {
    return matchAddress(this, pointer, offset);
  }

  /** What a `Load` or `Store` accesses. */
  addressOf(access: LowValue): RmOperand {
    return matchAddress(this, this.low.a[access]!, this.low.imm[access]!);
  }

  /** Notes that the latest instruction left the truth value `id` in the flags. */
  noteFlags(id: LowValue, condition: number): void {
    this.flagsOwner = id;
    this.flagsCondition = condition;
    this.flagsEnd = this.machine.instructionCount;
  }

  /** Equal constants get one value, so that a loop keeps them in one register. A collision only loses that. */
  private sharedConstantFor(id: LowValue): Value {
    const { op, type, imm, imm2, count } = this.low;
    const hash =
      Math.imul(Math.imul(imm2[id]!, 65599) + imm[id]! + (op[id]! << 20) + (type[id]! << 16), 0x9e3779b1) >>> 22;
    const seen = this.recentConstants[hash]!;
    const isEqual = op[seen] === op[id] && type[seen] === type[id] && imm[seen] === imm[id] && imm2[seen] === imm2[id];
    if (isEqual && seen < count && this.values[seen] !== NO_VALUE) return this.values[seen]!;
    this.recentConstants[hash] = id;
    return this.constantFor(id);
  }

  private constantFor(id: LowValue): Value {
    const { low } = this;
    switch (low.op[id]) {
      case Op.Const:
        return this.newConstant(low.type[id]!, low.imm[id]!, low.imm2[id]!);
      case Op.WideConst:
        return this.machine.newConstant(RegisterClass.float, 16, true, ConstantKind.wide, low.imm[id]!);
      case Op.Symbol:
        return this.newAddress(Base.symbol, this.symbolOf(id).id, low.imm[id]!);
      case Op.Slot:
        return this.newAddress(Base.slot, low.imm2[id]!, low.imm[id]!);
      default:
        throw new IrError("internal", null, `low value ${id} of ${low.source.name} is used before it is selected`);
    }
  }
}
