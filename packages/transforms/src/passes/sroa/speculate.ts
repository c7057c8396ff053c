/** Turns a load of a choice between addresses into a choice between loads, so that an alloca among them is freed. */
import { alwaysContinues, isDereferenceable, isSimpleAccess, mayWriteMemory } from "@wyrm/analyses";
import { fixedSizeOf, watchesLoads } from "@wyrm/analyses/internal";
import type {
  BasicBlock,
  DataLayout,
  Instruction,
  LoadInstruction,
  PhiInstruction,
  SelectInstruction,
  Value,
} from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";
import { isLifetimeMarker } from "../../edits/accesses.ts";
import { place } from "../../edits/emit.ts";
import { replaceAndErase } from "../../edits/erase.ts";
import { loadFrom } from "./piece-memory.ts";
import type { Merge } from "./slices.ts";

const MAX_SCAN = 32;
const MAX_INPUTS = 64;

export function canSpeculate(merge: Merge, layout: DataLayout): boolean {
  if (watchesLoads(merge.function!) || merge.operands.length > 2 * MAX_INPUTS) return false;
  return merge.uses.every(({ user }) => {
    if (user.opcode !== "load" || !isSimpleAccess(user) || fixedSizeOf(user.type, layout) === null) return false;
    if (merge.opcode === "phi") return canLoadInPredecessors(user, merge, layout);
    return canLoadBefore(user, merge.ifTrue, user, layout) && canLoadBefore(user, merge.ifFalse, user, layout);
  });
}

export function speculate(merge: Merge): void {
  for (const { user } of merge.uses) {
    const load = user as LoadInstruction;
    replaceAndErase(load, merge.opcode === "phi" ? phiOfLoads(load, merge) : selectOfLoads(load, merge));
  }
  merge.erase();
}

function canLoadInPredecessors(load: LoadInstruction, phi: PhiInstruction, layout: DataLayout): boolean {
  if (load.parent !== phi.parent) return false;
  let budget = MAX_SCAN;
  for (let at = load.previous!; at.opcode !== "phi"; at = at.previous!) {
    if (--budget < 0 || mayWriteMemory(at) || !alwaysContinues(at)) return false;
  }
  return phi.incoming.every(({ value, block }) => {
    const end = block.terminator!;
    if (end.opcode !== "br" && end.opcode !== "switch") return false;
    // After a plain branch the load was sure to run anyway.
    return end.operands.length === 1 || canLoadBefore(load, value, end, layout);
  });
}

/** Whether a load like `model` can be made from `pointer` just before an instruction. */
function canLoadBefore(model: LoadInstruction, pointer: Value, before: Instruction, layout: DataLayout): boolean {
  const size = layout.storeSize(model.type);
  if (isDereferenceable(pointer, size, model.align, layout)) return true;
  let budget = MAX_SCAN;
  for (let at = before.previous; at !== null && budget-- > 0; at = at.previous) {
    // The memory may have been freed since, here or by another thread.
    if (at.opcode !== "store" && mayWriteMemory(at) && !isLifetimeMarker(at)) return false;
    if (at.opcode !== "load" && at.opcode !== "store") continue;
    if (!isSimpleAccess(at)) return false;
    const { type } = at.opcode === "load" ? at : at.value;
    if (at.pointer === pointer && type === model.type && at.align >= model.align) return true;
  }
  return false;
}

function selectOfLoads(load: LoadInstruction, select: SelectInstruction): Value {
  const [ifTrue, ifFalse] = [select.ifTrue, select.ifFalse].map((pointer) => loadLike(load, pointer, load));
  const choice = createInstruction("select", load.type, [select.condition, ifTrue!, ifFalse!]);
  choice.attachments = select.attachments;
  return place(choice, load);
}

function phiOfLoads(load: LoadInstruction, phi: PhiInstruction): Value {
  const loads = new Map<BasicBlock, Value>();
  const choice = createInstruction("phi", load.type, []);
  for (const { value, block } of phi.incoming) {
    if (!loads.has(block)) loads.set(block, loadLike(load, value, block.terminator!));
    choice.addIncoming(loads.get(block)!, block);
  }
  return place(choice, phi);
}

function loadLike({ type, align }: LoadInstruction, pointer: Value, before: Instruction): Value {
  return loadFrom({ pointer, align }, type, before);
}
