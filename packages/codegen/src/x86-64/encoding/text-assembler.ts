import { bytesOfText, type Module } from "@wyrm/ir-core";
import type { ExceptionInfo, UnwindDirective } from "../../dwarf/call-frames.ts";
import { pointerEncodings } from "../../dwarf/exception-table.ts";
import { quoteBytes, signed, type TextSection, TextWriter } from "../../elf/text-writer.ts";
import type { ObjectSymbol, Position, SymbolTable } from "../../object/symbols.ts";
import type { Label } from "./assembler.ts";
import { AssemblerBase, NO_REFERENCE, RIP } from "./assembler-base.ts";
import { TO_LABEL } from "./code-buffer.ts";
import { type Form, forms, isFixedOperand, NONE, signedImmediate } from "./forms.ts";
import { conditionNames, MEMORY, NO_REGISTER, XMM0 } from "./operands.ts";
import { elfTarget, GOTPCREL, GOTTPOFF, PC32, TLSGD, TPOFF32 } from "./relocation-types.ts";

const named = (first: string, suffix: string): string[] =>
  [...first.split(" "), ...[8, 9, 10, 11, 12, 13, 14, 15].map((n) => `r${n}${suffix}`)].map((name) => `%${name}`);

/** By width in bits. */
const REGISTERS: Readonly<Record<string, readonly string[]>> = {
  8: named("al cl dl bl spl bpl sil dil", "b"),
  16: named("ax cx dx bx sp bp si di", "w"),
  32: named("eax ecx edx ebx esp ebp esi edi", "d"),
  64: named("rax rcx rdx rbx rsp rbp rsi rdi", ""),
};

const MODIFIERS: Readonly<Record<number, string>> = {
  [PC32]: "",
  [GOTPCREL]: "@GOTPCREL",
  [TLSGD]: "@TLSGD",
  [GOTTPOFF]: "@GOTTPOFF",
  [TPOFF32]: "@TPOFF",
};

function registerText(operand: string, register: number): string {
  if (operand === "st") return `%st(${register})`;
  return operand.startsWith("x") ? `%xmm${register & 15}` : REGISTERS[operand.replace(/rm?/, "")]![register]!;
}

/** Prints instructions in AT&T syntax, and leaves frames and line tables to the assembler's directives. */
export class TextAssembler extends AssemblerBase<TextSection> {
  private readonly text: TextWriter;
  /** A label gets its symbol when it is first mentioned. */
  private readonly labels: (ObjectSymbol | null)[] = [];
  private announcedFiles = 0;

  constructor(module: Module, symbols: SymbolTable) {
    const text = new TextWriter(elfTarget, symbols, module.sourceFileName);
    super(module, symbols, text);
    this.text = text;
  }

  emit(id: number, ...values: number[]): void {
    const form = forms[id]!;
    let { mnemonic } = form;
    if (form.conditionSlot !== NONE) mnemonic = mnemonic.replace(/^(set|cmov)/, `$1${conditionNames[values[0]!]}`);
    const operands: string[] = [];
    let slot = 0;
    for (const operand of form.operands) {
      if (isFixedOperand(operand)) operands.unshift(operand === "cl" ? "%cl" : "%st");
      else if (operand === "cc" || operand === "hi") slot++;
      else operands.unshift(this.operandText(form, operand, values, slot++));
    }
    const star = mnemonic === "callq" || mnemonic === "jmpq" ? "*" : "";
    this.line(operands.length === 0 ? mnemonic : `${mnemonic}\t${star}${operands.join(", ")}`);
  }

  private operandText(form: Form, operand: string, values: readonly number[], slot: number): string {
    const value = values[slot]!;
    if (operand === "lo") return `$${BigInt.asIntN(64, (BigInt(values[slot - 1]!) << 32n) | BigInt(value >>> 0))}`;
    if (operand !== "imm") return value === MEMORY ? this.addressText() : registerText(operand, value);
    // A byte beside wider operands is a count or a mask, which assemblers want unsigned.
    return `$${form.immediateSize === 1 ? value & 0xff : signedImmediate(form, value)}`;
  }

  private addressText(): string {
    const { base, index, reference, referent, displacement } = this;
    const baseText = base === RIP ? "%rip" : base === NO_REGISTER ? "" : REGISTERS[64]![base];
    const registers = index === NO_REGISTER ? baseText : `${baseText},${REGISTERS[64]![index]},${this.scale}`;
    let offset = displacement === 0 && base !== NO_REGISTER ? "" : `${displacement}`;
    if (reference === TO_LABEL) offset = this.labelText(referent);
    else if (reference !== NO_REFERENCE)
      offset = `${this.text.nameOf(this.symbols.all[referent]!)}${MODIFIERS[reference]}${signed(displacement)}`;
    return `${this.segment === null ? "" : `%${this.segment}:`}${offset}${registers === "" ? "" : `(${registers})`}`;
  }

  call(symbol: ObjectSymbol): void {
    this.line(`callq\t${this.calleeText(symbol)}`);
  }

  tailCall(symbol: ObjectSymbol): void {
    this.line(`jmp\t${this.calleeText(symbol)}`);
  }

  newLabel(count = 1): Label {
    for (let i = 0; i < count; i++) this.labels.push(null);
    return this.labels.length - count;
  }

  bind(label: Label): void {
    this.section.define(this.positionOf(label).symbol);
  }

  jump(target: Label): void {
    this.line(`jmp\t${this.labelText(target)}`);
  }

  branch(condition: number, target: Label): void {
    this.line(`j${conditionNames[condition]}\t${this.labelText(target)}`);
  }

  align(bytes: number): void {
    this.section.align(bytes);
  }

  unwind(directive: UnwindDirective, register = NO_REGISTER, offset = 0): void {
    const operands = register === NO_REGISTER ? [] : [registerText(register < XMM0 ? "r64" : "xmm", register)];
    if (directive === "def_cfa" || directive.endsWith("offset")) operands.push(`${offset}`);
    this.line(`.cfi_${directive} ${operands.join(", ")}`.trimEnd());
  }

  positionOf(label: Label): Position {
    this.labels[label] ??= this.symbols.temporary("B");
    return { symbol: this.labels[label], offset: 0 };
  }

  raw(bytes: readonly number[]): void {
    this.line(`.byte\t${bytes.join(",")}`);
  }

  protected markLine(file: number, line: number, column: number, endsPrologue: boolean): void {
    this.announceFiles();
    this.line(`.loc\t${file} ${line} ${column}${endsPrologue ? " prologue_end" : ""}`);
  }

  protected tableEntry(table: Label, _index: number, target: Label): void {
    this.line(`.long\t${this.labelText(target)}-${this.labelText(table)}`);
  }

  protected beginCode(): void {
    this.labels.length = 0;
    this.line(".cfi_startproc");
  }

  protected endCode(end: Label, exceptions: ExceptionInfo | null): void {
    if (exceptions !== null) {
      this.line(`.cfi_personality ${pointerEncodings.indirect}, ${this.text.nameOf(exceptions.personality)}`);
      this.line(`.cfi_lsda ${pointerEncodings.relative}, ${this.text.nameOf(exceptions.table)}`);
    }
    this.line(".cfi_endproc");
    const name = this.text.nameOf(this.symbol);
    this.line(`.size\t${name}, ${this.labelText(end)}-${name}`);
  }

  protected finishLineTable(): void {
    this.announceFiles();
  }

  private announceFiles(): void {
    const { files } = this.debug!.sources;
    if (files.size === this.announcedFiles) return;
    for (const [path, number] of files)
      if (number > this.announcedFiles) this.text.line(`\t.file\t${number} ${quoteBytes(bytesOfText(path))}`);
    this.announcedFiles = files.size;
  }

  private calleeText(symbol: ObjectSymbol): string {
    return `${this.text.nameOf(symbol)}${symbol.isLocal && !symbol.needsGot ? "" : "@PLT"}`;
  }

  private labelText(label: Label): string {
    return this.text.nameOf(this.positionOf(label).symbol);
  }

  private line(text: string): void {
    this.section.line(`\t${text}`);
  }
}
