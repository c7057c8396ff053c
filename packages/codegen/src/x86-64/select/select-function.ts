/** Instruction selection: low IR to machine IR, by one rule for each opcode. */
import type { LowFunction } from "../../low/function.ts";
import { Op, Trait, traits } from "../../low/opcodes.ts";
import { isVector, Ty } from "../../low/types.ts";
import { filled } from "../../machine/arrays.ts";
import { form } from "../encoding/forms.ts";
import { RAX, RDX } from "../encoding/operands.ts";
import { REMOVABLE, Shape } from "../instructions.ts";
import { branchRules } from "./branches.ts";
import { callRules } from "./calls.ts";
import { conditionRules } from "./conditions.ts";
import { removeDeadCode } from "./dead-code.ts";
import { frameRules, selectEntry } from "./entry.ts";
import { extensionRules } from "./extensions.ts";
import { floatRules } from "./floats.ts";
import { NO_VALUE, type Value } from "./instruction-builder.ts";
import { integerRules } from "./integers.ts";
import { memoryRules } from "./memory.ts";
import type { Rule, Selection } from "./selection.ts";
import { laneRules, vectorRuleFor } from "./vectors.ts";

const READ_CYCLES = form("rdtsc");
const SHL = form("shl rm64, imm");
const OR = form("or r64, rm64");

function plainRule(name: string): Rule {
  const formId = form(name);
  return (s) => {
    s.start(Shape.plain, formId);
    return NO_VALUE;
  };
}

function selectCycleCounter(s: Selection): Value {
  s.start(Shape.plain, READ_CYCLES);
  const low = s.defineFixed(Ty.I64, RAX);
  const high = s.update(SHL, Ty.I64, s.defineFixed(Ty.I64, RDX), 32);
  return s.commutative(OR, Ty.I64, low, s.inRegister(high));
}

const otherRules: Readonly<Record<number, Rule>> = {
  [Op.Argument]: (s, id) => s.values[id]!,
  [Op.Param]: (s, id) => {
    const value = s.newValue(s.low.type[id]!);
    s.machine.addParameter(value);
    return value;
  },
  [Op.Keep]: (s, id) => {
    s.start(Shape.keep);
    s.machine.useAny(s.left(id));
    return NO_VALUE;
  },
  [Op.Trap]: plainRule("ud2"),
  [Op.DebugTrap]: plainRule("int3"),
  [Op.CycleCounter]: selectCycleCounter,
};

const rulesByOp: Readonly<Record<number, Rule>> = {
  ...{ ...integerRules, ...extensionRules, ...conditionRules, ...floatRules, ...laneRules },
  ...{ ...memoryRules, ...frameRules, ...callRules, ...branchRules, ...otherRules },
};
const rules = Array.from(traits, (_, op) => rulesByOp[op] ?? null);

/** Whether an opcode has a rule for scalars. */
export const hasScalarRule = (op: number): boolean => rules[op] !== null;

function markCarriedValues(s: Selection, low: LowFunction): void {
  s.isCarried = filled(s.isCarried, low.count, 0);
  for (let edge = 0; edge < low.edgeCount; edge++) {
    const count = low.paramCount[low.edgeTarget[edge]!]!;
    for (let i = 0; i < count; i++) s.isCarried[low.edgeValue(edge, i)] = 1;
  }
}

function selectBlock(s: Selection, block: number): void {
  const { low, machine, values } = s;
  const { op: ops, type: types, location } = low;
  const end = low.blockStart[block + 1]!;
  s.block = block;
  s.lastEffect = low.blockStart[block]! - 1;
  s.flagsOwner = -1;
  s.isBlockEnded = false;
  s.removable = 0;
  machine.startBlock(block);
  if (block === 0) selectEntry(s);
  for (let id = low.blockStart[block]!; id < end && !s.isBlockEnded; id++) {
    const op = ops[id]!;
    if (traits[op]! & Trait.Floating) continue;
    const hasEffect = low.hasEffect(id);
    s.removable = hasEffect || traits[op]! & Trait.Pinned ? 0 : REMOVABLE;
    machine.location = location[id]!;
    const rule = (isVector(types[id]!) ? vectorRuleFor(op, types[id]!) : null) ?? rules[op]!;
    values[id] = rule(s, id);
    if (hasEffect) s.lastEffect = id;
  }
}

/** Leaves the function in `s.machine`, and what it needs of the stack in `s.frame`. */
export function selectFunction(s: Selection, low: LowFunction): void {
  s.begin(low);
  if (s.optimize) markCarriedValues(s, low);
  for (let block = 0; block < low.blockCount; block++) s.machine.newBlock();
  for (let block = 0; block < low.blockCount; block++) selectBlock(s, block);
  if (s.optimize) removeDeadCode(s.machine);
}
