/** Does the common case of an operation in place, and leaves every other case to its call. */

import { isAlloca } from "@wyrm/analyses/internal";
import {
  type BasicBlock,
  type CallInstruction,
  constantInt,
  declareHeap,
  type Instruction,
  setHeap,
  type Value,
} from "@wyrm/ir-core";
import { CONFINED, type Operation, operationOf } from "../model/operations.ts";
import { type Count, Emitter } from "../runtime/emitter.ts";
import { replaceCall } from "./ownership.ts";

/** The reserved abstract heap that holds object headers. */
export const HEADER_HEAP = "rc";

const GREATEST_COUNT = 2 ** 31 - 1;
/** LLVM's weights for a branch that is as good as never taken. */
const UNLIKELY = [1, 2000];

/** Every access that it makes is to a header. */
class HeaderEmitter extends Emitter {
  override insert<T extends Instruction>(instruction: T, options?: Parameters<Emitter["insert"]>[1]): T {
    if (instruction.opcode === "load" || instruction.opcode === "store") {
      setHeap(instruction, declareHeap(this.module, HEADER_HEAP));
    }
    return super.insert(instruction, options);
  }
}

/**
 * Gives whether the operation has a fast path. It splits the call's block, so take a block's calls from last to first:
 * then each instruction moves once.
 */
export function inlineFastPath(call: CallInstruction, operation: Operation): boolean {
  const { name, strong, weak, isAtomic } = operation;
  const isCount = !isAtomic && (strong !== null || weak !== null || name === "weak_lock");
  // Such a call must stay just before its `ret`.
  if (call.tailKind === "musttail") return false;
  if (name === "cast_untyped_to_nonshared") return inlineBirth(call);
  if (!isCount && name !== "link") return false;

  const path = new FastPath(call);
  const object = call.operands[0]!;
  const { e } = path;
  path.leaveIf(e.isNull(object), "done");
  if (name === "link" || call.getMetadata(CONFINED) === null) path.leaveIf(e.isMarked(object), "call");
  if (name !== "link") {
    const count: Count = weak === null ? "strong" : "weak";
    const isRelease = (strong ?? weak) === "release";
    const old = e.loadCount(object, count);
    if (name === "weak_lock") path.leaveIf(e.icmp("eq", old, 0), "call");
    path.leaveIf(e.icmp("eq", old, isRelease ? 1 : GREATEST_COUNT), "call", isRelease ? undefined : UNLIKELY);
    e.storeCount(object, count, e.add(old, isRelease ? -1 : 1));
  }
  path.finish();
  return true;
}

function inlineBirth(call: CallInstruction): boolean {
  const object = call.operands[0]!;
  // Other storage might be null.
  if (operationOf(object)?.name !== "alloc" && !isAlloca(object)) return false;
  const e = new HeaderEmitter(call.function!.module).moveTo(call);
  e.debugLocation = call.debugLocation;
  e.storeCount(object, "strong", 1);
  e.storeCount(object, "weak", 1);
  replaceCall(call, object);
  return true;
}

/** A run of tests before a call, which is moved to a block of its own. A result is the operand, if the call is skipped. */
class FastPath {
  readonly e: Emitter;
  private readonly call: CallInstruction;
  private readonly targets: Readonly<Record<"call" | "done", BasicBlock>>;

  constructor(call: CallInstruction) {
    const head = call.parent!;
    const done = head.splitBefore(call.next!, "rc.done");
    head.last!.erase();
    this.call = call;
    this.e = new HeaderEmitter(call.function!.module).moveTo(head);
    this.e.debugLocation = call.debugLocation;
    const slow = this.e.newBlock("rc.call");
    slow.append(call);
    this.e.moveTo(slow).br(done);
    this.e.moveTo(head);
    this.targets = { call: slow, done };
  }

  leaveIf(condition: Value, target: "call" | "done", weights?: readonly number[]): void {
    const { e } = this;
    const next = e.newBlock("rc.fast");
    const branch = e.brIf(condition, this.targets[target], next);
    const constants = weights?.map((weight) => constantInt(e.context.i32, weight));
    if (constants !== undefined) branch.setMetadata("prof", e.module.tuple(["branch_weights", ...constants]));
    e.moveTo(next);
  }

  finish(): void {
    const { e, call, targets } = this;
    e.br(targets.done);
    if (call.type.kind === "void") return;
    const result = e.moveTo(targets.done).phi(call.type, [], call.name);
    call.replaceAllUsesWith(result);
    for (const source of targets.done.predecessors) {
      result.addIncoming(source === targets.call ? call : call.operands[0]!, source);
    }
  }
}
