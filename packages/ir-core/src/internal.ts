/** What Wyrm's other packages need beyond the public API. */
export { attributeTable, pointerAttributes } from "./attributes/attribute-table.ts";
export {
  allocKinds,
  captureBits,
  floatClassBits,
  memoryAccesses,
  memoryLocations,
  NO_ALLOC_COUNT,
  packPair,
  unpackPair,
  unwindTableKinds,
} from "./attributes/packed.ts";
export { returnsTwiceByName } from "./attributes/returns-twice.ts";
export * from "./builder/internal-exports.ts";
export { MAX_CALLING_CONVENTION } from "./calling-conventions.ts";
export { constantMapper, rebuildConstant } from "./constants/constant-mapper.ts";
export { blockAddressIn, compactInteger, isUndefined, uniform } from "./constants/create.ts";
export {
  bitLength,
  convertFloatBits,
  type FloatParts,
  floatBitsOfNumber,
  numberOfFloatBits,
  packFloat,
  unpackFloat,
} from "./constants/floats.ts";
export { invalid, placed } from "./errors.ts";
export {
  attributedValuesIn,
  mayUseHeaps,
  mayUseValueAttributes,
  refuseExtensions,
  takesValueAttributes,
} from "./extensions.ts";
export { compareFloats, computeFloat, exactInteger, quieted, truncated } from "./folding/float-arithmetic.ts";
export { expressionProblem, foldOperation } from "./folding/fold.ts";
export {
  bundleValuesOf,
  dependsOnPlacement,
  FIRST_WRAPPED_ARGUMENT,
  holdsManagedPointer,
  isGcRoot,
  isMarkedLeaf,
  isRelocation,
  isStatepoint,
  movableValuesOf,
  pointersOf,
  relocationsOf,
  type Statepoint,
  statepointOf,
} from "./gc/statepoints.ts";
export { gcFaultsIn } from "./gc/strict-rules.ts";
export { forEachUserInBody, mapConstantsOf, replaceGlobals } from "./global-uses.ts";
export { sanitizerMarkers } from "./globals.ts";
export { HEAP_LISTS, HEAP_TAG, outermostOf } from "./heaps/annotations.ts";
export { heapNodeFlaw } from "./heaps/heap.ts";
export { emitBefore, replaceInstruction } from "./instructions/emit.ts";
export {
  alignmentCode,
  createInstruction,
  FLAG_MASK,
  RawInstruction,
  rawInstruction,
} from "./instructions/instruction.ts";
export {
  atomicOperations,
  atomicOrderings,
  bitsOfFlags,
  FAST_MATH_BITS,
  flagBit,
  flagsOf,
  floatPredicates,
  intPredicates,
  type OpcodeInfo,
  opcodes,
} from "./instructions/opcodes.ts";
export {
  compareResultTypeOf,
  elementTypeOf,
  fieldNumberOf,
  gepResultTypeOf,
  indexedTypeOf,
  pathTypeOf,
  shuffleResultTypeOf,
} from "./instructions/result-types.ts";
export { elementTypeIndex } from "./intrinsics/checks/memory.ts";
export { findIntrinsic, intrinsicNames, isTargetIntrinsic } from "./intrinsics/lookup.ts";
export { mangleType } from "./intrinsics/mangling.ts";
export type { Intrinsic } from "./intrinsics/notation.ts";
export { sameAddressOperand, stripPointerCasts } from "./intrinsics/pointer-casts.ts";
export { intrinsicCallProblem, intrinsicDeclarationProblem } from "./intrinsics/problems.ts";
export { intrinsicAttributes, intrinsicSignature, matchIntrinsic } from "./intrinsics/signatures.ts";
export { keepLayout } from "./layout/keep-layout.ts";
export { MemoryTypes } from "./layout/memory-types.ts";
export { type Family, type Target, targetOf } from "./layout/triples.ts";
export { nestingError } from "./limits.ts";
export { fixedMetadataKinds } from "./metadata/attachments.ts";
export {
  type DIField,
  type DIFieldType,
  type DILayout,
  diLayout,
  diTable,
  greatestDINumbers,
  type NodeValue,
} from "./metadata/di-table.ts";
export { type Enumeration, enumerations } from "./metadata/dwarf.ts";
export { fieldIndex, RawNode, rawNode } from "./metadata/nodes.ts";
export { uniqueMetadata } from "./metadata/uniquing.ts";
export { valuesIn } from "./metadata/value-holders.ts";
export { CURRENT_RELEASE, OLDEST_RELEASE, RawOrigin } from "./origin.ts";
export { sameItems } from "./pool.ts";
export {
  allNodes,
  belongsToModule,
  createGlobal,
  deferBody,
  deferDetails,
  expressionFlagBits,
  insertGlobal,
  internNode,
  loadBodies,
  moduleWithOrigin,
} from "./reader-support.ts";
export { fieldValuesFor, firstWithField, OLD_MAIN_SUBPROGRAM_FLAG } from "./releases/debug-requirements.ts";
export { checkTarget, Eras, eras, FIRST_WITH_OPAQUE_POINTERS, OLDEST_TARGET } from "./releases/eras.ts";
export { refuseForeign } from "./releases/refuse-foreign.ts";
export { escapeBytes, quoteName, quoteString } from "./text-bytes.ts";
export { innermostFirst } from "./types/struct-order.ts";
export {
  haveOneShape,
  headOf,
  isSmallType,
  mapParts,
  memberTypeOf,
  partsOf,
  shapedLike,
} from "./types/type-queries.ts";
export { structBodyText, typeText } from "./types/type-text.ts";
export { AliasResolver } from "./verifier/alias-resolver.ts";
export { attachmentChecker } from "./verifier/attachments.ts";
export { dwarfArgumentCountOf } from "./verifier/debug-expressions.ts";
export { type Dominance, dominanceOf, type Edges } from "./verifier/dominance.ts";
export { isInterposable } from "./verifier/globals.ts";
export { unlistedUseBy } from "./verifier/heaps.ts";
export { elementsOf, moduleFlag } from "./verifier/metadata-queries.ts";
export { operationProblem } from "./verifier/operations.ts";
export { isFloatingPointData, isSized } from "./verifier/type-traits.ts";
export { functionVerifier } from "./verifier/verify-module.ts";
export { valueName } from "./verifier/wording.ts";
export { writable } from "./writable.ts";
