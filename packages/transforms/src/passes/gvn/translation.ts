/** Rewrites an address for the end of a predecessor, by putting each phi's input in its place. */
import type { BasicBlock, DominatorTree, Instruction, Value } from "@wyrm/ir-core";
import { incomingValue } from "../../edits/cfg.ts";

const DEPTH_BUDGET = 5;
const OPERAND_BUDGET = 5;
const ARITHMETIC: ReadonlySet<string> = new Set(["getelementptr", "add", "sub", "mul", "shl", "or", "sext", "zext"]);

function isArithmetic({ opcode, operands }: Instruction, depth: number): boolean {
  return depth < DEPTH_BUDGET && operands.length <= OPERAND_BUDGET && ARITHMETIC.has(opcode);
}

/** Of the values that an address is computed from, the instruction that the others dominate. */
export function latestInputOf(value: Value, tree: DominatorTree, depth = 0): Instruction | null {
  if (value.kind !== "instruction") return null;
  if (!isArithmetic(value, depth)) return value.parent === null ? null : value;
  let latest: Instruction | null = null;
  for (const operand of value.operands) {
    const input = latestInputOf(operand, tree, depth + 1);
    if (input !== null && (latest === null || tree.dominates(latest.parent!, input.parent!))) latest = input;
  }
  return latest;
}

/**
 * What `value` will be once `source` has branched to `block`; null if it depends on what happens after that. Parts
 * that differ from the original are new instructions in no block.
 */
export function translate(
  value: Value,
  block: BasicBlock,
  source: BasicBlock,
  tree: DominatorTree,
  depth = 0,
): Value | null {
  if (value.kind !== "instruction") return value;
  const { parent } = value;
  if (parent !== null && parent !== block && tree.dominates(parent, block)) return value;
  if (value.opcode === "phi") return parent === block ? incomingValue(value, source) : null;
  if (!isArithmetic(value, depth)) return null;
  const copy = value.clone();
  for (let index = 0; index < value.operands.length; index++) {
    const translated = translate(value.operands[index]!, block, source, tree, depth + 1);
    if (translated === null) return null;
    copy.setOperand(index, translated);
  }
  return copy;
}

/** Inserts the new parts of a translated address. */
export function insertTranslated(value: Value, before: Instruction): void {
  if (value.kind !== "instruction" || value.parent !== null) return;
  for (const operand of value.operands) insertTranslated(operand, before);
  value.insertBefore(before);
}
