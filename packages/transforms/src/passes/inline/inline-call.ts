/** Puts a copy of the callee's body in place of one call. */
import {
  type AllocaInstruction,
  type Argument,
  BasicBlock,
  Builder,
  constantInt,
  type Instruction,
  type InvokeInstruction,
  poisonOf,
  type Value,
} from "@wyrm/ir-core";
import { createInstruction, mayUseHeaps } from "@wyrm/ir-core/internal";
import { imposeRestriction, type Restriction } from "../../edits/restrictions.ts";
import { declareScope, selfReferring } from "../../edits/scopes.ts";
import { adoptAttributes } from "./attributes.ts";
import { BodyCopy } from "./copy.ts";
import { heapAdjusterFor } from "./heaps.ts";
import type { CallSite } from "./legality.ts";
import { InlinedMetadata } from "./metadata.ts";
import { movePromise, promisesOf } from "./parameters.ts";
import type { Specialization } from "./specialization.ts";
import type { Summary } from "./summary.ts";
import { forwardExceptions, inputsFrom, leaveFor } from "./unwinding.ts";

/**
 * Inlines a call, given its callee explored to the end. It may leave unreachable blocks, an `invoke` itself among
 * them, for the caller to remove all at once. Gives the calls in the copy that are worth another look.
 */
export function inlineCall(
  call: CallSite,
  body: Specialization,
  facts: Summary,
  restrictions: readonly Restriction[],
): CallSite[] {
  const caller = call.function!;
  const { module } = caller;
  const metadata = new InlinedMetadata(call);
  const builder = new Builder(module);
  builder.debugLocation = metadata.site;
  const promises = promisesOf(call);
  const adjustHeaps = mayUseHeaps(module) ? heapAdjusterFor(call, body.callee) : null;
  adoptAttributes(caller, body.callee);
  // The call's block is about to lose its edges, which one that is a handler or has its address taken must keep.
  const block = call.parent!;
  if (block.hasAddressTaken || (call.opcode === "invoke" && call.unwindDestination === block)) block.splitBefore(call);

  const slots = new Map<Argument, AllocaInstruction>();
  for (const argument of body.callee.arguments)
    if (argument.attributes.has("byval")) slots.set(argument, slotFor(argument));
  const args = body.callee.arguments.map((argument) => slots.get(argument) ?? call.operands[argument.index]!);
  const copy = new BodyCopy(call, body, args, metadata);
  const scoped = [...slots.values()];
  for (const [original, alloca] of copy.staticAllocas) {
    if (!alloca.isSwiftError && !facts.markedAllocas.has(original)) scoped.push(alloca);
  }
  for (const alloca of [...slots.values(), ...copy.staticAllocas.values()].reverse())
    alloca.insertBefore(caller.entry!.first!);

  builder.moveTo(call);
  for (const alloca of scoped) builder.intrinsic("llvm.lifetime.start", [alloca]);
  for (const [{ index }, slot] of slots) {
    const size = constantInt(
      module.context.integerType(module.dataLayout.indexBits()),
      BigInt(module.dataLayout.storeSize(slot.allocatedType)),
    );
    builder.intrinsic("llvm.memcpy", [slot, call.operands[index]!, size, constantInt(module.context.i1, 0)]);
  }
  const overloads = [module.context.pointerType(module.dataLayout.allocaAddressSpace)];
  const stack = copy.hasDynamicAlloca
    ? builder.intrinsic("llvm.stacksave", [], { overloads, name: "savedstack" })
    : null;

  for (const scope of metadata.undeclaredScopes) declareScope(scope, call);
  if (restrictions.length > 0) {
    const domain = selfReferring(module, [body.callee.name]);
    for (const restriction of restrictions)
      imposeRestriction(restriction, domain, call, (each) => copy.values.get(each));
  }
  const copies = adjustHeaps === null ? [] : copy.blocks.flatMap((each) => [...each]);

  const [only] = copy.blocks;
  const isStraight = call.opcode === "call" && copy.blocks.length === 1 && only!.last!.opcode === "ret";
  const next = isStraight ? spliceBefore(call, only!) : branchThrough(call, copy.blocks, `${body.callee.name}.exit`);
  builder.moveTo(next);
  if (stack !== null) builder.intrinsic("llvm.stackrestore", [stack]);
  for (const alloca of scoped) builder.intrinsic("llvm.lifetime.end", [alloca]);
  if (call.opcode === "call") call.erase();
  for (const each of copies) if (each.parent !== null) adjustHeaps!(each);
  promises.forEach(movePromise);
  return copy.changedCalls;
}

/** Where the callee's own copy of a `byval` argument goes. */
function slotFor({ attributes, type, name, parent }: Argument): AllocaInstruction {
  const { context, dataLayout } = parent.module;
  const copied = attributes.get("byval")!.type!;
  const slot = createInstruction("alloca", type, [constantInt(context.i32, 1)], copied) as AllocaInstruction;
  slot.align = Math.max(dataLayout.preferredAlign(copied), Number(attributes.get("align")?.value ?? 1));
  slot.name = name && `${name}.copy`;
  return slot;
}

/** Moves an instruction by `move`, and the debug records that stand before it too. */
function moveWithRecords(instruction: Instruction, move: () => void): void {
  const records = instruction.debugRecords;
  if (records.length > 0) instruction.debugRecords = [];
  move();
  if (records.length > 0) instruction.debugRecords = [...instruction.debugRecords, ...records];
}

/** Inlines a body of one block. Gives the instruction that comes after it. */
function spliceBefore(call: CallSite, block: BasicBlock): Instruction {
  const ret = block.last!;
  for (const instruction of block) moveWithRecords(instruction, () => instruction.insertBefore(call));
  if (ret.operands.length > 0) call.replaceAllUsesWith(ret.operands[0]!);
  ret.erase();
  return call;
}

/** Inlines any body. Gives the instruction that comes after it. */
function branchThrough(call: CallSite, blocks: readonly BasicBlock[], exitName: string): Instruction {
  const caller = call.function!;
  const head = splitAbove(call);
  const [entry, ...others] = blocks as [BasicBlock, ...BasicBlock[]];
  const records = call.debugRecords;
  if (records.length > 0) {
    call.debugRecords = [];
    entry.first!.debugRecords = [...records, ...entry.first!.debugRecords];
  }
  for (const block of others) caller.insertBlock(block, call.parent);
  for (const instruction of entry) moveWithRecords(instruction, () => head.append(instruction));
  for (const { user, index } of entry.uses) user.setOperand(index, head);

  const inlined = [head, ...others];
  const returns = inlined.map(({ last }) => last!).filter(({ opcode }) => opcode === "ret");
  const next = call.opcode === "invoke" ? continuationOf(call) : call;
  const exit = next.parent!;
  if (head.name !== "") exit.name = exitName;
  if (call.type.kind !== "void" && call.useCount + call.holders.length > 0)
    call.replaceAllUsesWith(resultOf(call, returns, exit));
  for (const ret of returns) leaveFor(ret, exit);
  if (call.opcode === "invoke") forwardExceptions(call, inlined);
  return next;
}

/**
 * Moves what comes before the call into a new block, which takes the edges of the old one and has no terminator yet.
 * Moving what comes after it would be quadratic in a block of many calls.
 */
function splitAbove(call: CallSite): BasicBlock {
  const block = call.parent!;
  if (block.previous === null) hoistAllocasAbove(call);
  const head = new BasicBlock(block.type.context, block.name);
  block.parent!.insertBlock(head, block);
  for (const { user, index } of block.uses) if (user.isTerminator) user.setOperand(index, head);
  for (let at = block.first!; at !== call; at = block.first!) moveWithRecords(at, () => head.append(at));
  return head;
}

/** An alloca is a fixed part of the frame only while it is in the entry block. */
function hoistAllocasAbove(call: CallSite): void {
  for (let at = call.next; at !== null; ) {
    const { next } = at;
    if (at.opcode === "alloca" && at.count.kind === "int" && !at.isInAlloca) at.insertBefore(call);
    at = next;
  }
}

/** A new block that goes on as the `invoke` does when it returns. Gives its branch. */
function continuationOf(invoke: InvokeInstruction): Instruction {
  const { normalDestination, parent } = invoke;
  const block = new BasicBlock(invoke.type.context);
  const branch = createInstruction("br", invoke.type.context.void, [normalDestination]);
  branch.debugLocation = invoke.debugLocation;
  const loop = invoke.getMetadata("llvm.loop");
  if (loop !== null) branch.setMetadata("llvm.loop", loop);
  block.append(branch);
  parent!.parent!.insertBlock(block, parent);
  for (const [phi, value] of inputsFrom(parent!, normalDestination)) phi.addIncoming(value, block);
  return branch;
}

function resultOf(call: CallSite, returns: readonly Instruction[], exit: BasicBlock): Value {
  if (returns.length <= 1) return returns[0]?.operands[0] ?? poisonOf(call.type);
  const phi = createInstruction(
    "phi",
    call.type,
    returns.flatMap((ret) => [ret.operands[0]!, ret.parent!]),
  );
  phi.name = call.name;
  phi.insertBefore(exit.first!);
  return phi;
}
