/** The rules of exception handling that concern one instruction or one edge. `funclets.ts` has those of nesting. */
import type { BasicBlock } from "../block.ts";
import type { IrFunction } from "../function.ts";
import type { RawInstruction } from "../instructions/instruction.ts";
import type { Instruction } from "../instructions/instruction-types.ts";
import type { Opcode } from "../instructions/opcodes.ts";
import type { Type } from "../types/types.ts";
import { isConstant, type Value } from "../values.ts";
import { isFuncletPad } from "./bundles.ts";
import type { FaultLog, Problem } from "./faults.ts";
import { checkFunclets, isNone, PadFinder } from "./funclets.ts";
import { firstProblem } from "./verdicts.ts";
import { typeName, valueName } from "./wording.ts";

/** Checks the pads among `instructions`, and every edge of the terminators among them. */
export function checkExceptionHandling(fn: IrFunction, instructions: readonly RawInstruction[], log: FaultLog): void {
  const pads = new PadFinder();
  let exceptionType: Type | null = null;
  let hasFunclets = false;
  for (const instruction of instructions) {
    const { opcode, info } = instruction;
    log.offset = instruction.sourceOffset;
    if ((info.isPad || opcode === "resume") && fn.personality === null) {
      log.report(`${opcode} needs a personality, and ${valueName(fn)} has none`);
    }
    if (opcode === "landingpad" || opcode === "resume") {
      const { type } = opcode === "resume" ? instruction.value : instruction;
      exceptionType ??= type;
      if (type !== exceptionType) {
        log.report(`exceptions have type ${typeName(exceptionType)} in this function, not ${typeName(type)}`);
      }
    }
    if (info.isPad) log.report(positionProblem(instruction));
    log.report(operandsProblem(instruction));
    hasFunclets ||= info.isPad && opcode !== "landingpad";
  }
  for (let block = fn.entry; block !== null; block = block.next) {
    const { terminator } = block;
    if (terminator !== null) log.report(edgesProblem(terminator, pads), terminator.sourceOffset);
  }
  if (hasFunclets) checkFunclets(fn, instructions, pads, log);
}

function positionProblem({ opcode, parent, previous }: RawInstruction): Problem {
  if (parent!.previous === null) return `${opcode} cannot be in the entry block`;
  return previous === null || previous.opcode === "phi" ? null : `only phis may come before ${opcode} in its block`;
}

function isMadeBy(value: Value, opcode: Opcode): boolean {
  return value.kind === "instruction" && value.opcode === opcode;
}

function operandsProblem(instruction: RawInstruction): Problem {
  const { opcode, operands, pad } = instruction;
  const needs = (wanted: Opcode): Problem =>
    isMadeBy(pad, wanted) ? null : `${opcode} needs a ${wanted}, not ${valueName(pad)}`;
  switch (opcode) {
    case "landingpad":
      if (operands.length === 0 && !instruction.isCleanup) return "landingpad needs a clause or 'cleanup'";
      return firstProblem(operands, clauseProblem);
    case "catchpad":
      return needs("catchswitch");
    case "catchret":
      return needs("catchpad");
    case "cleanupret":
      return needs("cleanuppad");
    case "catchswitch":
    case "cleanuppad":
      if (opcode === "catchswitch" && instruction.handlers.length === 0) return "catchswitch needs a handler";
      if (isNone(pad) || isFuncletPad(pad)) return null;
      return `${opcode} must be within none, a catchpad or a cleanuppad, not ${valueName(pad)}`;
    default:
      return null;
  }
}

function clauseProblem(clause: Value): Problem {
  if (!isConstant(clause)) return `a clause of landingpad must be a constant, not ${valueName(clause)}`;
  if (clause.type.kind === "array") {
    return clause.kind === "aggregate" || clause.kind === "zero" ? null : "a filter must list the types that it admits";
  }
  return clause.type.kind === "pointer" ? null : `catch needs a pointer, not ${typeName(clause.type)}`;
}

/** Edges that unwind must lead to a pad of the right kind, and no other edge may. */
function edgesProblem(terminator: Instruction, pads: PadFinder): Problem {
  const { opcode } = terminator;
  const unwinds = opcode === "invoke" || opcode === "catchswitch" || opcode === "cleanupret";
  const targets: readonly Value[] = opcode === "br" ? terminator.operands : terminator.successors;
  const unwindIndex = unwinds && terminator.unwindDestination !== null ? targets.length - 1 : -1;
  for (let i = 0; i < targets.length; i++) {
    const target = targets[i]!;
    if (target.kind !== "block") continue;
    const problem = edgeProblem(terminator, target, pads.padOf(target), i === unwindIndex);
    if (problem !== null) return problem;
  }
  return null;
}

function edgeProblem(terminator: Instruction, target: BasicBlock, pad: Instruction | null, isUnwind: boolean): Problem {
  const { opcode } = terminator;
  if (isUnwind) {
    if (pad !== null && pad.opcode !== "catchpad" && (pad.opcode !== "landingpad" || opcode === "invoke")) return null;
    const wanted = `${opcode === "invoke" ? "landingpad, " : ""}catchswitch or cleanuppad`;
    return `${opcode} unwinds to ${valueName(target)}, which must start with ${wanted}`;
  }
  if (opcode === "catchswitch") {
    if (pad?.opcode === "catchpad" && pad.pad === terminator) return null;
    return `the handler ${valueName(target)} must start with a catchpad within this catchswitch`;
  }
  return pad === null ? null : `${valueName(target)} starts with ${pad.opcode}, so only an exception may lead there`;
}
