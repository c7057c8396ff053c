/** Deleting a loop that has no effect, gives no value of its own and is sure to end. */
import { hasSideEffects, type Loop } from "@wyrm/analyses";
import { type DebugRecord, type Instruction, isNode, poisonOf, type Value } from "@wyrm/ir-core";
import { redirect, removeBlocks } from "../../edits/cfg.ts";
import { copyRecord } from "../../edits/copier.ts";
import { groupBy } from "../../lists.ts";
import { isInvariant } from "../loop-simplify.ts";
import { countsToAnEnd } from "./counters.ts";
import { hintOf } from "./hints.ts";

function isIdle(instruction: Instruction): boolean {
  const { opcode } = instruction;
  if (instruction.isTerminator) return opcode === "br" || opcode === "switch";
  // Even a relaxed atomic load counts as progress.
  return !hasSideEffects(instruction) && (opcode !== "load" || instruction.ordering === null);
}

export function isIdleLoop({ blocks }: Loop): boolean {
  for (const block of blocks) for (const instruction of block) if (!isIdle(instruction)) return false;
  return true;
}

function isSureToEnd(loop: Loop): boolean {
  const { header, latches, children } = loop;
  const promises = header.parent!.attributes.fn;
  if (promises.has("mustprogress") || promises.has("willreturn")) return true;
  if (children.length > 0) return false;
  return hintOf(loop, "mustprogress") !== null || countsToAnEnd(header, loop) || countsToAnEnd(latches[0]!, loop);
}

/** The loop must be closed and reducible, with a preheader and one latch. */
export function deleteIfDead(loop: Loop): boolean {
  const { blocks, header } = loop;
  if (!isIdleLoop(loop)) return false;
  const [exit, ...otherExits] = loop.exitBlocks;
  if (exit === undefined || otherExits.length > 0 || !isSureToEnd(loop)) return false;
  const { phis } = exit;
  const results: Value[] = [];
  for (const phi of phis) {
    const [first, ...others] = phi.incoming.filter(({ block }) => loop.contains(block));
    if (!isInvariant(first!.value, loop) || others.some(({ value }) => value !== first!.value)) return false;
    results.push(first!.value);
  }
  const preheader = loop.preheader!;
  for (const [index, phi] of phis.entries()) phi.addIncoming(results[index]!, preheader);
  preheader.last!.debugRecords = [...preheader.last!.debugRecords, ...lostVariablesOf(loop)];
  redirect(preheader, header, exit);
  removeBlocks(blocks);
  return true;
}

/** Records which say that the variables set in the loop no longer hold what they did before it. */
function lostVariablesOf({ blocks }: Loop): DebugRecord[] {
  const records = blocks.flatMap((block) => [...block].flatMap((instruction) => instruction.debugRecords));
  const keyOf = ({ operands, debugLocation }: DebugRecord): string =>
    [operands[1], operands[2], isNode(debugLocation, "DILocation") && debugLocation.get("inlinedAt")]
      .map((node) => isNode(node) && node.id)
      .join();
  const byVariable = groupBy(
    records.filter(({ kind }) => kind === "value"),
    keyOf,
  );
  return [...byVariable.values()].map(([record]) => copyRecord(record!, ({ type }) => poisonOf(type)));
}
