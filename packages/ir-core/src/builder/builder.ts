import type { BasicBlock } from "../block.ts";
import type { Constant } from "../constants/constants.ts";
import { createInstruction } from "../instructions/instruction.ts";
import type {
  AllocaInstruction,
  AtomicUpdateInstruction,
  BinaryInstruction,
  BranchInstruction,
  CallBranchInstruction,
  CallInstruction,
  CastInstruction,
  CatchReturnInstruction,
  CatchSwitchInstruction,
  CleanupReturnInstruction,
  CompareExchangeInstruction,
  ExtractElementInstruction,
  ExtractValueInstruction,
  FenceInstruction,
  FloatCompareInstruction,
  FuncletPadInstruction,
  GetElementPtrInstruction,
  IndirectBranchInstruction,
  InsertElementInstruction,
  InsertValueInstruction,
  IntCompareInstruction,
  InvokeInstruction,
  LandingPadInstruction,
  LoadInstruction,
  PhiInstruction,
  ReturnInstruction,
  SelectInstruction,
  ShuffleVectorInstruction,
  StoreInstruction,
  SwitchInstruction,
  UnaryInstruction,
  UnreachableInstruction,
} from "../instructions/instruction-types.ts";
import type {
  AtomicOperation,
  AtomicOrdering,
  BinaryOpcode,
  CastOpcode,
  FloatPredicate,
  IntPredicate,
} from "../instructions/opcodes.ts";
import type { Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import { BuilderBase } from "./builder-base.ts";
import { call, intrinsicFor } from "./calls.ts";
import * as control from "./control.ts";
import * as memory from "./memory.ts";
import { pointerTypeOf } from "./operands.ts";
import * as operations from "./operations.ts";
import {
  type AccessOptions,
  type AllocaOptions,
  type BuildOptions,
  type CallOptions,
  type CompareExchangeOptions,
  type IntrinsicOptions,
  type LoadOptions,
  type Operand,
  optionsOf,
  type PointeeOptions,
} from "./options.ts";
import { setPointee } from "./pointee-hints.ts";

/**
 * Makes instructions at a position. Each method is named after its instruction, checks its operands and throws an
 * `IrError` before it changes the function. Nothing is folded.
 */
export class Builder extends BuilderBase {
  // Arithmetic.
  binary(opcode: BinaryOpcode, left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.insert(operations.binary(opcode, left, right), options);
  }
  add(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("add", left, right, options);
  }
  sub(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("sub", left, right, options);
  }
  mul(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("mul", left, right, options);
  }
  udiv(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("udiv", left, right, options);
  }
  sdiv(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("sdiv", left, right, options);
  }
  urem(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("urem", left, right, options);
  }
  srem(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("srem", left, right, options);
  }
  shl(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("shl", left, right, options);
  }
  lshr(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("lshr", left, right, options);
  }
  ashr(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("ashr", left, right, options);
  }
  and(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("and", left, right, options);
  }
  or(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("or", left, right, options);
  }
  xor(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("xor", left, right, options);
  }
  fadd(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("fadd", left, right, options);
  }
  fsub(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("fsub", left, right, options);
  }
  fmul(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("fmul", left, right, options);
  }
  fdiv(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("fdiv", left, right, options);
  }
  frem(left: Operand, right: Operand, options?: BuildOptions | string): BinaryInstruction {
    return this.binary("frem", left, right, options);
  }
  fneg(value: Value, options?: BuildOptions | string): UnaryInstruction {
    return this.insert(operations.operation("fneg", value.type, [value]), options);
  }
  icmp(predicate: IntPredicate, left: Operand, right: Operand, options?: BuildOptions | string): IntCompareInstruction {
    return this.insert(operations.compare("icmp", predicate, left, right), options);
  }
  fcmp(
    predicate: FloatPredicate,
    left: Operand,
    right: Operand,
    options?: BuildOptions | string,
  ): FloatCompareInstruction {
    return this.insert(operations.compare("fcmp", predicate, left, right), options);
  }
  select(condition: Value, ifTrue: Operand, ifFalse: Operand, options?: BuildOptions | string): SelectInstruction {
    return this.insert(operations.select(condition, ifTrue, ifFalse), options);
  }
  freeze(value: Value, name?: string): UnaryInstruction {
    return this.insert(operations.operation("freeze", value.type, [value]), name);
  }

  // Conversions.
  cast(opcode: CastOpcode, value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.insert(operations.operation(opcode, type, [value]), options);
  }
  trunc(value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.cast("trunc", value, type, options);
  }
  zext(value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.cast("zext", value, type, options);
  }
  sext(value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.cast("sext", value, type, options);
  }
  fptrunc(value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.cast("fptrunc", value, type, options);
  }
  fpext(value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.cast("fpext", value, type, options);
  }
  fptoui(value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.cast("fptoui", value, type, options);
  }
  fptosi(value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.cast("fptosi", value, type, options);
  }
  uitofp(value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.cast("uitofp", value, type, options);
  }
  sitofp(value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.cast("sitofp", value, type, options);
  }
  ptrtoint(value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.cast("ptrtoint", value, type, options);
  }
  ptrtoaddr(value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.cast("ptrtoaddr", value, type, options);
  }
  inttoptr(value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.cast("inttoptr", value, type, options);
  }
  bitcast(value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.cast("bitcast", value, type, options);
  }
  addrspacecast(value: Value, type: Type, options?: BuildOptions | string): CastInstruction {
    return this.cast("addrspacecast", value, type, options);
  }

  // Vectors and aggregates.
  extractElement(vector: Value, index: Operand, name?: string): ExtractElementInstruction {
    return this.insert(operations.extractElement(vector, index), name);
  }
  insertElement(vector: Value, element: Operand, index: Operand, name?: string): InsertElementInstruction {
    return this.insert(operations.insertElement(vector, element, index), name);
  }
  /** In a list of lanes, null stands for `poison`. */
  shuffleVector(
    left: Value,
    right: Value,
    mask: Constant | readonly (number | null)[],
    name?: string,
  ): ShuffleVectorInstruction {
    return this.insert(operations.shuffle(left, right, mask), name);
  }
  extractValue(aggregate: Value, path: number | readonly number[], name?: string): ExtractValueInstruction {
    return this.insert(operations.extractValue(aggregate, path), name);
  }
  insertValue(
    aggregate: Value,
    member: Operand,
    path: number | readonly number[],
    name?: string,
  ): InsertValueInstruction {
    return this.insert(operations.insertValue(aggregate, member, path), name);
  }

  // Memory.
  alloca(type: Type, options?: AllocaOptions | string): AllocaInstruction {
    return this.insert(memory.alloca(this.module.dataLayout, type, optionsOf(options)), options);
  }
  /** An `alloca` at the top of the entry block, wherever the builder stands, so that it can be promoted to a register. */
  stackSlot(type: Type, options?: Omit<AllocaOptions, "count"> | string): AllocaInstruction {
    const entry = this.function.blocks[0]!;
    return new Builder(this.module).moveTo(entry.first ?? entry).alloca(type, options);
  }
  load(pointer: Value, options?: LoadOptions | string): LoadInstruction {
    return this.insert(memory.load(this.module.dataLayout, pointer, optionsOf(options)), options);
  }
  store(value: Operand, pointer: Value, options: AccessOptions = {}): StoreInstruction {
    return this.insert(memory.store(this.module.dataLayout, value, pointer, options), options);
  }
  cmpxchg(
    pointer: Value,
    expected: Operand,
    value: Operand,
    options?: CompareExchangeOptions | string,
  ): CompareExchangeInstruction {
    const { dataLayout } = this.module;
    return this.insert(memory.compareExchange(dataLayout, pointer, expected, value, optionsOf(options)), options);
  }
  atomicrmw(
    operation: AtomicOperation,
    pointer: Value,
    value: Operand,
    options?: AccessOptions | string,
  ): AtomicUpdateInstruction {
    const { dataLayout } = this.module;
    return this.insert(memory.atomicUpdate(dataLayout, operation, pointer, value, optionsOf(options)), options);
  }
  fence(ordering: AtomicOrdering, syncScope = ""): FenceInstruction {
    return this.insert(memory.fence(this.void, ordering, syncScope));
  }
  /** `getelementptr`. */
  gep(pointer: Value, indices: readonly Operand[], options?: PointeeOptions | string): GetElementPtrInstruction {
    return this.insert(memory.gep(this.module.dataLayout, pointer, indices, optionsOf(options).type), options);
  }
  /** The address of a field of the struct at `pointer`, as `getelementptr inbounds nuw`. */
  field(pointer: Value, index: number, options?: PointeeOptions | string): GetElementPtrInstruction {
    return this.gep(pointer, [0, index], { flags: ["inbounds", "nuw"], ...optionsOf(options) });
  }
  /** The address `offset` bytes on, as `getelementptr i8`. Its pointee hint is `type`, or else it has none. */
  ptradd(pointer: Value, offset: Operand, options?: PointeeOptions | string): GetElementPtrInstruction {
    const address = this.gep(pointer, [offset], { ...optionsOf(options), type: this.module.context.i8 });
    setPointee(address, optionsOf(options).type ?? null);
    return address;
  }
  vaArg(list: Value, type: Type, name?: string): UnaryInstruction {
    pointerTypeOf(list, "va_arg");
    return this.insert(createInstruction("va_arg", type, [list]), name);
  }

  // Calls.
  call(callee: Value, args: readonly Operand[] = [], options?: CallOptions | string): CallInstruction {
    return this.insert(call("call", callee, args, [], optionsOf(options)), options);
  }
  /** Calls a target-independent intrinsic by its name without suffixes, and declares it if need be. */
  intrinsic(name: string, args: readonly Operand[] = [], options?: IntrinsicOptions | string): CallInstruction {
    return this.call(intrinsicFor(this.module, name, args, optionsOf(options).overloads), args, options);
  }
  invoke(
    callee: Value,
    args: readonly Operand[],
    normal: BasicBlock,
    unwind: BasicBlock,
    options?: CallOptions | string,
  ): InvokeInstruction {
    return this.insert(call("invoke", callee, args, [normal, unwind], optionsOf(options)), options);
  }
  callbr(
    callee: Value,
    args: readonly Operand[],
    normal: BasicBlock,
    indirect: readonly BasicBlock[],
    options?: CallOptions | string,
  ): CallBranchInstruction {
    return this.insert(call("callbr", callee, args, [normal, ...indirect], optionsOf(options)), options);
  }

  // Control flow.
  ret(value?: Operand): ReturnInstruction {
    return this.insert(control.ret(this.function.valueType.result, value));
  }
  br(destination: BasicBlock): BranchInstruction {
    return this.insert(createInstruction("br", this.void, [destination]));
  }
  /** `br` with a condition. */
  brIf(condition: Operand, ifTrue: BasicBlock, ifFalse: BasicBlock): BranchInstruction {
    return this.insert(control.conditionalBranch(condition, ifTrue, ifFalse));
  }
  switch(value: Value, otherwise: BasicBlock, cases: Iterable<readonly [Operand, BasicBlock]> = []): SwitchInstruction {
    return this.insert(control.switchOn(value, otherwise, cases));
  }
  indirectbr(address: Value, destinations: readonly BasicBlock[]): IndirectBranchInstruction {
    pointerTypeOf(address, "indirectbr");
    return this.insert(createInstruction("indirectbr", this.void, [address, ...destinations]));
  }
  unreachable(): UnreachableInstruction {
    return this.insert(createInstruction("unreachable", this.void, []));
  }
  /** It goes among the phis at the top of the block, wherever in the block the builder stands. */
  phi(
    type: Type,
    inputs: Iterable<readonly [Operand, BasicBlock]> = [],
    options?: BuildOptions | string,
  ): PhiInstruction {
    return this.insert(control.phi(type, inputs), options);
  }

  // Exceptions. As an enclosing pad null stands for `none`, and as an unwind destination for the caller.
  /** A clause of array type is a `filter`, and any other a `catch`. */
  landingPad(type: Type, clauses: readonly Constant[], isCleanup: boolean, name?: string): LandingPadInstruction {
    return this.insert(control.landingPad(type, clauses, isCleanup), name);
  }
  resume(value: Value): UnaryInstruction {
    return this.insert(createInstruction("resume", this.void, [value]));
  }
  catchSwitch(
    within: Value | null,
    handlers: readonly BasicBlock[],
    unwind: BasicBlock | null,
    name?: string,
  ): CatchSwitchInstruction {
    return this.insert(control.catchSwitch(this.module.context.token, within, handlers, unwind), name);
  }
  catchPad(within: Value, args: readonly Value[] = [], name?: string): FuncletPadInstruction {
    return this.insert(
      createInstruction("catchpad", within.type, [control.padOf(within, "catchswitch"), ...args]),
      name,
    );
  }
  cleanupPad(within: Value | null, args: readonly Value[] = [], name?: string): FuncletPadInstruction {
    const { token } = this.module.context;
    return this.insert(createInstruction("cleanuppad", token, [control.enclosingPad(token, within), ...args]), name);
  }
  catchRet(pad: Value, destination: BasicBlock): CatchReturnInstruction {
    return this.insert(createInstruction("catchret", this.void, [control.padOf(pad, "catchpad"), destination]));
  }
  cleanupRet(pad: Value, unwind: BasicBlock | null): CleanupReturnInstruction {
    const operands = [control.padOf(pad, "cleanuppad"), ...(unwind === null ? [] : [unwind])];
    return this.insert(createInstruction("cleanupret", this.void, operands));
  }

  private get void(): Type {
    return this.module.context.void;
  }
}
