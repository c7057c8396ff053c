/** Keeping flags, metadata and call attributes true when instructions are merged or moved. */
import {
  type Attribute,
  AttributeList,
  AttributeSet,
  heapEffectsOf,
  heapOf,
  type Instruction,
  isCall,
  setHeap,
  setHeapEffects,
} from "@wyrm/ir-core";
import { FLAG_MASK, rawInstruction, takesValueAttributes } from "@wyrm/ir-core/internal";
import { commonHeapOf } from "./heaps.ts";
import { setValueAttributes, sharedValueAttributes } from "./value-attributes.ts";

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** Metadata that promises nothing about a value or about memory. */
const remarks = words(`prof unpredictable annotation DIAssignID llvm.loop srcloc heapallocsite pcsections memprof
  callsite callee_type`);
/** Metadata that at worst makes the result poison, or less precise. */
const harmlessPromises = words("range nonnull align fpmath");
/** Attributes whose breach is undefined behaviour. */
const strictAttributes = words(`noundef dereferenceable dereferenceable_or_null noalias writable initializes
  dead_on_unwind dead_on_return`);

function sharedPromises(kept: AttributeSet, other: AttributeSet): AttributeSet {
  if (kept === other) return kept;
  const keyOf = (item: Attribute): string => AttributeSet.of([item]).key;
  return kept.filter(
    (item) => !kept.isHint(item) || other.items.some((its) => its.name === item.name && keyOf(its) === keyOf(item)),
  );
}

/** Leaves on `kept` only what `replaced` promises too, so that it can take over the users of that equal instruction. */
export function mergeFacts(kept: Instruction, replaced: Instruction): void {
  rawInstruction(kept).flagBits &= rawInstruction(replaced).flagBits | ~FLAG_MASK;
  if (takesValueAttributes(kept) && takesValueAttributes(replaced)) {
    const hasAttributes = !kept.attributes.isEmpty || !replaced.attributes.isEmpty;
    if (hasAttributes) setValueAttributes(kept, sharedValueAttributes(kept, replaced));
  }
  if (kept.attachments.length > 0 && kept.attachments !== replaced.attachments) mergeAttachments(kept, replaced);
  if (!isCall(kept)) return;
  const own = kept.attributes;
  const other = isCall(replaced) ? replaced.attributes : AttributeList.empty;
  if (own === other) return;
  kept.attributes = new AttributeList(
    sharedPromises(own.fn, other.fn),
    sharedPromises(own.result, other.result),
    own.parameters.map((set, index) => sharedPromises(set, other.parameter(index))),
  );
}

function mergeAttachments(kept: Instruction, replaced: Instruction): void {
  const heap = commonHeapOf([heapOf(kept), heapOf(replaced)]);
  const [own, other] = [heapEffectsOf(kept), heapEffectsOf(replaced)];
  kept.attachments = kept.attachments.filter(
    ({ kind, node }) => remarks.has(kind) || replaced.getMetadata(kind) === node,
  );
  if (heap !== null) setHeap(kept, heap);
  if (own === null || other === null) return;
  setHeapEffects(kept, { reads: [...own.reads, ...other.reads], writes: [...own.writes, ...other.writes] });
}

/** Drops what would make an instruction undefined behaviour where it did not run before. It may still give poison. */
export function dropFactsForSpeculation(instruction: Instruction): void {
  if (instruction.attachments.length > 0) {
    instruction.attachments = instruction.attachments.filter(
      ({ kind }) => remarks.has(kind) || harmlessPromises.has(kind),
    );
  }
  if (takesValueAttributes(instruction)) instruction.attributes = AttributeList.empty;
  if (!isCall(instruction) || instruction.attributes.isEmpty) return;
  const soften = (set: AttributeSet): AttributeSet =>
    set.filter(({ kind, name }) => kind === "string" || !strictAttributes.has(name));
  const { fn, result, parameters } = instruction.attributes;
  instruction.attributes = new AttributeList(fn, soften(result), parameters.map(soften));
}
