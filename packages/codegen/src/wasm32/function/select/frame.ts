/** The function's part of the shadow stack, which lies in memory below the global `__stack_pointer`. */
import { alignUp } from "../../../data/byte-writer.ts";
import { unsupported } from "../../../legalize/unsupported.ts";
import type { LowFunction } from "../../../low/function.ts";
import { Op } from "../../../low/opcodes.ts";
import { filled } from "../../../machine/arrays.ts";
import { ValueType } from "../../signatures.ts";
import { type Graph, Kind, NONE, type Node } from "../graph.ts";
import { RED_ZONE, STACK_ALIGN } from "../linkage.ts";
import { Wasm } from "../opcodes.ts";

const { I32, I64 } = ValueType;
/** A smaller frame that overflows the stack cannot reach past the addresses that are kept unused. */
const MAX_UNCHECKED_SIZE = 65_536;
const MAX_FRAME_SIZE = 2 ** 31 - 2 ** 25;

export class Frame {
  /** The address of the lowest slot. */
  base: Node = NONE;
  private readonly graph: Graph;
  private offsets = new Int32Array(64);
  private size = 0;
  /** The stack pointer on entry, if it is not simply `base + size`. */
  private entryPointer: Node = NONE;

  constructor(graph: Graph) {
    this.graph = graph;
  }

  offsetOf(slot: number): number {
    return this.offsets[slot]!;
  }

  /** Places the slots that are used, and adds the prologue. */
  enter(low: LowFunction): void {
    const { graph } = this;
    const used: number[] = [];
    let showsStack = false;
    this.offsets = filled(this.offsets, low.slots.length, NONE);
    for (let id = 0; id < low.count; id++) {
      const op = low.op[id];
      if (op === Op.Call || op === Op.StackSave) showsStack = true;
      if (op !== Op.Slot || this.offsets[low.imm2[id]!] !== NONE) continue;
      this.offsets[low.imm2[id]!] = 0;
      used.push(low.imm2[id]!);
    }
    const align = this.layOut(low, used);
    // Nothing can interrupt a function, so one that calls nothing need not move the stack pointer.
    graph.restoresStack = low.movesStackPointer || this.size > (showsStack ? 0 : RED_ZONE);
    this.base = this.entryPointer = NONE;
    if (this.size === 0 && !graph.restoresStack) return;
    const pointer = this.stackPointer();
    if (this.size === 0 || align > STACK_ALIGN) this.entryPointer = pointer;
    if (this.size === 0) return;
    if (this.size > MAX_UNCHECKED_SIZE) {
      this.base = this.allocate(this.constant(this.size), align, pointer);
      return;
    }
    this.base = this.aligned(this.withConstant(Wasm.I32Sub, pointer, this.size), align);
    if (graph.restoresStack) this.setStackPointer(this.base);
  }

  /** Small slots come first, since a small offset takes one byte. It gives the greatest alignment. */
  private layOut({ slots }: LowFunction, used: number[]): number {
    let end = 0;
    let greatest = STACK_ALIGN;
    for (const slot of used.sort((x, y) => slots[x]!.size - slots[y]!.size)) {
      const { size, align } = slots[slot]!;
      this.offsets[slot] = alignUp(end, align);
      end = alignUp(end, align) + size;
      greatest = Math.max(greatest, align);
    }
    if (end + greatest > MAX_FRAME_SIZE) unsupported("a frame of 2 GiB");
    this.size = alignUp(end, STACK_ALIGN);
    return greatest;
  }

  /** What the stack pointer must be when the function is left, or `NONE` if it has not moved. */
  exitPointer(): Node {
    if (!this.graph.restoresStack) return NONE;
    return this.entryPointer === NONE ? this.withConstant(Wasm.I32Add, this.base, this.size) : this.entryPointer;
  }

  /**
   * Takes `size` bytes, a multiple of 16 in an `i32` or `i64`, and gives their address. A size that would wrap around to
   * other memory uses up the stack and traps, by a load from address -1 in place of one from 0.
   */
  allocate(size: Node, align: number, pointer = this.stackPointer()): Node {
    const { graph } = this;
    const pure = (op: number, a: Node, b = NONE): Node => graph.add(op, I32, Kind.Pure, a, b);
    const isWide = graph.type[size] === I64;
    const room = isWide ? graph.add(Wasm.I64ExtendI32U, I64, Kind.Pure, pointer) : pointer;
    const overflows = pure(isWide ? Wasm.I64GtU : Wasm.I32GtU, size, room);
    const lowered = this.aligned(pure(Wasm.I32Sub, pointer, isWide ? pure(Wasm.I32WrapI64, size) : size), align);
    const address = pure(Wasm.Select, this.constant(0), lowered);
    graph.append(overflows);
    this.setStackPointer(address);
    graph.add(Wasm.I32Load8S, I32, Kind.Effect, pure(Wasm.I32Sub, this.constant(0), overflows), NONE, 0, NONE);
    return address;
  }

  stackPointer(): Node {
    return this.graph.add(Wasm.GlobalGet, I32, Kind.Reads);
  }

  setStackPointer(address: Node): Node {
    return this.graph.add(Wasm.GlobalSet, 0, Kind.Effect, address);
  }

  private aligned(address: Node, align: number): Node {
    return align > STACK_ALIGN ? this.withConstant(Wasm.I32And, address, -align) : address;
  }

  private withConstant(op: number, x: Node, value: number): Node {
    return this.graph.add(op, I32, Kind.Pure, x, this.constant(value));
  }

  private constant(value: number): Node {
    return this.graph.add(Wasm.I32Const, I32, Kind.Floating, NONE, NONE, value);
  }
}
