/** The rules of operand bundles. */
import type { RawInstruction } from "../instructions/instruction.ts";
import { isCall, type OperandBundle } from "../instructions/instruction-types.ts";
import type { Value } from "../values.ts";
import type { Problem } from "./faults.ts";
import { isInteger } from "./metadata-queries.ts";
import { firstProblem } from "./verdicts.ts";

export const CONVERGENCE_INTRINSICS = "llvm.experimental.convergence.";

/** The name of the function that a value is the result of, if it is. */
export function producerOf(value: Value | undefined): string {
  return (value !== undefined && isCall(value) && value.calledFunction?.name) || "";
}

const ATTACHABLE = /^(llvm\.objc\.|objc_)(retain|claim|unsafeClaim)AutoreleasedReturnValue$/;

type Form = readonly [wanted: string, ...((value: Value) => boolean)[]];

/** The tags that may occur once on a call, with a test for each of their values where those are fixed. */
const forms = new Map<string, Form | null>([
  ["deopt", null],
  ["gc-transition", null],
  ["gc-live", null],
  ["funclet", ["one catchpad or cleanuppad", isFuncletPad]],
  ["cfguardtarget", ["one value", () => true]],
  ["ptrauth", ["an i32 constant and an i64", (key) => isInteger(key, 32), ({ type }) => type === type.context.i64]],
  ["kcfi", ["one i32 constant", (id) => isInteger(id, 32)]],
  [
    "preallocated",
    ["one token from @llvm.call.preallocated.setup", (token) => producerOf(token) === "llvm.call.preallocated.setup"],
  ],
  [
    "convergencectrl",
    ["one token from a convergence intrinsic", (token) => producerOf(token).startsWith(CONVERGENCE_INTRINSICS)],
  ],
  [
    "clang.arc.attachedcall",
    ["one function that retains or claims a result", (fn) => fn.kind === "function" && ATTACHABLE.test(fn.name)],
  ],
]);

export function isFuncletPad(value: Value): boolean {
  return value.kind === "instruction" && (value.opcode === "catchpad" || value.opcode === "cleanuppad");
}

export function bundlesProblem(call: RawInstruction, bundles: readonly OperandBundle[]): Problem {
  const seen = new Set<string>();
  return firstProblem(bundles, ({ tag, values }) => {
    if (values.some(({ type }) => type.kind === "void")) return "an operand of a bundle has no value";
    const form = forms.get(tag);
    if (form === undefined) return null;
    if (seen.has(tag)) return `a call may have only one "${tag}" bundle`;
    seen.add(tag);
    if (form === null) return null;
    const [wanted, ...tests] = form;
    if (values.length !== tests.length || !tests.every((test, i) => test(values[i]!))) {
      return `a "${tag}" bundle must hold ${wanted}`;
    }
    return carrierProblem(call, tag);
  });
}

function carrierProblem(call: RawInstruction, tag: string): Problem {
  if (tag === "ptrauth" && call.calledFunction !== null) return `a "ptrauth" bundle is for indirect calls`;
  if (tag !== "clang.arc.attachedcall" || call.type.kind === "pointer") return null;
  if (call.type.kind === "void" && hasFunctionAttribute(call, "noreturn")) return null;
  return `a call with a "${tag}" bundle must give a pointer, or be void and 'noreturn'`;
}

/** Whether a call or its callee has the attribute. */
export function hasFunctionAttribute(call: RawInstruction, name: "noreturn" | "nounwind" | "convergent"): boolean {
  return call.attributes.fn.has(name) || call.calledFunction?.attributes.fn.has(name) === true;
}

/** The first value of the call's bundle with this tag. */
export function bundleValue(call: RawInstruction, tag: string): Value | undefined {
  return call.bundles.find((bundle) => bundle.tag === tag)?.values[0];
}
