import { runTool, testWithTools } from "@wyrm/testing";
import { expect, test } from "vitest";
import { form, forms, isFixedOperand } from "../../src/x86-64/encoding/forms.ts";
import { NO_REGISTER, R8, R9, R12, R13, R15, RAX, RBP, RCX, RSP } from "../../src/x86-64/encoding/operands.ts";
import { assemble, disassembly, objectBy, scratch } from "./support.ts";

const withLlvm = testWithTools("llvm-mc-22", "llvm-objdump-22", "as");
const MODULE = `
  @near = external hidden global i32
  @far = external global i32
  @dynamic = external thread_local global i32
  @initial = external thread_local(initialexec) global i32
  @local = external thread_local(localexec) global i32
  define void @f() { ret void }
`;
const upTo = (count) => Array.from({ length: count }, (_, i) => i);

const addresses = [
  (asm) => asm.at(RAX, 0),
  (asm) => asm.at(RSP, 127),
  (asm) => asm.at(RBP, 0),
  (asm) => asm.at(R12, 0),
  (asm) => asm.at(R13, -129),
  (asm) => asm.indexed(RCX, R9, 8, -128),
  (asm) => asm.indexed(NO_REGISTER, R12, 4, 0),
  (asm) => asm.inSegment("fs", asm.at(NO_REGISTER, 40)),
  (asm) => asm.atSymbol(asm.symbols.named("near"), 12),
  (asm) => asm.atLabel(0),
];
const registers = [RAX, RCX, RSP, RBP, R8, R15];
const immediates = { 1: [1, 7, 200], 2: [1, 128, 0xffff, -300], 4: [1, 127, 128, -128, -129, -(2 ** 31)] };

function choicesFor(operand, { immediateSize }) {
  if (operand === "imm") return immediates[immediateSize];
  if (operand === "hi" || operand === "lo") return [5, -7];
  if (operand === "cc") return [0, 15];
  if (operand === "st") return [1, 7];
  if (/^m\d*$/.test(operand)) return addresses;
  return /^(rm|xm$)/.test(operand) ? [...registers, ...addresses] : registers;
}

function everyForm(asm) {
  asm.bind(asm.newLabel());
  forms.forEach((each, id) => {
    let cases = [[]];
    for (const operand of each.operands.filter((name) => !isFixedOperand(name)))
      cases = cases.flatMap((start) => choicesFor(operand, each).map((choice) => [...start, choice]));
    for (const operands of cases) {
      // An assembler turns this one into a plain no-op.
      if (each.name === "xchg r64, r64" && operands.every((register) => register === RAX)) continue;
      asm.emit(id, ...operands.map((operand) => (typeof operand === "function" ? operand(asm) : operand)));
    }
  });
}

function expectSameAs(route, body) {
  const file = scratch();
  const [ours, theirs] = ["our encoder", route].map((each) =>
    disassembly(objectBy(each, file, (output) => assemble(MODULE, output, body))),
  );
  const first = theirs.findIndex((line, i) => line !== ours[i]);
  expect(ours[first]).toBe(theirs[first]);
  expect(ours.length).toBe(theirs.length);
  return ours;
}

withLlvm("every form has the bytes that llvm-mc gives its text", () => {
  expect(expectSameAs("llvm-mc-22", everyForm).length).toBeGreaterThan(40_000);
});

withLlvm("GNU as takes the text of every form", () => {
  const source = scratch()("forms.s", assemble(MODULE, "assembly", everyForm));
  expect(runTool("as", ["--no-warn", source, "-o", `${source}.o`])).toMatchObject({ status: 0, stderr: "" });
});

withLlvm("each form is the instruction that its name says", () => {
  const code = assemble(MODULE, "object", (asm) => {
    forms.forEach((each, id) => {
      const operands = each.operands.filter((name) => !isFixedOperand(name));
      const value = (operand) =>
        operand === "cc" ? 4 : operand === "imm" ? 9 : /^m/.test(operand) ? asm.at(RAX, 0) : 1;
      asm.emit(id, ...operands.map(value));
    });
  });
  const found = disassembly(scratch()("forms.o", code), "-Mintel", "--no-show-raw-insn", "--no-leading-addr")
    .map(
      (line) =>
        line
          .trim()
          .replace(/^(rep|lock)\s+/, "")
          .split(/\s/)[0],
    )
    .filter((word) => word !== "lock");
  const spelling = { set: "sete", cmov: "cmove", fucomip: "fucompi" };
  const expected = forms.map(({ name }) => {
    const [word] = name.replace(/^(lock|rep) /, "").split(" ");
    return name === "movsx r64, rm32" ? "movsxd" : (spelling[word] ?? word);
  });
  expect(found).toEqual(expected);
});

withLlvm.for(["llvm-mc-22", "as"])("every address, condition and symbol sequence matches %s", (route) => {
  expectSameAs(route, (asm) => {
    const all = [NO_REGISTER, ...upTo(16)];
    for (const base of all)
      for (const index of all.filter((register) => register !== RSP))
        for (const [i, displacement] of [0, -1, 128, 2 ** 31 - 1].entries())
          asm.emit(form("mov r8, rm8"), (base + index + 2) % 16, asm.indexed(base, index, 1 << i, displacement));
    for (const code of upTo(16)) {
      const label = asm.newLabel();
      asm.branch(code, label);
      asm.emit(form("set cc, rm8"), code, code);
      asm.bind(label);
    }
    for (const name of ["dynamic", "initial", "local"]) asm.threadLocalAddress(RAX, asm.symbols.named(name));
    asm.threadLocalAddress(R12, asm.symbols.named("initial"));
    asm.emit(form("mov r64, rm64"), R9, asm.atGotEntry(asm.symbols.named("far")));
    asm.call(asm.symbols.named("memcpy"));
    asm.tailCall(asm.symbols.named("memcpy"));
  });
});

test("what cannot be encoded is our bug, not a wrong instruction", () => {
  const emitting = (body) => () => assemble(MODULE, "object", body);
  expect(() => form("add r32, r31")).toThrow("no instruction form");
  expect(emitting((asm) => asm.emit(form("add rm64, imm"), RAX, 2 ** 31))).toThrow("does not fit");
  expect(emitting((asm) => asm.emit(form("lea r64, m"), RAX, asm.at(RAX, 2 ** 31)))).toThrow("cannot be encoded");
  expect(emitting((asm) => asm.emit(form("lea r64, m"), RAX, asm.indexed(RAX, RSP, 1, 0)))).toThrow(
    "cannot be encoded",
  );
  expect(emitting((asm) => asm.jump(asm.newLabel()))).toThrow("never bound");
});
