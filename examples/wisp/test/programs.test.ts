import { arcPasses, arcPipeline, linkRuntime } from "@wyrm/arc";
import { optimize, run } from "@wyrm/driver";
import { expectSuccess, testWithTools } from "@wyrm/testing";
import { runPipeline } from "@wyrm/transforms";
import { describe, expect, test } from "vitest";
import { translate } from "../src/translate.ts";
import { countingCallsIn, programs, readProgram, runNatively, talliesIn } from "./harness.ts";

const nativeTest = testWithTools("cc");

/** Runs a module on the checking runtime, which is linked after the passes so that it hinders none. */
async function check(module, pipeline) {
  runPipeline(module, pipeline);
  const calls = countingCallsIn(module);
  linkRuntime(module, { checking: true });
  const isWasm = module.targetTriple.startsWith("wasm32");
  const { status, output } = isWasm ? await run(module, { level: 0 }) : runNatively(module, 0);
  expect(status, output).toBe(0);
  return { ...talliesIn(output), calls };
}

describe.each(programs)("%s", (name) => {
  const build = (target) => translate(readProgram(name), `${name}.wisp`, target);
  const output = readProgram(name, "out");

  nativeTest("prints the right output natively and as WebAssembly", async () => {
    expect(runNatively(build("x86-64"), 2)).toEqual({ status: 0, output });
    expect(await run(build("wasm32"))).toMatchObject({ status: 0, output });
  });

  nativeTest("leaks nothing once it is optimised", async () => {
    expect(await check(build("x86-64"), arcPipeline("O2"))).toMatchObject({ output, leaked: 0 });
  });

  test("loses at least 80% of the count operations that it executes", async ({ annotate }) => {
    const [before, after] = [await check(build("wasm32"), []), await check(build("wasm32"), [arcPasses["rc-opt"]])];
    for (const each of [before, after]) expect(each).toMatchObject({ output, leaked: 0 });
    await annotate(
      `executed ${before.operations} -> ${after.operations}, in the code ${before.calls} -> ${after.calls}`,
    );
    expect(after.operations / before.operations).toBeLessThanOrEqual(0.2);
  });
});

nativeTest.for(["x86-64", "wasm32"])("a planted leak is caught on %s", async (target) => {
  const source = "class Node { var next: Node? } fn main() { let a = Node(nil); a.next = Node(a); }";
  expect(await check(translate(source, "cycle.wisp", target), arcPipeline("O2"))).toMatchObject({ leaked: 2 });
});

testWithTools("llvm-as-22")("LLVM accepts the IR, optimised or not", () => {
  for (const options of [{ passes: [] }, {}]) {
    const { output, warnings } = optimize(translate(readProgram("particles"), "particles.wisp", "x86-64"), options);
    expect(warnings).toEqual([]);
    expectSuccess("llvm-as-22", ["-disable-output"], output);
  }
});
