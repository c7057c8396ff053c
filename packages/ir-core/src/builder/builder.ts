import type { BasicBlock } from "../block.ts";
import type { Constant } from "../constants/constants.ts";
import { constantString } from "../constants/create.ts";
import { invalid } from "../errors.ts";
import type { IrFunction } from "../function.ts";
import type { GlobalVariable } from "../globals.ts";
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
  Instruction,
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
import type { DIExpression, DINode, MetadataNode } from "../metadata/nodes.ts";
import { DebugRecord } from "../metadata/value-holders.ts";
import type { Module } from "../module.ts";
import type { Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import { isFloatingPointData } from "../verifier/type-traits.ts";
import { call, intrinsicFor } from "./calls.ts";
import * as control from "./control.ts";
import { Cursor } from "./cursor.ts";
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
import { pointeeOf, setPointee } from "./pointee-hints.ts";

/**
 * Makes instructions at a position. Each method is named after its instruction, checks its operands and throws an
 * `IrError` before it changes the function. Nothing is folded.
 */
export class Builder {
  readonly module: Module;
  /** Each new instruction and debug record gets this location. */
  debugLocation: MetadataNode | null = null;
  private position: Cursor | null = null;

  constructor(module: Module) {
    this.module = module;
  }

  /** The block that it stands in. */
  get block(): BasicBlock {
    return this.cursor.block;
  }
  get function(): IrFunction {
    return this.cursor.function;
  }
  /** Goes to the end of a block, or to just before an instruction. */
  moveTo(place: BasicBlock | Instruction): this {
    if (place.function?.module !== this.module)
      throw invalid("the builder can only move into a function of its module");
    this.position = new Cursor(place);
    return this;
  }
  /** Puts an instruction that is in no block, such as a clone, at the position. */
  insert<T extends Instruction>(instruction: T, options?: BuildOptions | string): T {
    const { name, flags } = optionsOf(options);
    const { opcode, type } = instruction;
    if (flags !== undefined && flags.length > 0) {
      if ((opcode === "call" || opcode === "phi" || opcode === "select") && !isFloatingPointData(type)) {
        throw invalid(`a ${opcode} of type ${type} cannot have flags`);
      }
      instruction.flags = flags;
    }
    this.cursor.insert(instruction);
    if (name !== undefined && type.kind !== "void") instruction.name = name;
    instruction.debugLocation ??= this.debugLocation;
    return instruction;
  }

  /**
   * What a pointer is taken to point to when no type is given. Allocas, globals, the results of `getelementptr` and
   * arguments with `byval` or its kin have a hint from the start. Hints are never written out.
   */
  pointeeOf(pointer: Value): Type | null {
    return pointeeOf(pointer);
  }
  /** Gives a pointer a pointee hint, or with null takes it away. */
  withPointee<T extends Value>(pointer: T, type: Type | null): T {
    pointerTypeOf(pointer, "a pointee hint");
    setPointee(pointer, type);
    return pointer;
  }
  /** A new private constant that holds `text` and a terminating zero. */
  string(text: string, name = ".str"): GlobalVariable {
    const { module } = this;
    const bytes = constantString(module.context, text);
    const variable = module.addVariable(
      module.freeName(name),
      bytes.type,
      bytes,
      module.dataLayout.globalsAddressSpace,
    );
    return Object.assign(variable, { linkage: "private", unnamedAddress: "unnamed_addr", isConstant: true, align: 1 });
  }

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

  // Debug records.
  /** Says that a source variable lives at `address`. */
  debugDeclare(address: Value, variable: DINode<"DILocalVariable">, expression?: DIExpression): DebugRecord {
    pointerTypeOf(address, "#dbg_declare");
    return this.record("declare", address, variable, expression);
  }
  /** Says that a source variable has `value` from here on. */
  debugValue(value: Value, variable: DINode<"DILocalVariable">, expression?: DIExpression): DebugRecord {
    return this.record("value", value, variable, expression);
  }

  private record(
    kind: DebugRecord["kind"],
    value: Value,
    variable: MetadataNode,
    expression = this.module.diExpression(),
  ): DebugRecord {
    if (this.debugLocation === null) throw invalid("a debug record needs the builder's debugLocation to be set");
    const record = new DebugRecord(kind, [value, variable, expression], this.debugLocation);
    this.cursor.insertRecord(record, value);
    return record;
  }
  private get cursor(): Cursor {
    if (this.position === null) throw invalid("the builder has no position yet; call moveTo first");
    return this.position;
  }
  private get void(): Type {
    return this.module.context.void;
  }
}
