/** What it takes to guarantee a `musttail` call. */
import type { AttributeName } from "../attributes/attribute-table.ts";
import type { AttributeSet } from "../attributes/attributes.ts";
import { callingConventions } from "../calling-conventions.ts";
import type { IrFunction } from "../function.ts";
import type { RawInstruction } from "../instructions/instruction.ts";
import type { Instruction } from "../instructions/instruction-types.ts";
import type { Problem } from "./faults.ts";
import { conventionName } from "./functions.ts";
import { firstProblem } from "./verdicts.ts";

/** Under `tailcc` and `swifttailcc` the two signatures may differ, but neither may have these. */
const NOT_FOR_TAIL_CONVENTIONS: readonly AttributeName[] = ["inalloca", "inreg", "swifterror", "preallocated", "byref"];
/** The attributes that decide how an argument is passed. */
const PASSING: readonly string[] = [
  ...NOT_FOR_TAIL_CONVENTIONS,
  "sret",
  "byval",
  "alignstack",
  "swiftself",
  "swiftasync",
];

export function mustTailProblem(call: RawInstruction, caller: IrFunction): Problem {
  const flaw = returnFlaw(call.instruction) ?? signatureFlaw(call, caller);
  return flaw === null ? null : `a musttail call ${flaw}`;
}

function returnFlaw(call: Instruction): Problem {
  const result = call.next?.opcode === "bitcast" && call.next.value === call ? call.next : call;
  const { next } = result;
  if (next?.opcode !== "ret") return "must be followed by ret, with at most a bitcast of its result between";
  const value = next.returnValue;
  const isPassedOn = value === null || value === result || value.kind === "undef" || value.kind === "poison";
  return isPassedOn ? null : "must have its result returned";
}

function signatureFlaw(call: RawInstruction, caller: IrFunction): Problem {
  const { functionType: called, callingConvention, attributes } = call;
  const own = caller.valueType;
  if (call.callee.kind === "asm") return "cannot be to inline assembly";
  if (called.isVariadic !== own.isVariadic) return "must be variadic just when its caller is";
  if (called.result !== own.result) return "must return the type that its caller does";
  if (callingConvention !== caller.callingConvention) return "must have its caller's calling convention";
  if (callingConvention === callingConventions.tailcc || callingConvention === callingConventions.swifttailcc) {
    const under = `under ${conventionName(callingConvention)}`;
    if (own.isVariadic) return `${under} cannot be variadic`;
    const sets = [...caller.attributes.parameters, ...attributes.parameters];
    const refused = NOT_FOR_TAIL_CONVENTIONS.find((name) => sets.some((set) => set.has(name)));
    return refused === undefined ? null : `${under} allows no '${refused}' parameter, in the call or in its caller`;
  }
  if (called !== own && !call.calledFunction?.isIntrinsic) return "must have its caller's parameter types";
  return firstProblem(own.parameters, (_, i) => {
    const isAlike = passingOf(attributes.parameter(i)) === passingOf(caller.attributes.parameter(i));
    return isAlike ? null : `must pass argument ${i + 1} in the way that its caller receives it`;
  });
}

function passingOf(set: AttributeSet): string {
  const isInMemory = set.has("byval") || set.has("byref");
  return set.filter(
    ({ kind, name }) => kind !== "string" && (PASSING.includes(name) || (isInMemory && name === "align")),
  ).key;
}
