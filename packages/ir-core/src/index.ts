export type { AttributeName, AttributeNameOf } from "./attributes/attribute-table.ts";
export {
  type Attribute,
  type AttributeLike,
  AttributeList,
  AttributeSet,
  attribute,
  type IntegerRange,
  stringAttribute,
} from "./attributes/attributes.ts";
export {
  type CaptureComponent,
  capturesAttribute,
  type MemoryAccess,
  type MemoryLocation,
  memoryAccessOf,
  memoryAttribute,
} from "./attributes/packed.ts";
export { BasicBlock } from "./block.ts";
export * from "./builder/exports.ts";
export { callingConventions } from "./calling-conventions.ts";
export type {
  BlockAddress,
  Constant,
  ConstantAggregate,
  ConstantBase,
  ConstantBytes,
  ConstantExpression,
  ConstantFloat,
  ConstantInt,
  ConstantSplat,
  ConstantWrapper,
  ExpressionDetails,
  InRange,
  SimpleConstant,
} from "./constants/constants.ts";
export {
  blockAddress,
  constantAggregate,
  constantBytes,
  constantExpression,
  constantFloat,
  constantFloatBits,
  constantInt,
  constantSplat,
  constantString,
  constantWrapper,
  isZero,
  memberOf,
  poisonOf,
  undefOf,
  zeroOf,
} from "./constants/create.ts";
export { Context } from "./context.ts";
export { DataLayout, type StructLayout } from "./data-layout.ts";
export { type Diagnostic, type ErrorKind, formatDiagnostic, IrError, type Place } from "./errors.ts";
export { usesExtensions } from "./extensions.ts";
export type { Argument, IrFunction } from "./function.ts";
export type { GcFacts, GcStrategy } from "./gc/strategy.ts";
export { verifyGc } from "./gc/strict-rules.ts";
export type { GlobalUser } from "./global-uses.ts";
export {
  type Comdat,
  type GlobalAlias,
  type GlobalBase,
  type GlobalIFunc,
  type GlobalObject,
  type GlobalValue,
  type GlobalVariable,
  isGlobal,
  type LegacyLinkage,
  type Linkage,
  type SanitizerMarker,
} from "./globals.ts";
export { type HeapEffects, heapEffectsOf, heapOf, setHeap, setHeapEffects } from "./heaps/annotations.ts";
export { allHeaps, declareHeap, type Heap } from "./heaps/heap.ts";
export * from "./instructions/instruction-types.ts";
export type {
  AtomicOperation,
  AtomicOrdering,
  BinaryOpcode,
  CastOpcode,
  Flag,
  FloatPredicate,
  IntPredicate,
  Opcode,
  Predicate,
  TailKind,
} from "./instructions/opcodes.ts";
export type { LocalValueBase, Use } from "./instructions/uses.ts";
export { declareIntrinsic } from "./intrinsics/declare.ts";
export { limits } from "./limits.ts";
export type { Attachment } from "./metadata/attachments.ts";
export type { DIFields, DIKind } from "./metadata/di-table.ts";
export { dwarf } from "./metadata/dwarf.ts";
export {
  type DIExpression,
  type DINode,
  isNode,
  type Metadata,
  type MetadataNode,
  type MetadataNodeBase,
  type MetadataTuple,
} from "./metadata/nodes.ts";
export {
  DebugRecord,
  type DIArgList,
  type MetadataOperand,
  MetadataValue,
  type ValueHolder,
} from "./metadata/value-holders.ts";
export { Module } from "./module.ts";
export type { Clue, Omission, Origin, Release } from "./origin.ts";
export {
  type Analysis,
  AnalysisCache,
  type Change,
  type CyclePass,
  type FunctionPass,
  type ModulePass,
  type Pass,
  type PassContext,
} from "./pass.ts";
export { bytesOfText, textOfBytes } from "./text-bytes.ts";
export { scalarTypeOf } from "./types/type-queries.ts";
export type {
  ArrayType,
  FloatFormat,
  FloatType,
  FunctionType,
  IntegerType,
  PointerType,
  SimpleType,
  StructType,
  TargetType,
  Type,
  TypeBase,
  VectorType,
} from "./types/types.ts";
export { type InlineAsm, inlineAsm, isConstant, isLocal, type LocalValue, type Value } from "./values.ts";
export { DominatorTree } from "./verifier/dominator-tree.ts";
export type { Fault } from "./verifier/faults.ts";
export { stripDebugInfo } from "./verifier/strip-debug-info.ts";
export { verifyModule } from "./verifier/verify-module.ts";
