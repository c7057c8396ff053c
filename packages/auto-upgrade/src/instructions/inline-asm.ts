import {
  type AnyCallInstruction,
  AttributeList,
  attribute,
  type BasicBlock,
  type CallBranchInstruction,
  type InlineAsm,
  inlineAsm,
} from "@wyrm/ir-core";
import { rawInstruction } from "@wyrm/ir-core/internal";
import { mayPredate } from "../era.ts";
import type { Rule, Upgrade } from "../rule.ts";
import type { Retyper } from "../types/retyper.ts";

export const asmElementTypes: Rule = {
  id: "asm-elementtype",
  release: 14,
  change: "An indirect operand of inline assembly must have an `elementtype` attribute.",
  action: "The operand's pointee becomes that attribute.",
};

export const labelConstraints: Rule = {
  id: "callbr-label-constraints",
  release: 15,
  change: "`callbr` no longer passes its indirect destinations as `blockaddress` arguments.",
  action: "Those arguments are removed, and their constraints become label constraints such as `!i`.",
};

export const objcMarker: Rule = {
  id: "objc-marker-comment",
  release: 7,
  change: "The AArch64 marker for `objc_retainAutoreleaseReturnValue` starts its comment with `;` and not `#`.",
  action: "The character is replaced in the inline assembly.",
};

/** Gives a call of inline assembly its current signature and callee. It must still have its old signature. */
export function upgradeAsmCall(upgrade: Upgrade, retyper: Retyper, call: AnyCallInstruction, asm: InlineAsm): void {
  const constraints = asm.constraints.split(",");
  // For each argument, which constraint describes it. Direct outputs, labels and clobbers have no argument.
  const positions = constraints.flatMap((constraint, i) => (/^(=(?!\*)|[~!]|$)/.test(constraint) ? [] : [i]));
  const raw = rawInstruction(call);

  call.functionType.parameters.forEach((type, index) => {
    const pointee = type.kind === "pointer" ? type.pointee : null;
    if (pointee === null || !/^=?\*/.test(constraints[positions[index] ?? -1] ?? "")) return;
    if (call.attributes.parameter(index).has("elementtype")) return;
    call.attributes = call.attributes.with(index, attribute("elementtype", retyper.type(pointee)));
    upgrade.applied(asmElementTypes, call.sourceOffset);
  });
  raw.detail = retyper.retype(call.functionType);

  const hasLabels = constraints.some((constraint) => constraint.startsWith("!"));
  const mayPassLabels = call.opcode === "callbr" && !hasLabels && positions.length === call.argumentCount;
  if (mayPassLabels && mayPredate(upgrade.module, labelConstraints.release)) {
    const labels = removeLabelArguments(call);
    for (const index of labels) constraints[positions[index]!] = `!${constraints[positions[index]!]}`;
    if (labels.length > 0) upgrade.applied(labelConstraints, call.sourceOffset);
  }

  const text = isObjcMarker(asm.text) ? asm.text.replace("# marker", "; marker") : asm.text;
  if (text !== asm.text) upgrade.applied(objcMarker, call.sourceOffset);
  if (text !== asm.text || call.functionType !== asm.functionType || asm.type.isLegacy) {
    call.callee = inlineAsm(call.functionType, text, constraints.join(","), asm);
  }
}

function isObjcMarker(text: string): boolean {
  return text.startsWith("mov\tfp") && text.includes("objc_retainAutoreleaseReturnValue");
}

/**
 * Removes the arguments that stand for the indirect destinations, and gives their indices. Labels now take the
 * destinations in order, so these are put in the order of the arguments. If one has no argument, nothing changes.
 */
function removeLabelArguments(call: CallBranchInstruction): number[] {
  const { arguments: args, indirectDestinations, functionType, attributes } = call;
  // The address of a block may also be an ordinary input. Labels come after those, so the last mention counts.
  const mentions = new Map<BasicBlock, number[]>(indirectDestinations.map((block) => [block, []]));
  const blocks = args.map((argument) => (argument.kind === "blockaddress" ? argument.block : null));
  blocks.forEach((block, index) => void (block && mentions.get(block)?.push(index)));
  const labels = indirectDestinations.map((block) => mentions.get(block)!.pop() ?? -1).sort((a, b) => a - b);
  if (labels.length === 0 || labels[0] === -1) return [];

  const isLabel = new Set(labels);
  const others = <T>(list: readonly T[]): T[] => list.filter((_, index) => !isLabel.has(index));
  const raw = rawInstruction(call);
  const bundlesAndDefault = raw.operands.slice(args.length, -1 - labels.length);
  raw.setOperands([...others(args), ...bundlesAndDefault, ...labels.map((index) => blocks[index]!), call.callee]);
  raw.detail = call.type.context.functionType(call.type, others(functionType.parameters), functionType.isVariadic);
  call.attributes = new AttributeList(attributes.fn, attributes.result, others(attributes.parameters));
  return labels;
}
