/** The allocas that stand for the pieces of another, read and written by offsets in the original. */
import { alignAfter } from "@wyrm/analyses/internal";
import {
  type AllocaInstruction,
  constantInt,
  type DataLayout,
  type Instruction,
  type LoadInstruction,
  type StoreInstruction,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";
import { createByteOffset } from "../../edits/byte-offset.ts";
import { coerce, extractBytes, freeze, insertBytes, integerOfSize, spreadBytes } from "../../edits/coerce.ts";
import { emit, place } from "../../edits/emit.ts";
import { overlapping, typeOfRange } from "./fields.ts";
import { type Piece, storedTypeOf } from "./partition.ts";

export interface Slot extends Piece {
  readonly alloca: AllocaInstruction;
}

export interface Address {
  readonly pointer: Value;
  readonly align: number;
}

/** The address `offset` bytes further on, within the same object. */
export function advance({ pointer, align }: Address, offset: number, before: Instruction, layout: DataLayout): Address {
  if (offset === 0) return { pointer, align };
  const gep = createByteOffset(pointer, offset, layout);
  gep.flags = ["inbounds"];
  return { pointer: place(gep, before), align: alignAfter(align, offset) };
}

export function loadFrom({ pointer, align }: Address, type: Type, before: Instruction): LoadInstruction {
  const load = createInstruction("load", type, [pointer]);
  load.align = align;
  return place(load, before);
}

export function storeTo({ pointer, align }: Address, value: Value, before: Instruction): StoreInstruction {
  const store = createInstruction("store", value.type.context.void, [value, pointer]);
  store.align = align;
  return place(store, before);
}

export class PieceMemory {
  readonly slots: readonly Slot[];
  private readonly layout: DataLayout;

  constructor(original: AllocaInstruction, pieces: readonly Piece[], layout: DataLayout) {
    this.layout = layout;
    this.slots = pieces.map((piece) => {
      const { begin, end } = piece;
      const type = piece.type ?? typeOfRange(original.allocatedType, begin, end - begin, layout);
      const alloca = createInstruction("alloca", original.type, [constantInt(type.context.i32, 1)], type);
      alloca.align = alignAfter(original.align || 1, begin);
      alloca.name = original.name && pieces.length > 1 ? `${original.name}.${begin}` : original.name;
      return { ...piece, alloca: place(alloca, original) };
    });
  }

  /** The slots that have any of the bytes between two offsets. */
  between(begin: number, end: number): Slot[] {
    return overlapping(this.slots, begin, end);
  }

  addressIn({ alloca, begin }: Slot, offset: number, before: Instruction): Address {
    return advance({ pointer: alloca, align: alloca.align }, offset - begin, before, this.layout);
  }

  /** Only an integer may lie in several slots. */
  read(offset: number, type: Type, before: Instruction): Value {
    const { layout } = this;
    const end = offset + layout.storeSize(type);
    const slots = this.between(offset, end);
    if (slots.length === 1) return this.readSlot(slots[0]!, offset, type, before);
    const parts = slots.map((slot) => {
      const first = Math.max(offset, slot.begin);
      const part = this.readSlot(slot, first, integerOfSize(type, Math.min(end, slot.end) - first), before);
      return spreadBytes(part, first - offset, type, before, layout);
    });
    return parts.reduce((whole, part) => emit("or", type, [whole, part], before));
  }

  write(offset: number, value: Value, before: Instruction): void {
    const { layout } = this;
    const end = offset + layout.storeSize(value.type);
    const slots = this.between(offset, end);
    for (const slot of slots) {
      const first = Math.max(offset, slot.begin);
      const type = slots.length === 1 ? value.type : integerOfSize(value.type, Math.min(end, slot.end) - first);
      this.writeSlot(slot, first, extractBytes(value, first - offset, type, before, layout), before);
    }
  }

  private readSlot(slot: Slot, offset: number, type: Type, before: Instruction): Value {
    if (slot.type === null) return loadFrom(this.addressIn(slot, offset, before), type, before);
    const whole = loadFrom(this.addressIn(slot, slot.begin, before), slot.type, before);
    if (type === slot.type) return whole;
    const stored = storedTypeOf(type, this.layout);
    const bytes = extractBytes(whole, offset - slot.begin, stored, before, this.layout);
    return stored === type ? bytes : emit("trunc", type, [bytes], before);
  }

  private writeSlot(slot: Slot, offset: number, value: Value, before: Instruction): void {
    const address = this.addressIn(slot, slot.type === null ? offset : slot.begin, before);
    if (slot.type === null || value.type === slot.type) {
      storeTo(address, value, before);
      return;
    }
    const { layout } = this;
    const stored = storedTypeOf(value.type, layout);
    const bytes = stored === value.type ? value : emit("zext", stored, [value], before);
    if (layout.storeSize(stored) < slot.end - slot.begin) {
      const old = loadFrom(address, slot.type, before);
      storeTo(address, insertBytes(old, offset - slot.begin, bytes, before, layout), before);
      return;
    }
    const mergesLanes =
      stored.kind === "vector" && (slot.type.kind !== "vector" || slot.type.length % stored.length > 0);
    storeTo(address, coerce(mergesLanes ? freeze(bytes, before) : bytes, slot.type, before, layout), before);
  }
}
