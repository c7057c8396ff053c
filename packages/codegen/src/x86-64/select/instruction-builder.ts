/** Appends machine instructions by shape. It knows x86-64's operand rules, and nothing of low IR but its types. */
import { isInteger, type LowType, Ty } from "../../low/types.ts";
import { MachineFunction } from "../../machine/machine-function.ts";
import { RegisterClass } from "../../machine/registers.ts";
import { Base, ConstantKind, opcodeOf, Shape } from "../instructions.ts";

/** A machine value. */
export type Value = number;
export const NO_VALUE = -1;

/** How an r/m operand that is a value may be placed. */
const Placement = { anywhere: 0, register: 1, stack: 2 } as const;

/** The r/m operand of the next instruction. One object serves them all, so make it last. */
export class RmOperand {
  base: number = Base.none;
  /** The operand itself, or the base register. */
  value: Value = NO_VALUE;
  placement: number = Placement.anywhere;
  index: Value = NO_VALUE;
  scale = 0;
  displacement = 0;
  reference = 0;
}

/** By type. An `F80` lives in a vector register or a slot, and visits the x87 stack only to be computed with. */
const valueSizes = [0, 4, 4, 4, 8, 4, 8, 16, 16, 16, 16, 16, 16, 16, 16];

export class InstructionBuilder {
  readonly machine = new MachineFunction();
  /** `REMOVABLE` or 0, for the instructions that are added next. */
  removable = 0;
  protected readonly rm = new RmOperand();

  newValue(type: LowType): Value {
    return this.machine.newValue(isInteger(type) ? RegisterClass.integer : RegisterClass.float, valueSizes[type]!);
  }

  /** An integer, `F32` or `F64` with these halves. */
  newConstant(type: LowType, low: number, high: number): Value {
    const size = valueSizes[type]!;
    const kind = isInteger(type) ? RegisterClass.integer : RegisterClass.float;
    return this.machine.newConstant(kind, size, true, ConstantKind.bits, low, size === 8 ? high : 0);
  }

  newAddress(base: number, reference: number, displacement: number): Value {
    return this.machine.newConstant(
      RegisterClass.integer,
      8,
      false,
      ConstantKind.address,
      base,
      reference,
      displacement,
    );
  }

  /** An address that needs no value. */
  at(base: number, reference: number, displacement: number): RmOperand {
    const { rm } = this;
    rm.base = base;
    rm.reference = reference;
    rm.displacement = displacement;
    rm.scale = 0;
    return rm;
  }

  atValue(pointer: Value, displacement: number): RmOperand {
    this.rm.value = pointer;
    return this.at(Base.register, 0, displacement);
  }

  /** `base + index * scale`. */
  indexed(base: Value, index: Value, scale: number): RmOperand {
    const rm = this.atValue(base, 0);
    rm.index = index;
    rm.scale = scale;
    return rm;
  }

  anywhere(value: Value): RmOperand {
    return this.placed(value, Placement.anywhere);
  }

  inRegister(value: Value): RmOperand {
    return this.placed(value, Placement.register);
  }

  onStack(value: Value): RmOperand {
    return this.placed(value, Placement.stack);
  }

  /** Starts an instruction that has no r/m operand. */
  start(shape: number, form = 0, immediate = 0, extra = 0): void {
    this.machine.add(opcodeOf(shape, form, 0, 0) | this.removable, 0, 0, immediate, extra);
  }

  /** Starts an instruction. `useRm` must follow the operands that the shape has before `rm`. */
  startWith(shape: number, form: number, rm: RmOperand, immediate = 0, extra = 0): void {
    const opcode = opcodeOf(shape, form, rm.base, rm.scale) | this.removable;
    this.machine.add(opcode, rm.displacement, rm.reference, immediate, extra);
  }

  useRm(rm: RmOperand): void {
    const { machine } = this;
    if (rm.base === Base.value) {
      if (rm.placement === Placement.anywhere) machine.useAny(rm.value);
      else if (rm.placement === Placement.register) machine.use(rm.value);
      else machine.useStack(rm.value);
      return;
    }
    if (rm.base === Base.register) machine.use(rm.value);
    if (rm.scale !== 0) machine.use(rm.index);
  }

  define(type: LowType): Value {
    const result = this.newValue(type);
    this.machine.define(result);
    return result;
  }

  defineFixed(type: LowType, register: number): Value {
    const result = this.newValue(type);
    this.machine.defineFixed(result, register);
    return result;
  }

  /** Defines a result in the register of `input`, and uses that. */
  defineOver(type: LowType, input: Value): Value {
    const result = this.newValue(type);
    this.machine.defineReusing(result, 1);
    this.machine.use(input);
    return result;
  }

  /** Also for the shapes that have the same operands. */
  unary(form: number, type: LowType, rm: RmOperand, immediate = 0, shape: number = Shape.unary): Value {
    this.startWith(shape, form, rm, immediate);
    const result = this.define(type);
    this.useRm(rm);
    return result;
  }

  binary(form: number, type: LowType, left: Value, rm: RmOperand, immediate = 0, shape: number = Shape.binary): Value {
    this.startWith(shape, form, rm, immediate);
    const result = this.defineOver(type, left);
    this.useRm(rm);
    return result;
  }

  commutative(form: number, type: LowType, left: Value, rm: RmOperand, shape: number = Shape.binary, extra = 0): Value {
    this.startWith(shape, form, rm, 0, extra);
    const result = this.newValue(type);
    if (rm.base === Base.value) this.machine.defineReusingEither(result, 1);
    else this.machine.defineReusing(result, 1);
    this.machine.use(left);
    this.useRm(rm);
    return result;
  }

  update(form: number, type: LowType, input: Value, immediate = 0): Value {
    this.start(Shape.update, form, immediate);
    return this.defineOver(type, input);
  }

  compare(form: number, left: Value, rm: RmOperand): void {
    this.startWith(Shape.compare, form, rm);
    this.machine.use(left);
    this.useRm(rm);
  }

  store(form: number, rm: RmOperand, value: Value): void {
    this.startWith(Shape.store, form, rm);
    this.machine.use(value);
    this.useRm(rm);
  }

  single(form: number, rm: RmOperand, immediate = 0): void {
    this.startWith(Shape.single, form, rm, immediate);
    this.useRm(rm);
  }

  /** A truth value from the flags. */
  set(condition: number): Value {
    this.start(Shape.set, 0, 0, condition);
    return this.define(Ty.I8);
  }

  private placed(value: Value, placement: number): RmOperand {
    this.rm.value = value;
    this.rm.placement = placement;
    return this.at(Base.value, 0, 0);
  }
}
