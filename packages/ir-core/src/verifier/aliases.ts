/** The rules of aliases and ifuncs. */
import type { Constant } from "../constants/constants.ts";
import { type GlobalAlias, type GlobalIFunc, isGlobal } from "../globals.ts";
import type { Problem } from "./faults.ts";
import { checkGlobal, isDefinedElsewhere, isInterposable } from "./globals.ts";
import { firstProblem, Verdicts } from "./verdicts.ts";
import type { Verification } from "./verification.ts";
import { typeName, valueName } from "./wording.ts";

export function checkAliases(verification: Verification): void {
  const { module, log, constants } = verification;
  if (module.aliases.length === 0) return;
  const verdicts = new Verdicts(module.context.nextSerial);
  const cycleClosers = aliasesInCycles(module.aliases);
  for (const alias of module.aliases) {
    checkGlobal(alias, verification);
    if (alias.isDeclaration) log.report(`${valueName(alias)} has no target`);
    else if (cycleClosers.has(alias)) log.report(`${valueName(alias)} is an alias of itself`);
    else log.report(constants.problem(alias.aliasee) ?? aliaseeProblem(alias, verdicts));
  }
}

function aliaseeProblem(alias: GlobalAlias, verdicts: Verdicts): Problem {
  const { aliasee, type } = alias;
  const name = valueName(alias);
  if (aliasee.type !== type) return `${name} has type ${typeName(type)}, but its target ${typeName(aliasee.type)}`;
  if (!isGlobal(aliasee) && aliasee.kind !== "expression") {
    return `the target of ${name} must be a global or a constant expression, not ${valueName(aliasee)}`;
  }
  if (alias.linkage !== "available_externally") return targetsProblem(aliasee, verdicts);
  const isAlike = isGlobal(aliasee) && aliasee.linkage === "available_externally";
  return isAlike ? null : `${name} is available_externally, so its target must be a global with that linkage`;
}

/** It stops at each global, since an alias that it finds is checked in its own right. */
function targetsProblem(constant: Constant, verdicts: Verdicts): Problem {
  const known = verdicts.get(constant.serial);
  if (known !== undefined) return known;
  let problem = firstProblem(constant.operands, (operand) => targetsProblem(operand, verdicts));
  if (isGlobal(constant) && isDefinedElsewhere(constant)) {
    problem = `an alias needs a definition to point to, and this module does not emit ${valueName(constant)}`;
  } else if (constant.kind === "alias" && isInterposable(constant)) {
    problem = `an alias cannot point to ${valueName(constant)}, an alias that the linker may replace`;
  }
  return verdicts.set(constant.serial, problem);
}

/** At least one alias of each cycle. */
function aliasesInCycles(aliases: readonly GlobalAlias[]): Set<Constant> {
  const found = new Set<Constant>();
  const isOpen = new Map<Constant, boolean>();
  const stack: { constant: Constant; next: number; alias: GlobalAlias }[] = [];
  const enter = (constant: Constant, from: GlobalAlias): void => {
    if (isOpen.get(constant)) found.add(from);
    if (isOpen.has(constant)) return;
    isOpen.set(constant, true);
    stack.push({ constant, next: 0, alias: constant.kind === "alias" ? constant : from });
  };
  for (const root of aliases) {
    for (enter(root, root); stack.length > 0; ) {
      const top = stack.at(-1)!;
      const part = (top.constant.kind === "alias" ? top.constant.contents : top.constant.operands)[top.next++];
      if (part) enter(part, top.alias);
      else isOpen.set(stack.pop()!.constant, false);
    }
  }
  return found;
}

export function checkIFuncs(verification: Verification): void {
  const { module, log, constants, metadata, aliases } = verification;
  for (const ifunc of module.ifuncs) {
    checkGlobal(ifunc, verification);
    if (ifunc.isDeclaration) log.report(`${valueName(ifunc)} has no resolver`);
    else log.report(constants.problem(ifunc.resolver) ?? resolverProblem(ifunc, aliases.resolve(ifunc.resolver)));
    for (const { kind, node } of ifunc.attachments) {
      if (kind === "dbg") log.reportDebugInfo("an ifunc cannot have !dbg");
      if (kind === "prof") log.report("an ifunc cannot have !prof");
      metadata.visit(node, false);
    }
  }
}

function resolverProblem(ifunc: GlobalIFunc, target: Constant): Problem {
  const subject = `the resolver of ${valueName(ifunc)}`;
  if (target.kind !== "function") return `${subject} must be a function, not ${valueName(target)}`;
  if (isDefinedElsewhere(target)) return `${subject} must be defined in this module`;
  const { result } = target.valueType;
  if (result.kind !== "pointer") return `${subject} must return a pointer, not ${typeName(result)}`;
  return ifunc.resolver.type === ifunc.type ? null : `${subject} must have type ${typeName(ifunc.type)}`;
}
