/** Builds operations on machine types. It folds what expansions leave trivial, such as adding a limb that is zero. */
import type { Module } from "@wyrm/ir-core";
import type { LowSymbol, LowValue } from "../low/function.ts";
import { IntCondition, type LowOp, Op, swappedConditions, Trait, traits } from "../low/opcodes.ts";
import { PartFlag } from "../low/signature.ts";
import { partKey, SignatureTable } from "../low/signature-table.ts";
import type { Target } from "../low/target.ts";
import { bitsOf, isInteger, type LowType, Ty, typeBytes } from "../low/types.ts";
import { LowWriter } from "../low/writer.ts";

/** The machine values that together hold one value of the IR. */
export type Parts = readonly LowValue[];

/** Larger offsets stay additions, so that a folded address is always within reach of a relocation. */
const MAX_FOLDED_OFFSET = 1 << 24;

const constantFolds = new Map<LowOp, (x: bigint, y: bigint, bits: number) => bigint>([
  [Op.Add, (x, y) => x + y],
  [Op.Sub, (x, y) => x - y],
  [Op.Mul, (x, y) => x * y],
  [Op.And, (x, y) => x & y],
  [Op.Or, (x, y) => x | y],
  [Op.Xor, (x, y) => x ^ y],
  [Op.Shl, (x, y, bits) => x << (y & BigInt(bits - 1))],
  [Op.LShr, (x, y, bits) => BigInt.asUintN(bits, x) >> (y & BigInt(bits - 1))],
  [Op.AShr, (x, y, bits) => x >> (y & BigInt(bits - 1))],
]);

export class Builder extends LowWriter {
  readonly target: Target;
  readonly pointerType: LowType;
  readonly optimize: boolean;
  readonly signatures = new SignatureTable(this.fn.signatures);
  private readonly module: Module;
  private readonly symbolIndexes = new Map<LowSymbol, number>();
  private scratchSlot = -1;
  private outgoingSlot = -1;

  constructor(module: Module, target: Target, optimize: boolean) {
    super();
    this.module = module;
    this.target = target;
    this.pointerType = target.pointerType;
    this.optimize = optimize;
  }

  override start(...details: Parameters<LowWriter["start"]>): void {
    super.start(...details);
    this.scratchSlot = this.outgoingSlot = -1;
  }

  has(op: LowOp, type: LowType): boolean {
    return this.target.supports(op, type);
  }

  typeOf(value: LowValue): LowType {
    return this.fn.type[value]!;
  }

  /** An integer constant, or a float with these bits. */
  constant(type: LowType, value: number | bigint): LowValue {
    if (typeof value === "bigint") {
      const low = Number(BigInt.asIntN(32, value));
      if (typeBytes[type]! < 8) return this.constant(type, low);
      return this.emit(Op.Const, type, 0, 0, 0, low, Number(BigInt.asIntN(32, value >> 32n)));
    }
    const low = type === Ty.I8 ? (value << 24) >> 24 : type === Ty.I16 ? (value << 16) >> 16 : value | 0;
    const high = low === value || typeBytes[type]! < 8 ? low >> 31 : Math.floor(value / 2 ** 32) | 0;
    return this.emit(Op.Const, type, 0, 0, 0, low, high);
  }

  /** A constant of any type, from its bits. */
  fromBits(type: LowType, bits: bigint): LowValue {
    if (type < Ty.F80) return this.constant(type, bits);
    const words = [0n, 32n, 64n, 96n].map((shift) => Number(BigInt.asIntN(32, bits >> shift)));
    return this.emit(Op.WideConst, type, 0, 0, 0, this.list(words));
  }

  zero(type: LowType): LowValue {
    return type < Ty.F80 ? this.constant(type, 0) : this.fromBits(type, 0n);
  }

  isConstant(value: LowValue): boolean {
    return this.fn.op[value] === Op.Const;
  }

  isZero(value: LowValue): boolean {
    return this.fn.isSmallConst(value) && this.fn.imm[value] === 0;
  }

  /** The bits of a `Const` or `WideConst`, unsigned; null for anything else. */
  knownBits(value: LowValue): bigint | null {
    const { fn } = this;
    if (fn.op[value] === Op.Const) return BigInt.asUintN(bitsOf(this.typeOf(value)), fn.constValue(value));
    if (fn.op[value] !== Op.WideConst) return null;
    const words = fn.pool.subarray(fn.imm[value]!, fn.imm[value]! + 4);
    return words.reduceRight((bits, word) => (bits << 32n) | BigInt(word >>> 0), 0n);
  }

  symbolIndex(symbol: LowSymbol): number {
    let index = this.symbolIndexes.get(symbol);
    if (index === undefined) {
      const global = typeof symbol === "string" ? this.module.getGlobal(symbol) : null;
      index = global === null || global.hasLocalLinkage ? this.fn.symbols.push(symbol) - 1 : this.symbolIndex(global);
      this.symbolIndexes.set(symbol, index);
    }
    return index;
  }

  symbol(symbol: LowSymbol): LowValue {
    return this.emit(Op.Symbol, this.pointerType, 0, 0, 0, 0, this.symbolIndex(symbol));
  }

  /** The address of a new frame slot. */
  slot(size: number, align: number): LowValue {
    return this.emit(Op.Slot, this.pointerType, 0, 0, 0, 0, this.fn.slots.push({ size: size || 1, align }) - 1);
  }

  /** 16 bytes that the whole function shares, for a store and the loads straight after it. */
  scratch(): LowValue {
    if (this.scratchSlot < 0) this.scratchSlot = this.slot(16, 16);
    return this.scratchSlot;
  }

  /** At least `size` bytes that all calls share, for what they pass in memory. */
  outgoing(size: number, align: number): LowValue {
    if (this.outgoingSlot < 0) this.outgoingSlot = this.slot(0, 1);
    const { slots, imm2 } = this.fn;
    const index = imm2[this.outgoingSlot]!;
    slots[index] = { size: Math.max(size, slots[index]!.size), align: Math.max(align, slots[index]!.align) };
    return this.outgoingSlot;
  }

  /** The sum of an address and an offset. `staysInRange` says that it cannot wrap as an unsigned number. */
  advance(address: LowValue, offset: LowValue, staysInRange: boolean): LowValue {
    const sum = this.binary(Op.Add, address, offset);
    if (staysInRange && sum !== address && sum !== offset && this.fn.op[sum] === Op.Add) this.fn.imm[sum] = 1;
    return sum;
  }

  unary(op: LowOp, x: LowValue): LowValue {
    return this.emit(op, this.typeOf(x), x);
  }

  /** A scalar operation in the type of `x`. */
  binary(op: LowOp, x: LowValue, y: LowValue): LowValue {
    const { fn } = this;
    const type = fn.type[x]!;
    if (fn.op[x] === Op.Const) {
      const fold = fn.op[y] === Op.Const ? constantFolds.get(op) : undefined;
      if (fold !== undefined) return this.constant(type, fold(fn.constValue(x), fn.constValue(y), bitsOf(type)));
      if (traits[op]! & Trait.Commutative && fn.op[y] !== Op.Const) return this.binary(op, y, x);
      if ((op === Op.Shl || op === Op.LShr || op === Op.AShr) && this.isZero(x)) return x;
    } else if (fn.isSmallConst(y) && isInteger(type)) {
      const simpler = this.simplified(op, x, y, fn.imm[y]!);
      if (simpler >= 0) return simpler;
    }
    return this.emit(op, type, x, y);
  }

  private simplified(op: LowOp, x: LowValue, y: LowValue, amount: number): LowValue {
    const { fn } = this;
    if (op === Op.Add && (fn.op[x] === Op.Slot || fn.op[x] === Op.Symbol)) {
      const offset = fn.imm[x]! + amount;
      if (Math.abs(offset) < MAX_FOLDED_OFFSET) return this.emit(fn.op[x]!, fn.type[x]!, 0, 0, 0, offset, fn.imm2[x]!);
    }
    if (op === Op.And) return amount === 0 ? y : amount === -1 ? x : -1;
    if (op === Op.Mul) {
      if (amount <= 0 || (amount & (amount - 1)) !== 0) return amount === 0 ? y : -1;
      return this.withConstant(Op.Shl, x, 31 - Math.clz32(amount));
    }
    if (amount !== 0) return -1;
    const isShift = op === Op.Shl || op === Op.LShr || op === Op.AShr;
    return isShift || op === Op.Add || op === Op.Sub || op === Op.Or || op === Op.Xor ? x : -1;
  }

  withConstant(op: LowOp, x: LowValue, value: number | bigint): LowValue {
    return this.binary(op, x, this.constant(this.typeOf(x), value));
  }

  compare(condition: number, x: LowValue, y: LowValue): LowValue {
    if (this.isConstant(x) && !this.isConstant(y)) return this.compare(swappedConditions[condition]!, y, x);
    return this.emit(Op.ICmp, Ty.I8, x, y, 0, condition);
  }

  compareWith(condition: number, x: LowValue, value: number | bigint): LowValue {
    return this.compare(condition, x, this.constant(this.typeOf(x), value));
  }

  /** Truncates or extends an integer. */
  resize(value: LowValue, type: LowType, isSigned = false): LowValue {
    const { fn } = this;
    const from = fn.type[value]!;
    if (from === type) return value;
    const op = fn.op[value];
    if (op === Op.Const) {
      if (fn.isSmallConst(value) && (isSigned || fn.imm[value]! >= 0)) return this.constant(type, fn.imm[value]!);
      return this.constant(type, isSigned ? fn.constValue(value) : this.knownBits(value)!);
    }
    if (type > from) return this.emit(isSigned ? Op.SExt : Op.ZExt, type, value);
    const undoesExtension = (op === Op.ZExt || op === Op.SExt) && fn.type[fn.a[value]!] === type;
    return undoesExtension ? fn.a[value]! : this.emit(Op.Trunc, type, value);
  }

  /** The same bits as an integer or a float of the same size. */
  bitcast(value: LowValue, type: LowType): LowValue {
    const { fn } = this;
    if (fn.type[value] === type) return value;
    if (fn.op[value] === Op.Const) return this.constant(type, fn.constValue(value));
    return fn.op[value] === Op.Bitcast ? fn.a[value]! : this.emit(Op.Bitcast, type, value);
  }

  load(type: LowType, address: LowValue, offset = 0, access = 0): LowValue {
    return this.emit(Op.Load, type, address, 0, 0, offset, access);
  }

  store(value: LowValue, address: LowValue, offset = 0, access = 0): void {
    this.emit(Op.Store, Ty.Void, address, value, 0, offset, access);
  }

  /** The second result of the instruction that was just emitted. */
  flag(producer: LowValue): LowValue {
    return this.emit(Op.Flag, Ty.I8, producer);
  }

  /** Chooses between values of any types. It branches if the target cannot select them. */
  select(test: LowValue, ifTrue: Parts, ifFalse: Parts): Parts {
    if (this.isConstant(test)) return this.isZero(test) ? ifFalse : ifTrue;
    if (ifTrue.every((part) => isInteger(this.typeOf(part)) || this.has(Op.Select, this.typeOf(part)))) {
      return ifTrue.map((x, i) => (x === ifFalse[i] ? x : this.emit(Op.Select, this.typeOf(x), test, x, ifFalse[i]!)));
    }
    const join = this.newLabel();
    this.branch(test, join, this.list(ifTrue), join, this.list(ifFalse));
    return this.beginWith(join, ifTrue);
  }

  /** Begins a block whose parameters have the types of `models`. */
  private beginWith(label: number, models: Parts): Parts {
    this.begin(label);
    return models.map((model) => this.param(this.typeOf(model)));
  }

  /** Runs one of two pieces of code, and gives its values. */
  choose(test: LowValue, ifTrue: () => Parts, ifFalse: () => Parts): Parts {
    const [yes, no, join] = [this.newLabel(), this.newLabel(), this.newLabel()];
    this.branch(test, yes, 0, no);
    this.begin(yes);
    this.jump(join, this.list(ifTrue()));
    this.begin(no);
    const values = ifFalse();
    this.jump(join, this.list(values));
    return this.beginWith(join, values);
  }

  /** A loop that runs at least once. `step` gives the next state and whether to go on. It gives the last state. */
  loop(initial: Parts, step: (state: Parts) => readonly [next: Parts, again: LowValue]): Parts {
    const [head, exit] = [this.newLabel(), this.newLabel()];
    this.jump(head, this.list(initial));
    const [next, again] = step(this.beginWith(head, initial));
    this.branch(again, head, this.list(next), exit);
    this.begin(exit);
    return next;
  }

  /** A loop that runs `count` times, which is at least once. */
  repeat(count: number, initial: Parts, step: (state: Parts) => Parts): Parts {
    return this.loop([this.constant(Ty.I32, count), ...initial], (state) => {
      const next = step(state.slice(1));
      const left = this.withConstant(Op.Add, state[0]!, -1);
      return [[left, ...next], this.compareWith(IntCondition.Ne, left, 0)];
    }).slice(1);
  }

  /** Calls a function of the C library or the compiler's runtime. No argument or result is narrower than `I32`. */
  callLibrary(name: string, values: Parts, resultTypes: readonly LowType[] = []): Parts {
    const keys = values.map((value) => this.typeOf(value));
    if (this.target.canReturn(resultTypes, 0)) {
      const signature = this.signatures.intern(0, keys, resultTypes);
      this.call(this.symbol(name), signature, values);
      return this.results(signature);
    }
    const area = this.scratch();
    const signature = this.signatures.intern(0, [partKey(this.pointerType, PartFlag.StructReturn), ...keys], []);
    this.call(this.symbol(name), signature, [area, ...values]);
    return resultTypes.map((type, i) => this.load(type, area, i * typeBytes[type]!));
  }
}
