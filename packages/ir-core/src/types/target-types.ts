import type { TargetType, Type } from "./types.ts";

/** The type whose size and alignment a target type has, or null if it has none. */
export function layoutTypeOf(type: TargetType): Type | null {
  const { context, name, typeParameters, integerParameters } = type;
  if (name === "spirv.Type") {
    const [, size = 0, align = 0] = integerParameters;
    return size > 0 && align > 0
      ? context.arrayType(context.integerType(align), Math.floor((size * 8) / align))
      : context.i32;
  }
  if (name === "spirv.IntegralConstant" || name === "spirv.Literal") return null;
  if (name === "spirv.Padding" || name === "dx.Padding")
    return context.arrayType(context.i8, integerParameters[0] ?? 0);
  if (name.startsWith("spirv.") || name.startsWith("dx.")) return context.ptr;
  if (name === "aarch64.svcount") return context.vectorType(context.i1, 16, true);
  if (name === "amdgcn.named.barrier") return context.vectorType(context.i32, 4);
  if (name === "llvm.test.vectorelement") return context.i32;
  const [register] = typeParameters;
  if (name === "riscv.vector.tuple" && register?.kind === "vector") {
    return context.vectorType(context.i8, Math.max(register.length, 8) * (integerParameters[0] || 1), true);
  }
  return null;
}
