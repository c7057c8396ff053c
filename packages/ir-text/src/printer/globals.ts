import type {
  BasicBlock,
  Constant,
  GlobalAlias,
  GlobalIFunc,
  GlobalObject,
  GlobalValue,
  GlobalVariable,
  IrFunction,
  Module,
} from "@wyrm/ir-core";
import {
  findIntrinsic,
  isTargetIntrinsic,
  quoteName,
  quoteString,
  rawInstruction,
  sanitizerMarkers,
} from "@wyrm/ir-core/internal";
import { InstructionWriter } from "./instructions.ts";
import { conventionText } from "./keywords.ts";
import type { OperandWriter } from "./operands.ts";
import { NEWLINE, type Output, SPACE } from "./output.ts";
import { COMMA, spell } from "./spellings.ts";

const COMMENT_COLUMN = 50;
const COLON = 0x3a;
const ONE_SPACE = spell(" ");
const PREDECESSORS = spell("; preds = ");
const LABEL_COMMENT = spell("; <label>:");
const paddings = Array.from({ length: COMMENT_COLUMN }, (_, width) => spell(" ".repeat(width)));

/** The expressions that an alias or an ifunc writes without a type. */
const untypedTargets: readonly string[] = ["bitcast", "getelementptr", "addrspacecast", "inttoptr"];

/** Writes variables, aliases, ifuncs and functions. */
export class GlobalWriter {
  private readonly out: Output;
  private readonly values: OperandWriter;
  private readonly instructions: InstructionWriter;

  constructor(values: OperandWriter, module: Module) {
    this.out = values.out;
    this.values = values;
    this.instructions = new InstructionWriter(values, module);
  }

  writeVariable(variable: GlobalVariable): void {
    const { out, values } = this;
    const { initializer, type, codeModel } = variable;
    values.constants.writeDefined(variable);
    out.text(initializer === null && variable.linkage === "external" ? " = external" : " =");
    this.writeLinkage(variable);
    this.writeThreadLocal(variable);
    this.writeWord(variable.unnamedAddress);
    if (type.addressSpace !== 0) out.text(` addrspace(${type.addressSpace})`);
    if (variable.isExternallyInitialized) out.text(" externally_initialized");
    out.text(variable.isConstant ? " constant " : " global ");
    values.types.write(variable.valueType);
    if (initializer !== null) {
      out.byte(SPACE);
      values.constants.write(initializer);
    }
    this.writeQuoted(", section ", variable.section);
    this.writeQuoted(", partition ", variable.partition);
    this.writeQuoted(", code_model ", codeModel ?? "");
    for (const marker of sanitizerMarkers) if (variable.sanitizerMarkers.includes(marker)) out.text(`, ${marker}`);
    this.writeComdatAndAlign(variable, ", ");
    values.metadata.writeAttachments(variable.attachments, COMMA);
    values.attributes.writeReference(variable.attributes);
    out.byte(NEWLINE);
  }

  writeIndirect(global: GlobalAlias | GlobalIFunc): void {
    const { out, values } = this;
    const target = global.kind === "alias" ? global.aliasee : global.resolver;
    values.constants.writeDefined(global);
    out.text(" =");
    this.writeLinkage(global);
    if (global.kind === "alias") {
      this.writeThreadLocal(global);
      this.writeWord(global.unnamedAddress);
    }
    out.text(` ${global.kind} `);
    values.types.write(global.valueType);
    out.put(COMMA);
    if (target.kind === "expression" && untypedTargets.includes(target.opcode)) values.constants.write(target);
    else values.constants.writeTyped(target);
    this.writeQuoted(", partition ", global.partition);
    values.metadata.writeAttachments(global.attachments, COMMA);
    out.byte(NEWLINE);
  }

  writeFunction(fn: IrFunction): void {
    const { out, values } = this;
    const { entry, attributes, name } = fn;
    values.attributes.writeComment(attributes.fn);
    if (fn.isIntrinsic && findIntrinsic(name) === null && !isTargetIntrinsic(name)) out.text("; Unknown intrinsic\n");
    if (entry === null) {
      out.text("declare");
      values.metadata.writeAttachments(fn.attachments, ONE_SPACE);
    } else {
      out.text("define");
      values.locals.enter(fn);
    }
    this.writeLinkage(fn);
    out.text(conventionText(fn.callingConvention));
    this.writeSignature(fn);
    this.writeWord(fn.unnamedAddress);
    const { addressSpace } = fn.type;
    if (addressSpace !== 0 || this.instructions.statesAddressSpace) out.text(` addrspace(${addressSpace})`);
    values.attributes.writeReference(attributes.fn);
    this.writeQuoted(" section ", fn.section);
    this.writeQuoted(" partition ", fn.partition);
    this.writeComdatAndAlign(fn, " ");
    this.writeQuoted(" gc ", fn.gc);
    this.writeConstant(" prefix ", fn.prefix);
    this.writeConstant(" prologue ", fn.prologue);
    this.writeConstant(" personality ", fn.personality);
    if (entry !== null) {
      values.metadata.writeAttachments(fn.attachments, ONE_SPACE);
      out.text(" {");
      for (let block: BasicBlock | null = entry; block !== null; block = block.next) this.writeBlock(block);
      out.text("}");
    }
    out.byte(NEWLINE);
  }

  private writeSignature(fn: IrFunction): void {
    const { out, values } = this;
    const { attributes, valueType, isDeclaration } = fn;
    values.attributes.write(attributes.result);
    out.byte(SPACE);
    values.types.write(valueType.result);
    out.byte(SPACE);
    values.constants.writeDefined(fn);
    out.text("(");
    for (const { type, index, name, id } of fn.arguments) {
      if (index > 0) out.put(COMMA);
      values.types.write(type);
      values.attributes.write(attributes.parameter(index));
      // Before 10, an argument with no name has its number without saying so.
      if (isDeclaration || (name === "" && values.release < 10)) continue;
      out.byte(SPACE);
      values.locals.writeValue(name, id, fn);
    }
    if (valueType.isVariadic) out.text(fn.arguments.length > 0 ? ", ..." : "...");
    out.text(")");
  }

  private writeBlock(block: BasicBlock): void {
    const { out } = this;
    const isEntry = block.previous === null;
    if (!isEntry || block.name !== "") {
      out.byte(NEWLINE);
      const lineStart = out.position;
      if (block.name === "" && this.values.release < 9) out.put(LABEL_COMMENT);
      this.values.locals.writeLabel(block);
      out.byte(COLON);
      if (!isEntry) this.writePredecessors(block, out.position - lineStart);
    }
    out.byte(NEWLINE);
    for (let at = block.first; at !== null; at = at.next) this.instructions.write(rawInstruction(at));
  }

  private writePredecessors(block: BasicBlock, column: number): void {
    const { out } = this;
    const { locals } = this.values;
    out.put(paddings[Math.max(1, COMMENT_COLUMN - column)]!);
    const last = locals.lastEdgeInto(block);
    if (last < 0) out.text("; No predecessors!");
    for (let edge = last; edge >= 0; edge = locals.edgeBefore(edge)) {
      out.put(edge === last ? PREDECESSORS : COMMA);
      locals.writeBlock(locals.sourceOf(edge));
    }
  }

  private writeLinkage(global: GlobalValue): void {
    const { linkage, visibility } = global;
    const impliesDsoLocal = global.hasLocalLinkage || (visibility !== "default" && linkage !== "extern_weak");
    if (linkage !== "external") this.writeWord(linkage);
    if (global.isDsoLocal && !impliesDsoLocal) this.writeWord("dso_local");
    if (visibility !== "default") this.writeWord(visibility);
    this.writeWord(global.dllStorage);
  }

  private writeThreadLocal({ threadLocal }: GlobalValue): void {
    if (threadLocal === null) return;
    this.writeWord(threadLocal === "generaldynamic" ? "thread_local" : `thread_local(${threadLocal})`);
  }

  private writeComdatAndAlign({ comdat, align, name }: GlobalObject, separator: string): void {
    if (comdat !== null)
      this.out.text(`${separator}comdat${comdat.name === name ? "" : `($${quoteName(comdat.name)})`}`);
    if (align !== 0) this.out.text(`${separator}align ${align}`);
  }

  private writeWord(word: string | null): void {
    if (word === null) return;
    this.out.byte(SPACE);
    this.out.text(word);
  }

  private writeQuoted(label: string, text: string): void {
    if (text !== "") this.out.text(label + quoteString(text));
  }

  private writeConstant(label: string, constant: Constant | null): void {
    if (constant === null) return;
    this.out.text(label);
    this.values.constants.writeTyped(constant);
  }
}
