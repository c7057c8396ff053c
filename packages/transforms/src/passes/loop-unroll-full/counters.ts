/** Exit tests that compare a counter with a fixed bound. */
import type { Loop } from "@wyrm/analyses";
import { type BasicBlock, type Instruction, type IntCompareInstruction, isConstant, type Value } from "@wyrm/ir-core";
import { incomingValue } from "../../edits/cfg.ts";
import { isInvariant } from "../loop-simplify.ts";

interface Count {
  readonly test: IntCompareInstruction;
  readonly start: Value;
  readonly bound: Value;
  /** The `add` that steps the counter, by `amount`. */
  readonly step: Instruction;
  readonly amount: bigint;
}

/** What a block's branch counts, if it tests a counter before or after its step. */
function countOf({ last: branch }: BasicBlock, loop: Loop): Count | null {
  const test = branch!.opcode === "br" ? branch!.condition : null;
  if (test?.kind !== "instruction" || test.opcode !== "icmp") return null;
  const [counter, bound] = isInvariant(test.left, loop) ? [test.right, test.left] : [test.left, test.right];
  if (counter.kind !== "instruction" || !isInvariant(bound, loop)) return null;
  const phi = counter.opcode === "add" ? counter.left : counter;
  if (phi.kind !== "instruction" || phi.opcode !== "phi" || phi.parent !== loop.header) return null;
  const step = incomingValue(phi, loop.latches[0]!);
  if (step.kind !== "instruction" || step.opcode !== "add" || (counter !== phi && counter !== step)) return null;
  if (step.left !== phi || step.right.kind !== "int" || step.right.compact === 0) return null;
  return { test, start: incomingValue(phi, loop.preheader!), bound, step, amount: BigInt(step.right.compact) };
}

/** Whether a block that runs in every iteration tests a counter in a way that must fail some time. */
export function countsToAnEnd(block: BasicBlock, loop: Loop): boolean {
  const count = countOf(block, loop);
  const [staysIfTrue, staysIfFalse] = block.successors.map((successor) => loop.contains(successor));
  if (count === null || staysIfTrue === staysIfFalse) return false;
  const { test, step, amount } = count;
  // Such a counter would become poison, and nothing may branch on that.
  if (step.hasFlag("nsw") || step.hasFlag("nuw")) return true;
  // An odd step reaches every value. Only "at most" and "at least" can hold for them all.
  const isStrict = test.predicate.endsWith("t");
  return amount % 2n !== 0n && (test.predicate === "eq" || test.predicate === "ne" || isStrict === staysIfTrue);
}

/** A guess, which spares most loops a trial, at whether folding will show that one ends within `trips` iterations. */
export function mayEndWithin(loop: Loop, trips: number): boolean {
  const preheader = loop.preheader!;
  const hasStart = loop.header.phis.some(
    (phi) => phi.type.kind === "pointer" || isConstant(incomingValue(phi, preheader)),
  );
  const isUnknownBound = (value: Value): boolean =>
    value.type.kind === "integer" && !isConstant(value) && isInvariant(value, loop);
  return loop.exitingBlocks.some((block) => {
    const { opcode, operands } = block.last!;
    const test = opcode === "br" || opcode === "switch" ? operands[0]! : null;
    if (test?.kind !== "instruction") return test?.kind === "int";
    const count = countOf(block, loop);
    if (count === null) return hasStart && !(test.opcode === "icmp" && test.operands.some(isUnknownBound));
    const { start, bound, amount } = count;
    if (start.kind !== "int" || bound.kind !== "int") return false;
    return (BigInt(bound.compact) - BigInt(start.compact)) / amount <= trips;
  });
}
