/** Phis become block parameters, and their inputs the values on edges. A block's label is its id. */
import type { BasicBlock, Instruction, Value } from "@wyrm/ir-core";
import type { LowValue } from "../low/function.ts";
import type { Lowering } from "./lowering.ts";

/** A phi with more operands than this is indexed rather than searched. */
const MAX_SEARCHED_OPERANDS = 32;

export function incomingValue(cx: Lowering, phi: Instruction, from: BasicBlock): Value {
  const { operands } = phi;
  if (operands.length <= MAX_SEARCHED_OPERANDS) return operands[operands.indexOf(from) - 1]!;
  let inputs = cx.phiInputs.get(phi);
  if (inputs === undefined) {
    inputs = new Map();
    for (let i = 0; i < operands.length; i += 2) inputs.set(operands[i + 1]!, operands[i]!);
    cx.phiInputs.set(phi, inputs);
  }
  return inputs.get(from)!;
}

/** The list of values for an edge, with `extra` after those of the phis. It may emit code, so it comes before the jump. */
export function edgeValues(cx: Lowering, from: BasicBlock, to: BasicBlock, extra?: readonly LowValue[]): number {
  let phi = to.first!;
  if (phi.opcode !== "phi") return 0;
  const values: LowValue[] = [];
  for (; phi.opcode === "phi"; phi = phi.next!) {
    const input = incomingValue(cx, phi, from);
    if (cx.shapeOf(phi).parts.length === 1) values.push(cx.value(input));
    else for (const part of cx.parts(input)) values.push(part);
  }
  return cx.b.list(extra === undefined ? values : values.concat(extra));
}

/** Opens a block with a parameter for each part of each phi. */
export function beginBlock(cx: Lowering, block: BasicBlock): void {
  const { b } = cx;
  b.begin(block.id);
  for (let phi = block.first!; phi.opcode === "phi"; phi = phi.next!) {
    const { parts } = cx.shapeOf(phi);
    if (parts.length === 1) cx.define(phi.id, b.param(parts[0]!));
    else
      cx.defineParts(
        phi.id,
        parts.map((type) => b.param(type)),
      );
  }
}
