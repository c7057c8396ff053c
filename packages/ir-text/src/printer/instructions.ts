import { type DebugRecord, isCall, isConstant, type Module, type Type, type Value } from "@wyrm/ir-core";
import { FLAG_MASK, opcodes, quoteName, type RawInstruction, rawNode } from "@wyrm/ir-core/internal";
import { conventionText, flagsText } from "./keywords.ts";
import type { OperandWriter } from "./operands.ts";
import { NEWLINE, type Output, SPACE } from "./output.ts";
import { textError } from "./refusals.ts";
import { COMMA, type Spelling, spell } from "./spellings.ts";

const OPEN = 0x28;
const CLOSE = 0x29;
const INDENT = spell("  ");
const EQUALS = spell(" = ");
const ALIGN = spell(", align ");
const TO = spell(" to ");
const DBG = spell(", !dbg ");
const FIRST_INPUT = spell(" [ ");
const NEXT_INPUT = spell(", [ ");
const END_OF_INPUT = spell(" ]");
const RECORD = spell("    #dbg_");
const NEXT_LINE = "\n          ";

/** Writes the lines of a function's body. */
export class InstructionWriter {
  /** Whether functions and calls give their address space even when it is 0. */
  readonly statesAddressSpace: boolean;
  private readonly out: Output;
  private readonly values: OperandWriter;
  private readonly voidType: Type;
  /** For each opcode, by its flags and packed properties, the words that come before the first type or operand. */
  private readonly heads = Object.keys(opcodes).map(() => new Map<number, Spelling>());
  private readonly liveValues = new Map<Value, readonly Value[]>();

  constructor(values: OperandWriter, module: Module) {
    this.out = values.out;
    this.values = values;
    this.voidType = module.context.void;
    this.statesAddressSpace = module.dataLayout.programAddressSpace !== 0 && values.release >= 8;
  }

  write(instruction: RawInstruction): void {
    const { out, values } = this;
    const { extras } = instruction;
    if (extras !== null) for (let i = 0; i < extras.debugRecords.length; i++) this.writeRecord(extras.debugRecords[i]!);
    out.put(INDENT);
    if (instruction.type !== this.voidType) {
      values.writeResult(instruction);
      out.put(EQUALS);
    }
    out.put(this.headOf(instruction));
    if (extras !== null && instruction.info.form !== "call") values.attributes.writeLeading(extras.attributes.result);
    this.writeOperands(instruction);
    if (extras !== null) {
      if (extras.debugLocation !== null) {
        out.put(DBG);
        values.metadata.writeNode(rawNode(extras.debugLocation));
      }
      if (extras.attachments.length > 0) values.metadata.writeAttachments(extras.attachments, COMMA);
    }
    if (instruction.info.opcode === "call") this.writeRelocationComment(instruction);
    out.byte(NEWLINE);
  }

  private writeRecord({ kind, operands, debugLocation }: DebugRecord): void {
    const { out, values } = this;
    out.put(RECORD);
    out.text(kind);
    out.byte(OPEN);
    for (let i = 0; i < operands.length; i++) {
      values.writeMetadata(operands[i]!);
      out.put(COMMA);
    }
    values.metadata.write(debugLocation);
    out.byte(CLOSE);
    out.byte(NEWLINE);
  }

  private headOf(instruction: RawInstruction): Spelling {
    const { info, flagBits, packed } = instruction;
    const heads = this.heads[info.index]!;
    // A Map is fastest with small integers, and few instructions have both flags and packed properties.
    const key = flagBits === 0 ? packed : packed === 0 ? -flagBits : -(packed * 2 ** 22 + flagBits);
    let head = heads.get(key);
    if (head === undefined) {
      head = this.out.spell(headText(instruction));
      heads.set(key, head);
    }
    return head;
  }

  private writeOperands(instruction: RawInstruction): void {
    const { out, values } = this;
    const { info, operands, type } = instruction;
    switch (info.opcode) {
      case "load":
        values.types.write(type);
        out.put(COMMA);
        this.writeAccess(instruction);
        break;
      case "store":
        this.writeAccess(instruction);
        break;
      case "cmpxchg":
      case "atomicrmw":
        values.writeList(operands);
        if (instruction.ordering !== null) this.writeOrdering(instruction);
        if (values.release >= 13) this.writeAlign(instruction);
        break;
      case "call":
      case "invoke":
      case "callbr":
        this.writeCall(instruction);
        break;
      case "getelementptr":
        values.types.write(instruction.sourceType);
        out.put(COMMA);
        values.writeList(operands);
        break;
      case "br":
      case "select":
        values.writeList(operands);
        break;
      case "alloca":
        this.writeAlloca(instruction);
        break;
      case "phi":
        this.writePhi(instruction);
        break;
      default:
        if (info.form === "binary" || info.form === "compare") {
          values.writeTyped(operands[0]!);
          out.put(COMMA);
          values.write(operands[1]!);
        } else if (info.form === "cast") {
          values.writeTyped(operands[0]!);
          out.put(TO);
          values.types.write(type);
        } else {
          this.writeRareOperands(instruction);
        }
    }
  }

  private writeRareOperands(instruction: RawInstruction): void {
    const { out, values } = this;
    const { operands, opcode } = instruction;
    switch (opcode) {
      case "ret":
        if (operands.length === 0) out.text("void");
        else values.writeList(operands);
        break;
      case "switch":
        values.writeList(operands, 0, 2);
        out.text(" [");
        for (let i = 2; i < operands.length; i += 2) {
          out.text("\n    ");
          values.writeList(operands, i, i + 2);
        }
        out.text("\n  ]");
        break;
      case "indirectbr":
        values.writeTyped(operands[0]!);
        out.text(",");
        this.writeBracketed(operands.slice(1));
        break;
      case "extractvalue":
      case "insertvalue":
        values.writeList(operands);
        out.text(`, ${instruction.path.join(", ")}`);
        break;
      case "shufflevector":
        values.writeList(operands, 0, 2);
        out.put(COMMA);
        if (isConstant(instruction.mask)) values.constants.writeMask(instruction.mask);
        else values.writeTyped(instruction.mask);
        break;
      case "va_arg":
        values.writeList(operands);
        out.put(COMMA);
        values.types.write(instruction.type);
        break;
      case "fence":
        this.writeOrdering(instruction);
        break;
      case "landingpad":
        values.types.write(instruction.type);
        if (instruction.isCleanup) out.text(`${NEXT_LINE}cleanup`);
        for (const clause of operands) {
          out.text(NEXT_LINE + (clause.type.kind === "array" ? "filter " : "catch "));
          values.writeTyped(clause);
        }
        break;
      case "catchpad":
      case "cleanuppad":
      case "catchswitch":
        out.text("within ");
        values.write(instruction.pad);
        this.writeBracketed(opcode === "catchswitch" ? instruction.handlers : instruction.arguments);
        if (opcode === "catchswitch") this.writeUnwindDestination(instruction);
        break;
      case "catchret":
      case "cleanupret":
        out.text("from ");
        values.write(instruction.pad);
        if (opcode === "cleanupret") {
          this.writeUnwindDestination(instruction);
        } else {
          out.put(TO);
          values.writeTyped(operands[1]!);
        }
        break;
      default:
        values.writeList(operands);
    }
  }

  private writeBracketed(list: readonly Value[]): void {
    this.out.text(" [");
    this.values.writeList(list);
    this.out.text("]");
  }

  private writeUnwindDestination({ unwindDestination }: RawInstruction): void {
    this.out.text(" unwind ");
    if (unwindDestination === null) this.out.text("to caller");
    else this.values.writeTyped(unwindDestination);
  }

  private writeAccess(instruction: RawInstruction): void {
    this.values.writeList(instruction.operands);
    if (instruction.ordering !== null) this.writeOrdering(instruction);
    this.writeAlign(instruction);
  }

  private writeOrdering({ syncScope, ordering, failureOrdering }: RawInstruction): void {
    const { out } = this;
    if (syncScope !== "") {
      out.text(" syncscope(");
      out.string(syncScope);
      out.byte(CLOSE);
    }
    out.text(failureOrdering === null ? ` ${ordering}` : ` ${ordering} ${failureOrdering}`);
  }

  private writeAlign({ align }: RawInstruction): void {
    if (align === 0) return;
    this.out.put(ALIGN);
    this.out.integer(align);
  }

  private writeAlloca(instruction: RawInstruction): void {
    const { out, values } = this;
    const { count, type } = instruction;
    values.types.write(instruction.allocatedType);
    if (count.kind !== "int" || count.compact !== 1 || count.type.bits !== 32) {
      out.put(COMMA);
      values.writeTyped(count);
    }
    this.writeAlign(instruction);
    if (addressSpaceOf(type) !== 0) out.text(`, addrspace(${addressSpaceOf(type)})`);
  }

  private writePhi(phi: RawInstruction): void {
    const { out, values } = this;
    const { type, operands } = phi;
    values.types.write(type);
    if (operands.length === 0) this.writeNoInputs(phi);
    for (let i = 0; i < operands.length; i += 2) {
      out.put(i === 0 ? FIRST_INPUT : NEXT_INPUT);
      values.write(operands[i]!);
      out.put(COMMA);
      values.write(operands[i + 1]!);
      out.put(END_OF_INPUT);
    }
  }

  private writeNoInputs({ function: fn, sourceOffset }: RawInstruction): void {
    const { release } = this.values;
    if (release < 16) {
      throw textError(
        release,
        `a phi with no inputs in @${quoteName(fn!.name)}`,
        fn!.module.origin.locate(sourceOffset),
      );
    }
    this.out.byte(SPACE);
  }

  private writeCall(call: RawInstruction): void {
    const { out, values } = this;
    const { operands, attributes, callee, functionType, argumentCount, opcode } = call;
    values.attributes.write(attributes.result);
    const addressSpace = addressSpaceOf(callee.type);
    if (addressSpace !== 0 || this.statesAddressSpace) out.text(` addrspace(${addressSpace})`);
    out.byte(SPACE);
    values.types.write(functionType.isVariadic ? functionType : functionType.result);
    out.byte(SPACE);
    values.write(callee);
    out.byte(OPEN);
    for (let i = 0; i < argumentCount; i++) {
      const argument = operands[i]!;
      if (i > 0) out.put(COMMA);
      values.types.write(argument.type);
      values.attributes.write(attributes.parameter(i));
      out.byte(SPACE);
      values.write(argument);
    }
    if (call.tailKind === "musttail" && call.function?.valueType.isVariadic) out.text(argumentCount ? ", ..." : "...");
    out.byte(CLOSE);
    values.attributes.writeReference(attributes.fn);
    if (call.bundles.length > 0) this.writeBundles(call);
    if (opcode === "call") return;
    out.text(`${NEXT_LINE}to `);
    values.writeTyped(call.normalDestination);
    if (opcode === "invoke") this.writeUnwindDestination(call);
    else this.writeBracketed(call.indirectDestinations);
  }

  private writeBundles({ bundles }: RawInstruction): void {
    const { out } = this;
    bundles.forEach(({ tag, values }, index) => {
      out.text(index === 0 ? " [ " : ", ");
      out.string(tag);
      out.byte(OPEN);
      this.values.writeList(values);
      out.byte(CLOSE);
    });
    out.text(" ]");
  }

  /** A `gc.relocate` is followed by the base and derived pointers that its indexes pick. */
  private writeRelocationComment({ operands, callee }: RawInstruction): void {
    if (operands.length !== 4 || callee.kind !== "function") return;
    if (!callee.name.startsWith("llvm.experimental.gc.relocate")) return;
    const token = operands[0]!;
    const live = this.liveValues.get(token) ?? liveValuesOf(token);
    this.liveValues.set(token, live);
    const [base, derived] = operands.slice(1, 3).map((index) => index.kind === "int" && live[Number(index.compact)]);
    if (!base || !derived) return;
    this.out.text(" ; (");
    this.values.write(base);
    this.out.put(COMMA);
    this.values.write(derived);
    this.out.byte(CLOSE);
  }
}

/** The words up to the first type or operand. Those of a call and of a fence leave the last space to what follows. */
function headText(instruction: RawInstruction): string {
  const { opcode, info } = instruction;
  const flags = flagsText(instruction.flagBits & FLAG_MASK);
  if (info.form === "call") {
    const { tailKind, callingConvention } = instruction;
    return `${tailKind === null ? "" : `${tailKind} `}${opcode}${flags}${conventionText(callingConvention)}`;
  }
  if (opcode === "fence" || opcode === "unreachable" || opcode === "unwind") return opcode;
  const words = [
    opcode + flags,
    (opcode === "load" || opcode === "store") && instruction.ordering !== null && "atomic",
    instruction.isWeak && "weak",
    instruction.isVolatile && "volatile",
    instruction.isInAlloca && "inalloca",
    instruction.isSwiftError && "swifterror",
    info.form === "compare" && instruction.predicate,
    opcode === "atomicrmw" && instruction.operation,
  ];
  return `${words.filter(Boolean).join(" ")} `;
}

function addressSpaceOf(type: Type): number {
  return type.kind === "pointer" ? type.addressSpace : 0;
}

/** What the indexes of a `gc.relocate` count in, given its token. */
function liveValuesOf(token: Value): readonly Value[] {
  const isPad = token.kind === "instruction" && token.opcode === "landingpad";
  const statepoint = isPad ? token.parent?.predecessors[0]?.last : token;
  if (!statepoint || !isCall(statepoint)) return [];
  return statepoint.bundles.find(({ tag }) => tag === "gc-live")?.values ?? statepoint.arguments;
}
