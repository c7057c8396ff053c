/** Takes a memcpy, memmove or memset apart along the pieces of an alloca. */
import {
  AttributeList,
  AttributeSet,
  attribute,
  type CallInstruction,
  constantInt,
  type DataLayout,
  type Instruction,
  type IntegerType,
  isNode,
  type MetadataNode,
  type Type,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { statedAlignOf } from "../../edits/accesses.ts";
import { coerce, integerOfSize } from "../../edits/coerce.ts";
import { emit, place } from "../../edits/emit.ts";
import { type Address, advance, loadFrom, type PieceMemory, storeTo } from "./piece-memory.ts";
import { isFill, type Slice } from "./slices.ts";

/** What stays true of every part of a copy. */
const INHERITED_METADATA = ["alias.scope", "noalias", "llvm.access.group"];
/** How many fields of `!tbaa.struct` are searched. */
const MAX_TAGS = 64;

/** Points a call that stays whole at its piece. */
export function redirectTransfer(call: CallInstruction, { index, begin, end }: Slice, memory: PieceMemory): void {
  setAddress(call, index, memory.addressIn(memory.between(begin, end)[0]!, begin, call), call);
}

/** Puts before the call what does its work, piece by piece. */
export function splitTransfer(call: CallInstruction, slice: Slice, memory: PieceMemory, layout: DataLayout): void {
  const isInward = slice.index === 0;
  const otherIndex = 1 - slice.index;
  const other = { pointer: call.operands[otherIndex]!, align: statedAlignOf(call, otherIndex) };
  for (const slot of memory.between(slice.begin, slice.end)) {
    if (!(isInward ? slot.isRead : slot.isWritten)) continue;
    const begin = Math.max(slice.begin, slot.begin);
    const size = Math.min(slice.end, slot.end) - begin;
    const there = isFill(call) ? null : advance(other, begin - slice.begin, call, layout);
    if (slot.type === null) {
      const part = shortened(call, size);
      setAddress(part, slice.index, memory.addressIn(slot, begin, call), call);
      if (there !== null) setAddress(part, otherIndex, there, call);
      place(part, call);
      continue;
    }
    const type = size === slot.end - slot.begin ? slot.type : integerOfSize(slot.type, size);
    if (there === null) {
      memory.write(begin, filledWith(call.operands[1]!, type, call, layout), call);
      continue;
    }
    const access = isInward ? loadFrom(there, type, call) : storeTo(there, memory.read(begin, type, call), call);
    for (const kind of INHERITED_METADATA) if (call.getMetadata(kind)) access.setMetadata(kind, call.getMetadata(kind));
    const tag = accessTagOf(call, begin - slice.begin, size);
    if (tag !== null) access.setMetadata("tbaa", tag);
    if (isInward) memory.write(begin, access, call);
  }
}

function shortened(call: CallInstruction, size: number): CallInstruction {
  const part = call.clone();
  part.attributes = AttributeList.empty;
  part.attachments = call.attachments.filter(({ kind }) => INHERITED_METADATA.includes(kind));
  part.setOperand(2, constantInt(call.operands[2]!.type as IntegerType, size));
  return part;
}

function setAddress(call: CallInstruction, index: number, { pointer, align }: Address, before: Instruction): void {
  const { type } = call.operands[index]!;
  call.setOperand(index, pointer.type === type ? pointer : emit("addrspacecast", type, [pointer], before));
  call.attributes = call.attributes.withSet(index, AttributeSet.of([attribute("align", align)]));
}

/** A value of `type` whose every byte is `byte`. */
function filledWith(byte: Value, type: Type, before: Instruction, layout: DataLayout): Value {
  if (byte.kind === "int" && byte.compact === 0) return zeroOf(type);
  const integer = integerOfSize(type, layout.storeSize(type));
  if (integer === byte.type) return coerce(byte, type, before, layout);
  const ones = constantInt(integer, (1n << BigInt(integer.bits)) / 255n);
  return coerce(emit("mul", integer, [emit("zext", integer, [byte], before), ones], before), type, before, layout);
}

/** The `!tbaa` tag that a copy's `!tbaa.struct` gives the field at exactly these bytes. */
function accessTagOf(call: CallInstruction, offset: number, size: number): MetadataNode | null {
  const fields = call.getMetadata("tbaa.struct");
  if (fields?.kind !== "tuple") return null;
  const isNumber = (at: number, number: number): boolean => {
    const element = fields.elements[at];
    return typeof element === "object" && element?.kind === "int" && element.compact === number;
  };
  for (let at = 0; at < Math.min(fields.elements.length, 3 * MAX_TAGS); at += 3) {
    const tag = fields.elements[at + 2];
    // A tag starts with two types; nothing verifies what `!tbaa.struct` holds.
    if (!isNumber(at, offset) || !isNumber(at + 1, size) || !isNode(tag, "tuple")) continue;
    return tag.elements.length === 3 && isNode(tag.elements[0]) && isNode(tag.elements[1]) ? tag : null;
  }
  return null;
}
