/** The `.debug_line` section in DWARF 4, with one sequence for each function. */
import { Fragment } from "../object/fragment.ts";
import type { Section } from "../object/sections.ts";
import type { ObjectSymbol } from "../object/symbols.ts";

const opcodes = { advancePc: 2, advanceLine: 3, setFile: 4, setColumn: 5, prologueEnd: 10 };
/** Each is an escape, a length and an opcode. */
const END_SEQUENCE = [0, 1, 1];
const SET_ADDRESS = [0, 9, 2];
/** How many operands each standard opcode has. */
const OPERAND_COUNTS = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];
// One byte from FIRST_SPECIAL on moves both the line, within this range, and the address.
const FIRST_SPECIAL = OPERAND_COUNTS.length + 1;
const LINE_BASE = -5;
const LINE_RANGE = 14;
const MAX_SPECIAL_ADVANCE = Math.floor((256 - FIRST_SPECIAL) / LINE_RANGE) - 1;

export class LineTableWriter {
  private readonly program = new Fragment();
  private offset = 0;
  private file = 1;
  private line = 1;
  private column = 0;

  beginFunction(start: ObjectSymbol): void {
    this.program.append(SET_ADDRESS);
    this.program.address(8, start);
    this.offset = this.column = 0;
    this.file = this.line = 1;
  }

  row(offset: number, file: number, line: number, column: number, endsPrologue: boolean): void {
    const { program } = this;
    if (file !== this.file) this.operation(opcodes.setFile, file);
    if (column !== this.column) this.operation(opcodes.setColumn, column);
    if (endsPrologue) program.u8(opcodes.prologueEnd);
    let lines = (line - this.line) | 0;
    if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
      program.u8(opcodes.advanceLine);
      program.signedLeb(lines);
      lines = 0;
    }
    let bytes = offset - this.offset;
    if (bytes > MAX_SPECIAL_ADVANCE) {
      this.operation(opcodes.advancePc, bytes);
      bytes = 0;
    }
    program.u8(FIRST_SPECIAL + bytes * LINE_RANGE + lines - LINE_BASE);
    this.offset = offset;
    this.file = file;
    this.line = line;
    this.column = column;
  }

  endFunction(size: number): void {
    this.operation(opcodes.advancePc, size - this.offset);
    this.program.append(END_SEQUENCE);
  }

  /** Files are numbered from 1. */
  finish(section: Section, files: Iterable<string>): void {
    const header = new Fragment();
    header.u32(0);
    header.u16(4); // version
    header.u32(0);
    const fieldsStart = header.length;
    // Instructions are one byte or more and one operation, and rows start statements.
    header.append([1, 1, 1, LINE_BASE, LINE_RANGE, FIRST_SPECIAL, ...OPERAND_COUNTS]);
    header.u8(0); // no directories
    for (const file of files) {
      header.terminatedString(file);
      header.zeros(3); // no directory, time or size
    }
    header.u8(0);
    header.setU32(0, header.length - 4 + this.program.length);
    header.setU32(fieldsStart - 4, header.length - fieldsStart);
    section.add(header.view());
    section.add(this.program.view(), this.program.relocations);
  }

  private operation(opcode: number, operand: number): void {
    this.program.u8(opcode);
    this.program.unsignedLeb(operand);
  }
}
