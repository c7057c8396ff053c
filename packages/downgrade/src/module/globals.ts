/** The properties of globals, and the constants that they hold. */
import type { Constant, GlobalValue, GlobalVariable, IrFunction } from "@wyrm/ir-core";
import { mapConstantsOf } from "@wyrm/ir-core/internal";
import type { AttributeDowngrader } from "../attributes/attribute-downgrader.ts";
import { attributeRules, OLD_ALIGNMENT_LIMIT } from "../attributes/rules.ts";
import type { DowngradeRun } from "../downgrade-run.ts";
import { attachmentRules, isUnknownProfile } from "../instructions/attachments.ts";
import { callRules, checkConvention } from "../instructions/calls.ts";
import { dropped, refused } from "../rule-family.ts";
import type { TypeChecker } from "../types.ts";
import { warnOfFunction } from "./back-ends.ts";

export const globalRules = {
  partitions: refused("partitions", 9, "`partition`"),
  declarations: dropped("declaration-subprograms", 10, "`!dbg` on a function's declaration"),
  groups: dropped(
    "section-groups",
    13,
    "`nodeduplicate` comdats outside Windows",
    "The members leave the comdat, so the linker no longer discards them together.",
  ),
  sanitizers: dropped(
    "sanitizer-markers",
    15,
    "Sanitizer markers on variables",
    "There is a warning for `sanitize_memtag`.",
  ),
  aliases: refused("available-aliases", 16, "`available_externally` aliases"),
  codeModels: dropped("code-models", 18, "`code_model` on a variable", "There is a warning."),
  ifuncMetadata: dropped("ifunc-metadata", 22, "Metadata on an `ifunc`"),
};

/** What the parts of the downgrade share. */
export interface Downgraders {
  readonly run: DowngradeRun;
  readonly types: TypeChecker;
  readonly attributes: AttributeDowngrader;
  readonly constant: (constant: Constant) => Constant;
}

export function downgradeGlobal(downgraders: Downgraders, global: GlobalValue): void {
  const { run, types, constant } = downgraders;
  run.enter(global);
  types.check(global.valueType);
  mapConstantsOf(global, constant);
  if (global.partition !== "") run.forbid(globalRules.partitions, "a partition");
  if (global.kind === "alias") {
    if (global.linkage === "available_externally") run.forbid(globalRules.aliases, "an available_externally alias");
  } else if (global.kind === "ifunc") {
    if (global.attachments.length > 0) run.dropped(globalRules.ifuncMetadata, "metadata on an ifunc");
    global.attachments = [];
  } else {
    if (global.align > OLD_ALIGNMENT_LIMIT)
      run.forbid(attributeRules.hugeAlignments, `an alignment of ${global.align}`);
    if (global.comdat?.selection === "nodeduplicate" && run.needs(globalRules.groups) && !mayBeWindows(run)) {
      global.comdat = null;
      run.dropped(globalRules.groups, "a nodeduplicate comdat");
    }
    if (global.kind === "variable") downgradeVariable(run, global);
    else downgradeFunction(downgraders, global);
  }
}

function mayBeWindows({ module }: DowngradeRun): boolean {
  return /^$|windows|win32|mingw|cygwin|uefi/.test(module.targetTriple);
}

function downgradeVariable(run: DowngradeRun, variable: GlobalVariable): void {
  if (variable.codeModel !== null && run.needs(globalRules.codeModels)) {
    run.dropped(globalRules.codeModels, "the code model of a variable", true);
    variable.codeModel = null;
  }
  if (variable.sanitizerMarkers.length > 0 && run.needs(globalRules.sanitizers)) {
    for (const marker of variable.sanitizerMarkers)
      run.dropped(globalRules.sanitizers, marker, marker === "sanitize_memtag");
    variable.sanitizerMarkers = [];
  }
}

function downgradeFunction({ run, attributes }: Downgraders, fn: IrFunction): void {
  checkConvention(run, fn.callingConvention);
  warnOfFunction(run, fn);
  if (fn.type.addressSpace !== 0) run.forbid(callRules.codeSpaces, "a function outside address space 0");
  fn.attributes = fn.isIntrinsic
    ? attributes.downgradeIntrinsic(fn.attributes, fn.valueType, fn.arguments)
    : attributes.downgrade(fn.attributes, fn.valueType, fn.arguments, false);
  if (fn.attachments.some(isUnknownProfile)) {
    fn.setMetadata("prof", null);
    run.dropped(attachmentRules.unknownProfiles, "!prof");
  }
  if (fn.isDeclaration && run.needs(globalRules.declarations) && fn.getMetadata("dbg") !== null) {
    fn.setMetadata("dbg", null);
    run.dropped(globalRules.declarations, "the debug info of a declaration");
  }
}
