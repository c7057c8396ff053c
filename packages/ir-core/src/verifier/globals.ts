/** The rules that all globals share, and those of variables. */
import { attributeTable } from "../attributes/attribute-table.ts";
import { isZero } from "../constants/create.ts";
import { type GlobalValue, type GlobalVariable, isGlobal, type Linkage } from "../globals.ts";
import { stripPointerCasts } from "../intrinsics/pointer-casts.ts";
import type { MetadataNode } from "../metadata/nodes.ts";
import type { Module } from "../module.ts";
import { isConstant } from "../values.ts";
import type { AliasResolver } from "./alias-resolver.ts";
import { alignmentFlaw } from "./alignments.ts";
import { STRUCTOR_LISTS, USED_LISTS } from "./constants.ts";
import type { Problem } from "./faults.ts";
import { elementsOf, integerIn, moduleFlag } from "./metadata-queries.ts";
import { rangesProblem } from "./ranges.ts";
import { isSized, NOT_GLOBAL, SCALABLE, traitsOf } from "./type-traits.ts";
import { firstProblem } from "./verdicts.ts";
import type { Verification } from "./verification.ts";
import { outdated, typeName, valueName } from "./wording.ts";

export function checkGlobal(global: GlobalValue, { log, types, module, aliases }: Verification): void {
  log.moveTo(global);
  log.report(types.problem(global.type) ?? types.problem(global.valueType));
  log.report(linkageProblem(global));
  log.report(storageProblem(global));
  if (global.name.includes("\0")) log.report(`the name of ${valueName(global)} cannot hold a zero byte`);
  if (global.kind === "variable" || global.kind === "function") {
    log.report(comdatProblem(global, module));
    const flaw = global.align === 0 ? null : alignmentFlaw(global.align);
    log.report(flaw && `the alignment of ${valueName(global)} ${flaw}`);
  }
  for (const { kind, node } of global.attachments) {
    const flaw = attachmentFlaw(global, kind, node, aliases);
    if (flaw !== null) log.report(`the !${kind} of ${valueName(global)} ${flaw}`);
  }
}

/** Whether this module leaves it to another to emit the global. */
export function isDefinedElsewhere(global: GlobalValue): boolean {
  return global.isDeclaration || global.linkage === "available_externally";
}

const REPLACEABLE: readonly Linkage[] = ["weak", "linkonce", "common", "extern_weak"];

/** Whether linking or loading may replace the definition by one that behaves differently. */
export function isInterposable(global: GlobalValue): boolean {
  if (REPLACEABLE.includes(global.linkage)) return true;
  if (global.isDsoLocal || global.hasLocalLinkage || global.visibility !== "default") return false;
  return (integerIn(moduleFlag(global.module, "SemanticInterposition")) ?? 0) !== 0;
}

function linkageProblem(global: GlobalValue): Problem {
  const { linkage, kind, isDeclaration } = global;
  if (linkage.startsWith("linker_private") || linkage === "linkonce_odr_auto_hide") {
    return outdated(`the linkage ${linkage}`);
  }
  const refusal = (reason: string): string => `${valueName(global)} cannot have ${linkage} linkage: ${reason}`;
  if (isDeclaration) return linkage === "external" || linkage === "extern_weak" ? null : refusal("it is only declared");
  switch (linkage) {
    case "extern_weak":
      return refusal("that is for declarations");
    case "appending":
      return kind === "variable" && global.valueType.kind === "array" ? null : refusal("that is for array variables");
    case "common":
      if (kind !== "variable") return refusal("that is for variables");
      if (!isZero(global.initializer!)) return refusal("its initializer is not zero");
      return global.isConstant ? refusal("it is constant") : global.comdat && refusal("it is in a comdat");
    case "available_externally":
      return kind === "ifunc" ? refusal("it is an ifunc") : null;
    default:
      return null;
  }
}

function storageProblem(global: GlobalValue): Problem {
  const { visibility, dllStorage, linkage } = global;
  const clash = (first: string, second: string): string => `${valueName(global)} cannot be both ${first} and ${second}`;
  if (global.hasLocalLinkage && visibility !== "default") return clash(linkage, visibility);
  if (dllStorage === null) return null;
  if (global.hasLocalLinkage) return clash(linkage, dllStorage);
  if (dllStorage === "dllexport") return visibility === "hidden" ? clash(visibility, dllStorage) : null;
  if (visibility !== "default") return clash(visibility, dllStorage);
  if (global.isDsoLocal) return clash("dso_local", dllStorage);
  return isDefinedElsewhere(global) ? null : clash("defined here", dllStorage);
}

function comdatProblem(global: GlobalValue & { kind: "variable" | "function" }, module: Module): Problem {
  if (global.comdat === null) return null;
  if (isDefinedElsewhere(global))
    return `${valueName(global)} is not emitted by this module, so it cannot be in a comdat`;
  const leader = module.getGlobal(global.comdat.name);
  if (leader?.linkage !== "private" || !isCoff(module.targetTriple)) return null;
  return `${valueName(leader)} gives its name to a comdat, so for COFF it cannot be private`;
}

function isCoff(triple: string): boolean {
  if (/-[^-]*-[^-]*-.*(elf|macho|xcoff|goff|wasm|spirv)$/.test(triple)) return false;
  return /^[^-]*-[^-]*-(windows|win32|uefi)|coff$/.test(triple);
}

function attachmentFlaw(global: GlobalValue, kind: string, node: MetadataNode, aliases: AliasResolver): Problem {
  if (kind === "heap") return "is for a load, a store or an atomic operation";
  if (kind === "heap.effects" && global.kind !== "function") return "is for a function, a call or an invoke";
  if (kind === "absolute_symbol") {
    const { context, dataLayout } = global.module;
    const bits = dataLayout.pointerBits(global.type.addressSpace);
    return rangesProblem(node, bits <= 2 ** 23 ? context.integerType(bits) : context.void, true);
  }
  if (kind !== "associated" && kind !== "implicit.ref") return null;
  if (kind === "implicit.ref" && global.isDeclaration) return "needs a definition to stand on";
  const [value, ...rest] = elementsOf(node);
  if (!isConstant(value) || value.type.kind !== "pointer" || rest.length > 0) return "must hold just one pointer";
  return aliases.resolve(value) === global ? "cannot name the global itself" : null;
}

export function checkVariable(variable: GlobalVariable, verification: Verification): void {
  const { log, constants, debugInfo } = verification;
  checkGlobal(variable, verification);
  log.report(contentsProblem(variable));
  const misplaced = variable.attributes.items.find(
    (item) => item.kind !== "string" && item.name !== "align" && !attributeTable[item.name][1].includes("f"),
  );
  if (misplaced !== undefined) log.report(`a variable cannot have the attribute '${misplaced.name}'`);
  if (variable.initializer !== null) log.report(constants.problem(variable.initializer));
  if (variable.name.startsWith("llvm.")) log.report(linkerListProblem(variable));
  for (const { kind, node } of variable.attachments) if (kind === "dbg") debugInfo.checkGlobalAttachment(node);
}

const NEVER_IN_MEMORY: readonly string[] = ["void", "label", "metadata", "token", "x86_amx", "function"];

function contentsProblem(variable: GlobalVariable): Problem {
  const { valueType, initializer } = variable;
  const refusal = (reason: string): string => `${valueName(variable)} cannot have type ${typeName(valueType)}${reason}`;
  if (NEVER_IN_MEMORY.includes(valueType.kind)) return refusal("");
  if (traitsOf(valueType) & SCALABLE) return refusal(": its size is not fixed");
  if (traitsOf(valueType) & NOT_GLOBAL) return refusal(": the target does not allow that type in a global");
  if (initializer === null) return null;
  if (initializer.type !== valueType) return refusal(` and an initializer of type ${typeName(initializer.type)}`);
  return isSized(valueType) ? null : refusal(" and an initializer: it has no size");
}

/** The rules of `llvm.used`, `llvm.global_ctors` and their kin. */
function linkerListProblem(variable: GlobalVariable): Problem {
  const { name, valueType, initializer, linkage, module } = variable;
  const isStructors = STRUCTOR_LISTS.includes(name);
  if (!isStructors && !USED_LISTS.includes(name)) return null;
  if (initializer !== null && linkage !== "appending") return `@${name} must have appending linkage, not ${linkage}`;
  if (valueType.kind !== "array") return null;
  const { element } = valueType;
  if (isStructors) {
    const code = module.context.pointerType(module.dataLayout.programAddressSpace);
    const [priority, callee, data, ...rest] = element.kind === "struct" ? element.fields : [];
    const startsWell = priority === module.context.i32 && callee === code;
    if (startsWell && data === undefined) return outdated(`@${name} with two fields`);
    if (startsWell && data?.kind === "pointer" && rest.length === 0) return null;
    return `the elements of @${name} must have type { i32, ${code}, ptr }, not ${typeName(element)}`;
  }
  if (element.kind !== "pointer") return `the elements of @${name} must be pointers, not ${typeName(element)}`;
  if (initializer === null) return null;
  if (initializer.kind !== "aggregate") return `@${name} must list at least one global, and nothing else`;
  return firstProblem(initializer.operands, (member) => {
    const global = stripPointerCasts(member);
    if (isGlobal(global) && global.kind !== "ifunc" && global.name !== "") return null;
    return `@${name} may list only named variables, functions and aliases, not ${valueName(global)}`;
  });
}
