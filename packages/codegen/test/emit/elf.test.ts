import { testWithTools, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { form } from "../../src/x86-64/encoding/forms.ts";
import { RAX, RCX, RDI } from "../../src/x86-64/encoding/operands.ts";
import { assemble, objectBy, quietly, returnConstant, routes, scratch, TARGET } from "./support.ts";

const withTools = testWithTools("llc-22", "llvm-mc-22", "llvm-readelf-22", "as", "cc");

const MODULE = String.raw`
  $shared = comdat any
  $group = comdat any
  $together = comdat nodeduplicate
  @plain = global i32 1
  @zeroed = global [100 x i8] zeroinitializer, align 4096
  @fixed = constant i32 3
  @pointers = constant [3 x ptr] [ptr getelementptr (i8, ptr @.text, i64 2), ptr @missing, ptr @"\01plain"]
  @.text = private unnamed_addr constant [6 x i8] c"hello\00"
  @tentative = common global i64 0, align 16
  @replaceable = weak global i32 4
  @unseen = hidden global i32 5
  @guarded = protected global i32 6
  @own = internal global i32 7
  @shared = linkonce_odr global i32 8, comdat
  @member = weak_odr constant i32 9, comdat($group)
  @companion = global i32 9, comdat($together)
  @first = constant i32 10, section "list", align 4
  @kept = internal global i32 12
  @elsewhere = available_externally global i32 13
  @"\01exact name" = global i32 14
  @"caf\C3\A9" = global i32 15
  @"$dollar" = global i32 15
  @perThread = thread_local global i32 16
  @perThreadZero = thread_local(initialexec) global i32 0
  @perThreadOwn = internal thread_local(localexec) global i32 17
  @missing = extern_weak global i32
  @"\01plain" = external global i32
  @unused = external global i32
  @other = alias i32, ptr @plain
  @otherAnswer = weak alias i32 (), ptr @answer
  @chosen = ifunc i32 (), ptr @choose
  @llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
  @llvm.global_ctors = appending global [4 x { i32, ptr, ptr }] [
    { i32, ptr, ptr } { i32 65535, ptr @third, ptr @shared }, { i32, ptr, ptr } { i32 1000, ptr @second, ptr null },
    { i32, ptr, ptr } { i32 200, ptr @start, ptr null }, { i32, ptr, ptr } { i32 1, ptr @start, ptr @elsewhere }]
  @llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @stop, ptr null }]
  declare void @start()
  declare void @second()
  declare void @third()
  declare void @stop()
  define i32 @answer() { ret i32 42 }
  define linkonce_odr i32 @inline() comdat($group) { ret i32 43 }
  define i32 @placed() section ".text.hot" align 64 prefix i32 99 prologue i8 144 { ret i32 44 }
  define internal ptr @choose() { ret ptr @inline }
  define i32 @sumPerThread() { ret i32 33 }
`;

function body(asm, fn) {
  const symbol = (name) => asm.symbols.of(fn.module.getGlobal(name));
  if (fn.name === "choose") {
    asm.emit(form("lea r64, m"), RAX, asm.atSymbol(symbol("unseenAnswer")));
  } else if (fn.name === "sumPerThread") {
    asm.emit(form("push rm64"), RAX);
    asm.threadLocalAddress(RAX, symbol("perThread"));
    asm.threadLocalAddress(RCX, symbol("perThreadZero"));
    asm.threadLocalAddress(RDI, symbol("perThreadOwn"));
    asm.emit(form("mov r32, rm32"), RAX, asm.at(RAX, 0));
    for (const register of [RCX, RDI]) asm.emit(form("add r32, rm32"), RAX, asm.at(register, 0));
    asm.emit(form("mov r64, rm64"), RCX, asm.atGotEntry(symbol("$dollar")));
    asm.emit(form("add r32, rm32"), RAX, asm.at(RCX, 0));
    asm.emit(form("add r32, rm32"), RAX, asm.atSymbol(asm.constant(Uint8Array.of(100, 0, 0, 0))));
    asm.emit(form("pop rm64"), RCX);
  } else {
    return returnConstant(asm, fn);
  }
  asm.emit(form("ret"));
}

const WHOLE = `${MODULE}\ndefine hidden i32 @unseenAnswer() { ret i32 45 }`;

const MAIN = `
  #include <stdio.h>
  extern int plain, other, shared, member, café;
  extern char zeroed[], *const pointers[];
  int answer(void), otherAnswer(void), chosen(void), placed(void), sumPerThread(void);
  int replaceable = 40;
  void start(void) { printf("start "); }
  void second(void) { printf("second "); }
  void third(void) { printf("third "); }
  void stop(void) { printf(" stop"); }
  int main(void) {
    printf("%d %d %d %d %ld ", other, shared, member, café, (long)zeroed % 4096 + zeroed[99]);
    printf("%s %d %d ", pointers[0], pointers[1] == 0, *(int *)pointers[2]);
    printf("%d %d %d %d %d", otherAnswer(), chosen(), placed(), ((int *)placed)[-1], sumPerThread());
  }
`;

withTools.for(routes)("every kind of symbol links and works, through %s", (route) => {
  const file = scratch();
  const object = objectBy(route, file, (output) => assemble(WHOLE, output, body));
  // A second copy of a comdat is dropped, and its constructor with it.
  const copy = `$shared = comdat any\n@shared = linkonce_odr global i32 80, comdat\ndeclare void @third()
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @third, ptr @shared }]`;
  const second = objectBy(route, file, (output) => assemble(copy, output), "copy");
  quietly("cc", [file("main.c", MAIN), object, second, "-Wl,--gc-sections", "-o", file("program")]);
  expect(toolText(file("program"), [])).toBe("start second third 1 8 9 15 0 llo 1 1 42 45 44 99 148 stop");
  expect(toolText("llvm-readelf-22", ["-s", file("program")])).toMatch(/ kept\n/);
});

/** For each name: its type, binding, visibility, the kind of its section, and for data its size. */
function symbolsOf(object) {
  const [{ Sections, Symbols }] = JSON.parse(
    quietly("llvm-readelf-22", ["--elf-output-style=JSON", "--sections", "--symbols", object]),
  );
  const described = Symbols.map(({ Symbol: { Name, Type, Binding, Other, Section, Size } }) => {
    const section = Sections[Section.Value]?.Section;
    const home = section ? `${section.Type.Name} ${section.Flags.Value}` : Section.Name;
    return `${Name.Name}: ${Type.Name} ${Binding.Name} ${Other.Value} ${home} ${/Object|TLS/.test(Type.Name) ? Size : ""}`;
  });
  return described.filter((line) => !/^(\.|:|_|test)/.test(line)).sort();
}

withTools("symbols are as llc makes them", () => {
  const file = scratch();
  quietly("llc-22", ["-relocation-model=pic", "-filetype=obj", file("llc.ll", TARGET + WHOLE), "-o", file("llc.o")]);
  const expected = symbolsOf(file("llc.o")).filter((line) => !line.startsWith("llc.ll"));
  expect(expected.length).toBeGreaterThan(30);
  for (const route of routes)
    expect(symbolsOf(objectBy(route, file, (output) => assemble(WHOLE, output, body))), route).toEqual(expected);
});

withTools("an object can have more sections than its header can count", () => {
  const file = scratch();
  const count = 33_000;
  const ir = Array.from({ length: count }, (_, i) => `$v${i} = comdat any\n@v${i} = weak_odr global i32 ${i}, comdat`);
  const object = file("many.o", assemble(ir.join("\n"), "object"));
  expect(quietly("llvm-readelf-22", ["-h", object])).toMatch(/Number of section headers: +0 \(66\d\d\d\)/);
  const main = `#include <stdio.h>\nextern int v1, v${count - 1};\nint main(void) { printf("%d %d", v1, v${count - 1}); }`;
  quietly("cc", [file("main.c", main), object, "-o", file("program")]);
  expect(toolText(file("program"), [])).toBe(`1 ${count - 1}`);
});

test.each([
  ['module asm "nop"', "object", "module-level assembly cannot be compiled"],
  ['@a = global i8 0\n@"\\01a" = global i8 0', "object", "the symbol a is defined twice"],
  ['@"a\\0A.byte 1" = global i8 0', "assembly", 'assembly text cannot spell the name "a\\0A.byte 1"'],
  ["@a = appending global [0 x i8] []", "object", "an object file has no appending linkage, in @a"],
])("%s is refused", (ir, output, problem) => {
  expect(() => assemble(ir, output)).toThrow(problem);
});
