import { testWithTools, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { twinOf } from "../src/builds.ts";
import { benchmarkModule } from "../src/index.ts";
import { builds, runInWasm } from "../src/wasm.ts";

testWithTools("clang-22").each(["trees", "graph"] as const)(
  "%s prints as its twin does, and leaks nothing",
  async (name) => {
    const output = toolText(twinOf(name, "manual", 2), []);
    for (const build of builds) {
      const result = await runInWasm(benchmarkModule(name, "ownership", 2, "wasm32"), build);
      expect(result).toMatchObject({ output, leaked: 0 });
      expect(result.allocations).toBeGreaterThan(1000);
    }
  },
);

test.each(builds)("the %s build catches a planted leak", async (build) => {
  const module = benchmarkModule("trees", "plain", 1, "wasm32");
  const instructions = [...module.getFunction("run")!.instructions()];
  instructions
    .findLast((each) => each.opcode === "call" && each.calledFunction?.name === "rc.shared_release")!
    .remove();
  expect((await runInWasm(module, build)).leaked).toBeGreaterThan(0);
});
