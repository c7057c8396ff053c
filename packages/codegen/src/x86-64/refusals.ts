/** What x86-64 code generation refuses beyond the legaliser: other targets, and requests that it would otherwise ignore. */
import { callingConventions, IrError, type IrFunction, type Module } from "@wyrm/ir-core";
import { passesVectorsAbove, refuseFunction, unmetRequestOf } from "../data/refusals.ts";
import { moduleFlagText } from "../data/special-globals.ts";
import { PartFlag, type Signature } from "../low/signature.ts";
import { isKnownConvention } from "./abi.ts";

export function refuse(fn: IrFunction, construct: string): never {
  refuseFunction(fn, construct, "x86-64");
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
    if ((moduleFlagText(module, name) ?? usual) === usual) continue;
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

const REFUSED_FEATURE = /(?:^|,)(-sse2?|\+soft-float|\+retpoline[\w-]*|\+(?:lvi|harden-sls|reserve)-[\w-]+)(?:,|$)/;

export function refuseAttributes(fn: IrFunction): void {
  const request = unmetRequestOf(fn);
  if (request !== null) refuse(fn, request);
  const features = fn.attributes.fn.getString("target-features") ?? "";
  const feature = REFUSED_FEATURE.exec(features);
  if (feature !== null) refuse(fn, `the target feature '${feature[1]}'`);
  // With AVX these travel in registers that baseline code cannot reach.
  if (features.includes("+avx") && passesVectorsAbove(16, fn)) refuse(fn, "a vector passed in an AVX register");
}
