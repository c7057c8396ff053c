/** Terminators. Machine blocks have the numbers of low blocks, and those made for `&&` and `||` come after. */
import type { LowValue } from "../../low/function.ts";
import { Likely, Op } from "../../low/opcodes.ts";
import { Ty } from "../../low/types.ts";
import { BlockFlag, InstructionFlag } from "../../machine/machine-function.ts";
import { form } from "../encoding/forms.ts";
import { Shape } from "../instructions.ts";
import { isComparison, testTruth } from "./conditions.ts";
import { NO_VALUE, type Value } from "./instruction-builder.ts";
import type { Rule, Selection } from "./selection.ts";

const TRAP = form("ud2");
const LIKELY_WEIGHT = 2000;
const MAX_SPLIT_DEPTH = 2;

/** A low edge, or the complement of a machine block that has no parameters. */
type Destination = number;

function addEdge(s: Selection, to: Destination, weight = 0): void {
  const { low, machine } = s;
  const target = to < 0 ? ~to : low.edgeTarget[to]!;
  machine.addEdge(target, weight);
  if (to < 0) return;
  for (let i = 0; i < low.paramCount[target]!; i++) machine.addArgument(s.value(low.edgeValue(to, i)));
}

/** Whether it joins comparisons that nothing else uses, so that a branch for each is cheaper than their values. */
function isSplittable(s: Selection, id: LowValue, depth: number): boolean {
  const { low } = s;
  if (depth === MAX_SPLIT_DEPTH || id < low.blockStart[s.block]!) return false;
  if (!s.isAbsorbable(id, Op.And) && !s.isAbsorbable(id, Op.Or)) return false;
  return isLeaf(s, low.a[id]!, depth + 1) && isLeaf(s, low.b[id]!, depth + 1);
}

function isLeaf(s: Selection, id: LowValue, depth: number): boolean {
  return isComparison(s, id) || isSplittable(s, id, depth);
}

function branchOn(
  s: Selection,
  id: LowValue,
  ifTrue: Destination,
  ifFalse: Destination,
  likely: number,
  depth: number,
): void {
  const { low, machine } = s;
  if (isSplittable(s, id, depth)) {
    const second = machine.newBlock();
    if (low.op[id] === Op.And) {
      branchOn(s, low.a[id]!, ~second, ifFalse, likely === Likely.First ? likely : Likely.Unknown, depth + 1);
    } else {
      branchOn(s, low.a[id]!, ifTrue, ~second, likely === Likely.Second ? likely : Likely.Unknown, depth + 1);
    }
    machine.startBlock(second);
    branchOn(s, low.b[id]!, ifTrue, ifFalse, likely, depth + 1);
    return;
  }
  s.start(Shape.branch, 0, 0, testTruth(s, id));
  addEdge(s, ifTrue, likely === Likely.Unknown ? 0 : likely === Likely.First ? LIKELY_WEIGHT : 1);
  addEdge(s, ifFalse, likely === Likely.Unknown ? 0 : likely === Likely.Second ? LIKELY_WEIGHT : 1);
}

function selectJumpTable(s: Selection, id: LowValue): Value {
  const { low, machine } = s;
  s.start(Shape.jumpTable, 0, 0, id);
  machine.use(s.left(id));
  machine.defineEarly(s.newValue(Ty.I64));
  machine.defineEarly(s.newValue(Ty.I64));
  for (let edge = low.edgeStart[s.block]!; edge < low.edgeStart[s.block + 1]!; edge++) addEdge(s, edge);
  return NO_VALUE;
}

export const branchRules: Readonly<Record<number, Rule>> = {
  [Op.Jump]: (s) => {
    s.start(Shape.jump);
    s.machine.mark(InstructionFlag.jump);
    addEdge(s, s.low.edgeStart[s.block]!);
    return NO_VALUE;
  },
  [Op.Branch]: (s, id) => {
    const edge = s.low.edgeStart[s.block]!;
    branchOn(s, s.low.a[id]!, edge, edge + 1, s.low.imm[id]!, 0);
    return NO_VALUE;
  },
  [Op.JumpTable]: selectJumpTable,
  [Op.Unreachable]: (s) => {
    s.start(Shape.plain, TRAP);
    s.machine.markBlock(s.block, BlockFlag.cold);
    return NO_VALUE;
  },
};
