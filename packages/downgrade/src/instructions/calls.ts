/** Calling conventions, operand bundles, inline assembly and `callbr`. */
import { dominators } from "@wyrm/analyses";
import {
  type AnalysisCache,
  type AnyCallInstruction,
  AttributeList,
  AttributeSet,
  blockAddress,
  type CallBranchInstruction,
  callingConventions,
  type InlineAsm,
  inlineAsm,
  type Value,
} from "@wyrm/ir-core";
import { eras, rawInstruction } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import { dated, expanded, listed, RuleFamily, refused } from "../rule-family.ts";

const conventionName = (keyword: string): string => keyword.replace(/\(.*/, "");

export const callRules = {
  conventions: new RuleFamily({
    id: "calling-conventions",
    outcome: "refused",
    noun: "The calling conventions",
    action: "",
    names: () => dated([...new Set(Object.keys(callingConventions).map(conventionName))], eras.conventions),
  }),
  // An old release reads any tag, and its code generator then ignores it.
  bundles: new RuleFamily({
    id: "operand-bundles",
    outcome: "refused",
    noun: "The operand bundles",
    action: "",
    names: () =>
      listed({
        10: "cfguardtarget",
        11: "preallocated",
        14: "clang.arc.attachedcall",
        16: "kcfi",
        17: "convergencectrl",
        19: "ptrauth",
        22: "deactivation-symbol",
      }),
  }),
  claims: refused("attached-claims", 21, "`objc_claimAutoreleasedReturnValue` as an attached call"),
  codeSpaces: refused("code-address-spaces", 8, "Functions outside address space 0"),
  unwindingAsm: refused("unwinding-asm", 13, "Inline assembly that may unwind"),
  callbr: refused("callbr", 9, "`callbr`"),
  outputs: refused("callbr-outputs", 11, "`callbr` with outputs"),
  labels: expanded(
    "callbr-labels",
    15,
    "Label constraints (`!i`) of `callbr`",
    "The labels are passed as `blockaddress` arguments. A destination that is listed twice is refused.",
  ),
  indirectOutputs: refused("callbr-indirect-outputs", 17, "Outputs of `callbr` that are used after a jump"),
  intrinsicBranches: refused("callbr-intrinsics", 22, "`callbr` of an intrinsic"),
};

const conventionsByNumber = new Map<number, string>();

export function checkConvention(run: DowngradeRun, convention: number): void {
  if (convention === callingConventions.ccc || convention === callingConventions.fastcc) return;
  if (conventionsByNumber.size === 0) {
    for (const [keyword, number] of Object.entries(callingConventions)) conventionsByNumber.set(number, keyword);
  }
  const name = conventionName(conventionsByNumber.get(convention) ?? "");
  run.forbid(callRules.conventions.neededFor(name, run), `the calling convention ${name}`);
}

/** `analyses` need only hold for the blocks that the function had before the downgrade. */
export function downgradeCall(run: DowngradeRun, call: AnyCallInstruction, analyses: AnalysisCache): void {
  const { callee, bundles } = call;
  checkConvention(run, call.callingConvention);
  for (const { tag, values } of bundles) {
    if (tag === "clang.arc.attachedcall" && values[0]?.kind === "function" && /[._]claim/.test(values[0].name)) {
      run.forbid(callRules.claims, `an attached call of @${values[0].name}`);
    }
    run.forbid(callRules.bundles.neededFor(tag, run), `the operand bundle "${tag}"`);
  }
  if (callee.kind === "asm") {
    if (callee.canUnwind) run.forbid(callRules.unwindingAsm, "inline assembly that may unwind");
  } else if (callee.type.kind === "pointer" && callee.type.addressSpace !== 0) {
    run.forbid(callRules.codeSpaces, "a call outside address space 0");
  }
  if (call.opcode !== "callbr") return;
  if (callee.kind !== "asm") {
    run.forbid(callRules.intrinsicBranches, "a callbr of an intrinsic");
    return;
  }
  if (call.type.kind !== "void" && run.needs(callRules.indirectOutputs)) {
    if (isUsedAfterJump(call, analyses)) run.forbid(callRules.indirectOutputs, "a callbr's output on an indirect path");
    run.forbid(callRules.outputs, "a callbr with outputs");
  }
  run.forbid(callRules.callbr, "a callbr");
  if (run.needs(callRules.labels)) passLabels(run, call, callee);
}

function isUsedAfterJump(call: CallBranchInstruction, analyses: AnalysisCache): boolean {
  const { normalDestination, parent } = call;
  const tree = analyses.get(dominators, call.function!);
  const isOnlyWayIn = normalDestination.predecessors.every(
    (source, i, all) => tree.dominates(normalDestination, source) || all.indexOf(parent!) === i,
  );
  return call.uses.some(({ user, index }) => {
    const block = user.opcode === "phi" ? user.incoming[index >> 1]!.block : user.parent!;
    if (block !== parent) return !isOnlyWayIn || !tree.dominates(normalDestination, block);
    return user.parent !== normalDestination || call.indirectDestinations.includes(normalDestination);
  });
}

function passLabels(run: DowngradeRun, call: CallBranchInstruction, asm: InlineAsm): void {
  const { indirectDestinations, successors, attributes, arguments: old } = call;
  if (new Set(successors).size < successors.length) run.forbid(callRules.labels, "a callbr that repeats a destination");
  if (indirectDestinations.length === 0) return;
  const values: Value[] = [];
  const sets: AttributeSet[] = [];
  let labelCount = 0;
  const constraints = asm.constraints.split(",").map((constraint) => {
    if (constraint.startsWith("!")) {
      values.push(blockAddress(indirectDestinations[labelCount++]!));
      sets.push(AttributeSet.empty);
      // Until 14, only an operand with the constraint X could be a label.
      return run.release < 14 ? "X" : constraint.slice(1);
    }
    // Direct outputs and clobbers have no argument.
    if (!/^(=(?!\*)|~)/.test(constraint)) {
      sets.push(attributes.parameter(values.length - labelCount));
      values.push(old[values.length - labelCount]!);
    }
    return constraint;
  });
  const parameters = values.map(({ type }) => type);
  const signature = call.type.context.functionType(call.type, parameters);
  const raw = rawInstruction(call);
  const callee = inlineAsm(signature, asm.text, constraints.join(","), asm);
  raw.setOperands([...values, ...raw.operands.slice(old.length, -1), callee]);
  raw.detail = signature;
  call.attributes = new AttributeList(attributes.fn, attributes.result, sets);
  run.applied(callRules.labels);
}
