/** Removes the promises that a moving collector breaks: at any statepoint it may free, read and write every object. */

import { intrinsicOf } from "@wyrm/analyses";
import {
  type AnyCallInstruction,
  AttributeList,
  type AttributeName,
  type GcStrategy,
  type Instruction,
  type IrFunction,
  isCall,
  type Module,
  setHeapEffects,
  type Type,
} from "@wyrm/ir-core";
import { holdsManagedPointer, isMarkedLeaf, takesValueAttributes } from "@wyrm/ir-core/internal";

const OF_POINTERS: readonly AttributeName[] = [
  ...([
    "dereferenceable",
    "dereferenceable_or_null",
    "noalias",
    "nofree",
    "readnone",
    "readonly",
    "writeonly",
  ] as const),
  ...(["writable", "initializes", "dead_on_return", "dead_on_unwind", "returned"] as const),
];
const OF_FUNCTIONS: readonly AttributeName[] = ["memory", "nosync", "nofree", "speculatable"];
const FALSE_METADATA = /^(dereferenceable(_or_null)?|invariant\.(load|group))$/;

type IsManaged = (type: Type) => boolean;

export function stripFacts(module: Module, strategies: readonly GcStrategy[]): void {
  const isManaged: IsManaged = (type) => strategies.some((strategy) => holdsManagedPointer(type, strategy));
  for (const fn of module.functions) {
    if (fn.isIntrinsic) continue;
    const isLeaf = fn.attributes.fn.getString("gc-leaf-function") !== undefined;
    stripSignature(fn, fn.valueType.result, fn.valueType.parameters, isLeaf, isManaged);
    for (const at of fn.instructions()) stripInstruction(at, isManaged);
  }
}

/** A leaf keeps its effects, unless it gives a managed pointer: two such calls must not be merged. */
function stripSignature(
  holder: IrFunction | AnyCallInstruction,
  result: Type,
  parameters: readonly Type[],
  isLeaf: boolean,
  isManaged: IsManaged,
): void {
  const old = holder.attributes;
  const keepsEffects = isLeaf && !isManaged(result);
  if (!keepsEffects) setHeapEffects(holder, null);
  if (old.isEmpty) return;
  holder.attributes = new AttributeList(
    keepsEffects ? old.fn : old.fn.without(...OF_FUNCTIONS),
    isManaged(result) ? old.result.without(...OF_POINTERS) : old.result,
    old.parameters.map((set, i) => (isManaged(parameters[i]!) ? set.without(...OF_POINTERS) : set)),
  );
}

function stripInstruction(at: Instruction, isManaged: IsManaged): void {
  if (!isManaged(at.type) && !at.operands.some(({ type }) => isManaged(type)) && !isCall(at)) return;
  if (intrinsicOf(at) === "llvm.invariant.start" && isManaged(at.operands[1]!.type)) {
    const { uses } = at;
    if (uses.every(({ user }) => intrinsicOf(user) === "llvm.invariant.end")) {
      for (const each of [...uses.map(({ user }) => user), at]) each.erase();
      return;
    }
  }
  if (isCall(at)) {
    const isLeaf = isMarkedLeaf(at) || at.callee.kind === "asm" || (at.calledFunction?.isIntrinsic ?? false);
    stripSignature(
      at,
      at.type,
      at.arguments.map(({ type }) => type),
      isLeaf,
      isManaged,
    );
  } else if (takesValueAttributes(at) && isManaged(at.type) && !at.attributes.isEmpty) {
    const kept = at.attributes.result.without(...OF_POINTERS);
    at.attributes = kept.isEmpty ? AttributeList.empty : at.attributes.withSet("result", kept);
  }
  // A fourth element of a type tag may say that the memory never changes.
  const kept = at.attachments.filter(
    ({ kind, node }) =>
      !FALSE_METADATA.test(kind) && !(kind === "tbaa" && node.kind === "tuple" && node.elements.length > 3),
  );
  if (kept.length < at.attachments.length) at.attachments = kept;
}
