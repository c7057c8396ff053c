import { AttributeList, type CallInstruction, type Instruction, type Value } from "@wyrm/ir-core";

/** What the pairing rules need to know of a scheme of reference counting. Operations on null must do nothing. */
export interface Counting {
  /** 1 for a `call` that acquires its first operand, -1 for one that releases it. Any result is that operand. */
  changeOf(instruction: Instruction): 1 | -1 | 0;
  /** Equal for two references that are sure to be one. It dominates the reference. */
  rootOf(reference: Value): Value;
  /** Whether an instruction may lower the count of a root, or let another thread do so. It is not asked of acquires. */
  mayLower(instruction: Instruction, root: Value): boolean;
  /** Whether the next instruction or a successor is sure to run after this one. */
  finishes(instruction: Instruction): boolean;
  /** Whether no program can tell if a release comes after the releases that follow it. */
  mayWait?(release: Instruction): boolean;
  /** Makes a copy of the first of some acquires fit to stand for them all. */
  adapt?(acquire: CallInstruction, originals: readonly CallInstruction[]): void;
}

export function eraseOperation(call: Instruction): void {
  if (call.type.kind !== "void") call.replaceAllUsesWith(call.operands[0]!);
  call.erase();
}

/** The same operation on another reference, of which nothing that the original says of its own need hold. */
export function repeatOperation(original: CallInstruction, reference: Value, before: Instruction): CallInstruction {
  const call = original.clone();
  call.setOperand(0, reference);
  call.attributes = AttributeList.empty.withSet("fn", original.attributes.fn);
  // `tail` promises that the object is not on the stack.
  if (call.tailKind === "musttail" || reference !== original.operands[0]) call.tailKind = null;
  call.insertBefore(before);
  return call;
}
