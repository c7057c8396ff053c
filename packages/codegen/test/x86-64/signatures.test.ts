/** IR-level signatures, which C cannot all spell, between our code and llc's in both directions. */
import { testWithTools } from "@wyrm/testing";
import { expect } from "vitest";
import { compiled, compiledByLlvm, levels, linkAndRun } from "./native.ts";
import { randomSignatures } from "./random-signatures.ts";

testWithTools("llc-22", "cc")("values cross calls to and from llc's code", { timeout: 120_000 }, () => {
  const { callers, callees } = randomSignatures(1, 100);
  const [theirCallers, theirCallees] = [compiledByLlvm(callers), compiledByLlvm(callees)];
  for (const level of levels) {
    for (const objects of [
      [compiled(callers, level), theirCallees],
      [theirCallers, compiled(callees, level)],
    ]) {
      const { status, stdout } = linkAndRun(...objects);
      expect({ status, printed: stdout.toString() }).toEqual({ status: 0, printed: "done\n" });
    }
  }
});
