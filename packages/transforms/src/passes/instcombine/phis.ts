/** Phis that compute nothing new, and phis whose inputs are all converted in one way. */
import { isRemovable } from "@wyrm/analyses";
import { type BasicBlock, type Instruction, isCast, type PhiInstruction, poisonOf, type Value } from "@wyrm/ir-core";
import { createInstruction, dependsOnPlacement } from "@wyrm/ir-core/internal";
import { incomingValue } from "../../edits/cfg.ts";
import { mergeFacts } from "../../edits/facts.ts";
import { bitsOf, hasOneUse, is, isCommonWidth, isExtension, isInteger, unextended } from "../../simplify/patterns.ts";
import type { Family, Rewriter } from "./rewriter.ts";

/** How many instructions are looked at together, and how many uses or inputs each of them. */
const MAX_GROUP = 12;

/** A phi that feeds only harmless instructions that feed only each other, such as a counter that nobody reads. */
function breakDeadCycle(phi: PhiInstruction): Value | null {
  const cycle = new Set<Instruction>([phi]);
  for (const member of cycle) {
    if (cycle.size + member.useCount > MAX_GROUP) return null;
    for (const { user } of member.uses) {
      if (user.opcode === "call" || !isRemovable(user)) return null;
      cycle.add(user);
    }
  }
  // Poison must not reach a member for which it is undefined behaviour, even for a while.
  for (const { opcode } of cycle) if (/load|div|rem|alloca/.test(opcode)) return null;
  return poisonOf(phi.type);
}

/** Phis that take only each other and one more value are all that value. */
function soleValueOfCycle(phi: PhiInstruction): Value | null {
  const cycle = new Set([phi]);
  let sole: Value | null = null;
  for (const { operands } of cycle) {
    if (cycle.size > MAX_GROUP || operands.length > 2 * MAX_GROUP) return null;
    for (let index = 0; index < operands.length; index += 2) {
      const input = operands[index]!;
      if (is(input, "phi")) cycle.add(input);
      else if (input === (sole ?? input)) sole = input;
      else return null;
    }
  }
  return sole;
}

/** Only the nearest phis are searched, on either side. */
function findTwin(phi: PhiInstruction): Value | null {
  const { operands, type } = phi;
  if (operands.length > 2 * MAX_GROUP) return null;
  const isTwin = (other: PhiInstruction): boolean =>
    other.type === type &&
    operands.every((input, at) => at % 2 === 1 || input === incomingValue(other, operands[at + 1] as BasicBlock));
  for (const side of ["previous", "next"] as const) {
    let other = phi[side];
    for (let step = 0; step < MAX_GROUP && other?.opcode === "phi"; step++, other = other[side]) {
      if (!isTwin(other)) continue;
      mergeFacts(other, phi);
      return other;
    }
  }
  return null;
}

/** `phi (zext a), (zext b), 0` is `zext (phi a, b, 0)`. */
function sinkCasts(phi: PhiInstruction, edit: Rewriter): Value | null {
  const model = phi.operands.find((operand) => operand.kind === "instruction");
  if (model === undefined || !isCast(model) || model.opcode === "trunc" || dependsOnPlacement(model)) return null;
  const { opcode, value: sample } = model;
  if (sample.type.kind === "x86_amx" || phi.type.kind === "x86_amx") return null;
  if (isInteger(sample) && !isCommonWidth(bitsOf(sample))) return null;
  const sourceOf = (input: Value): Value | null => {
    if (input.kind === "block") return input;
    if (!isCast(input)) return isExtension(model) ? unextended(input, model.opcode, sample.type) : null;
    return input.opcode === opcode && input.value.type === sample.type && hasOneUse(input) ? input.value : null;
  };
  const sources = phi.operands.map(sourceOf);
  if (sources.includes(null)) return null;
  const body = edit.firstNonPhiOf(phi.parent!);
  if (body.isPad) return null;
  const merged = edit.insert(createInstruction("phi", sample.type, sources as Value[]));
  edit.position = body;
  return edit.cast(opcode, merged, phi.type);
}

export const phis: Family = {
  statistic: "phis rewritten",
  rules: { phi: [breakDeadCycle, soleValueOfCycle, findTwin, sinkCasts] },
};
