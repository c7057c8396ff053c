/** The record of each instruction. Values are written as their distance back from the instruction's own id. */
import type { AtomicOrdering, BinaryOpcode, CastOpcode, Type, Value } from "@wyrm/ir-core";
import {
  alignmentCode,
  atomicOperations,
  atomicOrderings,
  FLAG_MASK,
  type RawInstruction,
} from "@wyrm/ir-core/internal";
import type { BitstreamWriter } from "../bitstream/writer.ts";
import { FunctionCode } from "../format/codes.ts";
import {
  AllocaBit,
  BUNDLE_METADATA_MARKER,
  CallBit,
  castOpcodes,
  encodeFlags,
  FNEG_OPCODE,
  floatOpcodes,
  INVOKE_EXPLICIT_TYPE,
  integerOpcodes,
  predicateCodeOf,
} from "../format/encodings.ts";
import { pushSigned } from "./integers.ts";
import type { LocalTable } from "./local-table.ts";
import { legacyError, textOnlyError } from "./refusals.ts";
import type { Tables } from "./tables.ts";

const TAIL_BITS = { tail: CallBit.TAIL, musttail: CallBit.TAIL | CallBit.MUST_TAIL, notail: CallBit.NO_TAIL };

function flagsOf({ info, flagBits }: RawInstruction): number {
  return (flagBits & FLAG_MASK) === 0 ? 0 : encodeFlags(info.opcode, flagBits);
}

/** Writes the instructions of one function, in order. A `push` method that gives a number gives a record's code. */
export class InstructionWriter {
  /** The id of the next result. */
  nextId: number;
  private readonly out: BitstreamWriter;
  private readonly tables: Tables;
  private readonly locals: LocalTable;
  private readonly voidType: Type;
  private readonly labelType: Type;

  constructor(out: BitstreamWriter, tables: Tables, locals: LocalTable) {
    this.out = out;
    this.tables = tables;
    this.locals = locals;
    this.nextId = locals.firstResultId;
    this.voidType = tables.module.context.void;
    this.labelType = tables.module.context.label;
  }

  write(instruction: RawInstruction): void {
    this.out.emit(this.pushInstruction(instruction));
    if (instruction.type !== this.voidType) this.nextId++;
  }

  private pushType(type: Type): void {
    this.out.push(this.tables.types.idOf(type));
  }

  /** For a value whose type the reader can work out. */
  private pushValue(value: Value): void {
    this.out.push(this.nextId - this.locals.idOf(value));
  }

  /** Adds the type if the reader has not met the value yet. */
  private pushTyped(value: Value): void {
    const distance = this.nextId - this.locals.idOf(value);
    this.out.push(distance);
    if (distance <= 0) this.pushType(value.type);
  }

  private pushAllTyped(values: readonly Value[], start = 0): void {
    for (let i = start; i < values.length; i++) this.pushTyped(values[i]!);
  }

  private pushBlock(block: Value): void {
    this.out.push(this.locals.blockIdOf(block));
  }

  private pushBlocks(blocks: readonly Value[], start = 0): void {
    for (let i = start; i < blocks.length; i++) this.pushBlock(blocks[i]!);
  }

  private pushAnyFlags(instruction: RawInstruction): void {
    const flags = flagsOf(instruction);
    if (flags !== 0) this.out.push(flags);
  }

  private pushInstruction(instruction: RawInstruction): number {
    const { out } = this;
    const { info, operands } = instruction;
    switch (info.form) {
      case "call":
        return this.pushCall(instruction);
      case "cast":
        this.pushTyped(operands[0]!);
        this.pushType(instruction.type);
        out.push(castOpcodes.encode(info.opcode as CastOpcode));
        this.pushAnyFlags(instruction);
        return FunctionCode.CAST;
      case "binary":
        this.pushPair(
          instruction,
          (info.takesFloats ? floatOpcodes : integerOpcodes).encode(info.opcode as BinaryOpcode),
        );
        return FunctionCode.BINOP;
      case "compare":
        this.pushPair(instruction, predicateCodeOf(info.takesFloats, instruction.predicate));
        return FunctionCode.CMP2;
      default:
        return info.isTerminator ? this.pushTerminator(instruction) : this.pushMemoryOperation(instruction);
    }
  }

  private pushPair(instruction: RawInstruction, operation: number): void {
    this.pushTyped(instruction.left);
    this.pushValue(instruction.right);
    this.out.push(operation);
    this.pushAnyFlags(instruction);
  }

  private pushMemoryOperation(instruction: RawInstruction): number {
    const { out } = this;
    const { operands } = instruction;
    switch (instruction.info.opcode) {
      case "getelementptr":
        // Before 19 the operand is a boolean for `inbounds`.
        out.push(flagsOf(instruction) & (this.tables.release < 19 ? 1 : -1));
        this.pushType(instruction.sourceType);
        this.pushAllTyped(operands);
        return FunctionCode.GEP;
      case "load":
        this.pushTyped(operands[0]!);
        this.pushType(instruction.type);
        return this.pushAccess(instruction) ? FunctionCode.LOADATOMIC : FunctionCode.LOAD;
      case "store":
        this.pushTyped(operands[1]!);
        this.pushTyped(operands[0]!);
        return this.pushAccess(instruction) ? FunctionCode.STOREATOMIC : FunctionCode.STORE;
      case "alloca":
        return this.pushAlloca(instruction);
      case "cmpxchg":
        return this.pushCompareExchange(instruction);
      case "atomicrmw":
        return this.pushAtomicUpdate(instruction);
      case "fence":
        this.pushOrderingAndScope(instruction);
        return FunctionCode.FENCE;
      default:
        return this.pushValueOperation(instruction);
    }
  }

  /** Pushes what ends a load or a store, and tells whether it is atomic. */
  private pushAccess(instruction: RawInstruction): boolean {
    this.out.push(alignmentCode(instruction.align));
    this.out.push(+instruction.isVolatile);
    if (instruction.ordering === null) return false;
    if (instruction.align === 0) throw legacyError(`an atomic ${instruction.opcode} without an alignment`);
    this.pushOrderingAndScope(instruction);
    return true;
  }

  private pushOrderingAndScope({ ordering, syncScope }: RawInstruction): void {
    this.out.push(orderingCodeOf(ordering));
    this.out.push(this.tables.syncScopes.idOf(syncScope));
  }

  private pushAlloca(instruction: RawInstruction): number {
    const { out } = this;
    const { type, count } = instruction;
    this.tables.types.admit(type);
    const align = alignmentCode(instruction.align);
    const marks =
      (instruction.isInAlloca ? AllocaBit.IN_ALLOCA : 0) | (instruction.isSwiftError ? AllocaBit.SWIFT_ERROR : 0);
    this.pushType(instruction.allocatedType);
    this.pushType(count.type);
    out.push(this.locals.idOf(count));
    out.push((align & 0x1f) | marks | AllocaBit.EXPLICIT_TYPE | ((align >> 5) << 8));
    if (type.kind === "pointer" && type.addressSpace !== this.tables.module.dataLayout.allocaAddressSpace) {
      const { release } = this.tables;
      if (release < 15) throw textOnlyError(release, "an alloca outside the data layout's address space", 15);
      out.push(type.addressSpace);
    }
    return FunctionCode.ALLOCA;
  }

  private pushAtomicUpdate(instruction: RawInstruction): number {
    const { out } = this;
    const isOld = this.tables.release < 13;
    this.pushTyped(instruction.pointer);
    if (isOld) this.pushValue(instruction.value);
    else this.pushTyped(instruction.value);
    out.push(atomicOperations.indexOf(instruction.operation));
    out.push(+instruction.isVolatile);
    this.pushOrderingAndScope(instruction);
    if (!isOld) out.push(alignmentCode(instruction.align));
    return isOld ? FunctionCode.ATOMICRMW_OLD : FunctionCode.ATOMICRMW;
  }

  private pushCompareExchange(instruction: RawInstruction): number {
    const { out } = this;
    if (instruction.failureOrdering === null) throw legacyError("a cmpxchg with one ordering");
    if (instruction.type.kind !== "struct") throw legacyError("a cmpxchg that gives only the old value");
    this.pushTyped(instruction.pointer);
    this.pushTyped(instruction.expected);
    this.pushValue(instruction.value);
    out.push(+instruction.isVolatile);
    this.pushOrderingAndScope(instruction);
    out.push(orderingCodeOf(instruction.failureOrdering));
    out.push(+instruction.isWeak);
    if (this.tables.release >= 13) out.push(alignmentCode(instruction.align));
    return FunctionCode.CMPXCHG;
  }

  private pushValueOperation(instruction: RawInstruction): number {
    const { out } = this;
    const { operands, opcode } = instruction;
    switch (opcode) {
      case "phi":
        this.pushType(instruction.type);
        for (let i = 0; i < operands.length; i += 2) {
          pushSigned(out, this.nextId - this.locals.idOf(operands[i]!));
          this.pushBlock(operands[i + 1]!);
        }
        this.pushAnyFlags(instruction);
        return FunctionCode.PHI;
      case "select":
        this.pushChoice(operands[1]!, operands[2]!, operands[0]!);
        this.pushAnyFlags(instruction);
        return FunctionCode.VSELECT;
      case "insertelement":
      case "shufflevector":
        this.pushChoice(operands[0]!, operands[1]!, operands[2]!);
        return opcode === "insertelement" ? FunctionCode.INSERTELT : FunctionCode.SHUFFLEVEC;
      case "extractelement":
      case "freeze":
        this.pushAllTyped(operands);
        return opcode === "freeze" ? FunctionCode.FREEZE : FunctionCode.EXTRACTELT;
      case "extractvalue":
      case "insertvalue":
        this.pushAllTyped(operands);
        out.pushAll(instruction.path);
        return opcode === "extractvalue" ? FunctionCode.EXTRACTVAL : FunctionCode.INSERTVAL;
      case "fneg":
        this.pushTyped(operands[0]!);
        out.push(FNEG_OPCODE);
        this.pushAnyFlags(instruction);
        return FunctionCode.UNOP;
      case "va_arg":
        this.pushType(operands[0]!.type);
        this.pushValue(operands[0]!);
        this.pushType(instruction.type);
        return FunctionCode.VAARG;
      default:
        return this.pushPad(instruction);
    }
  }

  /** Three operands, of which the first gives the type of the second. */
  private pushChoice(first: Value, second: Value, third: Value): void {
    this.pushTyped(first);
    this.pushValue(second);
    this.pushTyped(third);
  }

  private pushPad(instruction: RawInstruction): number {
    const { out } = this;
    const { operands, opcode } = instruction;
    if (opcode !== "landingpad") {
      this.pushValue(instruction.pad);
      out.push(operands.length - 1);
      this.pushAllTyped(operands, 1);
      return opcode === "catchpad" ? FunctionCode.CATCHPAD : FunctionCode.CLEANUPPAD;
    }
    this.pushType(instruction.type);
    out.push(+instruction.isCleanup);
    out.push(operands.length);
    for (const clause of operands) {
      const isFilter = clause.type.kind === "array";
      out.push(+isFilter);
      this.pushTyped(clause);
    }
    return FunctionCode.LANDINGPAD;
  }

  private pushTerminator(instruction: RawInstruction): number {
    const { out } = this;
    const { operands, opcode } = instruction;
    switch (opcode) {
      case "br":
        this.pushBlocks(operands, operands.length === 1 ? 0 : 1);
        if (operands.length > 1) this.pushValue(operands[0]!);
        return FunctionCode.BR;
      case "ret":
      case "resume":
        this.pushAllTyped(operands);
        return opcode === "ret" ? FunctionCode.RET : FunctionCode.RESUME;
      case "unreachable":
        return FunctionCode.UNREACHABLE;
      case "switch":
        this.pushType(operands[0]!.type);
        this.pushValue(operands[0]!);
        this.pushBlock(operands[1]!);
        for (let i = 2; i < operands.length; i += 2) {
          out.push(this.locals.idOf(operands[i]!));
          this.pushBlock(operands[i + 1]!);
        }
        return FunctionCode.SWITCH;
      case "indirectbr":
        this.pushType(operands[0]!.type);
        this.pushValue(operands[0]!);
        this.pushBlocks(operands, 1);
        return FunctionCode.INDIRECTBR;
      case "catchswitch":
        this.pushValue(instruction.pad);
        out.push(instruction.handlers.length);
        this.pushBlocks(operands, 1);
        return FunctionCode.CATCHSWITCH;
      case "catchret":
      case "cleanupret":
        this.pushValue(instruction.pad);
        this.pushBlocks(operands, 1);
        return opcode === "catchret" ? FunctionCode.CATCHRET : FunctionCode.CLEANUPRET;
      default:
        throw legacyError(`the instruction '${opcode}'`);
    }
  }

  private pushCall(instruction: RawInstruction): number {
    const { out } = this;
    const { operands, functionType, argumentCount } = instruction;
    this.writeBundles(instruction);
    out.push(this.tables.attributes.idOf(instruction.attributes));
    const code = this.pushCallHeader(instruction);
    this.pushType(functionType);
    this.pushTyped(instruction.callee);
    const { parameters } = functionType;
    for (let i = 0; i < argumentCount; i++) {
      if (i >= parameters.length) this.pushTyped(operands[i]!);
      else if (parameters[i] === this.labelType) this.pushBlock(operands[i]!);
      else this.pushValue(operands[i]!);
    }
    return code;
  }

  private pushCallHeader(instruction: RawInstruction): number {
    const { out } = this;
    const { opcode, callingConvention } = instruction;
    if (opcode === "invoke") {
      out.push(callingConvention | INVOKE_EXPLICIT_TYPE);
      this.pushBlocks(instruction.successors);
      return FunctionCode.INVOKE;
    }
    const convention = (callingConvention << 1) | CallBit.EXPLICIT_TYPE;
    if (opcode === "callbr") {
      out.push(convention);
      this.pushBlock(instruction.normalDestination);
      out.push(instruction.extraDestinationCount);
      this.pushBlocks(instruction.indirectDestinations);
      return FunctionCode.CALLBR;
    }
    const { tailKind } = instruction;
    const flags = flagsOf(instruction);
    out.push(convention | (tailKind === null ? 0 : TAIL_BITS[tailKind]) | (flags === 0 ? 0 : CallBit.FLAGS));
    if (flags !== 0) out.push(flags);
    return FunctionCode.CALL;
  }

  private writeBundles({ bundles }: RawInstruction): void {
    const { out } = this;
    for (let i = 0; i < bundles.length; i++) {
      out.push(this.tables.bundleTags.idOf(bundles[i]!.tag));
      for (const value of bundles[i]!.values) {
        if (value.kind === "metadata") {
          out.push(BUNDLE_METADATA_MARKER);
          this.pushValue(value);
        } else {
          this.pushTyped(value);
        }
      }
      out.emit(FunctionCode.OPERAND_BUNDLE);
    }
  }
}

function orderingCodeOf(ordering: AtomicOrdering | null): number {
  return ordering === null ? 0 : atomicOrderings.indexOf(ordering) + 1;
}
