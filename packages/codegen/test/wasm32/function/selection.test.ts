import { testWithTools } from "@wyrm/testing";
import { expect } from "vitest";
import { run } from "../../../src/wasm32.ts";
import { HEADER } from "../../legalize/batch.ts";
import { compiledByLlvm, linkAndRun } from "../../x86-64/native.ts";
import { randomProgram } from "../../x86-64/random-code.ts";
import { compiled } from "./support.ts";

// For a long run, raise these.
const [seed, count] = [Number(process.env.WYRM_SEED ?? 1), Number(process.env.WYRM_FUNCTIONS ?? 25)];

async function outputOf(bytes: Uint8Array): Promise<string[]> {
  const chunks: Uint8Array[] = [];
  await run(bytes, { onOutput: (chunk) => chunks.push(chunk.slice()) });
  return Buffer.concat(chunks).toString().trim().split("\n");
}

testWithTools("llc-22", "cc")(
  "random functions compute what they do through llc",
  { timeout: count * 2000 },
  async () => {
    const text = HEADER + randomProgram(seed, count).replaceAll("x86_fp80", "fp128");
    const expected = linkAndRun(compiledByLlvm(text)).stdout.toString().trim().split("\n");
    expect(new Set(expected).size).toBe(count);
    expect(await outputOf(compiled(text, 2))).toEqual(expected);
    expect(await outputOf(compiled(text.replace("e-m:e-", "e-m:e-p:32:32-"), 0))).toEqual(expected);
  },
);
