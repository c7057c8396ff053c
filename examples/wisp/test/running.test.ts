import { run } from "@wyrm/driver";
import { testWithTools, toolText } from "@wyrm/testing";
import { expect } from "vitest";
import { translate } from "../src/translate.ts";
import { readProgram, runNatively, withExecutable } from "./harness.ts";

const test = testWithTools("cc");

async function expectEverywhere(source, expected, levels = [2]) {
  for (const level of levels) {
    expect(runNatively(translate(source, "t.wisp", "x86-64"), level)).toEqual(expected);
    expect(await run(translate(source, "t.wisp", "wasm32"), { level })).toMatchObject(expected);
  }
}

test.for([
  ["print(1 / 0);", "3:9: panic: division by zero"],
  ["print(1 % 0);", "3:9: panic: division by zero"],
  ["print((-9223372036854775807 - 1) / -1);", "3:34: panic: the quotient is too large"],
  ["let b: Box? = nil; print(b!.n);", "3:27: panic: this is nil"],
  ["let f: (fn())? = nil; f!();", "3:24: panic: this is nil"],
  ["forever();", "1:22: panic: calls are nested too deeply"],
])("%s panics", async ([statement, message]) => {
  const source = `class Box { n: int } fn forever() { forever(); }\nfn main() { print("before");\n${statement} }`;
  await expectEverywhere(source, { status: 1, output: `before\nt.wisp:${message}\n` });
});

test("the corners of the language", async () => {
  const source = `
    struct Flags { on: bool, n: int }
    struct Nothing {}
    class Cell { var __proto__: int, var flags: Flags, var next: Cell?, none: Nothing }
    fn printf(malloc: int) -> bool { print("ran", malloc); return true; }
    fn sign(n: int) -> int { if n < 0 { return -1; } else if n == 0 { return 0; } else { return 1; } print("dead"); }
    fn flip(flags: Flags, none: Nothing) -> Flags { return Flags(!flags.on, flags.n); }
    fn first() -> int { for i in 3..9 { let cell = Cell(i, Flags(true, 0), nil, Nothing()); return cell.__proto__; } return 0; }
    fn main() {
      print(false && printf(1), true || printf(2), true && printf(3), "100%d é");
      print(9223372036854775807 + 1, -7 / 2, -7 % 2, sign(-5), sign(0), sign(5), first());
      let cell = Cell(1, Flags(true, 2), nil, Nothing());
      let on = true;
      let flags = flip(cell.flags, cell.none);
      let outer = fn(sign: int) -> fn() -> int {
        return fn() -> int { print(on, flags.on); cell.__proto__ = cell.__proto__ + sign; return cell.__proto__; };
      };
      print(outer(10)(), outer(100)(), cell == cell, cell.next == nil, cell != cell.next);
      var list: Cell? = nil;
      for i in 0..200000 { list = Cell(i, flags, list, cell.none); }
      list = list;
      print(list!.next!.__proto__);
      print();
    }`;
  const output = `ran 3
false true true 100%d é
-9223372036854775808 -3 -1 -1 0 1 3
true false
true false
11 111 true true true
199998

`;
  await expectEverywhere(source, { status: 0, output }, [0, 2]);
});

testWithTools("cc", "gdb")("gdb stops at a source line of optimised code, and shows its callers", () => {
  const source = readProgram("queens");
  const lineOf = (text) => source.split("\n").findIndex((line) => line.includes(text)) + 1;
  const commands = [`break queens.wisp:${lineOf("if attacks(")}`, "run", "backtrace"].flatMap((each) => ["-ex", each]);
  const module = translate(source, "queens.wisp", "x86-64");
  const printed = withExecutable(module, 2, (path) => toolText("gdb", ["-nx", "-batch", ...commands, path]));
  expect(printed).toMatch(new RegExp(`#0 .*isSafe.* at queens.wisp:${lineOf("if attacks(")}\n`));
  expect(printed).toMatch(new RegExp(`#1 .*solutions.* at queens.wisp:${lineOf("if isSafe(")}\n`));
});
