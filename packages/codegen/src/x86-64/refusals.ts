/** What x86-64 code generation refuses beyond the legaliser: other targets, and requests that it would otherwise ignore. */
import { callingConventions, IrError, type IrFunction, type Module, type Type } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import { hasMetadata, moduleFlag } from "../data/special-globals.ts";
import { PartFlag, type Signature } from "../low/signature.ts";
import { isKnownConvention } from "./abi.ts";

export function refuse(fn: IrFunction, construct: string): never {
  const at = fn.module.origin.locate(fn.sourceOffset);
  throw new IrError(
    "unsupported",
    at,
    `${construct} cannot be compiled for x86-64, in function @${quoteName(fn.name)}`,
  );
}

/** Systems whose x86-64 objects are not ELF with the System V ABI and 64-bit pointers. */
const OTHER_SYSTEMS = /-(apple|darwin|macos|ios|windows|win32|mingw|cygwin|uefi)|-(gnux32|muslx32|macho|coff)$/;

export function refuseOtherTarget({ targetTriple, dataLayout, origin }: Module): void {
  if (targetTriple !== "" && (!/^(x86_64|amd64)(-|$)/.test(targetTriple) || OTHER_SYSTEMS.test(targetTriple))) {
    throw new IrError(
      "unsupported",
      origin.locate(-1),
      `a module for '${targetTriple}' cannot be compiled to x86-64 ELF`,
    );
  }
  if (dataLayout.isBigEndian || dataLayout.pointerBits() !== 64) {
    const at = origin.locate(origin.declarationOffsets.get("datalayout") ?? -1);
    throw new IrError("unsupported", at, `the data layout '${dataLayout.text}' cannot be compiled for x86-64`);
  }
}

/** Module flags that change the stack or its guard, each with the one value that we compile. */
const USUAL_FLAGS = new Map([
  ["override-stack-alignment", "16"],
  ["stack-protector-guard", "tls"],
  ["stack-protector-guard-reg", "fs"],
  ["stack-protector-guard-offset", "40"],
  ["stack-protector-guard-symbol", ""],
]);

export function refuseModuleFlags(module: Module): void {
  for (const [name, usual] of USUAL_FLAGS) {
    if ((moduleFlag(module, name) ?? usual) === usual) continue;
    throw new IrError(
      "unsupported",
      module.origin.locate(-1),
      `the module flag "${name}" cannot be compiled for x86-64`,
    );
  }
}

export function refuseSignature(fn: IrFunction, signature: Signature): void {
  const { convention, parameters } = signature;
  if (!isKnownConvention(convention)) {
    const name = Object.entries(callingConventions).find(([, number]) => number === convention)?.[0];
    refuse(fn, `the calling convention '${name ?? `cc ${convention}`}'`);
  }
  if (parameters.some(({ flags }) => flags & (PartFlag.SwiftSelf | PartFlag.SwiftAsync))) {
    refuse(fn, "a 'swiftself' or 'swiftasync' parameter");
  }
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
const REFUSED_FEATURE = /(?:^|,)(-sse2?|\+soft-float|\+retpoline[\w-]*|\+(?:lvi|harden-sls|reserve)-[\w-]+)(?:,|$)/;

function holdsWideVector(type: Type, fn: IrFunction): boolean {
  if (type.kind === "vector") return fn.module.dataLayout.storeSize(type) > 16;
  if (type.kind === "array") return holdsWideVector(type.element, fn);
  return type.kind === "struct" && type.fields.some((field) => holdsWideVector(field, fn));
}

/** With AVX these travel in registers that baseline code cannot reach. Between local functions any way will do. */
function passesWideVectors(fn: IrFunction): boolean {
  const isWide = ({ type }: { readonly type: Type }): boolean => holdsWideVector(type, fn);
  if (!fn.hasLocalLinkage && (fn.arguments.some(isWide) || holdsWideVector(fn.valueType.result, fn))) return true;
  for (const instruction of fn.instructions()) {
    if (instruction.opcode !== "call" && instruction.opcode !== "invoke") continue;
    const { callee } = instruction;
    if (callee.kind === "function" && (callee.isIntrinsic || callee.hasLocalLinkage)) continue;
    if (isWide(instruction) || instruction.arguments.some(isWide)) return true;
  }
  return false;
}

export function refuseAttributes(fn: IrFunction): void {
  if (hasMetadata(fn, "kcfi_type")) refuse(fn, "the metadata !kcfi_type");
  for (const item of fn.attributes.fn.items) {
    if (item.kind !== "string") {
      if (REFUSED_KEYWORDS.has(item.name)) refuse(fn, `the attribute '${item.name}'`);
    } else if (item.name === "target-features") {
      const feature = REFUSED_FEATURE.exec(item.value);
      if (feature !== null) refuse(fn, `the target feature '${feature[1]}'`);
      if (item.value.includes("+avx") && passesWideVectors(fn)) refuse(fn, "a vector passed in an AVX register");
    } else if (INERT_VALUES.has(item.name) && INERT_VALUES.get(item.name) !== item.value) {
      refuse(fn, `the attribute "${item.name}"`);
    }
  }
}
