/**
 * Moves a loop's test from its top to its bottom, with a copy in front as a guard.
 *
 *   before: while (i < n) { body }        after: if (i < n) do { body } while (i < n)
 *
 * The body is then sure to run once the loop is entered, which lets `licm` move more out of it. Sound because the
 * same instructions run in the same order: the copy is the header's first run. A header that declares an alias scope
 * stays, since the scope would then join the end of one iteration to the start of the next.
 * Cost: linear in the headers and their uses. No block is made, so one loop forest serves the whole function.
 */
import { intrinsicOf, type Loop } from "@wyrm/analyses";
import {
  type BasicBlock,
  type FunctionPass,
  type Incoming,
  type Instruction,
  type PassContext,
  poisonOf,
} from "@wyrm/ir-core";
import { blockOfUse, incomingValue, mergeIntoPredecessor, removeIncoming, solePredecessor } from "../edits/cfg.ts";
import { Copier, mayCopy, sizeOf } from "../edits/copier.ts";
import { createPhi } from "../edits/emit.ts";
import { eraseWithOperands, isDead, replaceAndErase } from "../edits/erase.ts";
import { SCOPE_DECLARATION } from "../edits/scopes.ts";
import { closeLoops, reopenLoops } from "./lcssa.ts";
import { loopsToVisit, simplifyLoops } from "./loop-simplify.ts";

const MAX_HEADER_SIZE = 16;

/** The block that would become the header, if the loop has its test at the top and not at the bottom. */
function bodyOf(loop: Loop): BasicBlock | null {
  const { header, latches } = loop;
  if (latches.length > 1 || header.last!.opcode !== "br" || loop.preheader === null) return null;
  const isExit = (block: BasicBlock): boolean => !loop.contains(block);
  const end = latches[0]!.last!;
  if (end.opcode !== "invoke" && end.successors.length > 1) return null;
  const body = header.successors.find((block) => !isExit(block))!;
  return header.successors.some(isExit) && solePredecessor(body) === header ? body : null;
}

function mayCopyHeader({ header }: Loop, context: PassContext): boolean {
  let size = 0;
  for (const instruction of header) {
    if (!mayCopy(instruction) || intrinsicOf(instruction) === SCOPE_DECLARATION) {
      context.remark(instruction, () => "the loop was not rotated: this cannot be copied");
      return false;
    }
    size += sizeOf(instruction);
  }
  const limit = header.parent!.attributes.fn.has("minsize") ? 2 : MAX_HEADER_SIZE;
  if (size > limit) context.remark(header.last!, () => `the loop was not rotated: its test has size ${size}`);
  return size <= limit && !header.hasAddressTaken;
}

function rotate(loop: Loop, body: BasicBlock): void {
  const { header } = loop;
  const preheader = loop.preheader!;
  const latchEnd = loop.latches[0]!.last!;
  const copier = new Copier();
  const originals = [...header];
  const copies: (Instruction | null)[] = [];
  preheader.last!.erase();
  for (const original of originals) {
    if (original.opcode === "phi") copier.values.set(original, incomingValue(original, preheader));
    else copies.push(copier.copy(original, preheader));
  }
  const guard = preheader.last!;
  guard.setMetadata("llvm.loop", null);
  for (const successor of guard.successors) {
    for (const phi of successor.phis) phi.addIncoming(copier.counterpartOf(incomingValue(phi, header)), preheader);
  }
  removeIncoming(header, preheader);
  // A guard that always skips the loop leaves it unreachable.
  const isEntered = guard.successors.includes(body);
  for (const original of originals) {
    const first = isEntered ? [{ value: copier.counterpartOf(original), block: preheader }] : [];
    joinInBody(original, loop, body, first);
  }
  for (const phi of header.phis) replaceAndErase(phi, phi.operands[0]!);
  header.last!.setMetadata("llvm.loop", latchEnd.getMetadata("llvm.loop"));
  latchEnd.setMetadata("llvm.loop", null);
  if (!mergeIntoPredecessor(header)) header.parent!.insertBlock(header, latchEnd.parent!.next);
  for (const copy of copies) if (copy !== null && isDead(copy)) eraseWithOperands(copy);
}

/** Makes what follows the header take one of its values from a phi, whose other input is `first`. */
function joinInBody(value: Instruction, loop: Loop, body: BasicBlock, first: readonly Incoming[]): void {
  const { header } = loop;
  const uses = value.uses.filter((use) => blockOfUse(use) !== header);
  const phi = uses.length > 0 ? createPhi(value, value.name, [...first, { value, block: header }]) : null;
  phi?.insertBefore(body.firstNonPhi!);
  for (const { user, index } of uses) user.setOperand(index, phi!);
  for (const holder of value.holders) {
    const block = holder.owner!.parent!;
    if (block === header) continue;
    const replacement = (loop.contains(block) && phi) || poisonOf(value.type);
    holder.mapValues((held) => (held === value ? replacement : held));
  }
}

export const loopRotate: FunctionPass = {
  name: "loop-rotate",
  unit: "function",
  run(fn, context) {
    const hasSimplified = simplifyLoops(fn, context);
    const candidates = loopsToVisit(fn, context.analyses).filter(
      (loop) => bodyOf(loop) !== null && mayCopyHeader(loop, context),
    );
    if (candidates.length === 0) return hasSimplified ? "cfg" : "none";
    const phis = closeLoops(fn, context.analyses);
    // Outer loops go first, since an inner loop's guard may land in the block that becomes their header.
    for (const loop of candidates.reverse()) rotate(loop, bodyOf(loop)!);
    context.count("loops rotated", candidates.length);
    reopenLoops(phis);
    return "cfg";
  },
};
