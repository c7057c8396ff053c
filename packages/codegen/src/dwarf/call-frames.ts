/** The `.eh_frame` section, by which unwinders and debuggers find each frame's caller. */
import type { Fragment } from "../object/fragment.ts";
import type { ObjectSymbol } from "../object/symbols.ts";
import { pointerEncodings } from "./exception-table.ts";

/** Named as an assembler's `.cfi_` directives. */
export const unwindOpcodes = {
  def_cfa: 0x0c,
  def_cfa_register: 0x0d,
  def_cfa_offset: 0x0e,
  offset: 0x80,
  restore: 0xc0,
  remember_state: 0x0a,
  restore_state: 0x0b,
} as const;

export type UnwindDirective = keyof typeof unwindOpcodes;

const ADVANCE = 0x40;
const ADVANCE_BY_BYTE = 0x02;
const ADVANCE_BY_WORD = 0x04;
const SLOT_SIZE = 8;

/** Where a function finds its return address on entry. Registers have DWARF's numbers, which must be below 64. */
export interface FrameConvention {
  readonly stackPointer: number;
  readonly returnAddress: number;
}

/** What a function with landing pads adds to its frame's description. */
export interface ExceptionInfo {
  /** The slot that holds the personality routine's address. */
  readonly personality: ObjectSymbol;
  readonly table: ObjectSymbol;
}

export class CallFrameWriter {
  private readonly out: Fragment;
  private readonly convention: FrameConvention;
  /** The offset of the common entry for each personality. */
  private readonly commonEntries = new Map<ObjectSymbol | null, number>();
  private entryStart = 0;
  private codeOffset = 0;

  constructor(out: Fragment, convention: FrameConvention) {
    this.out = out;
    this.convention = convention;
  }

  beginFunction(start: ObjectSymbol, size: number, exceptions: ExceptionInfo | null): void {
    const { out } = this;
    const personality = exceptions?.personality ?? null;
    const common = this.commonEntries.get(personality) ?? this.writeCommonEntry(personality);
    this.beginEntry();
    out.u32(out.length - common);
    out.address(4, start, 0, "field");
    out.u32(size);
    out.u8(exceptions === null ? 0 : 4);
    if (exceptions !== null) out.address(4, exceptions.table, 0, "field");
  }

  /** `opcode` is one of `unwindOpcodes`, and holds from `codeOffset` on. */
  step(codeOffset: number, opcode: number, register: number, offset: number): void {
    const { out } = this;
    this.advanceTo(codeOffset);
    out.u8(opcode >= unwindOpcodes.offset ? opcode | register : opcode);
    if (opcode === unwindOpcodes.def_cfa || opcode === unwindOpcodes.def_cfa_register) out.unsignedLeb(register);
    if (opcode === unwindOpcodes.def_cfa || opcode === unwindOpcodes.def_cfa_offset) out.unsignedLeb(offset);
    if (opcode === unwindOpcodes.offset) out.unsignedLeb(offset / -SLOT_SIZE);
  }

  endEntry(): void {
    this.out.alignTo(SLOT_SIZE);
    this.out.setU32(this.entryStart, this.out.length - this.entryStart - 4);
  }

  private beginEntry(): void {
    this.entryStart = this.out.length;
    this.codeOffset = 0;
    this.out.u32(0);
  }

  private advanceTo(codeOffset: number): void {
    const distance = codeOffset - this.codeOffset;
    this.codeOffset = codeOffset;
    if (distance >= 0x40) {
      this.out.u8(distance < 0x100 ? ADVANCE_BY_BYTE : ADVANCE_BY_WORD);
      this.out.integer(distance < 0x100 ? 1 : 4, distance);
    } else if (distance > 0) {
      this.out.u8(ADVANCE | distance);
    }
  }

  private writeCommonEntry(personality: ObjectSymbol | null): number {
    const { out } = this;
    const { stackPointer, returnAddress } = this.convention;
    this.beginEntry();
    out.u32(0); // marks a common entry
    out.u8(1); // version
    out.terminatedString(personality === null ? "zR" : "zPLR");
    out.unsignedLeb(1); // the unit of code offsets
    out.signedLeb(-SLOT_SIZE); // the unit of stack offsets
    out.u8(returnAddress);
    out.u8(personality === null ? 1 : 7); // the size of what the letters announce
    if (personality !== null) {
      out.u8(pointerEncodings.indirect);
      out.address(4, personality, 0, "field");
      out.u8(pointerEncodings.relative);
    }
    out.u8(pointerEncodings.relative);
    this.step(0, unwindOpcodes.def_cfa, stackPointer, SLOT_SIZE);
    this.step(0, unwindOpcodes.offset, returnAddress, -SLOT_SIZE);
    this.endEntry();
    this.commonEntries.set(personality, this.entryStart);
    return this.entryStart;
  }
}
