import type { ElfTarget } from "../../elf/relocations.ts";

/** The relocations of the x86-64 System V ABI that code uses. Each fills 32 bits. */
export const PC32 = 2;
export const PLT32 = 4;
export const GOTPCREL = 9;
export const TLSGD = 19;
export const GOTTPOFF = 22;
export const TPOFF32 = 23;
/** As GOTPCREL, in an instruction with a REX prefix that the linker may rewrite to need no slot. */
export const REX_GOTPCRELX = 42;

export const elfTarget: ElfTarget = {
  machine: 62,
  absolute: { 1: 14, 2: 12, 4: 10, 8: 1 },
  relative: { 1: 15, 2: 13, 4: PC32, 8: 24 },
  viaStub: PLT32,
  viaStubName: "R_X86_64_PLT32",
};
