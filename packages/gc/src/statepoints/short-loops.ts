import type { Loop } from "@wyrm/analyses";
import type { BasicBlock, IntCompareInstruction, PhiInstruction, Value } from "@wyrm/ir-core";

const MOST_BITS = 32;

/** Each predicate, with the one that holds when it fails. */
const OPPOSITES: Readonly<Record<string, string>> = { eq: "ne", uge: "ult", ule: "ugt", sge: "slt", sle: "sgt" };

/** Whether a test in the header or the latch ends the loop within 2^32 rounds. */
export function endsSoon(loop: Loop, latch: BasicBlock): boolean {
  if (loop.latches.length > 1) return false;
  return [loop.header, latch].some(({ last: branch }) => {
    if (branch?.opcode !== "br" || branch.condition?.kind !== "instruction") return false;
    const { condition } = branch;
    const [yes, no] = branch.successors.map((block) => loop.contains(block));
    return condition.opcode === "icmp" && yes !== no && countsToBound(condition, yes!, loop, latch);
  });
}

/** A counter that steps by one meets every value, so a test that fails at the bound must fail in time. */
function countsToBound(test: IntCompareInstruction, staysIfTrue: boolean, loop: Loop, latch: BasicBlock): boolean {
  const { left, right: bound, predicate } = test;
  const failsAtBound = staysIfTrue ? Object.values(OPPOSITES).includes(predicate) : predicate in OPPOSITES;
  if (!failsAtBound || left.type.kind !== "integer") return false;
  if (bound.kind === "instruction" && loop.contains(bound.parent!)) return false;
  const counter = isPhi(left) ? left : left.kind === "instruction" ? left.operands[0]! : left;
  if (!isPhi(counter) || counter.parent !== loop.header) return false;
  const next = counter.incoming.find(({ block }) => block === latch)!.value;
  if (next.kind !== "instruction" || next.opcode !== "add" || next.left !== counter) return false;
  const step = next.right.kind === "int" ? Number(next.right.compact) : 0;
  if (Math.abs(step) !== 1 || (left !== counter && left !== next)) return false;
  if (left.type.bits <= MOST_BITS) return true;
  return counter.incoming.every(({ value: start }) => {
    if (start === next || start.kind !== "int" || bound.kind !== "int") return start === next;
    const rounds = (BigInt(bound.compact) - BigInt(start.compact)) * BigInt(step);
    return rounds > 0n && rounds < 2n ** BigInt(MOST_BITS);
  });
}

function isPhi(value: Value): value is PhiInstruction {
  return value.kind === "instruction" && value.opcode === "phi";
}
