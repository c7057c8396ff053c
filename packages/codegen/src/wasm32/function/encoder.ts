/** Writes instructions. It holds the latest back, so that a `local.get` or a negation that follows can merge with it. */
import type { GlobalValue } from "@wyrm/ir-core";
import type { ByteWriter } from "../../data/byte-writer.ts";
import type { WasmType } from "../signatures.ts";
import { type Graph, NONE, type Node } from "./graph.ts";
import type { Linkage } from "./linkage.ts";
import { accessSizes, oppositeOf, PREFIX_BYTE, PREFIXED, Wasm } from "./opcodes.ts";

export class Encoder {
  out!: ByteWriter;
  private readonly graph: Graph;
  private readonly linkage: Linkage;
  private readonly callTypes: readonly WasmType[];
  /** An opcode that has no immediate, or a `local.set` of `heldLocal`. */
  private held = NONE;
  private heldLocal = 0;

  constructor(graph: Graph, linkage: Linkage, callTypes: readonly WasmType[]) {
    this.graph = graph;
    this.linkage = linkage;
    this.callTypes = callTypes;
  }

  start(out: ByteWriter): void {
    this.out = out;
    this.held = NONE;
  }

  private flush(): void {
    if (this.held === NONE) return;
    this.out.u8(this.held);
    if (this.held === Wasm.LocalSet) this.out.unsignedLeb(this.heldLocal);
    this.held = NONE;
  }

  /** An opcode, whose immediates may follow in `out`. */
  op(op: number): void {
    this.flush();
    if (op >= PREFIXED) this.out.u8(PREFIX_BYTE);
    this.out.u8(op);
  }

  /** An opcode with one unsigned immediate. */
  indexed(op: number, index: number): void {
    this.op(op);
    this.out.unsignedLeb(index);
  }

  get(local: number): void {
    const followsSet = this.held === Wasm.LocalSet && this.heldLocal === local;
    if (followsSet) this.held = NONE;
    this.indexed(followsSet ? Wasm.LocalTee : Wasm.LocalGet, local);
  }

  set(local: number): void {
    this.flush();
    this.held = Wasm.LocalSet;
    this.heldLocal = local;
  }

  constant(value: number): void {
    this.op(Wasm.I32Const);
    this.out.signedLeb(value);
  }

  /** Negates the condition on top of the stack. */
  negate(): void {
    const opposite = oppositeOf(this.held);
    if (opposite >= 0) this.held = opposite;
    else if (this.held === Wasm.I32Eqz) this.held = NONE;
    else this.op(Wasm.I32Eqz);
  }

  setStackPointer(): void {
    this.op(Wasm.GlobalSet);
    this.linkage.stackPointer(this.out);
  }

  /** Any node but a branch. */
  node(node: Node): void {
    const { graph, out, linkage } = this;
    const op = graph.op[node]!;
    if (op >= Wasm.I32Eqz && op < PREFIXED) {
      this.flush();
      this.held = op;
      return;
    }
    const imm = graph.imm[node]!;
    const imm2 = graph.imm2[node]!;
    this.op(op >= Wasm.DataAddress ? Wasm.I32Const : op);
    if (op >= Wasm.I32Load && op <= Wasm.I64Store32) {
      out.u8(accessSizes[op - Wasm.I32Load]!);
      if (imm2 === NONE) out.unsignedLeb(imm);
      else linkage.dataOffset(out, this.global(imm2), imm);
      return;
    }
    switch (op) {
      case Wasm.I32Const:
        out.signedLeb(imm);
        break;
      case Wasm.I64Const:
        this.wideLeb(imm, imm2);
        break;
      case Wasm.F32Const:
      case Wasm.F64Const:
        out.u32(imm);
        if (op === Wasm.F64Const) out.u32(imm2);
        break;
      case Wasm.DataAddress:
        linkage.dataAddress(out, this.global(imm2), imm);
        break;
      case Wasm.TableSlot:
        linkage.tableSlot(out, this.global(imm2));
        break;
      case Wasm.Call:
      case Wasm.ReturnCall:
        linkage.functionIndex(out, graph.low.symbols[imm2]!, this.callTypes[imm]!);
        break;
      case Wasm.CallIndirect:
      case Wasm.ReturnCallIndirect:
        linkage.typeIndex(out, this.callTypes[imm]!);
        linkage.tableIndex(out);
        break;
      case Wasm.GlobalGet:
      case Wasm.GlobalSet:
        linkage.stackPointer(out);
        break;
      case Wasm.MemoryCopy:
      case Wasm.MemoryFill:
      case Wasm.MemorySize:
      case Wasm.MemoryGrow:
        // Each memory that it names is memory 0.
        out.zeros(op === Wasm.MemoryCopy ? 2 : 1);
    }
  }

  /** Only a call can name a library function. */
  private global(index: number): GlobalValue {
    return this.graph.low.symbols[index] as GlobalValue;
  }

  private wideLeb(lowHalf: number, highHalf: number): void {
    let low = lowHalf;
    for (let high = highHalf; high !== low >> 31; high >>= 7) {
      this.out.u8(low | 0x80);
      low = (low >>> 7) | (high << 25);
    }
    this.out.signedLeb(low);
  }
}
