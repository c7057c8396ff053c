/**
 * Sends an edge past a test whose outcome it decides. The edge gets its own copy of the small block that has the test,
 * ending in a plain branch, and later uses of the block's values get phis.
 */
import { intrinsicOf } from "@wyrm/analyses";
import { BasicBlock, type Constant, type Instruction, isConstant, type Value } from "@wyrm/ir-core";
import { createInstruction, foldOperation, takesValueAttributes } from "@wyrm/ir-core/internal";
import { blockOfUse, destinationFor, incomingValue, redirect, removeIncoming } from "../../edits/cfg.ts";
import { SsaUpdater } from "../../edits/ssa-updater.ts";
import { hasWidePhis } from "./limits.ts";

const MAX_COPIED = 6;
const MAX_PHIS = 24;
const MAX_USES = 200;

type Translation = Map<Value, Value>;

/** What is between the phis and the terminator, if it is small and may be copied. */
function copyableBodyOf(block: BasicBlock): Instruction[] | null {
  const body: Instruction[] = [];
  for (let at = block.firstNonPhi!; at.next !== null; at = at.next) {
    if (body.push(at) > MAX_COPIED || at.isPad || at.opcode === "alloca") return null;
    if (at.opcode === "call" && !intrinsicOf(at)?.startsWith("llvm.lifetime.")) return null;
    // The promise lasts until this very instruction runs again.
    if (takesValueAttributes(at) && at.attributes.result.has("noalias")) return null;
  }
  return body;
}

/** The values that are known to stand for the block's own on the edge from `source`. */
function translate(block: BasicBlock, body: readonly Instruction[], source: BasicBlock): Translation | null {
  const values: Translation = new Map();
  for (const phi of block.phis) {
    const input = incomingValue(phi, source);
    // It would be the value of the previous trip round a cycle.
    if (input.kind === "instruction" && input.parent === block) return null;
    values.set(phi, input);
  }
  for (const instruction of body) {
    const operands = instruction.operands.map((operand) => values.get(operand) ?? operand);
    const { opcode, type, flags } = instruction;
    if (!operands.every(isConstant) || !["icmp", "trunc", "zext", "xor", "and", "or"].includes(opcode)) continue;
    const predicate = instruction.opcode === "icmp" ? instruction.predicate : null;
    const folded = foldOperation(opcode, type, operands as Constant[], { flags, predicate });
    if (folded?.kind === "int") values.set(instruction, folded);
  }
  return values;
}

export function threadKnownEdge(block: BasicBlock, headers: ReadonlySet<BasicBlock>): boolean {
  const test = block.terminator!;
  const condition = test.opcode === "br" || test.opcode === "switch" ? test.condition : null;
  if (condition?.kind !== "instruction" || condition.parent !== block || block.first!.opcode !== "phi") return false;
  if (headers.has(block) || hasWidePhis(block) || block.phis.length > MAX_PHIS) return false;
  const body = copyableBodyOf(block);
  if (body === null || [...block].some(({ useCount }) => useCount > MAX_USES)) return false;
  let hasChanged = false;
  for (const source of new Set(block.predecessors)) {
    if (source === block || (source.last!.opcode !== "br" && source.last!.opcode !== "switch")) continue;
    const values = translate(block, body, source);
    const target = values && destinationFor(test, values.get(condition) ?? condition);
    if (!target || target === block || headers.has(target) || hasWidePhis(target)) continue;
    thread(source, block, body, target, values);
    hasChanged = true;
  }
  return hasChanged;
}

function thread(
  source: BasicBlock,
  block: BasicBlock,
  body: readonly Instruction[],
  target: BasicBlock,
  values: Translation,
): void {
  const { context } = block.type;
  const copy = new BasicBlock(context, block.name && `${block.name}.thread`);
  block.parent!.insertBlock(copy, block);
  for (const instruction of body) {
    if (values.has(instruction)) continue;
    const clone = instruction.clone();
    for (const [index, operand] of clone.operands.entries()) clone.setOperand(index, values.get(operand) ?? operand);
    copy.append(clone);
    values.set(instruction, clone);
  }
  const branch = createInstruction("br", context.void, [target]);
  branch.debugLocation = block.last!.debugLocation;
  copy.append(branch);
  for (const phi of target.phis) {
    const input = incomingValue(phi, block);
    phi.addIncoming(values.get(input) ?? input, copy);
  }
  for (const successor of source.successors) if (successor === block) removeIncoming(block, source);
  redirect(source, block, copy);

  for (const [original, counterpart] of values as Map<Instruction, Value>) {
    const outside = original.uses.filter((use) => blockOfUse(use) !== block);
    if (outside.length === 0) continue;
    const updater = new SsaUpdater(original.type, original.name);
    updater.define(block, original);
    updater.define(copy, counterpart);
    for (const use of outside) updater.rewriteUse(use);
  }
}
