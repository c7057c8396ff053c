import {
  type BinaryOpcode,
  bytesOfText,
  type CastOpcode,
  type Constant,
  type ConstantExpression,
  type ConstantFloat,
  type ConstantInt,
  type InlineAsm,
  isZero,
  type PointerType,
  scalarTypeOf,
  type Type,
} from "@wyrm/ir-core";
import { expressionFlagBits, opcodes } from "@wyrm/ir-core/internal";
import type { BitstreamWriter } from "../bitstream/writer.ts";
import { ConstantCode } from "../format/codes.ts";
import { AsmBit, castOpcodes, encodeFlags, integerOpcodes } from "../format/encodings.ts";
import { repeatedBlocks } from "./block-layouts.ts";
import { pushRange, pushSigned, pushWords, wordsOf } from "./integers.ts";
import { legacyError } from "./refusals.ts";
import type { Tables } from "./tables.ts";
import { isPacked, isShuffled, operandsOf } from "./value-table.ts";

/** Writes constants blocks. Each `push` method pushes a record's operands and gives its code. */
export class ConstantWriter {
  private readonly out: BitstreamWriter;
  private readonly tables: Tables;
  /** The type that the block gives its next constant. */
  private type: Type | null = null;

  constructor(out: BitstreamWriter, tables: Tables) {
    this.out = out;
    this.tables = tables;
  }

  /** Writes the value table from an index to its end, and then any inline assembly. */
  write(start: number, assembly: readonly InlineAsm[] = []): void {
    const { out } = this;
    const { constants } = this.tables.values;
    if (start === constants.length && assembly.length === 0) return;
    out.enterBlock(repeatedBlocks.constants);
    this.type = null;
    for (let i = start; i < constants.length; i++) {
      this.setType(constants[i]!.type);
      out.emit(this.pushValue(constants[i]!));
    }
    for (const asm of assembly) {
      this.setType(asm.type);
      out.emit(this.pushAsm(asm));
    }
    out.leaveBlock();
  }

  private setType(type: Type): void {
    if (type === this.type) return;
    this.type = type;
    this.pushType(type);
    this.out.emit(ConstantCode.SETTYPE);
  }

  private pushType(type: Type): void {
    this.out.push(this.tables.types.idOf(type));
  }

  private pushId(constant: Constant): void {
    this.out.push(this.tables.values.idOf(constant));
  }

  private pushIds(constants: readonly Constant[], code: number): number {
    for (const constant of constants) this.pushId(constant);
    return code;
  }

  private pushTypedId(constant: Constant): void {
    this.pushType(constant.type);
    this.pushId(constant);
  }

  private pushValue(value: Constant): number {
    switch (value.kind) {
      case "int":
      case "float":
        return this.pushNumber(value);
      case "zero":
        return ConstantCode.NULL;
      case "undef":
        return ConstantCode.UNDEF;
      case "poison":
        return ConstantCode.POISON;
      case "bytes":
        return this.pushBytes(value.bytes);
      case "aggregate":
        return isPacked(value) ? this.pushData(value.operands) : this.pushIds(value.operands, ConstantCode.AGGREGATE);
      case "splat":
        if (isPacked(value)) return this.pushNumber(value.element as ConstantInt | ConstantFloat);
        return this.pushIds(operandsOf(value), isShuffled(value) ? ConstantCode.CE_SHUFFLEVEC : ConstantCode.AGGREGATE);
      case "expression":
        return this.pushExpression(value);
      case "blockaddress":
        this.pushTypedId(value.operands[0]!);
        this.out.push(this.tables.values.blockAddresses.positionOf(value.block, value.operands[0]!));
        return ConstantCode.BLOCKADDRESS;
      case "ptrauth":
        return this.pushIds(value.operands, ConstantCode.PTRAUTH2);
      default:
        this.pushTypedId(value.operands[0]!);
        return value.kind === "no_cfi" ? ConstantCode.NO_CFI_VALUE : ConstantCode.DSO_LOCAL_EQUIVALENT;
    }
  }

  private pushNumber(constant: ConstantInt | ConstantFloat): number {
    const { out } = this;
    if (isZero(constant)) return ConstantCode.NULL;
    if (constant.kind === "float") {
      const { bits, type } = constant;
      // x86_fp80 is its top 64 bits, then its low 16.
      if (type.format === "x86_fp80") out.push64(bits >> 16n);
      out.push64(type.format === "x86_fp80" ? bits & 0xffffn : bits);
      if (type.bits === 128) out.push64(bits >> 64n);
      return ConstantCode.FLOAT;
    }
    if (constant.type.bits <= 64) {
      pushSigned(out, constant.compact);
      return ConstantCode.INTEGER;
    }
    pushWords(out, wordsOf(constant.compact, constant.type.bits));
    return ConstantCode.WIDE_INTEGER;
  }

  private pushBytes(bytes: Uint8Array): number {
    const isTerminated = bytes.indexOf(0) === bytes.length - 1;
    this.out.pushAll(isTerminated ? bytes.subarray(0, -1) : bytes);
    return isTerminated ? ConstantCode.CSTRING : ConstantCode.STRING;
  }

  private pushData(elements: readonly Constant[]): number {
    const { out } = this;
    for (const element of elements as readonly (ConstantInt | ConstantFloat)[]) {
      if (element.kind === "float") out.push64(element.bits);
      else if (element.type.bits === 64) out.push64(element.compact);
      else out.push((element.compact as number) & (-1 >>> (32 - element.type.bits)));
    }
    return ConstantCode.DATA;
  }

  private pushAsm(asm: InlineAsm): number {
    const { out } = this;
    this.pushType(asm.functionType);
    out.push(
      (asm.hasSideEffects ? AsmBit.SIDE_EFFECTS : 0) |
        (asm.alignsStack ? AsmBit.ALIGN_STACK : 0) |
        (asm.isIntelDialect ? AsmBit.INTEL_DIALECT : 0) |
        (asm.canUnwind ? AsmBit.CAN_UNWIND : 0),
    );
    for (const bytes of [bytesOfText(asm.text), bytesOfText(asm.constraints)]) {
      out.push(bytes.length);
      out.pushAll(bytes);
    }
    return ConstantCode.INLINEASM;
  }

  private pushExpression(expression: ConstantExpression): number {
    const { out } = this;
    const { opcode, operands } = expression;
    const { form, asConstant } = opcodes[opcode];
    if (asConstant !== "current") throw legacyError(`the constant expression '${opcode}'`);
    const flags = encodeFlags(opcode, expressionFlagBits(expression));
    const first = operands[0]!;
    if (opcode === "getelementptr") return this.pushAddress(expression, flags);
    if (form === "cast") {
      out.push(castOpcodes.encode(opcode as CastOpcode));
      this.pushTypedId(first);
      return ConstantCode.CE_CAST;
    }
    if (form === "binary") {
      out.push(integerOpcodes.encode(opcode as BinaryOpcode));
      for (const operand of operands) this.pushId(operand);
      if (flags !== 0) out.push(flags);
      return ConstantCode.CE_BINOP;
    }
    if (opcode === "shufflevector") {
      if (first.type === expression.type) return this.pushIds(operands, ConstantCode.CE_SHUFFLEVEC);
      this.pushType(first.type);
      return this.pushIds(operands, ConstantCode.CE_SHUFVEC_EX);
    }
    if (opcode === "extractelement") this.pushType(first.type);
    for (const operand of operands.slice(0, -1)) this.pushId(operand);
    this.pushTypedId(operands.at(-1)!);
    return opcode === "extractelement" ? ConstantCode.CE_EXTRACTELT : ConstantCode.CE_INSERTELT;
  }

  private pushAddress(
    { sourceType, inRange, inRangeIndex, operands, type }: ConstantExpression,
    flags: number,
  ): number {
    const { out } = this;
    if (inRangeIndex !== null) throw legacyError("'inrange' on an index");
    this.pushType(sourceType!);
    out.push(flags);
    if (inRange !== null) {
      const width = this.tables.module.dataLayout.indexBits((scalarTypeOf(type) as PointerType).addressSpace);
      out.push(width);
      pushRange(out, { lower: inRange.start, upper: inRange.end }, width);
    }
    for (const operand of operands) this.pushTypedId(operand);
    return inRange === null ? ConstantCode.CE_GEP : ConstantCode.CE_GEP_WITH_INRANGE;
  }
}
