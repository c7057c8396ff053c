import type { ConstantFloat, ConstantInt, SimpleConstant } from "../constants/constants.ts";
import type { Context } from "../context.ts";
import { invalid } from "../errors.ts";
import { depthAbove } from "../limits.ts";
import { type Pool, poolOf } from "../pool.ts";
import { typeText } from "./type-text.ts";

/** Types are interned, so `===` compares them. */
export type Type =
  SimpleType | IntegerType | FloatType | PointerType | ArrayType | VectorType | StructType | FunctionType | TargetType;

/** What every type has. */
export abstract class TypeBase {
  readonly context: Context;
  /** Unique in the context. Not stable between runs that build types in another order. */
  readonly serial: number;
  /** True if a typed pointer or `x86_mmx` occurs in it. Bodies of named structs are not looked into. */
  readonly isLegacy: boolean;
  /** @internal */
  readonly pool: Pool;
  /** @internal */
  readonly depth: number;
  /** @internal `zero`, `undef` and `poison` of this type, made on first need. */
  readonly simpleConstants: { [kind in SimpleConstant["kind"]]: SimpleConstant | null };
  /** @internal The typed pointer to this type in address space 0. */
  pointerTo: PointerType | null;

  /** @internal */
  constructor(context: Context, parts: readonly Type[], isLegacy = false, pool: Pool = context.pool) {
    for (const part of parts) if (part.context !== context) throw invalid("a type cannot mix two contexts");
    this.context = context;
    this.serial = context.nextSerial++;
    this.isLegacy = isLegacy || parts.some((part) => part.isLegacy);
    this.pool = poolOf(pool, parts);
    this.depth = depthAbove(parts);
    this.simpleConstants = { zero: null, undef: null, poison: null };
    this.pointerTo = null;
  }

  /** The type as IR text writes it. */
  toString(): string {
    return typeText(this as TypeBase as Type);
  }
}

/** A type with no parameters. `x86_mmx` is legacy. */
export class SimpleType extends TypeBase {
  readonly kind: "void" | "label" | "metadata" | "token" | "x86_amx" | "x86_mmx";

  /** @internal */
  constructor(context: Context, kind: SimpleType["kind"]) {
    super(context, [], kind === "x86_mmx");
    this.kind = kind;
  }
}

/** `iN`. */
export class IntegerType extends TypeBase {
  readonly kind = "integer";
  readonly bits: number;
  /** @internal Keyed by signed value: a number when it is a safe integer, otherwise hexadecimal text. */
  readonly constants = new Map<number | string, ConstantInt>();

  /** @internal */
  constructor(context: Context, bits: number) {
    super(context, []);
    this.bits = bits;
  }
}

/** The floating-point formats, by their names in IR text. */
export type FloatFormat = "half" | "bfloat" | "float" | "double" | "x86_fp80" | "fp128" | "ppc_fp128";

/** A floating-point type. */
export class FloatType extends TypeBase {
  readonly kind = "float";
  readonly format: FloatFormat;
  readonly bits: number;
  /** @internal Keyed by the bit pattern in hexadecimal, since V8 hashes a bigint by its low word alone. */
  readonly constants = new Map<string, ConstantFloat>();

  /** @internal */
  constructor(context: Context, format: FloatFormat, bits: number) {
    super(context, []);
    this.format = format;
    this.bits = bits;
  }
}

/** `ptr`, or in legacy IR a typed pointer such as `i32*`. */
export class PointerType extends TypeBase {
  readonly kind = "pointer";
  readonly addressSpace: number;
  /** Null except in legacy IR. */
  readonly pointee: Type | null;

  /** @internal */
  constructor(context: Context, addressSpace: number, pointee: Type | null) {
    super(context, pointee === null ? [] : [pointee], pointee !== null);
    this.addressSpace = addressSpace;
    this.pointee = pointee;
  }
}

/** `[N x T]`. */
export class ArrayType extends TypeBase {
  readonly kind = "array";
  readonly element: Type;
  /** Rounded above 2^53; `exactLength` never is. */
  readonly length: number;
  readonly exactLength: bigint;

  /** @internal */
  constructor(element: Type, length: bigint) {
    super(element.context, [element]);
    this.element = element;
    this.length = Number(length);
    this.exactLength = length;
  }
}

/** `<N x T>` or `<vscale x N x T>`. */
export class VectorType extends TypeBase {
  readonly kind = "vector";
  readonly element: Type;
  /** For a scalable vector, the length when `vscale` is 1. */
  readonly length: number;
  readonly isScalable: boolean;

  /** @internal */
  constructor(element: Type, length: number, isScalable: boolean) {
    super(element.context, [element]);
    this.element = element;
    this.length = length;
    this.isScalable = isScalable;
  }
}

/** A literal struct, which is interned by its fields, or an identified one, which belongs to a module. */
export class StructType extends TypeBase {
  readonly kind = "struct";
  readonly isLiteral: boolean;
  /** Empty for a literal struct and for an identified one that is printed by number. */
  readonly name: string;
  readonly fields: readonly Type[];
  readonly isPacked: boolean;
  /** True for an identified struct that has no body. */
  readonly isOpaque: boolean;
  /** Where a reader found the definition, or -1. */
  sourceOffset: number;

  /** @internal `pool` is the module's for an identified struct. */
  constructor(context: Context, pool: Pool, name: string, fields: readonly Type[], isPacked: boolean) {
    super(context, fields, false, pool);
    this.isLiteral = pool.isShared;
    this.name = name;
    this.fields = fields;
    this.isPacked = isPacked;
    this.isOpaque = !this.isLiteral;
    this.sourceOffset = -1;
  }

  /** Gives an identified struct its fields. Sizes computed from an earlier body are not updated. */
  setBody(fields: readonly Type[], isPacked = false): void {
    if (this.isLiteral) throw invalid("a literal struct cannot change its fields");
    for (const field of fields) checkMember(field, "a struct field");
    poolOf(this.pool, fields);
    Object.assign(this, { fields: fields.slice(), isPacked, isOpaque: false });
  }
}

/** `R (P, ...)`. */
export class FunctionType extends TypeBase {
  readonly kind = "function";
  readonly result: Type;
  readonly parameters: readonly Type[];
  readonly isVariadic: boolean;

  /** @internal */
  constructor(result: Type, parameters: readonly Type[], isVariadic: boolean) {
    super(result.context, [result, ...parameters]);
    this.result = result;
    this.parameters = parameters;
    this.isVariadic = isVariadic;
  }
}

/** `target("name", types..., integers...)`. */
export class TargetType extends TypeBase {
  readonly kind = "target";
  readonly name: string;
  readonly typeParameters: readonly Type[];
  readonly integerParameters: readonly number[];

  /** @internal */
  constructor(context: Context, name: string, types: readonly Type[], integers: readonly number[]) {
    super(context, types);
    this.name = name;
    this.typeParameters = types;
    this.integerParameters = integers;
  }
}

/** Refuses a type that no aggregate can hold. */
export function checkMember(type: Type, role: string): void {
  const { kind } = type;
  if (kind === "void" || kind === "label" || kind === "metadata" || kind === "function" || kind === "token") {
    throw invalid(`${role} cannot have type ${type}`);
  }
}
