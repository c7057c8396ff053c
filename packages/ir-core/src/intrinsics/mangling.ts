/** The suffixes that tell the overloads of an intrinsic apart, as in `llvm.memcpy.p0.p0.i64`. */

import { partsOf } from "../types/type-queries.ts";
import type { FloatFormat, Type } from "../types/types.ts";

const floatSuffixes: Readonly<Record<FloatFormat, string>> = {
  half: "f16",
  bfloat: "bf16",
  float: "f32",
  double: "f64",
  x86_fp80: "f80",
  fp128: "f128",
  ppc_fp128: "ppcf128",
};

/** A type as it is spelled in an intrinsic's name. Legacy types have the spelling of their time. */
export function mangleType(type: Type): string {
  switch (type.kind) {
    case "integer":
      return `i${type.bits}`;
    case "float":
      return floatSuffixes[type.format];
    case "pointer":
      return `p${type.addressSpace}${type.pointee === null ? "" : mangleType(type.pointee)}`;
    case "array":
      return `a${type.exactLength}${mangleType(type.element)}`;
    case "vector":
      return `${type.isScalable ? "nx" : ""}v${type.length}${mangleType(type.element)}`;
    case "struct":
      return type.isLiteral ? `sl_${type.fields.map(mangleType).join("")}s` : `s_${type.name}s`;
    case "function":
      return `f_${partsOf(type).map(mangleType).join("")}${type.isVariadic ? "vararg" : ""}f`;
    case "target":
      return `t${[type.name, ...type.typeParameters.map(mangleType), ...type.integerParameters].join("_")}t`;
    case "void":
      return "isVoid";
    case "metadata":
      return "Metadata";
    default:
      return type.kind.replace("_", "");
  }
}

/** The name with a suffix for each overloaded type. */
export function mangleName(name: string, overloads: readonly Type[]): string {
  return overloads.reduce((mangled, type) => `${mangled}.${mangleType(type)}`, name);
}

/** Whether the type's suffix mentions a struct without a name, so that a number must tell declarations apart. */
export function isSpelledAmbiguously(type: Type): boolean {
  return type.kind === "struct" && !type.isLiteral ? type.name === "" : partsOf(type).some(isSpelledAmbiguously);
}
