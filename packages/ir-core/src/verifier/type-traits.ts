/** Facts about a type that depend on everything inside it, the bodies of named structs included. */
import { layoutTypeOf } from "../types/target-types.ts";
import type { ArrayType, StructType, TargetType, Type, VectorType } from "../types/types.ts";

const UNSIZED = 1;
/** It is or holds a scalable vector. */
export const SCALABLE = 2;
/** It is or holds a target type that no global variable may have. */
export const NOT_GLOBAL = 4;
/** It is or holds a target type that cannot be on the stack. */
export const NOT_LOCAL = 8;
/** It is or holds a struct that holds itself. */
export const RECURSIVE = 16;

type Container = StructType | ArrayType | VectorType;

interface Summary {
  traits: number;
  /** The fields that it was made from, since a struct may be given others. */
  readonly fields: readonly Type[] | null;
  /** An opaque struct inside. The summary holds until that gets a body. */
  opaque: StructType | null;
}

const summaries = new WeakMap<Container, Summary>();

/** Whether a type has a size, so that it can be loaded, stored and allocated. */
export function isSized(type: Type): boolean {
  return (traitsOf(type) & UNSIZED) === 0;
}

export function traitsOf(type: Type): number {
  switch (type.kind) {
    case "integer":
    case "pointer":
    case "float":
    case "x86_amx":
    case "x86_mmx":
      return 0;
    case "struct":
    case "array":
    case "vector":
      return (currentSummary(type) ?? summarize(type)).traits;
    case "target":
      return targetTraits(type);
    default:
      return UNSIZED;
  }
}

function isContainer(type: Type): type is Container {
  return type.kind === "struct" || type.kind === "array" || type.kind === "vector";
}

function currentSummary(type: Container): Summary | null {
  const summary = summaries.get(type);
  if (summary === undefined || summary.opaque?.isOpaque === false) return null;
  return type.kind !== "struct" || type.fields === summary.fields ? summary : null;
}

/** Named structs nest without limit, so this keeps its own stack. */
function summarize(root: Container): Summary {
  const open = new Set([root]);
  for (const stack = [{ type: root, next: 0 }]; stack.length > 0; ) {
    const top = stack.at(-1)!;
    const member = membersOf(top.type)[top.next++];
    if (member === undefined) {
      summaries.set(top.type, combine(top.type, open));
      open.delete(stack.pop()!.type);
    } else if (isContainer(member) && !open.has(member) && currentSummary(member) === null) {
      open.add(member);
      stack.push({ type: member, next: 0 });
    }
  }
  return summaries.get(root)!;
}

function membersOf(type: Container): readonly Type[] {
  return type.kind === "struct" ? type.fields : [type.element];
}

function combine(type: Container, open: ReadonlySet<Type>): Summary {
  const summary: Summary = { traits: 0, fields: type.kind === "struct" ? type.fields : null, opaque: null };
  for (const member of membersOf(type)) {
    summary.traits |= open.has(member) ? UNSIZED | RECURSIVE : traitsOf(member);
    if (isContainer(member) && !open.has(member)) summary.opaque ??= summaries.get(member)!.opaque;
  }
  if (type.kind === "vector" && type.isScalable) summary.traits |= SCALABLE;
  if (type.kind !== "struct") return summary;
  if (type.isOpaque) return { ...summary, traits: UNSIZED, opaque: type };
  // A struct with scalable fields has a size only if they are all one vector type.
  const [first] = type.fields;
  if (summary.traits & SCALABLE && !type.fields.every((field) => field === first && field.kind === "vector")) {
    summary.traits |= UNSIZED;
  }
  return summary;
}

function targetTraits(type: TargetType): number {
  const layout = layoutTypeOf(type);
  const allowed = targetUses(type);
  return (
    (layout === null ? UNSIZED : traitsOf(layout)) |
    (allowed.includes("global") ? 0 : NOT_GLOBAL) |
    (allowed.includes("local") ? 0 : NOT_LOCAL)
  );
}

/** As a variable's type, on the stack, in `zeroinitializer`, as a vector's element; or only as a token may be. */
type TargetUse = "global" | "local" | "zero" | "lane" | "token";

/** A name that ends in a dot stands for the rest of its family. */
const usesByTargetName: Readonly<Record<string, readonly TargetUse[]>> = {
  "spirv.Image": ["global", "local"],
  "spirv.SignedImage": ["global", "local"],
  "spirv.Type": ["global", "local"],
  "spirv.IntegralConstant": [],
  "spirv.Literal": [],
  "spirv.Padding": ["global"],
  "spirv.": ["global", "local", "zero"],
  "dx.Padding": ["global"],
  "dx.": ["global", "local", "token"],
  "aarch64.svcount": ["local", "zero"],
  "riscv.vector.tuple": ["local", "zero"],
  "amdgcn.named.barrier": ["global"],
  "llvm.test.vectorelement": ["local", "lane"],
};

/** What LLVM lets a target type be used for. */
export function targetUses({ name }: TargetType): readonly TargetUse[] {
  const key = Object.hasOwn(usesByTargetName, name) ? name : name.slice(0, name.indexOf(".") + 1);
  return usesByTargetName[key] ?? [];
}

/** Whether a value of this type must be traceable to its definition. */
export function isTokenLike(type: Type): boolean {
  return type.kind === "token" || (type.kind === "target" && targetUses(type).includes("token"));
}

/** Whether fast-math flags and `nofpclass` fit: floats, or vectors, arrays or uniform structs of them. */
export function isFloatingPointData(type: Type): boolean {
  let inner = type;
  if (inner.kind === "struct") {
    const { fields, isLiteral } = inner;
    if (!isLiteral || fields.length === 0 || fields.some((field) => field !== fields[0])) return false;
    inner = fields[0]!;
  } else {
    while (inner.kind === "array") inner = inner.element;
  }
  return (inner.kind === "vector" ? inner.element : inner).kind === "float";
}
