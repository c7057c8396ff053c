/** Edits of blocks and edges. Each leaves the phis true, or if given a `LostEdges`, leaves that to it. */
import {
  BasicBlock,
  type CallInstruction,
  type Instruction,
  type InvokeInstruction,
  type IrFunction,
  poisonOf,
  type Use,
  type Value,
} from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";
import { createPhi } from "./emit.ts";
import { eraseWithOperands, isDead, replaceAndErase } from "./erase.ts";

/**
 * Edges that are gone, but whose inputs phis still list. Edits that share one go through each phi once, however many
 * edges it loses. Nothing may look at those phis until `settle`.
 */
export class LostEdges {
  /** By target, how many edges from each source. */
  private readonly counts = new Map<BasicBlock, Map<BasicBlock, number>>();

  add(source: BasicBlock, target: BasicBlock, count = 1): void {
    if (target.first?.opcode !== "phi") return;
    const sources = this.counts.get(target) ?? new Map<BasicBlock, number>();
    this.counts.set(target, sources.set(source, (sources.get(source) ?? 0) + count));
  }

  settle(): void {
    for (const [target, sources] of this.counts) {
      for (const phi of target.phis) {
        const left = new Map(sources);
        phi.incoming = phi.incoming.filter(({ block }) => {
          const count = left.get(block) ?? 0;
          if (count > 0) left.set(block, count - 1);
          return count === 0;
        });
      }
    }
    this.counts.clear();
  }
}

/** Takes from the phis of `block` the inputs of one edge. */
export function removeIncoming(block: BasicBlock, from: BasicBlock): void {
  const lost = new LostEdges();
  lost.add(from, block);
  lost.settle();
}

/** What a phi takes from one predecessor. */
export function incomingValue({ operands }: Instruction, from: BasicBlock): Value {
  return operands[operands.indexOf(from) - 1]!;
}

/** The block's predecessor, if exactly one edge enters it. */
export function solePredecessor(block: BasicBlock): BasicBlock | null {
  const predecessors = block.predecessors;
  return predecessors.length === 1 ? predecessors[0]! : null;
}

/** Ends a block in another way. Phis lose the inputs of lost edges; those of new edges are the caller's to add. */
export function replaceTerminator(block: BasicBlock, terminator: Instruction, batch?: LostEdges): void {
  const old = block.terminator!;
  const surplus = new Map<BasicBlock, number>();
  for (const successor of old.successors) surplus.set(successor, (surplus.get(successor) ?? 0) + 1);
  for (const successor of terminator.successors) surplus.set(successor, (surplus.get(successor) ?? 0) - 1);
  terminator.debugLocation ??= old.debugLocation;
  terminator.sourceOffset = old.sourceOffset;
  const loop = old.getMetadata("llvm.loop");
  if (loop !== null && terminator.opcode === "br") terminator.setMetadata("llvm.loop", loop);
  const lost = batch ?? new LostEdges();
  for (const [successor, count] of surplus) if (count > 0) lost.add(block, successor, count);
  if (batch === undefined) lost.settle();
  const [condition] = old.operands;
  if (old.type.kind !== "void") old.replaceAllUsesWith(poisonOf(old.type));
  old.erase();
  block.append(terminator);
  if (condition !== undefined && isDead(condition) && condition.opcode !== "phi") eraseWithOperands(condition);
}

export function branchTo(block: BasicBlock, target: BasicBlock, batch?: LostEdges): void {
  replaceTerminator(block, createInstruction("br", block.type.context.void, [target]), batch);
}

/** Where a `br` or `switch` goes when its condition is `condition`; null if that does not tell. */
export function destinationFor(terminator: Instruction, condition: Value): BasicBlock | null {
  if (condition.kind !== "int") return null;
  const { operands } = terminator;
  if (terminator.opcode === "br") return operands[condition.compact === 0 ? 2 : 1] as BasicBlock;
  const index = operands.indexOf(condition, 2);
  return operands[index < 0 ? 1 : index + 1] as BasicBlock;
}

function knownDestination(terminator: Instruction): BasicBlock | null {
  const { opcode, operands } = terminator;
  const first = operands[0]!;
  if (opcode === "br") {
    if (operands.length === 1) return null;
    return operands[1] === operands[2] ? (operands[1] as BasicBlock) : destinationFor(terminator, first);
  }
  const { successors } = terminator;
  if (opcode === "indirectbr")
    return first.kind === "blockaddress" && successors.includes(first.block) ? first.block : null;
  if (opcode !== "switch") return null;
  return successors.every((each) => each === successors[0]) ? successors[0]! : destinationFor(terminator, first);
}

/** Makes a plain branch of a terminator that can go only one way. */
export function foldTerminator(block: BasicBlock, batch?: LostEdges): boolean {
  const target = knownDestination(block.terminator!);
  if (target !== null) branchTo(block, target, batch);
  return target !== null;
}

/** Puts `unreachable` in place of an instruction and all that follow it in its block. */
export function makeUnreachable(instruction: Instruction, batch?: LostEdges): void {
  const block = instruction.parent!;
  const end = createInstruction("unreachable", block.type.context.void, []);
  end.debugLocation = instruction.debugLocation;
  const doomed: Instruction[] = [];
  for (let at = instruction; at.next !== null; at = at.next) doomed.push(at);
  replaceTerminator(block, end, batch);
  for (const at of doomed.reverse()) {
    if (at.parent === null) continue;
    if (at.type.kind !== "void") at.replaceAllUsesWith(poisonOf(at.type));
    at.erase();
  }
  end.debugRecords = [];
}

/** For an `invoke` whose unwind edge is not needed. */
export function invokeToCall(invoke: InvokeInstruction, batch?: LostEdges): CallInstruction {
  const call = createInstruction("call", invoke.type, [...invoke.arguments, invoke.callee], invoke.functionType);
  if (invoke.bundles.length > 0) call.bundles = invoke.bundles;
  call.attributes = invoke.attributes;
  call.callingConvention = invoke.callingConvention;
  call.debugLocation = invoke.debugLocation;
  call.attachments = invoke.attachments.filter(({ kind }) => kind !== "prof" && kind !== "llvm.loop");
  call.sourceOffset = invoke.sourceOffset;
  call.name = invoke.name;
  call.insertBefore(invoke);
  invoke.replaceAllUsesWith(call);
  branchTo(invoke.parent!, invoke.normalDestination, batch);
  return call;
}

/** Deletes blocks that only each other branch to. One whose address is taken stays, empty. */
export function removeBlocks(blocks: readonly BasicBlock[]): void {
  if (blocks.length === 0) return;
  const doomed = new Set(blocks);
  const lost = new LostEdges();
  for (const block of blocks) {
    for (const successor of block.successors) if (!doomed.has(successor)) lost.add(block, successor);
  }
  lost.settle();
  for (const block of blocks) {
    for (const at of block) if (at.type.kind !== "void") at.replaceAllUsesWith(poisonOf(at.type));
    if (block.hasAddressTaken) emptyOut(block);
    else block.remove();
  }
}

function emptyOut(block: BasicBlock): void {
  for (const at of block) {
    at.debugRecords = [];
    at.erase();
  }
  block.append(createInstruction("unreachable", block.type.context.void, []));
}

export function removeUnreachableBlocks(fn: IrFunction): boolean {
  // A plain search, since this runs after most edits of the CFG and needs no order.
  const isReached = new Uint8Array(fn.blockIdLimit);
  for (const pending = fn.entry === null ? [] : [fn.entry]; pending.length > 0; ) {
    const block = pending.pop()!;
    if (isReached[block.id] !== 0) continue;
    isReached[block.id] = 1;
    for (const successor of block.successors) pending.push(successor);
  }
  const isKept = (block: BasicBlock): boolean => block.hasAddressTaken && block.first!.opcode === "unreachable";
  const blocks = fn.blocks.filter((block) => isReached[block.id] === 0 && !isKept(block));
  removeBlocks(blocks);
  return blocks.length > 0;
}

/** Whether the edges that leave a block may be sent elsewhere. Those taken by address may not. */
export function canRedirect({ terminator }: BasicBlock): boolean {
  return terminator!.opcode !== "indirectbr" && terminator!.opcode !== "callbr";
}

/** Sends every edge from `source` to `from` to `to` instead. Phis are the caller's to change. */
export function redirect(source: BasicBlock, from: BasicBlock, to: BasicBlock): void {
  const terminator = source.terminator!;
  const { operands } = terminator;
  for (let index = operands.indexOf(from); index >= 0; index = operands.indexOf(from, index + 1)) {
    terminator.setOperand(index, to);
  }
}

/** Makes the edges from `sources` to `block` meet in a new block first. Null if they cannot. */
export function splitPredecessors(block: BasicBlock, sources: readonly BasicBlock[], name: string): BasicBlock | null {
  if (sources.length === 0 || block.firstNonPhi!.isPad || !sources.every(canRedirect)) return null;
  const { context } = block.type;
  const moved = new Set(sources);
  const middle = new BasicBlock(context, name);
  block.parent!.insertBlock(middle, block);
  for (const phi of block.phis) {
    const { incoming } = phi;
    const taken = incoming.filter((input) => moved.has(input.block));
    let { value } = taken[0]!;
    if (taken.some((input) => input.value !== value)) {
      const merged = createPhi(phi, phi.name && `${phi.name}.ph`, taken);
      middle.append(merged);
      value = merged;
    }
    phi.incoming = [...incoming.filter((input) => !moved.has(input.block)), { value, block: middle }];
  }
  for (const source of moved) redirect(source, block, middle);
  const branch = createInstruction("br", context.void, [block]);
  branch.debugLocation = block.firstNonPhi!.debugLocation;
  middle.append(branch);
  return middle;
}

/** Joins a block to its only predecessor, if that does nothing but branch to it. */
export function mergeIntoPredecessor(block: BasicBlock): boolean {
  const source = solePredecessor(block);
  if (source === null || source === block || block.hasAddressTaken) return false;
  const branch = source.terminator!;
  if (branch.opcode !== "br" || branch.condition !== null) return false;
  for (const phi of block.phis) replaceAndErase(phi, phi.operands[0] === phi ? poisonOf(phi.type) : phi.operands[0]!);
  branch.erase();
  block.replaceAllUsesWith(source);
  for (const at of block) {
    const records = at.debugRecords;
    at.debugRecords = [];
    source.append(at);
    if (records.length > 0) at.debugRecords = [...at.debugRecords, ...records];
  }
  block.remove();
  return true;
}

/** Where a use reads its value: for a phi, at the end of the block that the input comes from. */
export function blockOfUse({ user, index }: Use): BasicBlock {
  return user.opcode === "phi" ? (user.operands[index + 1] as BasicBlock) : user.parent!;
}

/** Whether a terminator does nothing but choose a successor. */
export function isChoice(terminator: Instruction): boolean {
  return terminator.opcode === "switch" || (terminator.opcode === "br" && terminator.condition !== null);
}
