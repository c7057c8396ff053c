/**
 * Makes counting non-atomic where no other thread can see the object, and deletes the marking that is then of no use.
 *
 *   before: %s = call ptr @rc.cast_to_shared_irreversible(ptr %p)
 *           call void @rc.shared_acquire(ptr %s)      after: call void @rc.nonshared_acquire(ptr %p), !rc.confined !{}
 *
 * An allocation site is confined if none of its objects escapes. An operation gets the tag when all that it may see
 * is confined or fresh. One that may see both confined and escaping objects, as in a `drop` that serves both, becomes
 * nonshared without the tag: it tests the shared bit, which every object that another thread uses has. A cast or a link
 * goes when nothing that escapes depends on it for its mark.
 * Cost: near-linear in the module; see `solver.ts`. The CFG is unchanged.
 */
import { blockOrder } from "@wyrm/analyses";
import type { CallInstruction, Change, IrFunction, Module, ModulePass, PassContext } from "@wyrm/ir-core";
import { CONFINED, declare, type Operation, operationNamed, operationOf } from "../model/operations.ts";
import { describeEscape } from "./escapes.ts";
import { freshOperationsOf } from "./fresh.ts";
import { isExposed, Marking } from "./marking.ts";
import { type PointsTo, pointsTo } from "./points-to.ts";
import { PointerSet } from "./regions.ts";

/** An operation that may be changed. */
interface Candidate {
  readonly call: CallInstruction;
  readonly operation: Operation;
  /** What it counts or marks. */
  readonly subject: PointerSet;
  readonly isFresh: boolean;
}

export const rcLocalize: ModulePass = { name: "rc-localize", unit: "module", run: localize };

function localize(module: Module, context: PassContext): Change {
  if (!module.functions.some(({ name }) => operationNamed(name) !== null)) return "none";
  const facts = context.analyses.get(pointsTo, module);
  const marking = new Marking(facts.regions);
  const candidates = module.functions.flatMap((fn) =>
    fn.isDeclaration || fn.attributes.fn.has("optnone") ? [] : candidatesIn(fn, facts, context),
  );
  // Remarks name instructions that may be deleted, so the edits come last.
  const edits = candidates.flatMap((candidate) =>
    marks(candidate.operation) ? planMarking(candidate, marking, context) : planCounting(candidate, context),
  );
  for (const edit of edits) edit();
  return edits.length > 0 ? "instructions" : "none";
}

function marks({ name }: Operation): boolean {
  return name === "cast_to_shared_irreversible" || name === "link" || name === "store";
}

function counts({ name, strong, weak }: Operation): boolean {
  return strong !== null || weak !== null || name === "weak_lock";
}

function candidatesIn(fn: IrFunction, facts: PointsTo, { analyses }: PassContext): Candidate[] {
  const order = analyses.get(blockOrder, fn);
  const candidates: Candidate[] = [];
  let fresh: Uint8Array | null = null;
  for (const block of order.reversePostOrder) {
    for (const call of block) {
      const operation = operationOf(call);
      if (operation === null || call.opcode !== "call" || !(marks(operation) || counts(operation))) continue;
      const isDone = call.getMetadata(CONFINED) !== null && !operation.isAtomic;
      if (isDone || (operation.name === "store" && call.operands[0]!.kind === "zero")) continue;
      fresh ??= freshOperationsOf(fn, order);
      const subject = facts.setOf(call.operands[call.argumentCount - 1]!);
      if (subject === undefined) continue;
      candidates.push({ call, operation, subject: subject ?? new PointerSet(), isFresh: fresh[call.id] === 1 });
    }
  }
  return candidates;
}

/** Where something in a set escapes. An object of the module's own says more than one from outside. */
function explain({ members, witness }: PointerSet): string {
  const own = members.find((member) => isExposed(member) && member.region.leader.escape !== null);
  const cause = own?.region.leader.escape ?? witness;
  return cause === null ? "the object is static" : describeEscape(cause);
}

function tag(call: CallInstruction): void {
  call.setMetadata(CONFINED, call.function!.module.tuple([]));
}

function planMarking(candidate: Candidate, marking: Marking, context: PassContext): (() => void)[] {
  const { call, operation, subject, isFresh } = candidate;
  const isCast = operation.name === "cast_to_shared_irreversible";
  const reason = isFresh ? null : marking.reasonToMark(subject);
  if (reason !== null) {
    const which = reason === subject ? "" : "it marks an object inside, and ";
    if (operation.name !== "store") context.remark(call, () => `${operation.symbol} stays: ${which}${explain(reason)}`);
    return [];
  }
  if (call.tailKind === "musttail") return [];
  context.count(isCast ? "shared casts deleted" : "links deleted");
  if (operation.name === "store") return [() => tag(call)];
  return [
    () => {
      if (isCast) call.replaceAllUsesWith(call.operands[0]!);
      call.erase();
    },
  ];
}

function planCounting({ call, operation, subject, isFresh }: Candidate, context: PassContext): (() => void)[] {
  const isConfined = !subject.members.some(isExposed);
  const isPrivate = isConfined || isFresh;
  const isMixed = !isPrivate && subject.members.some((member) => member.region.kind === "object" && !isExposed(member));
  if (isPrivate) context.count(isConfined ? "operations on confined objects" : "operations on fresh objects");
  else if (operation.isAtomic && !isMixed) context.remark(call, () => `${operation.symbol} stays: ${explain(subject)}`);
  else context.remark(call, () => `${operation.symbol} is atomic if the object is marked: ${explain(subject)}`);
  const becomesNonshared = operation.isAtomic && (isPrivate || isMixed);
  if (becomesNonshared) context.count("shared operations made nonshared");
  if (!isPrivate && !becomesNonshared) return [];
  return [
    () => {
      if (becomesNonshared) call.callee = declare(call.function!.module, `nonshared_${operation.strong!}`);
      if (isPrivate) tag(call);
    },
  ];
}
