import { processorRules } from "./attributes/processors.ts";
import { attributeRules } from "./attributes/rules.ts";
import { constantRules } from "./constants.ts";
import { operationRules } from "./debug/expressions.ts";
import { fieldRules } from "./debug/nodes.ts";
import { recordRules } from "./debug/records.ts";
import { shapeRules } from "./debug/shapes.ts";
import { valueRules } from "./debug/values.ts";
import { atomicRules } from "./instructions/atomics.ts";
import { attachmentRules } from "./instructions/attachments.ts";
import { callRules } from "./instructions/calls.ts";
import { flagRules } from "./instructions/flags.ts";
import { endlessLoops } from "./instructions/progress.ts";
import { logicalSelects } from "./instructions/selects.ts";
import { unaryRules } from "./instructions/unary.ts";
import { gaps } from "./intrinsics/gaps.ts";
import { intrinsicRules } from "./intrinsics/rules.ts";
import { signatureChanges } from "./intrinsics/signatures.ts";
import { layoutRules } from "./layout/index.ts";
import { backEndRules } from "./module/back-ends.ts";
import { globalRules } from "./module/globals.ts";
import { moduleFlagRules } from "./module/module-flags.ts";
import { nvvmAnnotations } from "./module/nvvm-annotations.ts";
import { pointerRules } from "./pointers/rules.ts";
import type { Rule } from "./rule.ts";
import { rulesOf } from "./rule-family.ts";
import { typeRules } from "./types.ts";

function allRules(): Rule[] {
  const tables = [
    ...[typeRules, constantRules, unaryRules, flagRules, atomicRules, callRules, attachmentRules],
    ...[attributeRules, processorRules, globalRules, moduleFlagRules, intrinsicRules, backEndRules],
  ];
  const debugTables = [recordRules, { operationRules, fieldRules }, shapeRules, valueRules];
  return [
    ...pointerRules,
    ...layoutRules,
    endlessLoops,
    logicalSelects,
    nvvmAnnotations,
    ...tables.flatMap(rulesOf),
    ...[...signatureChanges, ...gaps].map(({ rule }) => rule),
    ...debugTables.flatMap(rulesOf),
  ].sort((a, b) => b.release - a.release);
}

/** Every rule, newest release first. A target needs those whose release is after it. */
export const rules: readonly Rule[] = /* @__PURE__ */ allRules();
