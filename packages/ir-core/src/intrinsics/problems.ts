/** What the verifier asks about intrinsics. Of target intrinsics we know only which need `elementtype`. */
import type { IrFunction } from "../function.ts";
import type { AnyCallInstruction } from "../instructions/instruction-types.ts";
import { quoteName } from "../text-bytes.ts";
import type { Check, CheckTable } from "./checks/check.ts";
import { controlChecks } from "./checks/control.ts";
import { frameChecks } from "./checks/frames.ts";
import { gcChecks } from "./checks/gc.ts";
import { elementTypeIndex, elementTypeProblem, memoryChecks } from "./checks/memory.ts";
import { numericChecks } from "./checks/numeric.ts";
import { vectorChecks } from "./checks/vectors.ts";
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

let checkTable: CheckTable | null = null;
/** Calls are many and declarations few, so each declaration is looked up once for as long as it keeps its name. */
const checksByCallee = new WeakMap<IrFunction, { readonly name: string; readonly checks: readonly Check[] }>();

function checksOf(fn: IrFunction): Check[] {
  if (elementTypeIndex(fn.name) >= 0) return [elementTypeProblem];
  const intrinsic = findIntrinsic(fn.name);
  if (intrinsic === null || matchIntrinsic(intrinsic, fn.valueType) === null) return [];
  checkTable ??= [
    ...numericChecks(),
    ...vectorChecks(),
    ...memoryChecks(),
    ...frameChecks(),
    ...gcChecks(),
    ...controlChecks(),
  ];
  const name = intrinsic.name.slice("llvm.".length);
  return checkTable.filter(([names]) => names.test(name)).map(([, check]) => check);
}

/** Which of its intrinsic's own rules a call breaks. Its arguments must fit its signature. */
export function intrinsicCallProblem(call: AnyCallInstruction): string | null {
  const callee = call.calledFunction;
  if (callee === null) return null;
  let known = checksByCallee.get(callee);
  if (known?.name !== callee.name) {
    known = { name: callee.name, checks: checksOf(callee) };
    checksByCallee.set(callee, known);
  }
  for (const check of known.checks) {
    const problem = check(call);
    if (problem !== null) return `${findIntrinsic(callee.name)?.name ?? callee.name} ${problem}`;
  }
  return null;
}
