import {
  type BinaryOpcode,
  bytesOfText,
  type CastOpcode,
  type Constant,
  type ConstantExpression,
  type ConstantFloat,
  type ConstantInt,
  type InlineAsm,
  IrError,
  isZero,
  type PointerType,
  scalarTypeOf,
  type Type,
} from "@wyrm/ir-core";
import { eras, expressionFlagBits, opcodes } from "@wyrm/ir-core/internal";
import type { BitstreamWriter } from "../bitstream/writer.ts";
import { ConstantCode } from "../format/codes.ts";
import {
  AsmBit,
  castOpcodes,
  encodeFlags,
  FNEG_OPCODE,
  floatOpcodes,
  integerOpcodes,
  predicateCodeOf,
} from "../format/encodings.ts";
import { pushRange, pushSigned, pushWords, wordsOf } from "./integers.ts";
import { legacyError, textOnlyError } from "./refusals.ts";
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
    out.enterBlock(this.tables.blocks.constants);
    this.type = null;
    for (let i = start; i < constants.length; i++) {
      this.setType(constants[i]!.type);
      out.emit(this.pushValue(constants[i]!));
    }
    for (const asm of assembly) {
      const { functionType } = asm;
      this.setType(this.tables.hasTypedPointers ? functionType.context.typedPointerType(functionType) : asm.type);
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
    const { release } = this.tables;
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
        return isPacked(value, release)
          ? this.pushData(value.operands)
          : this.pushIds(value.operands, ConstantCode.AGGREGATE);
      case "splat":
        if (isPacked(value, release)) return this.pushNumber(value.element as ConstantInt | ConstantFloat);
        return this.pushIds(
          operandsOf(value, release),
          isShuffled(value) ? ConstantCode.CE_SHUFFLEVEC : ConstantCode.AGGREGATE,
        );
      case "expression":
        return this.pushExpression(value);
      case "blockaddress":
        this.pushTypedId(value.operands[0]!);
        this.out.push(this.tables.values.blockAddresses.positionOf(value.block, value.operands[0]!));
        return ConstantCode.BLOCKADDRESS;
      case "ptrauth":
        if (release < 22) return this.pushIds(value.operands.slice(0, -1), ConstantCode.PTRAUTH);
        return this.pushIds(value.operands, ConstantCode.PTRAUTH2);
      default:
        if (release < 13) throw textOnlyError(release, value.kind, 13);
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
    const { release } = this.tables;
    if (release >= 14) this.pushType(asm.functionType);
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
    if (release >= 14) return ConstantCode.INLINEASM;
    return release === 13 ? ConstantCode.INLINEASM_OLD3 : ConstantCode.INLINEASM_OLD2;
  }

  private pushExpression(expression: ConstantExpression): number {
    const { out } = this;
    const { opcode, operands } = expression;
    const { form, asConstant, takesFloats } = opcodes[opcode];
    if (asConstant === "never" || !eras.expressions.has(opcode, this.tables.release)) {
      throw legacyError(`the constant expression '${opcode}'`);
    }
    const flags = encodeFlags(opcode, expressionFlagBits(expression));
    const first = operands[0]!;
    if (opcode === "getelementptr") {
      return this.tables.release < 19
        ? this.pushOldAddress(expression, flags & 1)
        : this.pushAddress(expression, flags);
    }
    if (form === "cast") {
      out.push(castOpcodes.encode(opcode as CastOpcode));
      this.pushTypedId(first);
      return ConstantCode.CE_CAST;
    }
    if (form === "binary") {
      out.push((takesFloats ? floatOpcodes : integerOpcodes).encode(opcode as BinaryOpcode));
      for (const operand of operands) this.pushId(operand);
      if (flags !== 0) out.push(flags);
      return ConstantCode.CE_BINOP;
    }
    if (form === "compare") {
      this.pushTypedId(first);
      this.pushId(operands[1]!);
      out.push(predicateCodeOf(takesFloats, expression.predicate!));
      return ConstantCode.CE_CMP;
    }
    if (opcode === "fneg") {
      out.push(FNEG_OPCODE);
      return this.pushIds(operands, ConstantCode.CE_UNOP);
    }
    if (opcode === "select") return this.pushIds(operands, ConstantCode.CE_SELECT);
    if (opcode === "extractvalue" || opcode === "insertvalue") {
      throw new IrError("unsupported", null, `no release's bitcode can hold the constant expression '${opcode}'`);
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

  /** `inBounds` is 0 or 1. */
  private pushOldAddress({ sourceType, inRangeIndex, operands }: ConstantExpression, inBounds: number): number {
    this.pushType(sourceType!);
    if (inRangeIndex !== null) this.out.push((inRangeIndex << 1) | inBounds);
    for (const operand of operands) this.pushTypedId(operand);
    if (inRangeIndex !== null) return ConstantCode.CE_GEP_WITH_INRANGE_INDEX_OLD;
    return inBounds === 1 ? ConstantCode.CE_INBOUNDS_GEP : ConstantCode.CE_GEP_OLD;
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
