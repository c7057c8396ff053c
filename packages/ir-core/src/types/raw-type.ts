/** The one class behind every kind of type. A single shape keeps the code that looks at types monomorphic. */
import type { Context } from "../context.ts";
import { IrError, invalid } from "../errors.ts";
import { depthAbove, limits } from "../limits.ts";
import { type Pool, poolOf } from "../pool.ts";
import { typeText } from "./type-text.ts";
import type { PointerType, Type, TypeBase } from "./types.ts";

const NONE: readonly never[] = [];

class RawType implements TypeBase {
  readonly kind: Type["kind"];
  readonly context: Context;
  readonly serial: number;
  readonly isLegacy: boolean;
  readonly pool: Pool;
  readonly depth: number;
  readonly partCount: number;
  readonly simpleConstants = { zero: null, undef: null, poison: null };
  pointerTo: PointerType | null = null;
  bits = 0;
  addressSpace = 0;
  pointee: Type | null = null;
  element: Type | null = null;
  length = 0;
  fields: readonly Type[] = NONE;
  result: Type | null = null;
  parameters: readonly Type[] = NONE;
  constants: Map<unknown, unknown> | null = null;
  smallConstants: readonly unknown[] = NONE;
  format = "";
  exactLength = 0n;
  isScalable = false;
  isLiteral = false;
  name = "";
  isPacked = false;
  isOpaque = false;
  sourceOffset = -1;
  isVariadic = false;
  typeParameters: readonly Type[] = NONE;
  integerParameters: readonly number[] = NONE;

  constructor(context: Context, kind: Type["kind"], parts: readonly Type[], pool: Pool) {
    for (const part of parts) if (part.context !== context) throw invalid("a type cannot mix two contexts");
    this.kind = kind;
    this.context = context;
    this.serial = context.nextSerial++;
    const isTypedPointer = kind === "pointer" && parts.length > 0;
    this.isLegacy = isTypedPointer || kind === "x86_mmx" || parts.some((part) => part.isLegacy);
    this.pool = poolOf(pool, parts);
    this.depth = depthAbove(parts);
    this.partCount = parts.reduce((count, part) => count + part.partCount, 1);
    if (this.partCount > limits.typeParts) {
      throw new IrError("unsupported", null, `a type goes beyond the limit of ${limits.typeParts} parts`);
    }
  }

  setBody(fields: readonly Type[], isPacked = false): void {
    if (this.isLiteral) throw invalid("a literal struct cannot change its fields");
    for (const field of fields) checkMember(field, "a struct field");
    poolOf(this.pool, fields);
    this.fields = fields.slice();
    this.isPacked = isPacked;
    this.isOpaque = false;
  }

  toString(): string {
    return typeText(this as unknown as Type);
  }
}

/** A type made of `parts`, not interned. `pool` is the module's for an identified struct. */
export function createType<T extends Type>(
  context: Context,
  kind: T["kind"],
  parts: readonly Type[],
  details: Partial<T> = {},
  pool: Pool = context.pool,
): T {
  return Object.assign(new RawType(context, kind, parts, pool), details) as unknown as T;
}

/** Refuses a type that no aggregate can hold. */
export function checkMember(type: Type, role: string): void {
  const { kind } = type;
  if (kind === "void" || kind === "label" || kind === "metadata" || kind === "function" || kind === "token") {
    throw invalid(`${role} cannot have type ${type}`);
  }
}
