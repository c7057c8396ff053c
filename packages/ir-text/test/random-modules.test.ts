import { verifyModule } from "@wyrm/ir-core";
import { randomModule } from "@wyrm/random-ir";
import { testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { parseModule, printModule } from "../src/index.ts";

const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);

test("random modules verify, and reading their text gives the same text", () => {
  for (const seed of seeds(150)) {
    const module = randomModule(seed);
    expect(verifyModule(module), `seed ${seed}`).toEqual([]);
    const text = printModule(module);
    expect(printModule(parseModule(text, { fileName: module.name })), `seed ${seed}`).toBe(text);
  }
});

test("random modules have every opcode of LLVM 22", () => {
  const opcodes = new Set<string>();
  for (const seed of seeds(150)) {
    for (const fn of randomModule(seed).functions) for (const { opcode } of fn.instructions()) opcodes.add(opcode);
  }
  expect(opcodes.size).toBe(66);
});

testWithTools("llvm-as-22", "llvm-dis-22")("LLVM accepts random modules and prints them as we do", () => {
  for (const seed of seeds(25)) {
    const text = printModule(randomModule(seed));
    expect(text, `seed ${seed}`).toBe(toolText("llvm-dis-22", [], toolBytes("llvm-as-22", [], text)));
  }
});
