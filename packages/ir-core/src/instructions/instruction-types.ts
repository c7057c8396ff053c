/** The public face of instructions. One class stands behind all of these; see `instruction.ts`. */
import type { AttributeList } from "../attributes/attributes.ts";
import type { BasicBlock } from "../block.ts";
import type { Constant, ConstantInt } from "../constants/constants.ts";
import type { IrFunction } from "../function.ts";
import type { Attachment } from "../metadata/attachments.ts";
import type { MetadataNode } from "../metadata/nodes.ts";
import type { DebugRecord } from "../metadata/value-holders.ts";
import type { FunctionType, PointerType, Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import type {
  AtomicOperation,
  AtomicOrdering,
  BinaryOpcode,
  CastOpcode,
  Flag,
  FloatPredicate,
  IntPredicate,
  OpcodeInfo,
  TailKind,
} from "./opcodes.ts";
import type { LocalValueBase } from "./uses.ts";

/** An instruction of any kind. It narrows on `opcode`. Each interface lists its operands in order. */
export type Instruction =
  | ReturnInstruction
  | BranchInstruction
  | SwitchInstruction
  | IndirectBranchInstruction
  | UnreachableInstruction
  | CallInstruction
  | InvokeInstruction
  | CallBranchInstruction
  | UnaryInstruction
  | BinaryInstruction
  | CastInstruction
  | IntCompareInstruction
  | FloatCompareInstruction
  | AllocaInstruction
  | LoadInstruction
  | StoreInstruction
  | FenceInstruction
  | CompareExchangeInstruction
  | AtomicUpdateInstruction
  | GetElementPtrInstruction
  | PhiInstruction
  | SelectInstruction
  | ExtractElementInstruction
  | InsertElementInstruction
  | ShuffleVectorInstruction
  | ExtractValueInstruction
  | InsertValueInstruction
  | LandingPadInstruction
  | FuncletPadInstruction
  | CatchSwitchInstruction
  | CatchReturnInstruction
  | CleanupReturnInstruction;

/** What every instruction has. */
export interface InstructionBase extends LocalValueBase {
  readonly kind: "instruction";
  readonly parent: BasicBlock | null;
  readonly previous: Instruction | null;
  readonly next: Instruction | null;
  /** Where a reader found it, or -1. */
  sourceOffset: number;

  /** A live view: change it through `setOperand`. */
  readonly operands: readonly Value[];
  setOperand(index: number, value: Value): void;
  readonly isTerminator: boolean;
  /** Whether it starts a block that an exception unwinds to. */
  readonly isPad: boolean;
  /** One entry for each edge that leaves a terminator. */
  readonly successors: BasicBlock[];

  flags: readonly Flag[];
  hasFlag(flag: Flag): boolean;

  /** The `!dbg` attachment. */
  debugLocation: MetadataNode | null;
  /** Every attachment but `!dbg`. */
  attachments: readonly Attachment[];
  getMetadata(kind: string): MetadataNode | null;
  /** Attaches a node, or with null removes the attachment. */
  setMetadata(kind: string, node: MetadataNode | null): void;
  /** The records that stand just before it. They stay in place when it is moved or removed. */
  debugRecords: readonly DebugRecord[];

  /** Whether it stands before another instruction of its block. It takes constant time, edits included. */
  comesBefore(other: Instruction): boolean;
  /** Puts it just before `position`, taking it from wherever it was. */
  insertBefore(position: Instruction): void;
  /** Puts it just after `position`, taking it from wherever it was. */
  insertAfter(position: Instruction): void;
  /** Takes it out of its block. Its users keep it, and it may be inserted again. */
  remove(): void;
  /** Removes it for good. It must have no uses; debug records that mention it get `poison`. */
  erase(): void;
  /** A copy outside any block, with the same operands and no debug records. */
  clone(): this;
}

/** `ret`: the value, if any. */
export interface ReturnInstruction extends InstructionBase {
  readonly opcode: "ret";
  readonly returnValue: Value | null;
}

/** `br`: the destination alone, or the condition and the destinations for true and false. */
export interface BranchInstruction extends InstructionBase {
  readonly opcode: "br";
  readonly condition: Value | null;
}

/** One arm of a `switch`. */
export interface SwitchCase {
  readonly value: ConstantInt;
  readonly destination: BasicBlock;
}

/** `switch`: the condition, the default destination, then each case's value and destination. */
export interface SwitchInstruction extends InstructionBase {
  readonly opcode: "switch";
  readonly condition: Value;
  readonly defaultDestination: BasicBlock;
  cases: readonly SwitchCase[];
  addCase(value: ConstantInt, destination: BasicBlock): void;
}

/** `indirectbr`: the address, then the possible destinations. */
export interface IndirectBranchInstruction extends InstructionBase {
  readonly opcode: "indirectbr";
  readonly pointer: Value;
}

/** `unreachable`, and the legacy `unwind`. */
export interface UnreachableInstruction extends InstructionBase {
  readonly opcode: "unreachable" | "unwind";
}

/** Values handed to a call under a tag, as in `[ "deopt"(i32 1) ]`. */
export interface OperandBundle {
  readonly tag: string;
  readonly values: readonly Value[];
}

/** What the three calls share: the arguments, the values of the bundles, any destinations, and last the callee. */
export interface CallBase extends InstructionBase {
  callee: Value;
  /** The callee, if it is a function of the call's own signature. */
  readonly calledFunction: IrFunction | null;
  /** The signature that the call uses, which need not be the callee's. */
  readonly functionType: FunctionType;
  readonly argumentCount: number;
  readonly arguments: Value[];
  bundles: readonly OperandBundle[];
  attributes: AttributeList;
  /** A number from `callingConventions`. */
  callingConvention: number;
}

/** `call`. */
export interface CallInstruction extends CallBase {
  readonly opcode: "call";
  tailKind: TailKind | null;
}

/** `invoke`. */
export interface InvokeInstruction extends CallBase {
  readonly opcode: "invoke";
  readonly normalDestination: BasicBlock;
  readonly unwindDestination: BasicBlock;
}

/** `callbr`. */
export interface CallBranchInstruction extends CallBase {
  readonly opcode: "callbr";
  readonly normalDestination: BasicBlock;
  readonly indirectDestinations: BasicBlock[];
}

/** The instructions that have one operand and nothing else. */
export interface UnaryInstruction extends InstructionBase {
  readonly opcode: "fneg" | "freeze" | "resume" | "va_arg";
  readonly value: Value;
}

/** Arithmetic and bitwise operations: left, right. */
export interface BinaryInstruction extends InstructionBase {
  readonly opcode: BinaryOpcode;
  readonly left: Value;
  readonly right: Value;
}

/** Conversions to the instruction's own type: the value. */
export interface CastInstruction extends InstructionBase {
  readonly opcode: CastOpcode;
  readonly value: Value;
  /** Promises about the result, as on a call. Only `inttoptr` may have any, and LLVM's own IR has none. */
  attributes: AttributeList;
}

/** `icmp`: left, right. */
export interface IntCompareInstruction extends InstructionBase {
  readonly opcode: "icmp";
  predicate: IntPredicate;
  readonly left: Value;
  readonly right: Value;
}

/** `fcmp`: left, right. */
export interface FloatCompareInstruction extends InstructionBase {
  readonly opcode: "fcmp";
  predicate: FloatPredicate;
  readonly left: Value;
  readonly right: Value;
}

/** `alloca`: the number of elements. */
export interface AllocaInstruction extends InstructionBase {
  readonly opcode: "alloca";
  readonly type: PointerType;
  readonly allocatedType: Type;
  readonly count: Value;
  /** In bytes; 0 if the input gave none. */
  align: number;
  isInAlloca: boolean;
  isSwiftError: boolean;
}

/** What the instructions that read or write through a pointer share. */
export interface MemoryAccessBase extends InstructionBase {
  readonly pointer: Value;
  /** In bytes; 0 if the input gave none. */
  align: number;
  isVolatile: boolean;
  /** Null if it is not atomic. */
  ordering: AtomicOrdering | null;
  /** Empty for the whole system. */
  syncScope: string;
}

/** `load`: the pointer. */
export interface LoadInstruction extends MemoryAccessBase {
  readonly opcode: "load";
  /** Promises about the result, as on a call. LLVM's own IR has none. */
  attributes: AttributeList;
}

/** `store`: the value, the pointer. */
export interface StoreInstruction extends MemoryAccessBase {
  readonly opcode: "store";
  readonly value: Value;
}

/** `fence`. */
export interface FenceInstruction extends InstructionBase {
  readonly opcode: "fence";
  ordering: AtomicOrdering;
  syncScope: string;
}

/** `cmpxchg`: the pointer, the expected value, the new value. In legacy IR its result may be the old value alone. */
export interface CompareExchangeInstruction extends MemoryAccessBase {
  readonly opcode: "cmpxchg";
  readonly expected: Value;
  readonly value: Value;
  ordering: AtomicOrdering;
  /** Null only in legacy IR. */
  failureOrdering: AtomicOrdering | null;
  isWeak: boolean;
}

/** `atomicrmw`: the pointer, the value. */
export interface AtomicUpdateInstruction extends MemoryAccessBase {
  readonly opcode: "atomicrmw";
  operation: AtomicOperation;
  readonly value: Value;
  ordering: AtomicOrdering;
}

/** `getelementptr`: the pointer, then the indices. */
export interface GetElementPtrInstruction extends InstructionBase {
  readonly opcode: "getelementptr";
  readonly sourceType: Type;
  readonly pointer: Value;
  readonly indices: Value[];
}

/** One input of a `phi`. */
export interface Incoming {
  readonly value: Value;
  readonly block: BasicBlock;
}

/** `phi`: each input's value and block. */
export interface PhiInstruction extends InstructionBase {
  readonly opcode: "phi";
  incoming: readonly Incoming[];
  addIncoming(value: Value, block: BasicBlock): void;
}

/** `select`: the condition, the values for true and false. */
export interface SelectInstruction extends InstructionBase {
  readonly opcode: "select";
  readonly condition: Value;
  readonly ifTrue: Value;
  readonly ifFalse: Value;
}

/** `extractelement`: the vector, the index. */
export interface ExtractElementInstruction extends InstructionBase {
  readonly opcode: "extractelement";
  readonly vector: Value;
  readonly index: Value;
}

/** `insertelement`: the vector, the value, the index. */
export interface InsertElementInstruction extends InstructionBase {
  readonly opcode: "insertelement";
  readonly vector: Value;
  readonly value: Value;
  readonly index: Value;
}

/** `shufflevector`: left, right, the mask. */
export interface ShuffleVectorInstruction extends InstructionBase {
  readonly opcode: "shufflevector";
  readonly left: Value;
  readonly right: Value;
  readonly mask: Constant;
}

/** `extractvalue`: the aggregate. */
export interface ExtractValueInstruction extends InstructionBase {
  readonly opcode: "extractvalue";
  readonly aggregate: Value;
  readonly path: readonly number[];
}

/** `insertvalue`: the aggregate, the value. */
export interface InsertValueInstruction extends InstructionBase {
  readonly opcode: "insertvalue";
  readonly aggregate: Value;
  readonly value: Value;
  readonly path: readonly number[];
}

/** `landingpad`: the clauses. One of array type is a `filter`, any other a `catch`. */
export interface LandingPadInstruction extends InstructionBase {
  readonly opcode: "landingpad";
  isCleanup: boolean;
}

/** `catchpad` and `cleanuppad`: the enclosing pad or `none`, then the arguments. */
export interface FuncletPadInstruction extends InstructionBase {
  readonly opcode: "catchpad" | "cleanuppad";
  readonly pad: Value;
  readonly arguments: Value[];
}

/** `catchswitch`: the enclosing pad or `none`, the handlers, then the unwind destination if there is one. */
export interface CatchSwitchInstruction extends InstructionBase {
  readonly opcode: "catchswitch";
  readonly pad: Value;
  readonly handlers: BasicBlock[];
  /** Null if it unwinds to the caller. */
  readonly unwindDestination: BasicBlock | null;
}

/** `catchret`: the pad that it leaves, the destination. */
export interface CatchReturnInstruction extends InstructionBase {
  readonly opcode: "catchret";
  readonly pad: Value;
}

/** `cleanupret`: the pad that it leaves, then the unwind destination if there is one. */
export interface CleanupReturnInstruction extends InstructionBase {
  readonly opcode: "cleanupret";
  readonly pad: Value;
  /** Null if it unwinds to the caller. */
  readonly unwindDestination: BasicBlock | null;
}

/** A `call`, `invoke` or `callbr`. */
export type AnyCallInstruction = CallInstruction | InvokeInstruction | CallBranchInstruction;

/** Only an instruction has `info`. */
function formOf(value: Value): OpcodeInfo["form"] | undefined {
  return (value as { info?: OpcodeInfo }).info?.form;
}

/** Whether a value is a `call`, `invoke` or `callbr`. */
export function isCall(value: Value): value is AnyCallInstruction {
  return formOf(value) === "call";
}

/** Whether a value is an arithmetic or bitwise instruction with two operands. */
export function isBinary(value: Value): value is BinaryInstruction {
  return formOf(value) === "binary";
}

/** Whether a value is a conversion instruction. */
export function isCast(value: Value): value is CastInstruction {
  return formOf(value) === "cast";
}
