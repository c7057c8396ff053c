/** Debug records: their locations, and before LLVM 19 the calls that stand for them. */
import {
  type Constant,
  type DebugRecord,
  type DIExpression,
  declareIntrinsic,
  dwarf,
  type Instruction,
  type IrFunction,
  isConstant,
  isNode,
  type MetadataOperand,
  MetadataValue,
  undefOf,
  type Value,
} from "@wyrm/ir-core";
import { createInstruction, rawInstruction, valuesIn, writable } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import type { Rule } from "../rule.ts";
import { dropped, expanded } from "../rule-family.ts";
import { fragmentOf, ruleAgainst } from "./expressions.ts";

export const recordRules = {
  lists: dropped(
    "debug-value-lists",
    13,
    "`!DIArgList`",
    "A list of one value becomes that value. Otherwise the variable's location becomes `undef`.",
  ),
  assignments: expanded("debug-assignments", 16, "`#dbg_assign`", "It becomes `llvm.dbg.value`."),
  calls: expanded("debug-records", 19, "Debug records", "They become calls of `llvm.dbg.*`."),
  declaredValues: expanded("debug-declared-values", 22, "`#dbg_declare_value`", "It becomes `#dbg_value`."),
};

export class RecordDowngrader {
  private readonly run: DowngradeRun;
  private readonly oldValue: (value: Value) => Value;
  private readonly verdicts = new Map<DIExpression, Rule | null>();
  private readonly intrinsics = new Map<DebugRecord["kind"], IrFunction>();

  constructor(run: DowngradeRun, oldConstant: (constant: Constant) => Constant) {
    this.run = run;
    this.oldValue = (value) => (isConstant(value) ? oldConstant(value) : value);
  }

  /** Deals with the records that stand before an instruction. */
  downgrade(instruction: Instruction): void {
    const { run } = this;
    const records = instruction.debugRecords;
    const needsCalls = run.needs(recordRules.calls);
    if (needsCalls) instruction.debugRecords = [];
    for (const record of records) {
      run.offset = record.sourceOffset;
      this.restate(record);
      if (!needsCalls) continue;
      if (mayFollowCall(instruction)) this.insertCall(record, instruction);
      else run.dropped(recordRules.calls, "a debug record where no call can stand");
    }
  }

  private restate(record: DebugRecord): void {
    const { run } = this;
    if (record.kind === "label") return;
    if (record.kind === "declare_value") {
      writable(record).kind = "value";
      run.applied(recordRules.declaredValues);
    } else if (record.kind === "assign" && run.needs(recordRules.assignments)) {
      writable(record).kind = "value";
      writable(record).operands = record.operands.slice(0, 3);
      run.applied(recordRules.assignments);
    }
    this.restateLocation(record, 0, 2);
    if (record.kind === "assign") this.restateLocation(record, 4, 5);
  }

  private restateLocation(record: DebugRecord, locationAt: number, expressionAt: number): void {
    const { run } = this;
    const isList = (operand: MetadataOperand): boolean => typeof operand !== "string" && operand.kind === "DIArgList";
    let location = record.operands[locationAt]!;
    let expression = record.operands[expressionAt];
    if (!isNode(expression, "DIExpression")) return;
    const values = valuesIn(location);
    if (run.needs(recordRules.lists) && values.length === 1 && startsWithFirstValue(expression)) {
      location = values[0]!;
      expression = run.module.diExpression(expression.elements.slice(2));
    }
    const rule = isList(location) && run.needs(recordRules.lists) ? recordRules.lists : this.verdictOn(expression);
    if (rule !== null) {
      location = undefOf(values[0]?.type ?? run.module.context.ptr);
      expression = fragmentOf(expression);
      run.dropped(rule, "the location of a variable");
    }
    if (location !== record.operands[locationAt]) record.setOperand(locationAt, location);
    if (expression !== record.operands[expressionAt]) record.setOperand(expressionAt, expression);
    if (values.some(isConstant)) record.mapValues(this.oldValue);
  }

  private verdictOn(expression: DIExpression): Rule | null {
    if (expression.elements.length === 0) return null;
    if (!this.verdicts.has(expression)) this.verdicts.set(expression, ruleAgainst(this.run, expression));
    return this.verdicts.get(expression)!;
  }

  private insertCall({ kind, operands, debugLocation, sourceOffset }: DebugRecord, next: Instruction): void {
    const { module } = this.run;
    const callee = this.intrinsics.get(kind) ?? declareIntrinsic(module, `llvm.dbg.${kind}`);
    this.intrinsics.set(kind, callee);
    const values: Value[] = operands.map((operand) => new MetadataValue(module.context, operand));
    const call = createInstruction("call", module.context.void, values.concat(callee), callee.valueType);
    call.debugLocation = debugLocation;
    call.sourceOffset = sourceOffset;
    rawInstruction(call).link(next.parent!, next);
    this.run.applied(recordRules.calls);
  }
}

function startsWithFirstValue({ elements }: DIExpression): boolean {
  return elements.length >= 2 && elements[1] === 0 && elements[0] === dwarf("DW_OP_LLVM_arg");
}

/** Nothing may come before a pad, or between a return and a call that must be its function's last. */
function mayFollowCall(instruction: Instruction): boolean {
  if (instruction.isPad || instruction.opcode === "phi") return false;
  if (instruction.opcode !== "ret" && instruction.opcode !== "bitcast") return true;
  const { previous } = instruction;
  const call = previous?.opcode === "bitcast" ? previous.previous : previous;
  if (call?.opcode !== "call") return true;
  return call.tailKind !== "musttail" && !call.calledFunction?.name.startsWith("llvm.experimental.deoptimize");
}
