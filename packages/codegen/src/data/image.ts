/** What a constant is in a little-endian target's memory: bytes, and the places that a linker must fill in. */
import { type Constant, type DataLayout, type GlobalValue, IrError, isZero, type VectorType } from "@wyrm/ir-core";
import { type Address, AddressEvaluator, laneOf } from "./address.ts";
import { ByteWriter } from "./byte-writer.ts";

export interface DataRelocation extends Address {
  readonly target: GlobalValue;
  readonly offset: number;
  /** 1, 2, 4 or 8 bytes, which are zero in the image. */
  readonly size: number;
}

export interface DataImage {
  readonly size: number;
  /** The start of the image. The rest is zero and costs nothing, so this is empty for `zeroinitializer`. */
  readonly bytes: Uint8Array;
  /** In the order of their offsets. */
  readonly relocations: readonly DataRelocation[];
}

export class ImageMaker {
  readonly addresses: AddressEvaluator;
  private readonly layout: DataLayout;
  private readonly out = new ByteWriter();
  private relocations: DataRelocation[] = [];

  constructor(layout: DataLayout) {
    this.layout = layout;
    this.addresses = new AddressEvaluator(layout);
  }

  /** Throws, without a position, if the constant cannot be worked out before the program runs. */
  imageOf(constant: Constant): DataImage {
    this.relocations = [];
    const size = this.layout.allocSize(constant.type);
    if (constant.kind === "bytes") return { size, bytes: constant.bytes, relocations: this.relocations };
    this.out.clear();
    this.write(constant, 0);
    return { size, bytes: this.out.bytes.slice(0, this.out.length), relocations: this.relocations };
  }

  private write(constant: Constant, offset: number): void {
    if (isZero(constant) || constant.kind === "undef" || constant.kind === "poison") return;
    const { type, operands } = constant;
    const { layout } = this;
    if (constant.kind === "int" && constant.type.bits % 8 === 0) {
      this.writerAt(offset).integer(constant.type.bits / 8, constant.compact);
    } else if (constant.kind === "bytes") {
      this.writerAt(offset).append(constant.bytes);
    } else if (constant.kind === "aggregate" && type.kind === "struct") {
      const { offsets } = layout.structLayout(type);
      for (let i = 0; i < operands.length; i++) this.write(operands[i]!, offset + offsets[i]!);
    } else if (constant.kind === "aggregate" && type.kind === "array") {
      const stride = layout.allocSize(type.element);
      for (let i = 0; i < operands.length; i++) this.write(operands[i]!, offset + i * stride);
    } else if (constant.kind === "expression" && constant.opcode === "bitcast") {
      this.write(operands[0]!, offset);
    } else if (type.kind === "vector" && layout.sizeInBits(type.element) % 8 === 0) {
      this.writeLanes(constant, type, offset);
    } else {
      this.writeScalar(constant, offset);
    }
  }

  private writeLanes(vector: Constant, { element, length }: VectorType, offset: number): void {
    const stride = this.layout.storeSize(element);
    for (let i = 0; i < length; i++) this.write(laneOf(vector, i) ?? refuse(vector), offset + i * stride);
  }

  private writeScalar(constant: Constant, offset: number): void {
    const bits = this.layout.sizeInBits(constant.type);
    if (constant.kind === "expression" && constant.opcode === "ptrtoint") {
      // The bytes above the pointer's are zero already.
      const pointer = constant.operands[0]!;
      if (pointer.type.kind === "pointer" && this.layout.sizeInBits(pointer.type) < bits) {
        this.write(pointer, offset);
        return;
      }
    }
    const { target, minus, addend, allowsStub } = this.addresses.addressOf(constant) ?? refuse(constant);
    const size = Math.ceil(bits / 8);
    if (target === null && minus === null) {
      this.writerAt(offset).integer(size, BigInt.asUintN(bits, addend));
      return;
    }
    if (target === null || (bits !== 8 && bits !== 16 && bits !== 32 && bits !== 64)) refuse(constant);
    this.writerAt(offset).zeros(size);
    this.relocations.push({ target, minus, addend, allowsStub, offset, size });
  }

  private writerAt(offset: number): ByteWriter {
    this.out.zeros(offset - this.out.length);
    return this.out;
  }
}

function refuse(constant: Constant): never {
  const what = constant.kind === "expression" ? constant.opcode : constant.kind;
  throw new IrError("unsupported", null, `a linker cannot work out this '${what}' constant of type ${constant.type}`);
}
