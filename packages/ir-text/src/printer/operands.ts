import {
  BasicBlock,
  type InlineAsm,
  isConstant,
  type MetadataOperand,
  type Module,
  type Release,
  type Value,
} from "@wyrm/ir-core";
import { RawInstruction, RawNode } from "@wyrm/ir-core/internal";
import { AttributeWriter } from "./attributes.ts";
import { ConstantWriter } from "./constants.ts";
import { Locals } from "./locals.ts";
import { MetadataWriter } from "./metadata.ts";
import { type Output, SPACE } from "./output.ts";
import { COMMA, spell } from "./spellings.ts";
import { TypeWriter } from "./types.ts";

const LABEL = spell("label ");

/** Writes whatever an instruction or a global can mention, and holds the writers that it does this with. */
export class OperandWriter {
  readonly out: Output;
  readonly release: Release;
  readonly types: TypeWriter;
  readonly attributes: AttributeWriter;
  readonly constants: ConstantWriter;
  readonly metadata: MetadataWriter;
  readonly locals: Locals;

  constructor(out: Output, module: Module, release: Release) {
    this.out = out;
    this.release = release;
    this.types = new TypeWriter(out);
    this.attributes = new AttributeWriter(out, this.types, release);
    this.constants = new ConstantWriter(out, this.types, module, release);
    this.metadata = new MetadataWriter(out, this.constants, module, release);
    this.locals = new Locals(out);
  }

  /** The value alone. Values have too many shapes for `kind` to be a fast test, so the common classes come first. */
  write(value: Value): void {
    if (value instanceof RawInstruction) this.writeResult(value);
    else if (value instanceof BasicBlock) this.locals.writeBlock(value);
    else if (isConstant(value)) this.constants.write(value);
    else if (value.kind === "argument") this.locals.writeValue(value.name, value.id, value.parent);
    else if (value.kind === "metadata") this.writeMetadata(value.content);
    else if (value.kind === "asm") this.writeAsm(value);
  }

  writeResult(instruction: RawInstruction): void {
    this.locals.writeValue(instruction.name, instruction.id, instruction.function);
  }

  writeTyped(value: Value): void {
    if (value instanceof RawInstruction) {
      this.types.write(value.type);
      this.out.byte(SPACE);
      this.writeResult(value);
    } else if (value instanceof BasicBlock) {
      this.out.put(LABEL);
      this.locals.writeBlock(value);
    } else if (isConstant(value)) {
      this.constants.writeTyped(value);
    } else {
      this.types.write(value.type);
      this.out.byte(SPACE);
      this.write(value);
    }
  }

  /** The values from `start` up to `end`, with their types and with commas between. */
  writeList(values: readonly Value[], start = 0, end = values.length): void {
    for (let i = start; i < end; i++) {
      if (i > start) this.out.put(COMMA);
      this.writeTyped(values[i]!);
    }
  }

  /** What follows the type `metadata`, or an operand of a debug record. */
  writeMetadata(operand: MetadataOperand): void {
    if (operand instanceof RawNode || typeof operand === "string") {
      this.metadata.write(operand);
    } else if (operand.kind === "DIArgList") {
      this.out.text("!DIArgList(");
      this.writeList(operand.values);
      this.out.text(")");
    } else {
      this.writeTyped(operand as Value);
    }
  }

  private writeAsm(asm: InlineAsm): void {
    const { out } = this;
    out.text("asm ");
    if (asm.hasSideEffects) out.text("sideeffect ");
    if (asm.alignsStack) out.text("alignstack ");
    if (asm.isIntelDialect) out.text("inteldialect ");
    if (asm.canUnwind) out.text("unwind ");
    out.string(asm.text);
    out.put(COMMA);
    out.string(asm.constraints);
  }
}
