/** Replaces an alloca by its pieces. */
import { intrinsicOf } from "@wyrm/analyses";
import {
  type AllocaInstruction,
  AttributeSet,
  type DataLayout,
  type LoadInstruction,
  poisonOf,
  type StoreInstruction,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { emit, place } from "../../edits/emit.ts";
import { erase, replaceAndErase } from "../../edits/erase.ts";
import { describePiece, type Evictions } from "../mem2reg/homes.ts";
import { type Piece, partsOfAccess } from "./partition.ts";
import { PieceMemory, type Slot } from "./piece-memory.ts";
import type { Usage } from "./slices.ts";
import { redirectTransfer, splitTransfer } from "./transfers.ts";

export function split(
  alloca: AllocaInstruction,
  { slices, markers, addresses }: Usage,
  pieces: readonly Piece[],
  evictions: Evictions,
): readonly Slot[] {
  const layout = alloca.function!.module.dataLayout;
  const memory = new PieceMemory(alloca, pieces, layout);
  for (const slice of slices) {
    const { user, begin } = slice;
    if (user.opcode === "load") {
      replaceAndErase(user, splitLoad(user, begin, memory, layout));
    } else if (user.opcode === "call" && slice.isPinned) {
      redirectTransfer(user, slice, memory);
    } else {
      if (user.opcode === "call") splitTransfer(user, slice, memory, layout);
      else splitStore(user, begin, memory, layout);
      user.erase();
    }
  }
  for (const marker of markers) {
    for (const slot of memory.slots) {
      if (slot.type !== null && intrinsicOf(marker) === "llvm.lifetime.end") continue;
      const copy = marker.clone();
      copy.setOperand(0, slot.alloca);
      copy.attributes = copy.attributes.withSet(0, AttributeSet.empty);
      place(copy, marker);
    }
    marker.erase();
  }
  // Records that mention these come to mention the alloca, with an offset.
  for (const address of addresses.toReversed()) erase(address);
  const homes = evictions.take(alloca);
  if (homes.length > 0) {
    alloca.debugRecords = [
      ...alloca.debugRecords,
      ...memory.slots.flatMap((slot) => describePiece(homes, slot.alloca, slot.begin, slot.end)),
    ];
  }
  alloca.erase();
  return memory.slots;
}

function splitLoad(load: LoadInstruction, begin: number, memory: PieceMemory, layout: DataLayout): Value {
  // A type of no bytes has only one value.
  if (layout.storeSize(load.type) === 0) return zeroOf(load.type);
  let whole: Value = poisonOf(load.type);
  for (const { type, offset, path } of partsOfAccess(load.type, layout)) {
    const part = memory.read(begin + offset, type, load);
    whole = path.length === 0 ? part : emit("insertvalue", load.type, [whole, part], load, path);
  }
  return whole;
}

function splitStore(store: StoreInstruction, begin: number, memory: PieceMemory, layout: DataLayout): void {
  const { value } = store;
  for (const { type, offset, path } of partsOfAccess(value.type, layout)) {
    memory.write(begin + offset, path.length === 0 ? value : emit("extractvalue", type, [value], store, path), store);
  }
}
