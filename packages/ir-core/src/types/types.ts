import type { ConstantFloat, ConstantInt, SimpleConstant } from "../constants/constants.ts";
import type { Context } from "../context.ts";
import type { Pool } from "../pool.ts";

/** Types are interned, so `===` compares them. They narrow on `kind`. */
export type Type =
  SimpleType | IntegerType | FloatType | PointerType | ArrayType | VectorType | StructType | FunctionType | TargetType;

/** What every type has. */
export interface TypeBase {
  readonly context: Context;
  /** Unique in the context. Not stable between runs that build types in another order. */
  readonly serial: number;
  /** True if a typed pointer or `x86_mmx` occurs in it. Bodies of named structs are not looked into. */
  readonly isLegacy: boolean;
  /** @internal */
  readonly pool: Pool;
  /** @internal */
  readonly depth: number;
  /** @internal */
  readonly partCount: number;
  /** @internal `zero`, `undef` and `poison` of this type, made on first need. */
  readonly simpleConstants: { [kind in SimpleConstant["kind"]]: SimpleConstant | null };
  /** @internal The typed pointer to this type in address space 0. */
  pointerTo: PointerType | null;
  /** The type as IR text writes it. */
  toString(): string;
}

/** A type with no parameters. `x86_mmx` is legacy. */
export interface SimpleType extends TypeBase {
  readonly kind: "void" | "label" | "metadata" | "token" | "x86_amx" | "x86_mmx";
}

/** `iN`. */
export interface IntegerType extends TypeBase {
  readonly kind: "integer";
  readonly bits: number;
  /** @internal Keyed by signed value: a number when it is a safe integer, otherwise hexadecimal text. */
  readonly constants: Map<number | string, ConstantInt>;
  /** @internal The constants from 0 to 255 that have been made, which need no hashing. */
  readonly smallConstants: (ConstantInt | null)[];
}

/** The floating-point formats, by their names in IR text. */
export type FloatFormat = "half" | "bfloat" | "float" | "double" | "x86_fp80" | "fp128" | "ppc_fp128";

/** A floating-point type. */
export interface FloatType extends TypeBase {
  readonly kind: "float";
  readonly format: FloatFormat;
  readonly bits: number;
  /** @internal Keyed by the bit pattern in hexadecimal, since V8 hashes a bigint by its low word alone. */
  readonly constants: Map<string, ConstantFloat>;
}

/** `ptr`, or in legacy IR a typed pointer such as `i32*`. */
export interface PointerType extends TypeBase {
  readonly kind: "pointer";
  readonly addressSpace: number;
  /** Null except in legacy IR. */
  readonly pointee: Type | null;
}

/** `[N x T]`. */
export interface ArrayType extends TypeBase {
  readonly kind: "array";
  readonly element: Type;
  /** Rounded above 2^53; `exactLength` never is. */
  readonly length: number;
  readonly exactLength: bigint;
}

/** `<N x T>` or `<vscale x N x T>`. */
export interface VectorType extends TypeBase {
  readonly kind: "vector";
  readonly element: Type;
  /** For a scalable vector, the length when `vscale` is 1. */
  readonly length: number;
  readonly isScalable: boolean;
}

/** A literal struct, which is interned by its fields, or an identified one, which belongs to a module. */
export interface StructType extends TypeBase {
  readonly kind: "struct";
  readonly isLiteral: boolean;
  /** Empty for a literal struct and for an identified one that is printed by number. */
  readonly name: string;
  readonly fields: readonly Type[];
  readonly isPacked: boolean;
  /** True for an identified struct that has no body. */
  readonly isOpaque: boolean;
  /** Where a reader found the definition, or -1. */
  sourceOffset: number;
  /** Gives an identified struct its fields. Sizes computed from an earlier body are not updated. */
  setBody(fields: readonly Type[], isPacked?: boolean): void;
}

/** `R (P, ...)`. */
export interface FunctionType extends TypeBase {
  readonly kind: "function";
  readonly result: Type;
  readonly parameters: readonly Type[];
  readonly isVariadic: boolean;
}

/** `target("name", types..., integers...)`. */
export interface TargetType extends TypeBase {
  readonly kind: "target";
  readonly name: string;
  readonly typeParameters: readonly Type[];
  readonly integerParameters: readonly number[];
}
