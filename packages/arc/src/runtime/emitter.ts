/** A builder with structured control flow and a knowledge of the header, so that the runtime reads like source code. */
import {
  type AtomicOrdering,
  BasicBlock,
  Builder,
  type Constant,
  type Context,
  constantInt,
  type IntegerType,
  type Operand,
  type Type,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { descriptorFields, descriptorType, header, SHARED_BIT } from "../model/layout.ts";

export type Count = "strong" | "weak";

export class Emitter extends Builder {
  get context(): Context {
    return this.module.context;
  }
  /** The integer type that is as wide as a pointer. */
  get word(): IntegerType {
    return this.context.integerType(this.module.dataLayout.pointerBits());
  }
  get null(): Constant {
    return zeroOf(this.context.ptr);
  }

  /** A new block just after the current one. */
  newBlock(name: string): BasicBlock {
    const block = new BasicBlock(this.context, name);
    this.function.insertBlock(block, this.block.next);
    return block;
  }

  /** `if`. An arm may end in a terminator of its own, but one of the two must go on. */
  when(condition: Value, then: () => unknown, otherwise?: () => unknown): void {
    const join = this.newBlock("end");
    const second = otherwise === undefined ? join : this.newBlock("else");
    const first = this.newBlock("then");
    this.brIf(condition, first, second);
    this.fill(first, then, join);
    if (otherwise !== undefined) this.fill(second, otherwise, join);
    this.moveTo(join);
  }

  /** `while`. */
  repeat(condition: () => Value, body: () => unknown): void {
    const [done, inside, test] = [this.newBlock("done"), this.newBlock("body"), this.newBlock("while")];
    this.br(test);
    this.moveTo(test).brIf(condition(), inside, done);
    this.fill(inside, body, test);
    this.moveTo(done);
  }

  private fill(block: BasicBlock, code: () => unknown, next: BasicBlock): void {
    this.moveTo(block);
    code();
    if (this.block.terminator === null) this.br(next);
  }

  returnIf(condition: Value, result?: Operand): void {
    this.when(condition, () => this.ret(result));
  }

  /** A stack slot in the entry block. */
  local(type: Type, name: string, initial?: Operand): Value {
    const slot = this.alloca(type, name);
    if (slot !== this.function.entry!.first) slot.insertBefore(this.function.entry!.first!);
    if (initial !== undefined) this.store(initial, slot);
    return slot;
  }

  isNull(pointer: Value): Value {
    return this.icmp("eq", pointer, this.null);
  }
  isNotNull(pointer: Value): Value {
    return this.icmp("ne", pointer, this.null);
  }
  /** Adds to the integer at an address that has a pointee hint, and gives the sum. */
  increase(address: Value, amount: Operand): Value {
    const sum = this.add(this.load(address), amount);
    this.store(sum, address);
    return sum;
  }
  /** Makes an unsigned integer wider or narrower. */
  resize(value: Value, type: IntegerType): Value {
    const { bits } = value.type as IntegerType;
    return bits === type.bits ? value : this.cast(bits < type.bits ? "zext" : "trunc", value, type);
  }
  fillBytes(address: Value, byte: number, size: Value): void {
    this.intrinsic("llvm.memset", [address, constantInt(this.context.i8, byte), size, false]);
  }
  /** The address of a `type` that lies `offset` bytes into an allocation. */
  at(base: Value, offset: number, type: Type): Value {
    return this.ptradd(base, offset, { type, flags: ["inbounds"] });
  }

  countAddress(object: Value, count: Count): Value {
    return this.at(object, header[count], this.context.i32);
  }
  loadCount(object: Value, count: Count, ordering?: AtomicOrdering): Value {
    return this.load(this.countAddress(object, count), ordering ? { name: count, ordering } : count);
  }
  storeCount(object: Value, count: Count, value: Operand): void {
    this.store(value, this.countAddress(object, count));
  }
  typeAddress(object: Value): Value {
    return this.at(object, header.type, this.context.ptr);
  }
  /** 1 if the type word has the shared bit, or else 0. */
  private sharedBitOf(typeWord: Value): Value {
    return this.and(this.ptrtoint(typeWord, this.word), SHARED_BIT);
  }
  isMarked(object: Value): Value {
    return this.icmp("ne", this.sharedBitOf(this.load(this.typeAddress(object), "type")), 0, "marked");
  }
  descriptorOf(object: Value): Value {
    const typeWord = this.load(this.typeAddress(object), "type");
    return this.ptradd(typeWord, this.sub(0, this.sharedBitOf(typeWord)), "descriptor");
  }
  descriptorField(descriptor: Value, name: keyof typeof descriptorFields): Value {
    return this.load(this.field(descriptor, descriptorFields[name], { type: descriptorType(this.context) }), name);
  }
  callHook(hook: Value, ...pointers: Value[]): void {
    const types = pointers.map(({ type }) => type);
    this.call(hook, pointers, { signature: this.context.functionType(this.context.void, types) });
  }
}
