import { printModule } from "@wyrm/ir-text";
import { randomModule } from "@wyrm/random-ir";
import { testWithTools } from "@wyrm/testing";
import { expect, test } from "vitest";
import { readBitcode, writeBitcode } from "../src/index.ts";
import { assembled, disassembled } from "./llvm.ts";

const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);

test("random modules read back from bitcode as they were", () => {
  for (const seed of seeds(150)) {
    const module = randomModule(seed);
    const back = readBitcode(writeBitcode(module), { fileName: module.name });
    expect(printModule(back), `seed ${seed}`).toBe(printModule(module));
  }
});

testWithTools("llvm-as-22", "llvm-dis-22")("LLVM reads their bitcode as it reads their text", () => {
  for (const seed of seeds(20)) {
    const module = randomModule(seed);
    expect(disassembled(writeBitcode(module)), `seed ${seed}`).toBe(disassembled(assembled(printModule(module))));
  }
});
