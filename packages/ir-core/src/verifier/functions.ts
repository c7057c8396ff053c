/** The rules of a function's header. */
import { callingConventions as cc, MAX_CALLING_CONVENTION } from "../calling-conventions.ts";
import type { IrFunction } from "../function.ts";
import { HEAP_LISTS, heapListsFlaw } from "../heaps/annotations.ts";
import type { MetadataNode } from "../metadata/nodes.ts";
import type { Type } from "../types/types.ts";
import { isConstant } from "../values.ts";
import { Role } from "./attributes.ts";
import type { Problem } from "./faults.ts";
import { checkGlobal } from "./globals.ts";
import { checkHeapCoverage } from "./heaps.ts";
import { elementsOf, isInteger } from "./metadata-queries.ts";
import { unknownProfileFlaw } from "./profiles.ts";
import { isTokenLike } from "./type-traits.ts";
import { firstProblem } from "./verdicts.ts";
import type { Verification } from "./verification.ts";
import { typeName, valueName } from "./wording.ts";

export function checkFunction(fn: IrFunction, verification: Verification): void {
  const { log, attributes, constants } = verification;
  checkGlobal(fn, verification);
  const roles = attributes.check(fn.attributes, fn.valueType, fn.arguments, fn.arguments.length);
  log.report(ownAttributesProblem(fn, roles));
  log.report(signatureProblem(fn));
  if (fn.callingConvention !== cc.ccc) log.report(conventionProblem(fn));
  for (const constant of fn.contents) if (constant !== null) log.report(constants.problem(constant));
  if (fn.isDeclaration && fn.personality !== null) {
    log.report(`${valueName(fn)} is only declared, so it cannot have a personality`);
  }
  if (fn.isIntrinsic && !fn.isDeclaration) log.report(`${valueName(fn)} is an intrinsic, so it cannot have a body`);
  if (fn.attachments.length > 0) checkAttachments(fn, verification);
}

function ownAttributesProblem(fn: IrFunction, roles: number): Problem {
  const set = fn.attributes.fn;
  const { result } = fn.valueType;
  if (set.has("builtin")) return "'builtin' is an attribute of calls only";
  if (set.getString("aarch64_zt0_undef") !== undefined) return `"aarch64_zt0_undef" is an attribute of calls only`;
  if (roles & Role.elementtype) return "'elementtype' is an attribute of calls only";
  if (roles & Role.immarg && !fn.isIntrinsic) return "only an intrinsic may have an 'immarg' parameter";
  if (roles & Role.sret && result.kind !== "void") {
    return `${valueName(fn)} has an 'sret' parameter, so it must return void, not ${typeName(result)}`;
  }
  return set.has("jumptable") && fn.unnamedAddress !== "unnamed_addr" ? "'jumptable' needs unnamed_addr" : null;
}

/** Whether only an intrinsic may take or return a value of this type. */
export function isForIntrinsics(type: Type): boolean {
  return type.kind === "metadata" || type.kind === "x86_amx" || isTokenLike(type);
}

function signatureProblem(fn: IrFunction): Problem {
  const { result, parameters } = fn.valueType;
  if (fn.isIntrinsic) return null;
  const special = isForIntrinsics(result) ? result : parameters.find(isForIntrinsics);
  if (special === undefined) return null;
  return `${valueName(fn)} is not an intrinsic, so it cannot ${special === result ? "return" : "take"} ${typeName(special)}`;
}

export function conventionName(convention: number): string {
  return Object.entries(cc).find(([, number]) => number === convention)?.[0] ?? `cc ${convention}`;
}

const KERNELS: readonly number[] = [cc.amdgpu_kernel, cc.spir_kernel, cc.amdgpu_cs_chain, cc.amdgpu_cs_chain_preserve];
const SHADERS: readonly number[] = [cc.amdgpu_vs, cc.amdgpu_hs, cc.amdgpu_gs, cc.amdgpu_ps, cc.amdgpu_cs];
const FIXED_ARITY: readonly number[] = [
  ...[cc.fastcc, cc.coldcc, cc.intel_ocl_bicc, cc.ptx_kernel, cc.ptx_device, cc.amdgpu_gfx_whole_wave],
  ...KERNELS,
  ...SHADERS,
];
/** The conventions of functions that only the hardware or a special intrinsic may enter. */
export const UNCALLABLE: readonly number[] = [
  ...KERNELS,
  ...SHADERS,
  cc.amdgpu_es,
  cc.amdgpu_ls,
  cc.amdgpu_gfx_whole_wave,
];

function conventionProblem(fn: IrFunction): Problem {
  const flaw = conventionFlaw(fn);
  return flaw === null ? null : `${valueName(fn)} is ${conventionName(fn.callingConvention)}, so it ${flaw}`;
}

function conventionFlaw(fn: IrFunction): Problem {
  const { callingConvention: convention, attributes, module } = fn;
  const { result, parameters, isVariadic } = fn.valueType;
  if ((convention & MAX_CALLING_CONVENTION) !== convention) return "has no calling convention that LLVM can number";
  if (isVariadic && FIXED_ARITY.includes(convention)) return "cannot be variadic";
  if (convention === cc.x86_intrcc && parameters.length > 0 && !attributes.parameter(0).has("byval")) {
    return "must take its first parameter 'byval'";
  }
  if (convention === cc.amdgpu_gfx_whole_wave) {
    const startsWell = parameters[0] === module.context.i1 && !attributes.parameter(0).has("inreg");
    return startsWell ? null : "must first take an i1 that is not 'inreg'";
  }
  if (KERNELS.includes(convention) && result.kind !== "void") return "must return void";
  if (!KERNELS.includes(convention) && !SHADERS.includes(convention)) return null;
  return firstProblem(parameters, (type, index) => {
    const set = attributes.parameter(index);
    if (set.has("sret")) return "cannot have an 'sret' parameter";
    if (convention === cc.spir_kernel) return null;
    const onStack = (["byval", "preallocated", "inalloca"] as const).find((name) => set.has(name));
    if (onStack !== undefined) return `cannot have a parameter that is '${onStack}'`;
    const pointsToStack = type.kind === "pointer" && type.addressSpace === module.dataLayout.allocaAddressSpace;
    return pointsToStack && set.has("byref") ? "cannot have a 'byref' parameter on the stack" : null;
  });
}

function checkAttachments(fn: IrFunction, { log, metadata, debugInfo }: Verification): void {
  const counts = new Map<string, number>();
  for (const { kind, node } of fn.attachments) {
    const count = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, count);
    if (kind === "dbg") debugInfo.checkFunctionAttachment(fn, node, count);
    const flaw = attachmentFlaw(fn, kind, node, count);
    if (flaw !== null) log.report(`the !${kind} of ${valueName(fn)} ${flaw}`);
    else if (kind === HEAP_LISTS && count === 1) checkHeapCoverage(fn, log);
    metadata.visit(node, kind === "dbg" && !fn.isDeclaration);
  }
}

function attachmentFlaw(fn: IrFunction, kind: string, node: MetadataNode, count: number): Problem {
  if (kind === HEAP_LISTS) return count > 1 ? "is given twice" : heapListsFlaw(node);
  if (kind !== "prof" && kind !== "kcfi_type") return null;
  if (count > 1 && !fn.isDeclaration) return "is given twice";
  const elements = elementsOf(node);
  if (kind === "kcfi_type")
    return elements.length === 1 && isInteger(elements[0], 32) ? null : "must hold just one i32";
  if (fn.isDeclaration) return "needs a definition to stand on";
  if (elements[0] === "unknown") return unknownProfileFlaw(elements);
  const isCount = elements[0] === "function_entry_count" || elements[0] === "synthetic_function_entry_count";
  if (isCount && isConstant(elements[1])) return null;
  return `must be "function_entry_count" or "synthetic_function_entry_count", then a number`;
}

export function checkDeoptimizeDeclarations({ module, log }: Verification): void {
  const [first, ...others] = module.functions.filter(({ name }) => name.startsWith("llvm.experimental.deoptimize."));
  for (const other of others) {
    if (other.callingConvention === first!.callingConvention) continue;
    log.moveTo(other);
    log.report(`${valueName(other)} must have the same calling convention as ${valueName(first!)}`);
  }
}
