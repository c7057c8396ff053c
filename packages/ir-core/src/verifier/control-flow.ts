/** The rules of terminators and phis. */
import type { BasicBlock } from "../block.ts";
import type { IrFunction } from "../function.ts";
import type { RawInstruction } from "../instructions/instruction.ts";
import type { Value } from "../values.ts";
import type { Problem } from "./faults.ts";
import type { FlowGraph } from "./flow-graph.ts";
import { isTokenLike } from "./type-traits.ts";
import { counted, outdated, typeName, valueName } from "./wording.ts";

export function terminatorProblem(terminator: RawInstruction, fn: IrFunction): Problem {
  const { opcode, operands } = terminator;
  if (terminator.next !== null) return `${opcode} ends a block, so nothing may follow it there`;
  switch (opcode) {
    case "ret": {
      const { result, context } = fn.valueType;
      const type = operands.length === 0 ? context.void : operands[0]!.type;
      if (type === result && (type !== context.void || operands.length === 0)) return null;
      return `${valueName(fn)} must return ${typeName(result)}, not ${typeName(type)}`;
    }
    case "br": {
      if (operands.length === 1) return destinationsProblem(terminator, 0, 1);
      const { type } = operands[0]!;
      if (type !== type.context.i1) return `the condition of br must be i1, not ${typeName(type)}`;
      return destinationsProblem(terminator, 1, 1);
    }
    case "switch":
      return casesProblem(operands) ?? destinationsProblem(terminator, 1, 2);
    case "indirectbr": {
      const { type } = operands[0]!;
      if (type.kind !== "pointer") return `indirectbr needs a pointer, not ${typeName(type)}`;
      return destinationsProblem(terminator, 1, 1);
    }
    case "invoke":
    case "callbr":
      return destinationsProblem(
        terminator,
        operands.length - 1 - terminator.successors.length,
        1,
        operands.length - 1,
      );
    case "catchswitch":
    case "catchret":
    case "cleanupret":
      return destinationsProblem(terminator, 1, 1);
    case "unwind":
      return outdated("the instruction unwind");
    default:
      return null;
  }
}

function destinationsProblem(terminator: RawInstruction, start: number, step: number, end?: number): Problem {
  const { operands } = terminator;
  for (let i = start; i < (end ?? operands.length); i += step) {
    if (operands[i]!.kind !== "block") return `${terminator.opcode} must go to a block, not ${valueName(operands[i]!)}`;
  }
  return null;
}

function casesProblem(operands: readonly Value[]): Problem {
  const { type } = operands[0]!;
  if (type.kind !== "integer") return `switch needs an integer, not ${typeName(type)}`;
  const seen = new Set<Value>();
  for (let i = 2; i < operands.length; i += 2) {
    const value = operands[i]!;
    if (value.kind !== "int" || value.type !== type) {
      return `each case of this switch must be an ${typeName(type)} number, not ${valueName(value)}`;
    }
    if (seen.has(value)) return `this switch has two cases for ${valueName(value)}`;
    seen.add(value);
  }
  return null;
}

/** Matches each phi's inputs with the edges into its block, in time linear in the inputs. */
export class PhiChecker {
  /** By block id: the edges from that block which still lack an input. All zero between phis. */
  private unmatched = new Int32Array(0);
  /** By block id: the index of the first operand that the current phi takes from that block, plus one. */
  private firstInput = new Int32Array(0);

  problem(phi: RawInstruction, graph: FlowGraph): Problem {
    const { type, operands, previous } = phi;
    if (previous !== null && previous.opcode !== "phi") return "a phi must come before all else in its block";
    if (isTokenLike(type)) return `a phi cannot have type ${typeName(type)}`;
    for (let i = 0; i < operands.length; i += 2) {
      const value = operands[i]!;
      if (value.type !== type) {
        return `the inputs of this phi must have type ${typeName(type)}, not ${typeName(value.type)}`;
      }
    }
    const { id } = phi.parent!;
    const start = graph.predecessorStart[id]!;
    const end = graph.predecessorStart[id + 1]!;
    if (operands.length !== 2 * (end - start)) {
      return `this phi has ${counted(operands.length / 2, "input")}, but its block has ${counted(end - start, "incoming edge")}`;
    }
    if (this.unmatched.length < graph.blocks.length) {
      this.unmatched = new Int32Array(2 * graph.blocks.length);
      this.firstInput = new Int32Array(2 * graph.blocks.length);
    }
    const { unmatched, firstInput } = this;
    const { predecessors } = graph;
    for (let edge = start; edge < end; edge++) unmatched[predecessors[edge]!]!++;
    const problem = this.matchProblem(operands, graph.blocks);
    for (let edge = start; edge < end; edge++) unmatched[predecessors[edge]!] = firstInput[predecessors[edge]!] = 0;
    return problem;
  }

  private matchProblem(operands: readonly Value[], blocks: readonly (BasicBlock | undefined)[]): Problem {
    const { unmatched, firstInput } = this;
    for (let i = 0; i < operands.length; i += 2) {
      const block = operands[i + 1]!;
      if (block.kind !== "block" || blocks[block.id] !== block || unmatched[block.id] === 0) {
        return `this phi has an input from ${valueName(block)} that no edge from there matches`;
      }
      unmatched[block.id]!--;
      firstInput[block.id] ||= i + 1;
      if (operands[firstInput[block.id]! - 1] !== operands[i]) {
        return `this phi has different values for two edges from ${valueName(block)}`;
      }
    }
    return null;
  }
}
