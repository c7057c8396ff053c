/** What every target refuses, and how refusals are gathered. */
import { type Diagnostic, IrError, type IrFunction, type Module, type Type } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import { hasMetadata } from "./special-globals.ts";

/** Lets one run report everything that it must refuse. */
export class Refusals {
  private readonly found: Diagnostic[] = [];

  get isEmpty(): boolean {
    return this.found.length === 0;
  }

  attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof IrError) || error.kind !== "unsupported") throw error;
      this.found.push({ severity: "error", problem: error.problem, at: error.at });
    }
  }

  throwAll(): void {
    const [first, ...others] = this.found;
    if (first !== undefined) throw new IrError("unsupported", first.at, first.problem, others);
  }
}

/** The error points at `offset` in the source, or else at the function. */
export function refuseFunction(fn: IrFunction, construct: string, target: string, offset = -1): never {
  const problem = `${construct} cannot be compiled for ${target}, in function @${quoteName(fn.name)}`;
  throw new IrError("unsupported", fn.module.origin.locate(offset < 0 ? fn.sourceOffset : offset), problem);
}

export function refuseModuleAssembly({ inlineAsm, origin }: Module): void {
  if (inlineAsm.trim() !== "")
    throw new IrError("unsupported", origin.locate(-1), "module-level assembly cannot be compiled");
}

/** Quoted attributes that ask for code that we do not make, each with the value that asks for nothing. */
const INERT_VALUES = new Map([
  ["split-stack", null],
  ["no_caller_saved_registers", null],
  ["no_callee_saved_registers", null],
  ["patchable-function", null],
  ["patchable-function-entry", "0"],
  ["patchable-function-prefix", "0"],
  ["instrument-function-entry", null],
  ["instrument-function-entry-inlined", null],
  ["instrument-function-exit", null],
  ["instrument-function-exit-inlined", null],
  ["fentry-call", "false"],
  ["function-instrument", "xray-never"],
  ["zero-call-used-regs", "skip"],
  ["use-soft-float", "false"],
]);
const REFUSED_KEYWORDS = new Set(["safestack", "shadowcallstack", "speculative_load_hardening", "fn_ret_thunk_extern"]);

/** The first attribute or attachment that asks for instrumentation or hardening. */
export function unmetRequestOf(fn: IrFunction): string | null {
  if (hasMetadata(fn, "kcfi_type")) return "the metadata !kcfi_type";
  for (const item of fn.attributes.fn.items) {
    if (item.kind !== "string") {
      if (REFUSED_KEYWORDS.has(item.name)) return `the attribute '${item.name}'`;
    } else if (INERT_VALUES.has(item.name) && INERT_VALUES.get(item.name) !== item.value) {
      return `the attribute "${item.name}"`;
    }
  }
  return null;
}

/** Whether a vector of more than `bytes` may pass to or from another compiler's code. Between local functions any way will do. */
export function passesVectorsAbove(bytes: number, fn: IrFunction): boolean {
  const holdsOne = (type: Type): boolean => {
    if (type.kind === "vector") return fn.module.dataLayout.storeSize(type) > bytes;
    if (type.kind === "array") return holdsOne(type.element);
    return type.kind === "struct" && type.fields.some(holdsOne);
  };
  const isWide = ({ type }: { readonly type: Type }): boolean => holdsOne(type);
  if (!fn.hasLocalLinkage && (fn.arguments.some(isWide) || holdsOne(fn.valueType.result))) return true;
  for (const instruction of fn.instructions()) {
    if (instruction.opcode !== "call" && instruction.opcode !== "invoke") continue;
    const { callee } = instruction;
    if (callee.kind === "function" && (callee.isIntrinsic || callee.hasLocalLinkage)) continue;
    if (isWide(instruction) || instruction.arguments.some(isWide)) return true;
  }
  return false;
}
