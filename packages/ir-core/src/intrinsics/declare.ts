import { invalid } from "../errors.ts";
import type { IrFunction } from "../function.ts";
import type { Module } from "../module.ts";
import { quoteName } from "../text-bytes.ts";
import type { FunctionType, Type } from "../types/types.ts";
import { findIntrinsic } from "./lookup.ts";
import { isSpelledAmbiguously, mangleName } from "./mangling.ts";
import { intrinsicAttributes, intrinsicSignature } from "./signatures.ts";

/**
 * The module's declaration of a target-independent intrinsic, which is added with its attributes if it is missing.
 * `name` has no type suffixes, and `overloadTypes` are the types that the suffixes would spell:
 * `declareIntrinsic(module, "llvm.memcpy", [ptr, ptr, i64])` gives `@llvm.memcpy.p0.p0.i64`.
 */
export function declareIntrinsic(module: Module, name: string, overloadTypes: readonly Type[] = []): IrFunction {
  const intrinsic = findIntrinsic(name);
  if (intrinsic?.name !== name) {
    const hint = intrinsic === null ? "" : `; pass ${intrinsic.name} and its types apart`;
    throw invalid(`${name} is not the name of a target-independent intrinsic${hint}`);
  }
  const signature = intrinsicSignature(intrinsic, module.context, overloadTypes);
  if (signature === null) {
    const needed = `${intrinsic.overloadCount} overloaded types that fit ${intrinsic.synopsis}`;
    throw invalid(`${name} takes ${needed}, not [${overloadTypes.join(", ")}]`);
  }

  const symbol = intrinsicSymbol(module, name, overloadTypes, signature);
  const known = module.getGlobal(symbol);
  if (known?.kind === "function" && known.valueType === signature) return known;
  if (known !== null) throw invalid(`@${quoteName(symbol)} is already defined, and not as ${signature}`);
  const declaration = module.addFunction(symbol, signature);
  declaration.attributes = intrinsicAttributes(intrinsic, signature);
  return declaration;
}

/** The mangled name. Where that is ambiguous, it ends in the first number that no other signature has taken. */
function intrinsicSymbol(module: Module, name: string, overloads: readonly Type[], signature: FunctionType): string {
  const mangled = mangleName(name, overloads);
  if (!overloads.some(isSpelledAmbiguously)) return mangled;
  for (let number = 0; ; number++) {
    const holder = module.getGlobal(`${mangled}.${number}`);
    if (holder === null || holder.valueType === signature) return `${mangled}.${number}`;
  }
}
