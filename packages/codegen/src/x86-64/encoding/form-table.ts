/**
 * Every instruction form that we emit: baseline x86-64, with SSE2 and x87. One row drives the encoder and the printer.
 *
 * A row is a name in Intel's order (destination first), an encoding, and the AT&T mnemonic where that differs.
 *
 * Operands
 *   r8 r16 r32 r64      a general register        xmm   a vector register       st     an x87 register
 *   rm8 rm16 rm32 rm64  that, or memory           xm    that, or memory         m, mN  memory alone
 *   imm   an immediate     hi lo   the halves of a 64-bit one     cc   a condition     cl st0   fixed: take no argument
 *
 * Encodings
 *   66 F0 F2 F3 at the start are prefixes, W is REX.W, and other bytes are the opcode.
 *   /N is the opcode's extension in ModRM. +r adds the register to the opcode. ib, iw and id size the immediate.
 *   Of two registers the second goes in the r/m field, or with `reversed` the first.
 *   The encoder prefers these shorter or customary opcodes where they apply, as assemblers do:
 *     byte=  the immediate fits a signed byte       one=  the immediate is 1      acc=   the operand is the accumulator
 *     reg=   the operand is a register, added in    rr=   both are registers      swap=  either is the accumulator
 *
 * A packed operation faults on memory that is not aligned to 16 bytes, except for movups, movupd and movdqu.
 */
export type FormRow = readonly [name: string, encoding: string, mnemonic?: string];

interface Size {
  readonly bits: number;
  readonly suffix: string;
  readonly prefix: string;
  readonly immediate: string;
}

const sizes: readonly Size[] = [
  { bits: 8, suffix: "b", prefix: "", immediate: "ib" },
  { bits: 16, suffix: "w", prefix: "66 ", immediate: "iw" },
  { bits: 32, suffix: "l", prefix: "", immediate: "id" },
  { bits: 64, suffix: "q", prefix: "W ", immediate: "id" },
];

const hex = (byte: number): string => byte.toString(16).toUpperCase().padStart(2, "0");

/** Lists such as "addps 58, mulps 59". */
const pairs = (list: string): [name: string, opcode: string][] =>
  list.split(", ").map((pair) => pair.split(" ") as [string, string]);

function integerRows({ bits, suffix, prefix, immediate }: Size): FormRow[] {
  const [r, rm, m] = [`r${bits}`, `rm${bits}`, `m${bits}`];
  const rows: FormRow[] = [];
  const add = (mnemonic: string, operands: string, encoding: string): void => {
    rows.push([`${mnemonic} ${operands}`, `${prefix}${encoding}`, mnemonic + suffix]);
  };
  const addLocked = (mnemonic: string, operands: string, encoding: string): void =>
    add(`lock ${mnemonic}`, operands, `F0 ${encoding}`);
  // The byte form of an operation has the even opcode, and the wider ones share the next.
  const op = (byteOpcode: number): string => hex(bits === 8 ? byteOpcode : byteOpcode + 1);

  ["add", "or", "adc", "sbb", "and", "sub", "xor", "cmp"].forEach((name, n) => {
    const withImmediate = `${op(0x80)} /${n} ${immediate} acc=${op(n * 8 + 4)}${bits === 8 ? "" : " byte=83"}`;
    add(name, `${r}, ${rm}`, `${op(n * 8 + 2)} rr=${op(n * 8)}`);
    add(name, `${rm}, ${r}`, op(n * 8));
    add(name, `${rm}, imm`, withImmediate);
    if (name === "cmp" || name === "adc" || name === "sbb") return;
    addLocked(name, `${m}, ${r}`, op(n * 8));
    addLocked(name, `${m}, imm`, withImmediate);
  });
  add("mov", `${r}, ${rm}`, `${op(0x8a)} rr=${op(0x88)}`);
  add("mov", `${rm}, ${r}`, op(0x88));
  add("mov", `${rm}, imm`, `${op(0xc6)} /0 ${immediate}${bits === 64 ? "" : ` reg=${bits === 8 ? "B0" : "B8"}`}`);
  add("test", `${rm}, ${r}`, op(0x84));
  add("test", `${rm}, imm`, `${op(0xf6)} /0 ${immediate} acc=${op(0xa8)}`);
  for (const [name, n] of pairs("not 2, neg 3, mul 4, imul 5, div 6, idiv 7")) add(name, rm, `${op(0xf6)} /${n}`);
  for (const [name, n] of pairs("inc 0, dec 1")) add(name, rm, `${op(0xfe)} /${n}`);
  for (const [name, n] of pairs("rol 0, ror 1, shl 4, shr 5, sar 7")) {
    add(name, `${rm}, imm`, `${op(0xc0)} /${n} ib one=${op(0xd0)}`);
    add(name, `${rm}, cl`, `${op(0xd2)} /${n}`);
  }
  add("xchg", `${m}, ${r}`, op(0x86));
  addLocked("xadd", `${m}, ${r}`, `0F ${op(0xc0)}`);
  addLocked("cmpxchg", `${m}, ${r}`, `0F ${op(0xb0)}`);
  if (bits === 8) return rows;

  add("lea", `${r}, m`, "8D");
  add("imul", `${r}, ${rm}`, "0F AF");
  add("imul", `${r}, ${rm}, imm`, `69 ${immediate} byte=6B`);
  add("bsf", `${r}, ${rm}`, "0F BC");
  add("bsr", `${r}, ${rm}`, "0F BD");
  add("cmov", `cc, ${r}, ${rm}`, "0F 40");
  ["bt", "bts", "btr", "btc"].forEach((name, n) => {
    add(name, `${rm}, ${r}`, `0F ${hex(0xa3 + n * 8)}`);
    add(name, `${rm}, imm`, `0F BA /${4 + n} ib`);
  });
  ["shld", "shrd"].forEach((name, n) => {
    add(name, `${rm}, ${r}, imm`, `0F ${hex(0xa4 + n * 8)} ib`);
    add(name, `${rm}, ${r}, cl`, `0F ${hex(0xa5 + n * 8)}`);
  });
  for (const from of sizes.slice(0, bits === 16 ? 1 : 2)) {
    const [operands, wide] = [`${r}, rm${from.bits}`, from.bits === 8 ? 0 : 1];
    rows.push([`movzx ${operands}`, `${prefix}0F ${hex(0xb6 + wide)}`, `movz${from.suffix}${suffix}`]);
    rows.push([`movsx ${operands}`, `${prefix}0F ${hex(0xbe + wide)}`, `movs${from.suffix}${suffix}`]);
  }
  return rows;
}

const otherIntegerRows: readonly FormRow[] = [
  ["movsx r64, rm32", "W 63", "movslq"],
  ["movabs r64, hi, lo", "W B8 +r", "movabsq"],
  ["xchg r64, r64", "W 87 swap=90", "xchgq"],
  ["bswap r32", "0F C8 +r", "bswapl"],
  ["bswap r64", "W 0F C8 +r", "bswapq"],
  ["set cc, rm8", "0F 90 /0"],
  ["cwd", "66 99", "cwtd"],
  ["cdq", "99", "cltd"],
  ["cqo", "W 99", "cqto"],
  ["push rm64", "FF /6 reg=50", "pushq"],
  ["push imm", "68 id byte=6A", "pushq"],
  ["pop rm64", "8F /0 reg=58", "popq"],
  ["call rm64", "FF /2", "callq"],
  ["jmp rm64", "FF /4", "jmpq"],
  ["ret", "C3", "retq"],
  ["ret imm", "C2 iw", "retq"],
  ["leave", "C9"],
  ["rep movsb", "F3 A4"],
  ["rep movsq", "F3 W A5"],
  ["rep stosb", "F3 AA"],
  ["rep stosq", "F3 W AB"],
  ["lock cmpxchg16b m", "F0 W 0F C7 /1"],
  ["mfence", "0F AE F0"],
  ["lfence", "0F AE E8"],
  ["sfence", "0F AE F8"],
  ["pause", "F3 90"],
  ["prefetchnta m", "0F 18 /0"],
  ["prefetcht0 m", "0F 18 /1"],
  ["prefetcht1 m", "0F 18 /2"],
  ["prefetcht2 m", "0F 18 /3"],
  ["rdtsc", "0F 31"],
  ["endbr64", "F3 0F 1E FA"],
  ["nop", "90"],
  ["ud2", "0F 0B"],
  ["int3", "CC"],
];

function floatRows(): FormRow[] {
  const rows: FormRow[] = [];
  for (const [type, prefix] of Object.entries({ ps: "", pd: "66 ", ss: "F3 ", sd: "F2 " })) {
    const add = (list: string, operands: string, rest = ""): void => {
      for (const [name, opcode] of pairs(list))
        rows.push([`${name}${type} ${operands}`, `${prefix}0F ${opcode}${rest}`]);
    };
    add("sqrt 51, add 58, mul 59, sub 5C, min 5D, div 5E, max 5F", "xmm, xm");
    add("cmp C2", "xmm, xm, imm", " ib");
    if (type.startsWith("p")) {
      add("movu 10, mova 28, unpckl 14, unpckh 15, and 54, andn 55, or 56, xor 57", "xmm, xm");
      add("movu 11, mova 29, movl 13, movh 17", "m, xmm");
      add("movl 12, movh 16", "xmm, m");
      add("shuf C6", "xmm, xm, imm", " ib");
      add("movmsk 50", "r32, xmm");
      continue;
    }
    add("mov 10", "xmm, xm");
    add("mov 11", "m, xmm");
    rows.push([`ucomi${type} xmm, xm`, `${type === "sd" ? "66 " : ""}0F 2E`]);
    rows.push([`comi${type} xmm, xm`, `${type === "sd" ? "66 " : ""}0F 2F`]);
    for (const { bits, suffix, prefix: wide } of sizes.slice(2)) {
      rows.push([`cvtsi2${type} xmm, rm${bits}`, `${prefix}${wide}0F 2A`, `cvtsi2${type}${suffix}`]);
      rows.push([`cvtt${type}2si r${bits}, xm`, `${prefix}${wide}0F 2C`]);
      rows.push([`cvt${type}2si r${bits}, xm`, `${prefix}${wide}0F 2D`]);
    }
  }
  return rows;
}

const packedIntegerOperations = [
  "paddb FC, paddw FD, paddd FE, paddq D4, psubb F8, psubw F9, psubd FA, psubq FB",
  "paddsb EC, paddsw ED, paddusb DC, paddusw DD, psubsb E8, psubsw E9, psubusb D8, psubusw D9",
  "pmullw D5, pmulhw E5, pmulhuw E4, pmuludq F4, pmaddwd F5, psadbw F6, pavgb E0, pavgw E3",
  "pminub DA, pmaxub DE, pminsw EA, pmaxsw EE, pand DB, pandn DF, por EB, pxor EF",
  "pcmpeqb 74, pcmpeqw 75, pcmpeqd 76, pcmpgtb 64, pcmpgtw 65, pcmpgtd 66",
  "psllw F1, pslld F2, psllq F3, psrlw D1, psrld D2, psrlq D3, psraw E1, psrad E2",
  "packsswb 63, packssdw 6B, packuswb 67, movdqa 6F",
  "punpcklbw 60, punpcklwd 61, punpckldq 62, punpcklqdq 6C, punpckhbw 68, punpckhwd 69, punpckhdq 6A, punpckhqdq 6D",
].join(", ");

const packedShifts =
  "psrlw 71/2, psraw 71/4, psllw 71/6, psrld 72/2, psrad 72/4, pslld 72/6, psrlq 73/2, psrldq 73/3, psllq 73/6, pslldq 73/7";

const vectorRows = (): FormRow[] => [
  ...pairs(packedIntegerOperations).map(([name, opcode]): FormRow => [`${name} xmm, xm`, `66 0F ${opcode}`]),
  ...pairs(packedShifts).map(([name, code]): FormRow => [`${name} xmm, imm`, `66 0F ${code.replace("/", " /")} ib`]),
  ["movdqa m, xmm", "66 0F 7F"],
  ["movdqu xmm, xm", "F3 0F 6F"],
  ["movdqu m, xmm", "F3 0F 7F"],
  ["movd xmm, rm32", "66 0F 6E"],
  ["movd rm32, xmm", "66 0F 7E"],
  ["movq xmm, r64", "66 W 0F 6E"],
  ["movq r64, xmm", "66 W 0F 7E reversed"],
  ["movq xmm, xm", "F3 0F 7E"],
  ["movq m, xmm", "66 0F D6"],
  ["movhlps xmm, xmm", "0F 12"],
  ["movlhps xmm, xmm", "0F 16"],
  ["pshufd xmm, xm, imm", "66 0F 70 ib"],
  ["pshuflw xmm, xm, imm", "F2 0F 70 ib"],
  ["pshufhw xmm, xm, imm", "F3 0F 70 ib"],
  ["pinsrw xmm, rm32, imm", "66 0F C4 ib"],
  ["pextrw r32, xmm, imm", "66 0F C5 ib"],
  ["pmovmskb r32, xmm", "66 0F D7"],
  ["cvtss2sd xmm, xm", "F3 0F 5A"],
  ["cvtsd2ss xmm, xm", "F2 0F 5A"],
  ["cvtps2pd xmm, xm", "0F 5A"],
  ["cvtpd2ps xmm, xm", "66 0F 5A"],
  ["cvtdq2ps xmm, xm", "0F 5B"],
  ["cvttps2dq xmm, xm", "F3 0F 5B"],
  ["cvtdq2pd xmm, xm", "F3 0F E6"],
  ["cvttpd2dq xmm, xm", "66 0F E6"],
  ["ldmxcsr m", "0F AE /2"],
  ["stmxcsr m", "0F AE /3"],
];

const x87Rows: readonly FormRow[] = [
  ["fld m32", "D9 /0", "flds"],
  ["fld m64", "DD /0", "fldl"],
  ["fld m80", "DB /5", "fldt"],
  ["fstp m32", "D9 /3", "fstps"],
  ["fstp m64", "DD /3", "fstpl"],
  ["fstp m80", "DB /7", "fstpt"],
  ["fild m16", "DF /0", "filds"],
  ["fild m32", "DB /0", "fildl"],
  ["fild m64", "DF /5", "fildll"],
  ["fistp m16", "DF /3", "fistps"],
  ["fistp m32", "DB /3", "fistpl"],
  ["fistp m64", "DF /7", "fistpll"],
  ["fadd m32", "D8 /0", "fadds"],
  ["fsub m32", "D8 /4", "fsubs"],
  ["fldcw m", "D9 /5"],
  ["fnstcw m", "D9 /7"],
  ["fld st", "D9 C0 +r"],
  ["fstp st", "DD D8 +r"],
  ["fxch st", "D9 C8 +r"],
  ["faddp st, st0", "DE C0 +r"],
  ["fmulp st, st0", "DE C8 +r"],
  // AT&T syntax has the names of these four the wrong way round. `fsubp` leaves st - st0.
  ["fsubp st, st0", "DE E8 +r", "fsubrp"],
  ["fsubrp st, st0", "DE E0 +r", "fsubp"],
  ["fdivp st, st0", "DE F8 +r", "fdivrp"],
  ["fdivrp st, st0", "DE F0 +r", "fdivp"],
  ["fucomi st0, st", "DB E8 +r"],
  ["fucomip st0, st", "DF E8 +r"],
  ["fchs", "D9 E0"],
  ["fabs", "D9 E1"],
  ["fld1", "D9 E8"],
  ["fldz", "D9 EE"],
  ["fsqrt", "D9 FA"],
  ["frndint", "D9 FC"],
];

export const formRows: readonly FormRow[] = [
  ...sizes.flatMap(integerRows),
  ...otherIntegerRows,
  ...floatRows(),
  ...vectorRows(),
  ...x87Rows,
];
