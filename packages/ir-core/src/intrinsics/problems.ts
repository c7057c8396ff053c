/** What the verifier asks about intrinsics. Target intrinsics and unknown names have no problems here. */
import type { IrFunction } from "../function.ts";
import type { AnyCallInstruction } from "../instructions/instruction-types.ts";
import { quoteName } from "../text-bytes.ts";
import { findIntrinsic } from "./lookup.ts";
import { isSpelledAmbiguously, mangleName } from "./mangling.ts";
import { matchIntrinsic } from "./signatures.ts";

/** What is wrong with an intrinsic's signature or mangled name. As in LLVM, it matters only if there are calls. */
export function intrinsicDeclarationProblem(fn: IrFunction): string | null {
  const intrinsic = findIntrinsic(fn.name);
  if (intrinsic === null) return null;
  const overloads = matchIntrinsic(intrinsic, fn.valueType);
  if (overloads === null) {
    return `${intrinsic.name} must have a type of the form ${intrinsic.synopsis}, but is declared as ${fn.valueType}`;
  }
  const mangled = mangleName(intrinsic.name, overloads);
  const isNumbered = overloads.some(isSpelledAmbiguously);
  if (isNumbered ? fn.name.replace(/\d+$/, "") === `${mangled}.` : fn.name === mangled) return null;
  return `with these types @${quoteName(fn.name)} must be named @${quoteName(mangled)}${isNumbered ? " and a number" : ""}`;
}

export function intrinsicCallProblem(_call: AnyCallInstruction): string | null {
  return null;
}
