/**
 * The state of instruction selection, and the nodes that many rules need.
 *
 * An `I8` or `I16` lies in an `i32` with anything above it. Each node knows how far it is already extended, so a rule
 * that needs those bits asks for them and often gets them for nothing. A narrow block parameter is always zero-extended.
 */
import type { LowFunction, LowValue } from "../../../low/function.ts";
import { Op } from "../../../low/opcodes.ts";
import { bitsOf, Ty } from "../../../low/types.ts";
import { filled, grown } from "../../../machine/arrays.ts";
import { type Signatures, ValueType, valueTypeOf, type WasmType } from "../../signatures.ts";
import { Graph, Kind, NONE, type Node } from "../graph.ts";
import { Wasm } from "../opcodes.ts";
import { Frame } from "./frame.ts";

const { I32, I64 } = ValueType;

/** Gives the node of an instruction's value, or `NONE`. */
export type Rule = (s: Selection, id: LowValue) => Node;

export class Selection {
  readonly graph = new Graph();
  readonly frame = new Frame(this.graph);
  readonly signatures: Signatures;
  /** The types that calls name by their id. */
  readonly callTypes: WasmType[] = [];
  low!: LowFunction;
  /** By low value. */
  nodes = new Int32Array(1024);
  /** By `i32` node: from how many bits it is zero-extended, and sign-extended. */
  private unsignedBits = new Uint8Array(1024);
  private signedBits = new Uint8Array(1024);
  private blockStart = 0;

  constructor(signatures: Signatures) {
    this.signatures = signatures;
  }

  start(low: LowFunction): void {
    this.low = low;
    this.unsignedBits.fill(0, 0, this.graph.count);
    this.signedBits.fill(0, 0, this.graph.count);
    this.nodes = filled(this.nodes, low.count, NONE);
    this.graph.start(low);
  }

  begin(block: number): void {
    this.graph.begin(block);
    this.blockStart = this.graph.count;
  }

  value(id: LowValue): Node {
    const { low, nodes } = this;
    switch (low.op[id]) {
      case Op.Const:
        return this.constant(valueTypeOf(low.type[id]!), low.imm[id]!, low.imm2[id]!);
      case Op.Symbol:
      case Op.ThreadLocal:
      case Op.Slot:
        // One block shares the sum, but it is too cheap to keep in a local beyond that.
        if (nodes[id]! < this.blockStart) nodes[id] = this.fixedPointer(id);
    }
    return nodes[id]!;
  }

  private fixedPointer(id: LowValue): Node {
    const type = valueTypeOf(this.low.type[id]!);
    const offset = this.low.imm[id]!;
    if (type === I32 || offset >= 0) return this.resize(this.fixedAddress(id, offset), type);
    // The sum may be below zero, which 32 bits would not show.
    return this.pure(Wasm.I64Add, I64, this.resize(this.fixedAddress(id, 0), I64), this.constant(I64, offset));
  }

  private fixedAddress(id: LowValue, offset: number): Node {
    const { low, graph, frame } = this;
    const index = low.imm2[id]!;
    if (low.op[id] === Op.Slot) return this.plus(frame.base, frame.offsetOf(index) + offset);
    if (this.isData(index)) return graph.add(Wasm.DataAddress, I32, Kind.Floating, NONE, NONE, offset, index);
    return this.plus(graph.add(Wasm.TableSlot, I32, Kind.Floating, NONE, NONE, 0, index), offset);
  }

  isData(symbolIndex: number): boolean {
    const symbol = this.low.symbols[symbolIndex]!;
    return typeof symbol !== "string" && symbol.kind !== "function" && this.signatures.ofCallee(symbol) === null;
  }

  constant(type: number, low: number, high = low >> 31): Node {
    const node = this.graph.add(Wasm.I32Const + I32 - type, type, Kind.Floating, NONE, NONE, low, high);
    return type === I32 ? this.known(node, 32 - Math.clz32(low), 33 - Math.clz32(low ^ (low >> 31))) : node;
  }

  pure(op: number, type: number, a: Node, b = NONE): Node {
    return this.graph.add(op, type, Kind.Pure, a, b);
  }

  plus(address: Node, offset: number): Node {
    return offset === 0 ? address : this.pure(Wasm.I32Add, I32, address, this.constant(I32, offset | 0));
  }

  /** Notes how far a node is extended. The tables count down from 32, so that they start by knowing nothing. */
  known(node: Node, unsignedBits: number, signedBits = 32): Node {
    this.unsignedBits = grown(this.unsignedBits, node + 1);
    this.signedBits = grown(this.signedBits, node + 1);
    this.unsignedBits[node] = 32 - unsignedBits;
    this.signedBits[node] = 32 - Math.min(signedBits, unsignedBits + 1);
    return node;
  }

  unsignedWidth(node: Node): number {
    return 32 - (this.unsignedBits[node] ?? 0);
  }

  signedWidth(node: Node): number {
    return 32 - (this.signedBits[node] ?? 0);
  }

  truth(op: number, a: Node, b = NONE): Node {
    return this.known(this.pure(op, I32, a, b), 1);
  }

  /** The value with zeros above its type. */
  unsigned(id: LowValue): Node {
    const { low } = this;
    const type = low.type[id]!;
    if (type >= Ty.I32) return this.value(id);
    const mask = type === Ty.I8 ? 0xff : 0xffff;
    if (low.op[id] === Op.Const) return this.constant(I32, low.imm[id]! & mask);
    const node = this.value(id);
    if (this.unsignedWidth(node) <= bitsOf(type)) return node;
    return this.known(this.pure(Wasm.I32And, I32, node, this.constant(I32, mask)), bitsOf(type));
  }

  /** The value with its sign above its type. */
  signed(id: LowValue): Node {
    const type = this.low.type[id]!;
    const node = this.value(id);
    if (type >= Ty.I32 || this.signedWidth(node) <= bitsOf(type)) return node;
    if (!this.isOwnLoad(id))
      return this.known(this.pure(type === Ty.I8 ? Wasm.I32Extend8S : Wasm.I32Extend16S, I32, node), 32, bitsOf(type));
    this.graph.op[node] = type === Ty.I8 ? Wasm.I32Load8S : Wasm.I32Load16S;
    return this.known(node, 32, bitsOf(type));
  }

  /** Whether it is a load that only the current instruction uses, which may therefore choose how it extends. */
  isOwnLoad(id: LowValue): boolean {
    return this.low.op[id] === Op.Load && this.low.uses[id] === 1;
  }

  /** Wraps or zero-extends between `i32` and `i64`. */
  resize(node: Node, type: number): Node {
    const { graph } = this;
    if (graph.type[node] === type) return node;
    const op = graph.op[node];
    if (op === Wasm.I32Const || op === Wasm.I64Const) return this.constant(type, graph.imm[node]!, 0);
    if (type === I64) return this.pure(Wasm.I64ExtendI32U, I64, node);
    const isExtension = op === Wasm.I64ExtendI32U || op === Wasm.I64ExtendI32S;
    return isExtension ? graph.operand(node, 0) : this.pure(Wasm.I32WrapI64, I32, node);
  }

  /** The low 32 bits of an address or a size. */
  word(id: LowValue): Node {
    return this.resize(this.value(id), I32);
  }

  /** An `i32` that is zero just when the truth value is. */
  condition(id: LowValue): Node {
    const { graph } = this;
    const node = this.unsigned(id);
    if (graph.op[node] !== Wasm.I32Ne) return node;
    const other = graph.operand(node, 1);
    return graph.op[other] === Wasm.I32Const && graph.imm[other] === 0 ? graph.operand(node, 0) : node;
  }
}
