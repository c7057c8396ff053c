/**
 * One function's stack frame. From high addresses to low:
 *
 *   arguments | return address | rbp | saved registers | padding | guard | large slots | small slots | saved xmm |
 *   spills | dynamic allocations | outgoing arguments
 *
 * The stack pointer does not move for a call: the outgoing area fits the largest. Slots are addressed from rsp, from rbp
 * if rsp moves, and from rbx if the frame is also over-aligned.
 */
import type { IrFunction } from "@wyrm/ir-core";
import { alignUp } from "../data/byte-writer.ts";
import type { FrameSlot, LowFunction } from "../low/function.ts";
import { classOfRegister, encodingOf, RegisterClass, type RegisterFile } from "../machine/registers.ts";
import type { Allocation } from "../regalloc/allocation.ts";
import { ALL_FLOATS, ALL_INTEGERS, type CallLayout, maskOf, ON_STACK, xmm } from "./abi.ts";
import { R11, RBP, RBX, RSP } from "./encoding/operands.ts";
import { refuse } from "./refusals.ts";

export const SCRATCH_FLOAT = 15;
export const NO_SLOT = -1;
const RED_ZONE_BYTES = 128;
const PAGE_BYTES = 4096;
const SMALL_SLOT_BYTES = 16;
/** What `ret` can remove. */
const MAX_POPPED_BYTES = 0xffff;
const MAX_FRAME_BYTES = 2 ** 31 - 2 ** 16;
/** The smallest buffer that plain `ssp` guards, unless the function names another size. */
const GUARDED_BUFFER_BYTES = 8;

function bitCount(mask: number): number {
  let count = 0;
  for (let rest = mask; rest !== 0; rest &= rest - 1) count++;
  return count;
}

/** Slots have no types here, so this guards every function that LLVM would, and some more. */
function needsGuard({ source, slots, movesStackPointer }: LowFunction): boolean {
  const attributes = source.attributes.fn;
  if (attributes.has("sspreq")) return true;
  if (attributes.has("sspstrong")) return movesStackPointer || slots.length > 0;
  if (!attributes.has("ssp")) return false;
  const least = Number(attributes.getString("stack-protector-buffer-size") ?? GUARDED_BUFFER_BYTES);
  return movesStackPointer || slots.some(({ size }) => size >= least);
}

export class Frame {
  readonly source: IrFunction;
  readonly layout: CallLayout;
  readonly isDynamic: boolean;
  readonly guardSlot: number;
  /** How far apart the stack must be touched as it grows, or 0. */
  readonly probeInterval: number;

  // Instruction selection raises these.
  outgoingBytes = 0;
  align = 16;
  makesCalls = false;
  hasFramePointer: boolean;

  isRealigned = false;
  savedIntegers = 0;
  savedFloats = 0;
  /** The return address and all that is pushed. */
  pushedBytes = 0;
  /** What the prologue then takes off the stack pointer. */
  reservedBytes = 0;
  /** The register that slots are addressed from, and their distances from it. */
  base = RSP;
  spillOffset = 0;
  savedFloatsOffset = 0;
  readonly slotOffsets: number[] = [];
  private readonly slots: FrameSlot[];
  private preserved = [0, 0];

  constructor(low: LowFunction, layout: CallLayout) {
    const attributes = low.source.attributes.fn;
    if (layout.poppedBytes > MAX_POPPED_BYTES) refuse(low.source, "a tailcc function with 64 KiB of parameters");
    this.source = low.source;
    this.layout = layout;
    this.slots = low.slots.slice();
    this.isDynamic = low.movesStackPointer;
    this.hasFramePointer = low.movesStackPointer || low.needsFramePointer;
    this.guardSlot = needsGuard(low) ? this.addSlot(8, 8) : NO_SLOT;
    const interval = Number(attributes.getString("stack-probe-size")) & -16;
    this.probeInterval = attributes.getString("probe-stack") === undefined ? 0 : interval > 0 ? interval : PAGE_BYTES;
  }

  addSlot(size: number, align: number): number {
    return this.slots.push({ size, align }) - 1;
  }

  /** Decides, once instructions are selected, which registers the frame keeps for itself. */
  reserveRegisters(): RegisterFile {
    const attributes = this.source.attributes.fn;
    for (const { align } of this.slots) this.align = Math.max(this.align, align);
    const asked = attributes.get("alignstack");
    if (asked !== undefined) this.align = Math.max(this.align, Number(asked.value));
    this.isRealigned = this.align > 16 || asked !== undefined || attributes.getString("stackrealign") !== undefined;
    const policy = attributes.getString("frame-pointer") ?? "none";
    if (this.isRealigned || policy === "all" || (policy.startsWith("non-leaf") && this.makesCalls)) {
      this.hasFramePointer = true;
    }
    this.base = !this.isDynamic ? RSP : this.isRealigned ? RBX : RBP;
    const keepsRbp = this.hasFramePointer || policy === "reserved" || policy === "non-leaf";
    const reserved = maskOf(this.base) | (keepsRbp ? maskOf(RBP) : 0);

    const preserved = [...this.layout.convention.preserved] as [number, number];
    for (const register of this.layout.results) {
      if (register !== ON_STACK) preserved[classOfRegister(register)] &= ~maskOf(encodingOf(register));
    }
    this.preserved = preserved;
    return {
      allocatable: [ALL_INTEGERS & ~reserved, ALL_FLOATS & ~maskOf(SCRATCH_FLOAT)],
      calleeSaved: preserved,
      scratch: xmm(SCRATCH_FLOAT),
    };
  }

  /** Gives everything its offset, once registers are allocated. */
  layOut({ usedRegisters, spillBytes, spillAlignment }: Allocation): void {
    let written = usedRegisters[RegisterClass.integer]! | maskOf(this.base);
    if (this.probeInterval > 0) written |= maskOf(R11);
    if (this.hasFramePointer) written &= ~maskOf(RBP);
    this.savedIntegers = written & this.preserved[RegisterClass.integer]!;
    this.savedFloats =
      (usedRegisters[RegisterClass.float]! | maskOf(SCRATCH_FLOAT)) & this.preserved[RegisterClass.float]!;
    this.pushedBytes = 8 * (bitCount(this.savedIntegers) + (this.hasFramePointer ? 2 : 1));

    if (this.isDynamic) this.outgoingBytes = alignUp(this.outgoingBytes, this.align);
    this.spillOffset = alignUp(this.outgoingBytes, spillAlignment);
    this.savedFloatsOffset = alignUp(this.spillOffset + spillBytes, 8);
    const used = this.placeSlots(this.savedFloatsOffset + 16 * bitCount(this.savedFloats));
    if (used + this.layout.stackBytes + this.align > MAX_FRAME_BYTES)
      refuse(this.source, "a stack frame of 2 GiB or more");

    const isLeaf = !this.makesCalls && !this.isDynamic && !this.isRealigned;
    const size = used === 0 && isLeaf ? 0 : alignUp(this.pushedBytes + used, 16) - this.pushedBytes;
    const usesRedZone = isLeaf && size <= RED_ZONE_BYTES && !this.source.attributes.fn.has("noredzone");
    this.reservedBytes = usesRedZone ? 0 : size;
    const bias = this.base === RBP ? 16 - this.pushedBytes - size : usesRedZone ? -size : 0;
    this.spillOffset += bias;
    this.savedFloatsOffset += bias;
    for (let slot = 0; slot < this.slots.length; slot++) this.slotOffsets[slot]! += bias;
  }

  /** The register that arguments in memory are addressed from, and the distance to the first. */
  get incomingBase(): number {
    return this.hasFramePointer ? RBP : RSP;
  }

  get incomingOffset(): number {
    return this.hasFramePointer ? 16 : this.reservedBytes + this.pushedBytes;
  }

  /** Small slots come first, where displacements are short and no buffer overflows into them. */
  private placeSlots(start: number): number {
    const { slots, slotOffsets, guardSlot } = this;
    let end = start;
    for (let slot = 0; slot < slots.length; slot++) slotOffsets.push(0);
    for (let round = 0; round < 3; round++) {
      for (let slot = 0; slot < slots.length; slot++) {
        const { size, align } = slots[slot]!;
        if (round !== (slot === guardSlot ? 2 : size > SMALL_SLOT_BYTES ? 1 : 0)) continue;
        slotOffsets[slot] = alignUp(end, align);
        end = slotOffsets[slot]! + Math.max(size, 1);
      }
    }
    return end;
  }
}
