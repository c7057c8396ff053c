/** Named metadata: module flags, the list of compile units and the other names that LLVM gives a meaning. */

import { stripPointerCasts } from "../intrinsics/pointer-casts.ts";
import type { NodeValue } from "../metadata/di-table.ts";
import { isNode, type MetadataNode } from "../metadata/nodes.ts";
import type { Module } from "../module.ts";
import { isConstant } from "../values.ts";
import type { FaultLog, Problem } from "./faults.ts";
import { elementsOf, integerIn, isInteger } from "./metadata-queries.ts";
import { TbaaChecker } from "./tbaa.ts";
import type { Verification } from "./verification.ts";
import { metadataName, outdated, quoted } from "./wording.ts";

/** It must run last, when every compile unit has been met. */
export function checkNamedMetadata({ module, log, metadata }: Verification): void {
  log.moveTo(null);
  for (const [name, nodes] of module.namedMetadata) {
    log.offset = module.origin.declarationOffsets.get(`!${name}`) ?? -1;
    if (name.startsWith("llvm.dbg.") && name !== "llvm.dbg.cu") {
      log.reportDebugInfo(`!${name} is unknown: the only name under llvm.dbg is llvm.dbg.cu`);
    }
    if (name === "llvm.errno.tbaa" && nodes.length === 0) log.report(`!${name} must list at least one tag`);
    if (name === "llvm.module.flags") checkModuleFlags(nodes, module, log);
    const tbaa = name === "llvm.errno.tbaa" ? new TbaaChecker() : null;
    for (const node of nodes) {
      log.offset = node.sourceOffset;
      metadata.visit(node, true);
      if (name === "llvm.dbg.cu" && node.kind !== "DICompileUnit") {
        log.reportDebugInfo(`!${name} must list compile units, not ${metadataName(node)}`);
      } else if (name === "llvm.ident" || name === "llvm.commandline") {
        const [text, ...rest] = elementsOf(node);
        if (typeof text !== "string" || rest.length > 0) log.report(`each entry of !${name} must hold just one string`);
      } else if (tbaa !== null) {
        const flaw = tbaa.tagFlaw(node);
        log.report(flaw && `an entry of !${name} ${flaw}`);
      }
    }
  }
  const listed = new Set(module.namedMetadata.get("llvm.dbg.cu"));
  for (const unit of metadata.compileUnits) {
    if (!listed.has(unit)) log.reportDebugInfo("this compile unit is missing from !llvm.dbg.cu", unit.sourceOffset);
  }
}

/** How the linker merges two flags of one name. */
const Behavior = { error: 1, require: 3, append: 5, appendUnique: 6, max: 7, min: 8 } as const;

function checkModuleFlags(flags: readonly MetadataNode[], module: Module, log: FaultLog): void {
  const byName = new Map<string, MetadataNode>();
  const requirements: MetadataNode[] = [];
  for (const flag of flags) {
    log.offset = flag.sourceOffset;
    const elements = elementsOf(flag);
    const [behavior, name, value] = elements;
    const code = isInteger(behavior) ? Number(behavior.unsigned) : 0;
    if (elements.length !== 3) {
      log.report("a module flag must have three elements: a behavior, a name and a value");
    } else if (code < Behavior.error || code > Behavior.min) {
      log.report(`the behavior of a module flag must be an integer from 1 to 8, not ${metadataName(behavior)}`);
    } else if (typeof name !== "string") {
      log.report(`the name of a module flag must be a string, not ${metadataName(name)}`);
    } else if (name === "Linker Options" && !module.namedMetadata.has("llvm.linker.options")) {
      log.report(outdated(`the module flag "${name}"`));
    } else {
      const wanted = unmetByBehavior(code, value) ?? unmetByName(name, value);
      if (wanted !== null) log.report(`the value of the module flag ${quoted(name)} must be ${wanted}`);
      else if (code === Behavior.require) requirements.push(flag);
      if (code === Behavior.require) continue;
      if (byName.has(name)) log.report(`the module flag ${quoted(name)} is given twice`);
      else byName.set(name, flag);
    }
  }
  for (const flag of requirements) log.report(requirementProblem(flag, byName), flag.sourceOffset);
  const pair = ["aarch64-elf-pauthabi-platform", "aarch64-elf-pauthabi-version"];
  const given = pair.filter((name) => isInteger(elementsOf(byName.get(name))[2]));
  if (given.length === 1) {
    log.report(`the module flags "${pair[0]}" and "${pair[1]}" go together`, byName.get(given[0]!)!.sourceOffset);
  }
}

function unmetByBehavior(behavior: number, value: NodeValue | undefined): string | null {
  switch (behavior) {
    case Behavior.require: {
      const pair = elementsOf(value);
      return pair.length === 2 && typeof pair[0] === "string" ? null : "a pair of a flag's name and its value";
    }
    case Behavior.append:
    case Behavior.appendUnique:
      return isNode(value) ? null : "a node to append to";
    case Behavior.max:
      return isInteger(value) ? null : "an integer";
    case Behavior.min:
      return (integerIn(value) ?? -1) >= 0 ? null : "an integer that is not negative";
    default:
      return null;
  }
}

function unmetByName(name: string, value: NodeValue | undefined): string | null {
  if (name === "wchar_size" || name === "SemanticInterposition") return isInteger(value) ? null : "an integer";
  if (name !== "CG Profile") return null;
  const isEnd = (end: NodeValue | undefined): boolean =>
    end === null || (isConstant(end) && stripPointerCasts(end).kind === "function");
  const isEdge = (edge: NodeValue | undefined): boolean => {
    const [caller, callee, count, ...rest] = elementsOf(edge);
    return isEnd(caller) && isEnd(callee) && isConstant(count) && count.type.kind === "integer" && rest.length === 0;
  };
  return elementsOf(value).every(isEdge) ? null : "a list of triples: a caller, a callee and a count";
}

function requirementProblem(flag: MetadataNode, byName: ReadonlyMap<string, MetadataNode>): Problem {
  const [name, wanted] = elementsOf(elementsOf(flag)[2]) as [string, NodeValue];
  const other = byName.get(name);
  if (other === undefined) return `the module flag ${quoted(name)} is required, but missing`;
  const value = elementsOf(other)[2];
  if (value === wanted) return null;
  return `the module flag ${quoted(name)} is required to be ${metadataName(wanted)}, but is ${metadataName(value)}`;
}
