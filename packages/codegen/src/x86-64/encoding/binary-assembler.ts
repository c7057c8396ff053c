import { IrError, type Module } from "@wyrm/ir-core";
import { CallFrameWriter, type ExceptionInfo, type UnwindDirective, unwindOpcodes } from "../../dwarf/call-frames.ts";
import type { DebugInfoWriter } from "../../dwarf/debug-info.ts";
import { LineTableWriter } from "../../dwarf/line-table.ts";
import type { ElfSection } from "../../elf/elf-section.ts";
import { ElfWriter } from "../../elf/elf-writer.ts";
import type { Section } from "../../object/sections.ts";
import type { ObjectSymbol, Position, SymbolTable } from "../../object/symbols.ts";
import type { Label } from "./assembler.ts";
import { AssemblerBase, dwarfRegisters, NO_REFERENCE, RIP } from "./assembler-base.ts";
import { ALWAYS, CodeBuffer, RecordList, TO_LABEL } from "./code-buffer.ts";
import { type Form, forms, NONE, signedImmediate } from "./forms.ts";
import { MEMORY, NO_REGISTER, RAX, RBP, RSP } from "./operands.ts";
import { elfTarget, GOTPCREL, PLT32, REX_GOTPCRELX } from "./relocation-types.ts";

const MAX_INSTRUCTION_SIZE = 16;
const [REX, REX_W, REX_R, REX_X, REX_B] = [0x40, 0x48, 0x44, 0x42, 0x41];
// ModRM's top bits.
const [WITH_BYTE, WITH_WORD, DIRECT] = [0x40, 0x80, 0xc0];
const LOAD_OPCODE = 0x8b;
const RETURN_ADDRESS = 16;
/** The fields of a row of the line table, and of a step of unwinding. */
const RECORD_FIELDS = 5;

const pick = (slot: number, first: number, second: number, third: number): number =>
  slot === 0 ? first : slot === 1 ? second : third;

/** Encodes instructions into an ELF object. */
export class BinaryAssembler extends AssemblerBase<ElfSection> {
  private readonly code = new CodeBuffer(1 << 12);
  private readonly lineRows = new RecordList();
  private readonly unwindSteps = new RecordList();
  private readonly lines = new LineTableWriter();
  private frames: CallFrameWriter | null = null;

  constructor(module: Module, symbols: SymbolTable) {
    super(module, symbols, new ElfWriter(elfTarget, symbols, module.sourceFileName));
  }

  emit(id: number, first = 0, second = 0, third = 0): void {
    const form = forms[id]!;
    let { opcode, immediateSize, addsRegister } = form;
    let reg = form.regSlot === NONE ? form.extension : pick(form.regSlot, first, second, third) & 15;
    let rm = form.rmSlot === NONE ? NONE : pick(form.rmSlot, first, second, third);
    if (rm !== MEMORY && form.rmSlot !== NONE) rm &= 15;
    if (form.conditionSlot !== NONE) opcode += first;
    let immediate = 0;

    if (immediateSize !== 0) {
      immediate = signedImmediate(form, pick(form.immediateSlot, first, second, third));
      if (form.byteOpcode !== NONE && immediate >= -128 && immediate <= 127) {
        opcode = form.byteOpcode;
        immediateSize = 1;
      } else if (form.oneOpcode !== NONE && immediate === 1) {
        opcode = form.oneOpcode;
        immediateSize = 0;
      } else if (form.accumulatorOpcode !== NONE && rm === RAX) {
        opcode = form.accumulatorOpcode;
        rm = NONE;
      }
    }
    if (rm !== MEMORY) {
      if (form.twoRegisterOpcode !== NONE) {
        opcode = form.twoRegisterOpcode;
        const destination = reg;
        reg = rm;
        rm = destination;
      } else if (form.registerOpcode !== NONE) {
        opcode = form.registerOpcode;
        addsRegister = true;
      } else if (form.swapOpcode !== NONE && (reg === RAX || rm === RAX)) {
        opcode = form.swapOpcode;
        addsRegister = true;
        rm |= reg;
        reg = RAX;
      }
    }

    this.writeOpcode(form, addsRegister ? opcode + (rm & 7) : opcode, reg, rm);
    const { code } = this;
    if (rm === MEMORY) this.writeAddress(form, (reg & 7) << 3, immediateSize);
    else if (rm !== NONE && !addsRegister) code.bytes[code.length++] = DIRECT | ((reg & 7) << 3) | (rm & 7);
    if (immediateSize === 0) return;
    if (immediateSize === 1) code.u8(immediate);
    else if (immediateSize === 2) code.u16(immediate);
    else code.u32(immediate);
    if (immediateSize === 8) code.u32(second);
  }

  /** With its prefixes. It makes room for the whole instruction. */
  private writeOpcode(form: Form, opcode: number, reg: number, rm: number): void {
    const { code } = this;
    const bytes = code.reserve(MAX_INSTRUCTION_SIZE);
    let at = code.length;
    let rex = form.isWide ? REX_W : 0;
    // Without a REX prefix, byte registers 4 to 7 would be ah, ch, dh and bh.
    if (reg >= 8) rex |= REX_R;
    else if (form.regIsByte && reg >= 4) rex |= REX;
    if (rm === MEMORY) {
      if (this.segment !== null) bytes[at++] = this.segment === "fs" ? 0x64 : 0x65;
      if (this.base >= 8) rex |= REX_B;
      if (this.index >= 8) rex |= REX_X;
    } else if (rm >= 8) rex |= REX_B;
    else if (form.rmIsByte && rm >= 4) rex |= REX;
    for (let rest = form.prefixes; rest !== 0; rest >>= 8) bytes[at++] = rest;
    if (rex !== 0) bytes[at++] = rex;
    for (let rest = form.escape; rest !== 0; rest >>= 8) bytes[at++] = rest;
    bytes[at++] = opcode;
    code.length = at;
  }

  private writeAddress(form: Form, regBits: number, immediateSize: number): void {
    const { code, base, index, displacement, reference } = this;
    const { bytes } = code;
    if (displacement !== (displacement | 0) || index === RSP)
      throw new IrError("internal", null, `"${form.name}" was given an address that cannot be encoded`);
    if (base === RIP) {
      bytes[code.length++] = regBits | RBP;
      const isRewritable = reference === GOTPCREL && form.isWide && form.opcode === LOAD_OPCODE;
      code.field(isRewritable ? REX_GOTPCRELX : reference, this.referent, displacement - 4 - immediateSize);
      return;
    }
    // In these bytes the number of rsp means "see the next byte" or "no index", and that of rbp "no base".
    const baseBits = base === NO_REGISTER ? RBP : base & 7;
    let mode = WITH_WORD;
    if (base === NO_REGISTER) mode = 0;
    else if (reference === NO_REFERENCE && displacement >= -128 && displacement <= 127)
      mode = displacement === 0 && baseBits !== RBP ? 0 : WITH_BYTE;
    if (index === NO_REGISTER && base !== NO_REGISTER && baseBits !== RSP) {
      bytes[code.length++] = mode | regBits | baseBits;
    } else {
      const indexBits = index === NO_REGISTER ? RSP << 3 : ((31 - Math.clz32(this.scale)) << 6) | ((index & 7) << 3);
      bytes[code.length++] = mode | regBits | RSP;
      bytes[code.length++] = indexBits | baseBits;
    }
    if (mode === WITH_BYTE) bytes[code.length++] = displacement;
    else if (reference !== NO_REFERENCE) code.field(reference, this.referent, displacement);
    else if (mode === WITH_WORD || base === NO_REGISTER) code.u32(displacement);
  }

  call(symbol: ObjectSymbol): void {
    this.code.u8(0xe8);
    this.code.field(PLT32, symbol.id, -4);
  }

  tailCall(symbol: ObjectSymbol): void {
    this.code.u8(0xe9);
    this.code.field(PLT32, symbol.id, -4);
  }

  newLabel(count = 1): Label {
    return this.code.newLabel(count);
  }

  bind(label: Label): void {
    this.code.bind(label);
  }

  jump(target: Label): void {
    this.code.jump(ALWAYS, target);
  }

  branch(condition: number, target: Label): void {
    this.code.jump(condition, target);
  }

  align(bytes: number): void {
    this.code.pad(bytes);
  }

  unwind(directive: UnwindDirective, register = NO_REGISTER, offset = 0): void {
    const number = register === NO_REGISTER ? 0 : dwarfRegisters[register]!;
    this.unwindSteps.push(this.here(), unwindOpcodes[directive], number, offset, 0);
  }

  positionOf(label: Label): Position {
    return { symbol: this.start, offset: this.code.offsetOf(label) };
  }

  raw(bytes: readonly number[]): void {
    this.code.append(bytes);
  }

  protected markLine(file: number, line: number, column: number, endsPrologue: boolean): void {
    this.lineRows.push(this.here(), file, line, column, endsPrologue ? 1 : 0);
  }

  protected tableEntry(_table: Label, index: number, target: Label): void {
    this.code.field(TO_LABEL, target, index * 4);
  }

  protected beginCode(): void {
    this.code.clear();
    this.lineRows.length = this.unwindSteps.length = 0;
  }

  protected endCode(end: Label, exceptions: ExceptionInfo | null): void {
    const { code, section, symbol, start } = this;
    section.alignment = Math.max(section.alignment, code.alignment);
    code.flush(section, this.symbols.all);
    const size = code.offsetOf(end);
    symbol.size = start.offset - symbol.offset + size;
    this.describeFrame(size, exceptions);
    if (this.subprogram !== null) this.describeLines(size);
  }

  private describeFrame(size: number, exceptions: ExceptionInfo | null): void {
    if (this.frames === null) {
      const section = this.writer.section({ name: ".eh_frame", type: "unwind", flags: "a" });
      section.align(8);
      this.frames = new CallFrameWriter(section, { stackPointer: dwarfRegisters[RSP]!, returnAddress: RETURN_ADDRESS });
    }
    const { fields, length } = this.unwindSteps;
    this.frames.beginFunction(this.start, size, exceptions);
    for (let at = 0; at < length; at += RECORD_FIELDS)
      this.frames.step(this.code.offsetOf(fields[at]!), fields[at + 1]!, fields[at + 2]!, fields[at + 3]!);
    this.frames.endEntry();
  }

  private describeLines(size: number): void {
    const { fields, length } = this.lineRows;
    this.lines.beginFunction(this.start);
    for (let at = 0; at < length; at += RECORD_FIELDS) {
      const offset = this.code.offsetOf(fields[at]!);
      if (offset < size)
        this.lines.row(offset, fields[at + 1]!, fields[at + 2]!, fields[at + 3]!, fields[at + 4] === 1);
    }
    this.lines.endFunction(size);
  }

  protected finishLineTable(section: Section, { sources }: DebugInfoWriter): void {
    this.lines.finish(section, sources.files.keys());
  }
}
