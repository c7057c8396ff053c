/** The object header and the type descriptor. */
import { definitiveInitializerOf } from "@wyrm/analyses";
import {
  type Constant,
  type Context,
  type GlobalVariable,
  isZero,
  memberOf,
  type StructType,
  type Value,
} from "@wyrm/ir-core";

/** Byte offsets in `{ i32 strong, i32 weak, ptr type }`, which is padded to the same size on every target. */
export const header = { strong: 0, weak: 4, type: 8, size: 16, align: 16 } as const;

/** In the type word: the object is marked, so other threads may see it. */
export const SHARED_BIT = 1;

/** Field numbers in {@link descriptorType}. */
export const descriptorFields = { drop: 0, trace: 1, free: 2, flags: 3 } as const;

/** In a descriptor's flags. */
export const QUIET_FLAG = 1;

export function descriptorType(context: Context): StructType {
  return context.structType([context.ptr, context.ptr, context.ptr, context.i64]);
}

/** A type descriptor whose contents are certain. A hook is null if it has none, and is not always a function. */
export interface Descriptor {
  readonly variable: GlobalVariable;
  readonly drop: Constant | null;
  readonly trace: Constant | null;
  readonly free: Constant | null;
  readonly isQuiet: boolean;
}

/** Reads the descriptor that `type` points to. Null unless it is a constant global that nothing can replace. */
export function descriptorOf(type: Value): Descriptor | null {
  if (type.kind !== "variable" || !type.isConstant) return null;
  let contents = definitiveInitializerOf(type);
  // A language may put the descriptor at the start of a larger record, such as a class.
  while (contents?.type.kind === "struct" && contents.type.fields[0]?.kind === "struct")
    contents = memberOf(contents, 0);
  if (contents?.type.kind !== "struct") return null;
  const { fields, isPacked } = contents.type;
  if (isPacked || descriptorType(type.type.context).fields.some((field, i) => fields[i] !== field)) return null;
  const record = contents;
  const [drop, trace, free, flags] = Object.values(descriptorFields).map((index) => memberOf(record, index));
  if (!drop || !trace || !free || flags?.kind !== "int") return null;
  const hook = (constant: Constant): Constant | null => (isZero(constant) ? null : constant);
  const isQuiet = (flags.unsigned & BigInt(QUIET_FLAG)) !== 0n;
  return { variable: type, drop: hook(drop), trace: hook(trace), free: hook(free), isQuiet };
}
