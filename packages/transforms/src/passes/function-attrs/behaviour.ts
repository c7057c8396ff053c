/** `nounwind`, `nofree`, `nosync`, `norecurse`, `willreturn` and `noreturn`. */
import { blockOrder, destinationOf, hasExactDefinition, mayThrow, willReturn } from "@wyrm/analyses";
import { ANY_WRITE, effectsOfCall, hasCallAttribute, isVolatile, statedEffectsOf } from "@wyrm/analyses/internal";
import { type BasicBlock, type Instruction, type IrFunction, isCall } from "@wyrm/ir-core";
import { type Cycle, isOrdered, memberCalledBy } from "./cycle.ts";

/** For a pad that only cleans up, the search for a handler still goes on to the caller. */
function catchesAll({ firstNonPhi: pad }: BasicBlock): boolean {
  if (pad?.opcode !== "landingpad" || pad.isCleanup) return false;
  return pad.operands.some((clause) => clause.kind === "zero" && clause.type.kind === "pointer");
}

function mayUnwind(instruction: Instruction): boolean {
  return mayThrow(instruction) && !(instruction.opcode === "invoke" && catchesAll(instruction.unwindDestination));
}

function mayFree(instruction: Instruction): boolean {
  if (!isCall(instruction)) return false;
  return !hasCallAttribute(instruction, "nofree") && (effectsOfCall(instruction) & ANY_WRITE) !== 0;
}

function maySynchronize(instruction: Instruction): boolean {
  if (isOrdered(instruction) || isVolatile(instruction)) return true;
  if (!isCall(instruction) || hasCallAttribute(instruction, "nosync") || destinationOf(instruction) !== null) {
    return false;
  }
  return hasCallAttribute(instruction, "convergent") || effectsOfCall(instruction) !== 0;
}

/** Each attribute holds of the whole cycle, unless an instruction may break it. */
const SHARED = [
  ["nounwind", mayUnwind],
  ["nofree", mayFree],
  ["nosync", maySynchronize],
] as const;

/** A callee that does not recur may still call its caller back, unless its body has been seen not to. */
function mayLeadBack(instruction: Instruction): boolean {
  if (!isCall(instruction)) return false;
  const callee = instruction.calledFunction;
  if (callee === null) return true;
  const { fn } = callee.attributes;
  if (!hasExactDefinition(callee) || fn.has("optnone") || fn.has("naked")) return !fn.has("nocallback");
  return !fn.has("norecurse");
}

function isSureToReturn(fn: IrFunction, body: readonly Instruction[], cycle: Cycle): boolean {
  if (fn.attributes.fn.has("mustprogress") && (statedEffectsOf(fn) & ANY_WRITE) === 0) return true;
  if (!body.every((instruction) => willReturn(instruction) && !isVolatile(instruction))) return false;
  const order = cycle.analyses.get(blockOrder, fn);
  return order.reversePostOrder.every((block, rank) =>
    order.predecessorsOf(block).every((source) => order.rankOf(source) < rank),
  );
}

function mayReturn(fn: IrFunction): boolean {
  const reached = new Set([fn.entry!]);
  for (const block of reached) {
    let at = block.first!;
    while (at.next !== null && !(at.opcode === "call" && hasCallAttribute(at, "noreturn"))) at = at.next;
    if (at.opcode === "ret") return true;
    if (at.isTerminator) for (const successor of at.successors) reached.add(successor);
  }
  return false;
}

export function inferBehaviour(cycle: Cycle): void {
  const members = [...cycle.bodies];
  for (const [name, mayBreak] of SHARED) {
    const isBroken = members.some(
      ([fn, body]) =>
        !fn.attributes.fn.has(name) && body.some((at) => mayBreak(at) && memberCalledBy(at, cycle) === null),
    );
    if (!isBroken) for (const [fn] of members) cycle.add(fn, "fn", name);
  }
  for (const [fn, body] of members) {
    if (members.length === 1 && !body.some(mayLeadBack)) cycle.add(fn, "fn", "norecurse");
    if (!mayReturn(fn)) cycle.add(fn, "fn", "noreturn");
    else if (!fn.attributes.fn.has("willreturn") && isSureToReturn(fn, body, cycle)) cycle.add(fn, "fn", "willreturn");
  }
}
