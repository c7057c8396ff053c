/** Reads terminators and the instructions of exception handling. */
import { constantInt, type IntegerType, isConstant, type Opcode, type Value } from "@wyrm/ir-core";
import { invalid, opcodes, RawInstruction } from "@wyrm/ir-core/internal";
import { FunctionCode } from "../format/codes.ts";
import type { Body } from "./body.ts";
import type { Source } from "./source.ts";
import { takeValueType } from "./value-instructions.ts";

/** The upper bits of the first operand in the `switch` of 3.1 to 3.3, whose cases are ranges. */
const SWITCH_WITH_RANGES = 0x4b5;

function terminator(body: Body, opcode: Opcode, operands: Value[]): RawInstruction {
  return new RawInstruction(opcodes[opcode], body.source.context.void, operands, null);
}

export function readReturn(body: Body): RawInstruction {
  return terminator(body, "ret", body.source.remaining === 0 ? [] : [body.takeTypedValue()]);
}

export function readBranch(body: Body): RawInstruction {
  const ifTrue = body.takeBlock();
  if (body.source.remaining === 0) return terminator(body, "br", [ifTrue]);
  const ifFalse = body.takeBlock();
  return terminator(body, "br", [body.takeValue(body.source.context.i1), ifTrue, ifFalse]);
}

export function readSwitch(body: Body): RawInstruction {
  const { source } = body;
  const first = source.take();
  const hasRanges = first >>> 16 === SWITCH_WITH_RANGES;
  const type = source.type(hasRanges ? source.take() : first);
  if (type.kind !== "integer") throw invalid(`expected an integer to switch on, found a value of type ${type}`);
  const operands = [body.takeValue(type), body.takeBlock()];
  if (hasRanges) takeRangeCases(body, type, operands);
  while (!hasRanges && source.remaining > 0) {
    const value = body.value(source.take(), type);
    if (value.kind !== "int") throw invalid("expected an integer constant as the value of a case");
    operands.push(value, body.takeBlock());
  }
  return terminator(body, "switch", operands);
}

function takeRangeCases(body: Body, type: IntegerType, operands: Value[]): void {
  const { source } = body;
  source.noteClue("switch cases as ranges", 3.1, 3.3);
  for (let casesLeft = source.takeCount(); casesLeft > 0; casesLeft--) {
    const values: Value[] = [];
    for (let rangesLeft = source.takeCount(); rangesLeft > 0; rangesLeft--) {
      const isSingle = source.take() !== 0;
      const low = takeBound(source, type);
      const high = isSingle ? low : takeBound(source, type);
      if (high > low) source.spend(Number(high - low), "switch cases");
      for (let value = low; value <= high; value++) values.push(constantInt(type, value));
    }
    const destination = body.takeBlock();
    for (const value of values) operands.push(value, destination);
  }
}

function takeBound(source: Source, { bits }: IntegerType): bigint {
  return BigInt.asUintN(bits, source.takeWide(bits > 64 ? source.takeCount() : 1));
}

export function readIndirectBranch(body: Body): RawInstruction {
  const operands = [body.takeValue(body.source.takeType())];
  while (body.source.remaining > 0) operands.push(body.takeBlock());
  return terminator(body, "indirectbr", operands);
}

export function readDeadEnd(body: Body): RawInstruction {
  return terminator(body, body.source.record.code === FunctionCode.UNWIND ? "unwind" : "unreachable", []);
}

export function readResume(body: Body): RawInstruction {
  return terminator(body, "resume", [body.takeTypedValue()]);
}

export function readLandingPad(body: Body): RawInstruction {
  const { source } = body;
  const type = takeValueType(source);
  if (source.record.code === FunctionCode.LANDINGPAD_OLD) takePersonality(body);
  const isCleanup = source.take() !== 0;
  const clauses: Value[] = [];
  for (let left = source.takeCount(); left > 0; left--) {
    const isFilter = source.take() !== 0;
    const clause = body.takeTypedValue();
    if (!isConstant(clause) || isFilter !== (clause.type.kind === "array")) {
      throw invalid(
        `expected ${isFilter ? "a constant array to filter by" : "a constant other than an array to catch"}`,
      );
    }
    clauses.push(clause);
  }
  const pad = new RawInstruction(opcodes.landingpad, type, clauses, null);
  pad.isCleanup = isCleanup;
  return pad;
}

function takePersonality(body: Body): void {
  const { fn } = body;
  const personality = body.reader.values.constant(body.takeId());
  body.source.noteClue("a personality on landingpad", 3.0, 3.6);
  if (fn.personality !== null && fn.personality !== personality) {
    throw invalid("the landing pads of one function cannot have different personalities");
  }
  fn.personality = personality;
}

export function readCatchSwitch(body: Body): RawInstruction {
  const { source } = body;
  const { token } = source.context;
  const operands = [body.takeValue(token)];
  for (let left = source.takeCount(); left > 0; left--) operands.push(body.takeBlock());
  const hasUnwindDestination = source.remaining > 0;
  if (hasUnwindDestination) operands.push(body.takeBlock());
  const dispatch = new RawInstruction(opcodes.catchswitch, token, operands, null);
  dispatch.extraDestinationCount = hasUnwindDestination ? 1 : 0;
  return dispatch;
}

export function readFuncletPad(body: Body): RawInstruction {
  const { source } = body;
  const { token } = source.context;
  const operands = [body.takeValue(token)];
  for (let left = source.takeCount(); left > 0; left--) operands.push(body.takeTypedValue());
  const info = source.record.code === FunctionCode.CATCHPAD ? opcodes.catchpad : opcodes.cleanuppad;
  return new RawInstruction(info, token, operands, null);
}

export function readFuncletReturn(body: Body): RawInstruction {
  const { source } = body;
  const isCatch = source.record.code === FunctionCode.CATCHRET;
  const operands = [body.takeValue(source.context.token)];
  if (isCatch || source.remaining > 0) operands.push(body.takeBlock());
  return terminator(body, isCatch ? "catchret" : "cleanupret", operands);
}
