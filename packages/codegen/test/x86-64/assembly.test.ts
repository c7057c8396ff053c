/** The instructions that are chosen, where running a program cannot tell. */
import { parseModule, printModule } from "@wyrm/ir-text";
import { expect, test } from "vitest";
import { compileToAssembly } from "../../src/x86-64.ts";

function instructionsOf(text: string, level: 0 | 2 = 2): string[] {
  const lines = compileToAssembly(parseModule(text), { level }).split("\n");
  return lines.filter((line) => /^\s+[a-z]/.test(line)).map((line) => line.trim().replace(/\s+/g, " "));
}

const body = (signature: string, code: string) => `
  @outside = external global i32
  @inside = dso_local global i32 0
  declare i32 @g(ptr)
  define ${signature} { ${code.replaceAll(";", "\n")} }`;

test.each([
  [
    "an address and an extension go into a load",
    "i64 @f(ptr %p, i64 %i)",
    "%q = getelementptr [2 x i16], ptr %p, i64 %i, i64 1; %x = load i16, ptr %q; %y = sext i16 %x to i64; ret i64 %y",
    ["movswq 2(%rdi,%rsi,4), %rax", "retq"],
  ],
  [
    "memory is changed in place",
    "void @f(ptr %p)",
    "%x = load i32, ptr %p; %y = or i32 %x, 4; store i32 %y, ptr %p; ret void",
    ["orl $4, (%rdi)", "retq"],
  ],
  [
    "a volatile load keeps its width",
    "i1 @f(ptr %p)",
    "%x = load volatile i32, ptr %p; %y = and i32 %x, 4; %z = icmp ne i32 %y, 0; ret i1 %z",
    [
      expect.stringMatching(/^movl \(%rdi\)/),
      expect.stringMatching(/^testb \$4/),
      "setne %al",
      "movzbl %al, %eax",
      "retq",
    ],
  ],
  [
    "a 32-bit result needs no extension",
    "i64 @f(i32 %a, i32 %b)",
    "%x = add i32 %a, %b; %y = zext i32 %x to i64; ret i64 %y",
    ["leal (%rdi,%rsi,1), %eax", "retq"],
  ],
  [
    "a preemptible address comes from the GOT",
    "ptr @f()",
    "ret ptr @outside",
    ["movq outside@GOTPCREL(%rip), %rax", "retq"],
  ],
  ["a local address does not", "ptr @f()", "ret ptr @inside", ["leaq inside(%rip), %rax", "retq"]],
  ["a last call is a jump", "i32 @f(ptr %p)", "%x = call i32 @g(ptr %p); ret i32 %x", ["jmp g@PLT"]],
  [
    "but not if it can see the frame",
    "i32 @f()",
    "%p = alloca i32; %x = call i32 @g(ptr %p); ret i32 %x",
    ["subq $8, %rsp", "leaq (%rsp), %rdi", "callq g@PLT", "addq $8, %rsp", "retq"],
  ],
  [
    "a frame pointer is kept on request",
    'void @f() "frame-pointer"="all"',
    "ret void",
    ["pushq %rbp", "movq %rsp, %rbp", "popq %rbp", "retq"],
  ],
])("%s", (_, signature, code, expected) => {
  expect(instructionsOf(body(signature, code))).toEqual(expected);
});

test("level 0 folds an address and a load into the instruction that follows them", () => {
  const code = "%q = getelementptr i32, ptr %p, i64 %i; %x = load i32, ptr %q; %y = sext i32 %x to i64; ret i64 %y";
  expect(instructionsOf(body("i64 @f(ptr %p, i64 %i)", code), 0)).toEqual(["movslq (%rdi,%rsi,4), %rax", "retq"]);
});

test("a module with no layout gets x86-64's, and is left without one", () => {
  const text = "define ptr @f(ptr %p) { %q = getelementptr {i32, i64}, ptr %p, i64 0, i32 1\n ret ptr %q }";
  expect(instructionsOf(text)).toEqual(["leaq 8(%rdi), %rax", "retq"]);
  const module = parseModule(text);
  const before = printModule(module);
  compileToAssembly(module);
  expect(printModule(module)).toBe(before);
});
