/** Calls to `llvm.dbg.*`, with the arguments of any release, become debug records. */
import {
  type BasicBlock,
  type CallInstruction,
  DebugRecord,
  dwarf,
  type IrFunction,
  isNode,
  type MetadataOperand,
  type Module,
  type Value,
} from "@wyrm/ir-core";
import { rawInstruction } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../../rule.ts";
import { debugRecords } from "../rules.ts";
import { integerIn } from "../tuples.ts";
import { withOperation } from "./expressions.ts";

const DEBUG_INTRINSIC = /^llvm\.dbg\.(declare|value|addr|assign|label)$/;

/** Returns whether there were any such calls. */
export function callsToRecords(upgrade: Upgrade): boolean {
  const intrinsics = new Set<Value>();
  const blocks = new Set<BasicBlock>();
  for (const fn of upgrade.module.functions) {
    if (!fn.isDeclaration || !DEBUG_INTRINSIC.test(fn.name) || fn.valueType.result.kind !== "void") continue;
    const calls = upgrade.callsTo(fn);
    // Any other use is the verifier's to report.
    if (calls.some(({ opcode, type }) => opcode !== "call" || type.kind !== "void")) continue;
    for (const { parent } of calls) if (parent !== null) blocks.add(parent);
    intrinsics.add(fn);
    fn.remove();
  }
  for (const block of blocks) convertBlock(block, intrinsics, upgrade);
  return blocks.size > 0;
}

function convertBlock(block: BasicBlock, intrinsics: ReadonlySet<Value>, upgrade: Upgrade): void {
  let waiting: DebugRecord[] = [];
  for (let at = block.first, next = at; at !== null; at = next) {
    next = at.next;
    const isDebugCall = at.opcode === "call" && intrinsics.has(at.callee);
    if (!isDebugCall && waiting.length === 0) continue;
    for (const record of at.debugRecords) waiting.push(record);
    if (!isDebugCall) {
      // No record can stand among phis or before a pad.
      if (at.opcode === "phi" || at.isPad) continue;
      at.debugRecords = waiting;
      waiting = [];
      continue;
    }
    const record = recordFor(at as CallInstruction, upgrade);
    if (record !== null) waiting.push(record);
    if (at.debugRecords.length > 0) at.debugRecords = [];
    rawInstruction(at).unlink();
  }
}

function recordFor(call: CallInstruction, upgrade: Upgrade): DebugRecord | null {
  const { module } = upgrade;
  const { sourceOffset } = call;
  const { name } = call.callee as IrFunction;
  const values = call.arguments;
  // Until LLVM 6, an offset stood between a value and its variable.
  const offset = name === "llvm.dbg.value" && values[1]?.kind !== "metadata" ? values.splice(1, 1)[0] : undefined;
  const operands = values.map((value) => (value.kind === "metadata" ? value.content : null));
  const record = operands.every((operand) => operand !== null) ? shape(name, operands, module) : null;
  if (record === null) {
    upgrade.dropped(debugRecords, `a malformed call to ${name}`, true, sourceOffset);
    return null;
  }
  if (offset !== undefined && integerIn(offset) !== 0n) {
    upgrade.dropped(debugRecords, "the value of a variable at an offset", true, sourceOffset);
    if (upgrade.likeLlvm) return null;
    // An earlier value must not seem to last.
    record.setOperand(0, module.tuple([]));
  }
  record.debugLocation = call.debugLocation;
  record.sourceOffset = sourceOffset;
  upgrade.applied(debugRecords, sourceOffset);
  return record;
}

function shape(name: string, operands: MetadataOperand[], module: Module): DebugRecord | null {
  if (name === "llvm.dbg.label") return operands.length === 1 ? new DebugRecord("label", operands, null) : null;
  if (name === "llvm.dbg.assign") return operands.length === 6 ? new DebugRecord("assign", operands, null) : null;
  // The expression came with LLVM 3.6.
  if (operands.length === 2) operands.push(module.diExpression());
  if (operands.length !== 3) return null;
  const expression = operands[2];
  if (name === "llvm.dbg.addr" && isNode(expression, "DIExpression")) {
    operands[2] = module.diExpression(withOperation(expression.elements, dwarf("DW_OP_deref")));
  }
  return new DebugRecord(name === "llvm.dbg.declare" ? "declare" : "value", operands, null);
}
