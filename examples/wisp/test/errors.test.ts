import { arcPasses } from "@wyrm/arc";
import { verifyModule } from "@wyrm/ir-core";
import { runPipeline } from "@wyrm/transforms";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tokenize } from "../src/lexer.ts";
import { SourceError } from "../src/source.ts";
import { translate } from "../src/translate.ts";
import { programs, readProgram } from "./harness.ts";

function errorOf(source: string): string | null {
  try {
    const module = translate(source, "t.wisp", "x86-64");
    expect(verifyModule(module)).toEqual([]);
    runPipeline(module, [arcPasses["rc-verify"]]);
    return null;
  } catch (error) {
    if (error instanceof SourceError) return error.message;
    throw error;
  }
}

/** `^` stands before the place that must be blamed. */
test.each([
  ["^", "a program needs 'fn main()'"],
  ["^fn main(n: int) {}", "a program needs 'fn main()'"],
  ["fn main() { ^@ }", "unexpected '@'"],
  ['fn main() { print(^"a); }', "this string has no end"],
  ["fn main() { let x = 1 ^}", "expected ';', found '}'"],
  ["fn main() {^", "expected an expression, found the end of the file"],
  ["fn main() { ^9223372036854775808; }", "this number is too large"],
  ["fn main() {} ^class main {}", "'main' is already defined"],
  ["^class int {}", "'int' is reserved"],
  ["class A { x: int, ^x: int }", "'x' is already defined"],
  ["class A { x: ^B }", "there is no type 'B'"],
  ["class A { x: ^int? }", "only a class or a function can be optional"],
  ["struct A { ^a: A }", "a struct holds only ints and bools"],
  ["^fn f() -> int { while true { return 1; } }", "this function may end without a return"],
  ["fn f() -> int { ^return; }", "expected int, found void"],
  ["fn main() { let x = ^x; }", "'x' is not defined"],
  ["fn main() { let f = ^main; }", "'main' can only be called"],
  ["fn main() { let ^x = nil; }", "a variable cannot have type nil"],
  ["fn main() { let ^x = main(); }", "a variable cannot have type void"],
  ["fn main() { let x = 1; ^x = 2; }", "only a 'var' can be assigned to"],
  ["class A { n: int } fn f(a: A) { ^a.n = 2; }", "only a 'var' can be assigned to"],
  ["fn main() { var x = 1; fn() { ^x; }; }", "a closure cannot capture the 'var' x"],
  ["class A { n: int } fn f(a: A?) { a^.n; }", "A? has no field 'n'"],
  ["class A {} fn f(a: A?) -> A { return ^a; }", "expected A, found A?"],
  ["fn f(g: (fn())?) { ^g(); }", "expected a function, found (fn())?"],
  ["fn main() { main^(1); }", "fn() cannot take 1 arguments"],
  ["fn main() { if ^1 {} }", "expected bool, found int"],
  ["fn main() { if let x = ^1 {} }", "expected an optional, found int"],
  ["fn main() { 1 ^== true; }", "int cannot be compared with bool"],
  ["fn main() { print(^nil); }", "expected int or bool, found nil"],
])("%s", (marked, problem) => {
  expect(errorOf(marked.replace("^", ""))).toBe(`1:${marked.indexOf("^") + 1}: error: ${problem}`);
});

test.each(["(", "-", "1 + ", "fn() { ", "if true { ", "if true {} else ", "f()."])(
  "20,000 of '%s' are an error",
  (part) => {
    const source = `fn main() { ${part.repeat(20_000)} x; }`;
    expect(errorOf(source)).toMatch(/^1:\d+: error: this is nested too deeply$/);
  },
);

test("a program with a token changed is an error, or gives valid IR with sound ownership", () => {
  const samples = programs.map((name) => tokenize(readProgram(name)));
  let accepted = 0;
  const property = fc.property(fc.constantFrom(...samples), fc.nat(), fc.nat(), (tokens, place, choice) => {
    const at = place % tokens.length;
    const others = tokens.filter(
      ({ kind, text }) => text !== tokens[at].text && (kind === tokens[at].kind || text === "nil"),
    );
    const texts = tokens.map(({ text }, index) => (index === at ? (others[choice % others.length]?.text ?? "") : text));
    if (errorOf(texts.join(" ")) === null) accepted++;
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
  expect(accepted).toBeGreaterThan(10);
});
