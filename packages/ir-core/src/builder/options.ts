import type { AttributeLike, AttributeList } from "../attributes/attributes.ts";
import type { Heap } from "../heaps/heap.ts";
import type { OperandBundle } from "../instructions/instruction-types.ts";
import type { AtomicOrdering, Flag, TailKind } from "../instructions/opcodes.ts";
import type { FunctionType, Type } from "../types/types.ts";
import type { Value } from "../values.ts";

/** A value, or a literal that becomes a constant of the type that its place asks for. For a vector it is a splat. */
export type Operand = Value | number | bigint | boolean;

/** What any instruction may be given. A `Builder` method takes a bare string as the name. */
export interface BuildOptions {
  readonly name?: string;
  readonly flags?: readonly Flag[];
}

/** For instructions that follow a pointer. */
export interface PointeeOptions extends BuildOptions {
  /** What the pointer points to. The default is its pointee hint. */
  readonly type?: Type;
}

/** For `alloca`. */
export interface AllocaOptions extends BuildOptions {
  /** The number of elements, 1 by default. */
  readonly count?: Operand;
  /** In bytes. The default is the type's preferred alignment. */
  readonly align?: number;
}

/** For `load`, `store`, `cmpxchg` and `atomicrmw`. */
export interface AccessOptions extends PointeeOptions {
  /** In bytes. The default is the type's ABI alignment, or for an atomic access its size. */
  readonly align?: number;
  readonly isVolatile?: boolean;
  /** It makes a `load` or `store` atomic. The others are `seq_cst` by default. */
  readonly ordering?: AtomicOrdering;
  readonly syncScope?: string;
  /** The heap that holds the bytes. */
  readonly heap?: Heap;
}

/** For `load`. */
export interface LoadOptions extends AccessOptions {
  /** Promises about the result, such as `nonnull`. */
  readonly attributes?: readonly AttributeLike[];
}

/** For `cmpxchg`. */
export interface CompareExchangeOptions extends AccessOptions {
  /** The default is the strongest that `ordering` allows. */
  readonly failureOrdering?: AtomicOrdering;
  readonly isWeak?: boolean;
}

/** For `call`, `invoke` and `callbr`. */
export interface CallOptions extends BuildOptions {
  /** The default is the callee's own, or its pointee hint. */
  readonly signature?: FunctionType;
  /** The default is what the callee has on its result and parameters, so that both sides agree on the ABI. */
  readonly attributes?: AttributeList;
  /** The default is the callee's. */
  readonly callingConvention?: number;
  readonly bundles?: readonly OperandBundle[];
  readonly tailKind?: TailKind;
}

/** For calls to intrinsics. */
export interface IntrinsicOptions extends CallOptions {
  /** The types that the name's suffixes spell. They are needed only where the arguments do not show them. */
  readonly overloads?: readonly Type[];
}

export function optionsOf<Options extends BuildOptions>(options: Options | string | undefined): Partial<Options> {
  return (typeof options === "string" ? { name: options } : (options ?? {})) as Partial<Options>;
}
