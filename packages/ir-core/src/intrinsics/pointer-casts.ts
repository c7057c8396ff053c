import { isZero } from "../constants/create.ts";
import { isCall } from "../instructions/instruction-types.ts";
import { isConstant, type Value } from "../values.ts";

/** The pointer of which this one is a cast, a `getelementptr` by zeros or a `returned` argument; otherwise null. */
export function sameAddressOperand(pointer: Value): Value | null {
  if (pointer.kind !== "instruction" && pointer.kind !== "expression") return null;
  const operands: readonly Value[] = pointer.operands;
  switch (pointer.opcode) {
    case "bitcast":
    case "addrspacecast":
      return operands[0]!;
    case "getelementptr":
      return operands.every((index, i) => i === 0 || (isConstant(index) && isZero(index))) ? operands[0]! : null;
    default: {
      if (!isCall(pointer)) return null;
      const declared = pointer.calledFunction?.attributes;
      const isReturned = (_: Value, i: number): boolean =>
        pointer.attributes.parameter(i).has("returned") || declared?.parameter(i).has("returned") === true;
      return pointer.arguments.find(isReturned) ?? null;
    }
  }
}

/** Follows `sameAddressOperand` to its end. `known` holds earlier answers, so that no chain is followed twice. */
export function stripPointerCasts(pointer: Value, known: Map<Value, Value> = new Map()): Value {
  const chain: Value[] = [];
  let at = pointer;
  for (let next = sameAddressOperand(at); next !== null && !known.has(at); next = sameAddressOperand(at)) {
    // Marking it at once ends the cycles that unreachable code may have.
    known.set(at, at);
    chain.push(at);
    at = next;
  }
  const root = known.get(at) ?? at;
  for (const link of chain) known.set(link, root);
  return root;
}
